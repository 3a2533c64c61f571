//! What stands in for the game: the values and switches that a designer sets, and a list of what the brain has done.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::{Arc, Mutex};

use fsm_brain::__private::StandIns;
use fsm_brain::{BrainControl, BrainKey, BrainTypes};
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};

use crate::log::lock;
use crate::tap::Tap;
use crate::trace::{Event, Kind, shortened};

/// The actions that have run since the observer's last event.
type Deeds = Arc<Mutex<Vec<Event>>>;

pub(super) struct World {
    pub values: BTreeMap<String, f32>,
    /// The decisions that hold.
    pub switches: BTreeSet<String>,
    pub random: fastrand::Rng,
    deeds: Deeds,
    /// The actions of update lists, each with its state: those of this frame, and of the last.
    running: [BTreeSet<(String, String)>; 2],
}

/// A message, which displays as its button does.
pub(super) struct Signal(pub String);

/// A tap that also hears of the actions, in their order among the machine's events.
pub(super) struct Narrator {
    pub tap: Option<Tap>,
    deeds: Deeds,
}

impl World {
    pub fn new() -> Self {
        let (values, switches, deeds, running) = Default::default();
        Self { values, switches, random: fastrand::Rng::with_seed(0), deeds, running }
    }

    pub fn narrator(&mut self, tap: Tap) -> Narrator {
        self.running = Default::default();
        Narrator { tap: Some(tap), deeds: Arc::clone(&self.deeds) }
    }

    pub fn begin_frame(&mut self) {
        self.running = [BTreeSet::new(), take(&mut self.running[0])];
    }
}

impl BrainTypes for World {
    type Context<'a> = Self;
    type Message = Signal;
}

impl StandIns for World {
    fn act(call: &str, list: &str, world: &mut Self, fsm: &BrainControl<'_, Self>) {
        let state = fsm.own_state().map_or("the brain", |it| fsm.chart().name(it));
        // The name of a part's list has a prefix.
        let cause = match ["update", "enter", "exit"].into_iter().find(|it| list.ends_with(it)) {
            Some("update") => {
                let ([now, before], key) = (&mut world.running, (state.into(), call.into()));
                let was_running = before.contains(&key);
                if !now.insert(key) || was_running {
                    return;
                }
                format!("on every frame of {state}")
            }
            Some(verb) => format!("on {verb}ing {state}"),
            None => format!("by a rule of {state}"),
        };
        lock(&world.deeds)
            .push(Event { cause: Some(shortened(&cause)), ..Event::new(Kind::Action, call) });
    }

    fn holds(call: &str, world: &Self) -> bool {
        world.switches.contains(call)
    }

    /// A test with no parameters is taken to match each message of its name.
    fn matches(call: &str, Signal(sent): &Signal) -> bool {
        sent.strip_prefix(call).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    }

    fn read(name: &str, world: &Self) -> f32 {
        world.values.get(name).copied().unwrap_or_default()
    }

    fn draw(world: &mut Self) -> f32 {
        world.random.f32()
    }
}

impl std::fmt::Debug for Signal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl FsmObserver<BrainKey<World>> for Narrator {
    fn observe(
        &mut self,
        event: &FsmEvent<'_, BrainKey<World>>,
        machine: FsmView<'_, BrainKey<World>>,
    ) {
        let Some(tap) = &mut self.tap else { return };
        lock(&self.deeds).drain(..).for_each(|it| tap.keep(it));
        tap.observe(event, machine);
    }
}
