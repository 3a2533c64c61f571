//! Rollback netcode: the remote player's presses arrive late. The game guesses that nothing was
//! pressed and plays on; when a guess proves wrong, it rewinds and replays. It ends in the same
//! state as a game with no delay.
//!
//! The game is that of the `fighter` example. Its states are a struct, so saving is `clone`.

#[path = "../fighter/bout.rs"]
mod bout;
#[path = "../fighter/moves.rs"]
mod moves;
#[cfg(test)]
mod tests;

use bout::{Bout, Script, press_at};
use fsm_core::prelude::*;
use moves::Body;
use moves::Move;
use moves::Press::{self, Hop, Jump, Kick, Punch};
use std::collections::VecDeque;

const LOCAL: Script = &[(1, Kick), (32, Punch), (36, Kick), (60, Hop)];
const REMOTE: Script = &[(3, Punch), (29, Jump), (54, Punch)];
const FRAMES: usize = 75;

/// A frame that was played on a guess.
struct Guess {
    before: Bout,
    local: Option<Press>,
}

struct Session {
    bout: Bout,
    /// Oldest first.
    guesses: VecDeque<Guess>,
}

impl Session {
    fn play_frame(&mut self, local: Option<Press>) -> Result<(), FsmError<Move>> {
        self.guesses.push_back(Guess { before: self.bout.clone(), local });
        self.bout.play_frame([local, None])
    }

    /// Takes the remote input for the oldest guessed frame.
    fn confirm(&mut self, remote: Option<Press>) -> Result<(), FsmError<Move>> {
        let Some(oldest) = self.guesses.pop_front() else { return Ok(()) };
        if remote.is_some() {
            self.bout = oldest.before;
            self.bout.play_frame([oldest.local, remote])?;
            for guess in std::mem::take(&mut self.guesses) {
                self.play_frame(guess.local)?;
            }
        }
        Ok(())
    }
}

/// Plays with the remote input `delay` frames late, and logs each rollback.
fn play_online(delay: usize, log: &mut Vec<String>) -> Result<Bout, FsmError<Move>> {
    let mut session = Session { bout: Bout::new()?, guesses: VecDeque::new() };
    for frame in 1..=FRAMES + delay {
        if frame <= FRAMES {
            session.play_frame(press_at(LOCAL, frame))?;
        }
        if frame > delay {
            let (sent, guessed) = (frame - delay, session.bout.to_string());
            let remote = press_at(REMOTE, sent);
            session.confirm(remote)?;
            if let Some(pressed) = remote {
                log.push(format!("frame {frame}: the {pressed:?} of frame {sent} arrives"));
                log.push(format!("  guessed  {guessed}"));
                log.push(format!("  replayed {}", session.bout));
            }
        }
    }
    Ok(session.bout)
}

fn play_offline() -> Result<Bout, FsmError<Move>> {
    let mut bout = Bout::new()?;
    for frame in 1..=FRAMES {
        bout.play_frame([press_at(LOCAL, frame), press_at(REMOTE, frame)])?;
    }
    Ok(bout)
}

/// What two peers compare, or hash, to detect a desync. It includes times, timers and the buffer.
fn situation(bout: &Bout) -> [(Snapshot<Move>, Body); 2] {
    bout.0.each_ref().map(|fighter| (fighter.fsm.snapshot(), fighter.body))
}

fn main() -> Result<(), FsmError<Move>> {
    let mut log = Vec::new();
    let (online, offline) = (play_online(6, &mut log)?, play_offline()?);
    println!("{}", log.join("\n"));
    println!("6 frames late: {online}");
    println!("with no delay: {offline}");
    assert_eq!(situation(&online), situation(&offline), "desync");
    println!("the snapshots are equal");
    Ok(())
}
