//! The village, where an hour takes a second.

use crate::Result;
use crate::guard::{Alarm, Guard, registry};
use crate::villager::{News, Person, Villager};
use fsm_brain::{Agent, Library};
use fsm_core::prelude::*;
use fsm_inspector::{Inspector, Tap};
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(20);
pub const FRAMES_IN_AN_HOUR: u32 = 50;
const FIRST_HOUR: f32 = 12.0;

const GUARDS: [&str; 4] = ["north guard", "east guard", "south guard", "west guard"];
const VILLAGERS: [&str; 8] =
    ["baker", "brewer", "cooper", "miller", "potter", "smith", "tanner", "weaver"];

type Watched = FsmManager<Villager, BoxedStates<Villager>, Tap>;

pub struct Village {
    pub brains: Library<Guard>,
    pub guards: Vec<(Agent<Guard, Tap>, Guard)>,
    villagers: Vec<(Watched, Person)>,
    frame: u32,
    rng: fastrand::Rng,
}

impl Village {
    pub fn new(inspector: &Inspector) -> Result<Self> {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/inspect/guard.toml");
        let (brains, mut rng) = (Library::load(registry(), file)?, fastrand::Rng::with_seed(1));
        let (mut guards, mut villagers) = (Vec::new(), Vec::new());
        for name in GUARDS {
            let mut fsm = brains.get("guard")?.agent().with_observer(inspector.attach(name));
            let mut guard = Guard::new(rng.fork());
            fsm.start(&mut guard)?;
            guards.push((fsm, guard));
        }
        for name in VILLAGERS {
            let mut fsm = FsmManager::new().with_observer(inspector.attach(name));
            let pace = FRAME * rng.u32(40..120);
            let mut person = Person { hour: FIRST_HOUR, pace, is_clumsy: name == "potter" };
            fsm.start(&mut person)?;
            villagers.push((fsm, person));
        }
        Ok(Self { brains, guards, villagers, frame: 0, rng })
    }

    pub fn update(&mut self) -> Result {
        self.frame += 1;
        let hour = (FIRST_HOUR + (FRAME * self.frame).as_secs_f32()) % 24.0;
        for (fsm, guard) in &mut self.guards {
            guard.hour = hour;
            if self.rng.u32(..300) == 0 {
                fsm.send(guard, Alarm::Noise)?;
            }
            fsm.update(guard, FRAME)?;
            fsm.observer().explain(fsm, guard);
        }
        for (fsm, person) in &mut self.villagers {
            person.hour = hour;
            if let Some(&news) = [News::Gossip, News::Insult].get(self.rng.usize(..400)) {
                fsm.send(person, news)?;
            }
            // Only the inspector will know of the potter's mishap.
            _ = fsm.update(person, FRAME);
            fsm.observer().explain(fsm, person);
        }
        if self.frame == 2 * FRAMES_IN_AN_HOUR {
            let (fsm, guard) = &mut self.guards[2];
            fsm.send(guard, Alarm::Pickpocket)?;
        }
        Ok(())
    }
}
