//! A minion fights as the boss does, but rests between bouts and falls to any hit off its guard.

use crate::TICK;
use crate::combat::{Combat, Fighter, Hit};
use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Fighter, message = Hit, state = ())]
#[rustfmt::skip]
pub enum Duty {
    #[fsm(on(Hit { .. } => Slain))]
    Alive,
        #[fsm(parent = Alive, state = bout(), done = Rest)]
        Bout,
        #[fsm(parent = Alive, after(20 * TICK => Bout))]
        Rest,
    #[fsm(state = FnState::<Duty>::new().enter(|fighter, _| fighter.note("crumbles")))]
    Slain,
}

fn bout() -> SubMachine<Duty, Combat> {
    SubMachine::<Duty, Combat>::new(|fighter| fighter)
}

pub struct Minion {
    pub fsm: FsmManager<Duty>,
    pub fighter: Fighter,
}

impl Minion {
    pub fn spawn(name: String) -> Result<Self, FsmError<Duty>> {
        let (mut fsm, mut fighter) = (FsmManager::new(), Fighter::new(name));
        fsm.start(&mut fighter)?;
        Ok(Self { fsm, fighter })
    }

    pub fn is_alive(&self) -> bool {
        self.fsm.is_in(Duty::Alive)
    }
}
