//! The loading screen: a script that awaits a thread.

use crate::game::{Game, Level};
use crate::screens::Screen;
use fsm_core::prelude::*;
use std::future::poll_fn;
use std::task::Poll;
use std::thread::{self, JoinHandle};
use std::{io, panic};

/// Leaving the screen drops the script, and with it the result of a thread that is still at work.
pub fn loading() -> Script<Screen> {
    Script::<Screen>::new(async |cue| {
        let reader = cue.run(|game, _| start_reading(game)).await;
        // However fast the thread is, the outcome comes from an update, and never from the press.
        cue.next_tick().await;

        match joined(reader).await {
            Ok(level) => cue.run(|game, _| game.level = level).await,
            Err(error) => cue.run(|game, fsm| give_up(error, game, fsm)).await,
        }
    })
}

fn start_reading(game: &mut Game) -> JoinHandle<io::Result<Level>> {
    game.load_error = None;
    let (read_level, file) = (game.read_level, game.level_file.clone());
    thread::spawn(move || read_level(&file))
}

/// `fail` only reports, so the way out is a request of its own.
fn give_up(error: io::Error, game: &mut Game, fsm: &mut FsmControl<Screen>) {
    game.load_error = Some(format!("cannot load the level: {}", error.kind()));
    fsm.fail(error);
    fsm.set_current_state(Screen::Title);
}

/// A script polls on each tick, so this needs no waker.
async fn joined<T>(thread: JoinHandle<T>) -> T {
    poll_fn(|_| if thread.is_finished() { Poll::Ready(()) } else { Poll::Pending }).await;
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}
