//! Agents that talk: a day in the life of a miner and his wife, after the West World of Mat
//! Buckland's "Programming Game AI by Example". A `Dispatcher` carries their telegrams, at once or
//! after a delay. One update is one hour; `miner.rs` and `wife.rs` state the rules.

mod miner;
#[cfg(test)]
mod tests;
mod wife;

use fsm_core::prelude::*;
use miner::{Errand, Miner};
use std::error::Error;
use std::time::Duration;
use wife::Task;

const HOUR: Duration = Duration::from_secs(3600);
const SEED: u64 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Who {
    Miner,
    Wife,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum News {
    BackHome,
    StewIsDone,
    SupperIsServed,
}

/// The context of both machines.
struct Town {
    hour: u32,
    post: Dispatcher<Who, News>,
    dice: fastrand::Rng,
    miner: Miner,
    chores_done: u32,
    diary: Vec<String>,
}

impl Town {
    fn new(seed: u64) -> Self {
        Self {
            hour: 0,
            post: Dispatcher::new(),
            dice: fastrand::Rng::with_seed(seed),
            miner: Miner::default(),
            chores_done: 0,
            diary: Vec::new(),
        }
    }

    fn note(&mut self, line: &str) {
        self.diary.push(format!("{:2}h {line}", self.hour));
    }
}

fn live_a_day(seed: u64) -> Result<Town, Box<dyn Error>> {
    let mut town = Town::new(seed);
    let (mut miner, mut wife) = (FsmManager::<Errand>::new(), FsmManager::<Task>::new());
    miner.start(&mut town)?;
    wife.start(&mut town)?;

    for hour in 1..=24 {
        town.hour = hour;
        town.post.advance(HOUR);
        miner.update(&mut town, HOUR)?;
        wife.update(&mut town, HOUR)?;

        // The receiver gets the whole town, post included, so it can reply in the same delivery.
        let receive = |town: &mut Town, telegram: &Telegram<Who, News>| {
            Some(match telegram.to {
                Who::Miner => miner.send(town, telegram.message).map_err(Box::<dyn Error>::from),
                Who::Wife => wife.send(town, telegram.message).map_err(Box::from),
            })
        };
        let report = Dispatcher::deliver_in(&mut town, |town| &mut town.post, receive)?;
        assert!(report.undelivered.is_empty(), "nobody leaves town");
    }
    Ok(town)
}

fn main() -> Result<(), Box<dyn Error>> {
    let Town { diary, miner, chores_done, .. } = live_a_day(SEED)?;
    println!("{}", diary.join("\n"));
    println!("{} nuggets in the bank, {chores_done} chores done", miner.banked);
    Ok(())
}
