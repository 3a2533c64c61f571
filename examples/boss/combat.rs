//! One bout of close combat. The boss and its minions each run this machine inside their own.

use crate::TICK;
use fsm_core::prelude::*;

/// All that this machine knows of whoever runs it.
pub struct Fighter {
    pub name: String,
    /// What it has done since the story was last told.
    pub deeds: Vec<String>,
}

impl Fighter {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), deeds: Vec::new() }
    }

    pub fn note(&mut self, deed: &str) {
        self.deeds.push(format!("{} {deed}", self.name));
    }
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub damage: u32,
}

/// A hit on the guard is handled here, so the outer machine's rules never see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Fighter, message = Hit)]
pub enum Combat {
    #[fsm(state = (), on(Hit { .. } => Counter), after(5 * TICK => Swing))]
    Guard,
    #[fsm(state = blow("swings", 3))]
    Swing,
    #[fsm(state = blow("counters", 1))]
    Counter,
}

/// Stopping ends the bout, and the outer machine's `done` says what follows.
fn blow(name: &'static str, wind_up_ticks: u32) -> Sequence<Combat> {
    Sequence::<Combat>::new()
        .wait(wind_up_ticks * TICK)
        .run(move |fighter, _| fighter.note(name))
        .wait(2 * TICK)
        .run(|_, fsm| fsm.stop())
}
