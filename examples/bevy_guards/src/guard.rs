//! A guard patrols a corridor. At a noise he lights a torch, runs there, and looks around.

use bevy_ecs::prelude::*;
use fsm_core::prelude::*;
use std::time::Duration;

const CORRIDOR_LENGTH: f32 = 10.0;
const EARSHOT: f32 = 5.0;
const WALKING_SPEED: f32 = 1.0;
const RUNNING_SPEED: f32 = 4.0;

/// Metres along the corridor.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Position(pub f32);

/// An entity that exists while its guard is alert.
#[derive(Component, Debug)]
pub struct Torch;

/// Both a Bevy message and the machine's.
#[derive(Message, Clone, Copy, Debug)]
pub struct Noise {
    /// Where it was made.
    pub at: f32,
}

/// What the guards have done, a line for each deed.
#[derive(Resource, Debug, Default)]
pub struct Journal(pub Vec<String>);

/// The context: borrows that are put together afresh for each call.
#[allow(missing_debug_implementations, reason = "`Commands` has none")]
pub struct Frame<'a> {
    pub(crate) name: &'a Name,
    /// Through `Mut`, it counts as changed only when a hook writes to it.
    pub(crate) position: Mut<'a, Position>,
    pub(crate) journal: Mut<'a, Journal>,
    pub(crate) commands: Commands<'a, 'a>,
    pub(crate) now: Duration,
}

impl Frame<'_> {
    fn note(&mut self, deed: &str) {
        let (now, name, at) = (self.now.as_secs_f32(), self.name, self.position.0);
        self.journal.0.push(format!("{now:.2}s {name} {deed} at {at} m"));
    }

    /// Returns whether he has arrived.
    fn step_toward(&mut self, goal: f32, step: f32) -> bool {
        let gap = goal - self.position.0;
        self.position.0 += gap.clamp(-step, step);
        gap.abs() <= step
    }
}

/// What a guard is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Frame<'_>, message = Noise, global = Ears)]
pub enum Duty {
    /// Walks from one end of the corridor to the other.
    #[fsm(state = Patrol { goal: CORRIDOR_LENGTH })]
    Patrol,
    /// Carries a torch.
    #[fsm(state = Alert::default())]
    Alert,
    /// Runs to the last noise.
    #[fsm(parent = Alert, state = Run::default())]
    Run,
    /// Stands there for a second.
    #[fsm(parent = Alert, state = LookAround, after(Duration::from_secs(1) => Patrol))]
    LookAround,
}

struct Ears;

impl FsmState<Duty> for Ears {
    fn on_message(
        &mut self,
        guard: &mut Frame,
        noise: &Noise,
        fsm: &mut FsmControl<Duty>,
    ) -> Handled {
        let is_heard = (noise.at - guard.position.0).abs() <= EARSHOT;
        if is_heard {
            fsm.set_current_state(Duty::Run);
        }
        is_heard.into()
    }
}

struct Patrol {
    goal: f32,
}

impl FsmState<Duty> for Patrol {
    fn on_enter(&mut self, guard: &mut Frame, _: &mut FsmControl<Duty>) {
        guard.note("begins to patrol");
    }

    fn on_fixed_update(&mut self, guard: &mut Frame, fsm: &mut FsmControl<Duty>) {
        if guard.step_toward(self.goal, WALKING_SPEED * fsm.dt_secs()) {
            self.goal = CORRIDOR_LENGTH - self.goal;
        }
    }
}

#[derive(Default)]
struct Alert {
    torch: Option<Entity>,
}

impl FsmState<Duty> for Alert {
    fn on_enter(&mut self, guard: &mut Frame, _: &mut FsmControl<Duty>) {
        self.torch = Some(guard.commands.spawn(Torch).id());
        guard.note("lights a torch");
    }

    fn on_exit(&mut self, guard: &mut Frame, _: &mut FsmControl<Duty>) {
        if let Some(torch) = self.torch.take() {
            guard.commands.entity(torch).despawn();
            guard.note("drops the torch");
        }
    }
}

#[derive(Default)]
struct Run {
    goal: f32,
}

impl FsmState<Duty> for Run {
    fn on_enter(&mut self, guard: &mut Frame, fsm: &mut FsmControl<Duty>) {
        self.goal = fsm.message().map_or(guard.position.0, |noise| noise.at);
    }

    fn on_fixed_update(&mut self, guard: &mut Frame, fsm: &mut FsmControl<Duty>) {
        if guard.step_toward(self.goal, RUNNING_SPEED * fsm.dt_secs()) {
            fsm.set_current_state(Duty::LookAround);
        }
    }
}

struct LookAround;

impl FsmState<Duty> for LookAround {
    fn on_enter(&mut self, guard: &mut Frame, _: &mut FsmControl<Duty>) {
        guard.note("looks around");
    }
}
