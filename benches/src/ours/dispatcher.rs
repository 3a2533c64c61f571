//! A dispatcher that sends a message for each one it delivers, so that as many stay waiting.

use crate::case::handle;
use crate::workload::xorshift32;
use fsm_core::prelude::*;
use std::convert::Infallible;
use std::time::Duration;

pub struct Post {
    dispatcher: Dispatcher<u32, u32>,
    rng: u32,
    frame: Duration,
}

impl Post {
    pub fn new(waiting: u32) -> Self {
        let mut dispatcher = Dispatcher::new();
        let mut rng = 1;
        for agent in 0..waiting {
            dispatcher.send_after(0, agent, agent, random_delay(&mut rng));
        }
        // About a hundred messages fall due in a frame, however many are waiting.
        let frame = Duration::from_nanos(u64::from(u32::MAX / waiting) * 50);
        Self { dispatcher, rng, frame }
    }

    /// Runs frames until it has delivered at least `messages`, and returns how many it did.
    pub fn run(&mut self, messages: u32) -> u32 {
        let mut delivered = 0;
        while delivered < messages {
            self.dispatcher.advance(self.frame);
            handle(self.dispatcher.deliver(|post, &Telegram { from, to, message }| {
                post.send_after(to, from, message, random_delay(&mut self.rng));
                delivered += 1;
                Some(Ok::<_, Infallible>(()))
            }));
        }
        delivered
    }
}

fn random_delay(rng: &mut u32) -> Duration {
    *rng = xorshift32(*rng);
    Duration::from_nanos((*rng).into())
}
