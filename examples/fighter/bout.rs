//! Two fighters within reach of each other, a frame at a time.

use crate::moves::{Body, Event, FRAME, MOVES, Move, Moves, Phase, Press};
use fsm_core::prelude::*;
use std::fmt;

/// The frames on which one player presses a button.
pub type Script<'a> = &'a [(usize, Press)];

pub fn press_at(script: Script, frame: usize) -> Option<Press> {
    script.iter().find(|&&(at, _)| at == frame).map(|&(_, pressed)| pressed)
}

/// The machine and its context are siblings, so both can be borrowed at once.
#[derive(Clone)]
pub struct Fighter {
    pub fsm: FsmManager<Move, Moves>,
    pub body: Body,
}

impl Fighter {
    fn new() -> Result<Self, FsmError<Move>> {
        let (mut fsm, mut body) = (FsmManager::from_set(MOVES), Body::new(100));
        fsm.start(&mut body)?;
        Ok(Self { fsm, body })
    }

    fn play_frame(&mut self, press: Option<Press>) -> Result<(), FsmError<Move>> {
        if let Some(wanted) = press {
            self.fsm.send(&mut self.body, Event::Press(wanted))?;
        }
        self.fsm.fixed_update(&mut self.body, FRAME)
    }

    fn active_move(&self) -> Option<Move> {
        self.fsm.current_state().filter(|_| self.body.phase == Some(Phase::Active))
    }

    /// The hit that lands on this frame, if any. A move lands only once.
    fn strike(&mut self, opponent: &Self) -> Option<Event> {
        if self.body.has_landed || matches!(opponent.active_move(), Some(Move::Jump { .. })) {
            return None;
        }
        self.active_move()?.hit().inspect(|_| self.body.has_landed = true)
    }
}

impl fmt::Display for Fighter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.fsm.current_state().map_or("", |it| self.fsm.chart().name(it));
        let phase = self.body.phase.map_or(String::new(), |phase| format!(" {phase:?}"));
        let combo = match self.fsm.current_state() {
            Some(Move::HitStun { combo: hits @ 2.., .. }) => format!(" x{hits}"),
            _ => String::new(),
        };
        f.pad(&format!("{:3} {state}{}{combo}", self.body.health, phase.to_lowercase()))
    }
}

#[derive(Clone)]
pub struct Bout(pub [Fighter; 2]);

impl Bout {
    pub fn new() -> Result<Self, FsmError<Move>> {
        Ok(Self([Fighter::new()?, Fighter::new()?]))
    }

    pub fn play_frame(&mut self, presses: [Option<Press>; 2]) -> Result<(), FsmError<Move>> {
        let [left, right] = &mut self.0;
        left.play_frame(presses[0])?;
        right.play_frame(presses[1])?;

        // Both hits are found before either is dealt, so that two on one frame trade.
        let hits_taken = [right.strike(left), left.strike(right)];
        for (fighter, hit) in self.0.iter_mut().zip(hits_taken) {
            if let Some(hit) = hit {
                fighter.fsm.send(&mut fighter.body, hit)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Bout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:18} | {}", self.0[0], self.0[1])
    }
}
