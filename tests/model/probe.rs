//! A real state and a real observer, which follow the script and report in its terms.

use std::fmt::Debug;
use std::time::Duration;

use fsm_core::chart::{self, Chart};
use fsm_core::observe::{self, FsmObserver, FsmView};
use fsm_core::prelude::*;
use fsm_core::save::SavedFields;

use crate::chart::{Message, ROOT, State, Target, Value, Values};
use crate::script::{Action, Error, Event, Hook, Place, Reaction, Sight, World};

pub trait Position: Copy + Debug {
    fn state(self) -> State;
}

pub trait Key:
    for<'a> FsmSendEnum<Context<'a> = World, Message = Message, Key: Position> + Position + SavedFields
{
    /// A variant that has no fields ignores `value`.
    fn with(key: Self::Key, value: Value) -> Self;

    fn value(self) -> Option<Value>;
}

pub fn key<E: Key>(chart: &Chart<E>, state: State) -> E::Key {
    chart.states().nth(state - 1).unwrap()
}

pub fn value<E: Key>(chart: &Chart<E>, state: State, value: Value) -> E {
    E::with(key(chart, state), value)
}

pub fn values<E: Key>(states: impl Iterator<Item = E>) -> Values {
    states.filter_map(|it| Some((it.state(), it.value()?))).collect()
}

pub fn target<E: Position>(target: chart::Target<E>) -> Target {
    match target {
        chart::Target::State(to) => Target::State(to.state()),
        chart::Target::Push(to) => Target::Push(to.state()),
        chart::Target::Reset(to) => Target::Reset(to.state()),
        chart::Target::Restart(to) => Target::Restart(to.state()),
        chart::Target::Queue(to) => Target::Queue(to.state()),
        chart::Target::Pop => Target::Pop,
        chart::Target::Finish => Target::Finish,
        _ => panic!("the model has no target like {target:?}"),
    }
}

pub fn real_target(target: Target) -> chart::Target<State> {
    match target {
        Target::State(to) => chart::Target::State(to),
        Target::Push(to) => chart::Target::Push(to),
        Target::Reset(to) => chart::Target::Reset(to),
        Target::Restart(to) => chart::Target::Restart(to),
        Target::Queue(to) => chart::Target::Queue(to),
        Target::Pop => chart::Target::Pop,
        Target::Finish => chart::Target::Finish,
    }
}

pub fn hook(hook: fsm_core::Hook) -> Hook {
    match hook {
        fsm_core::Hook::Enter => Hook::Enter,
        fsm_core::Hook::Update => Hook::Update,
        fsm_core::Hook::FixedUpdate => Hook::FixedUpdate,
        fsm_core::Hook::LateUpdate => Hook::LateUpdate,
        fsm_core::Hook::Exit => Hook::Exit,
        fsm_core::Hook::Message => Hook::Message,
        fsm_core::Hook::CanExit => Hook::CanExit,
        fsm_core::Hook::Pause => Hook::Pause,
        fsm_core::Hook::Resume => Hook::Resume,
        _ => panic!("the model has no hook like {hook}"),
    }
}

/// Knows whose state it is, so that a hook called on the wrong one shows.
#[derive(Clone, Debug)]
pub struct Probe(pub State);

impl Probe {
    fn look<E: Key>(&self, hook: Hook, world: &World, fsm: &FsmControl<E>) -> Reaction {
        assert_eq!(fsm.own_state().map_or(ROOT, Position::state), self.0);
        world.react(sight(hook, fsm))
    }

    fn run<E: Key>(&self, hook: Hook, world: &World, fsm: &mut FsmControl<E>) -> bool {
        let reaction = self.look(hook, world, fsm);
        for (nth, action) in reaction.actions.into_iter().enumerate() {
            let stamp = world.stamp(nth);
            match action {
                Action::SetFields(state) => fsm.set_fields(value(fsm.chart(), state, stamp)),
                Action::Set(to) => fsm.set_current_state(value(fsm.chart(), to, stamp)),
                Action::Change(to) => fsm.change_state(value(fsm.chart(), to, stamp)),
                Action::Push(to) => fsm.push_state(value(fsm.chart(), to, stamp)),
                Action::Pop => fsm.pop_state(),
                Action::Reset(to) => fsm.reset_to_state(value(fsm.chart(), to, stamp)),
                Action::Revert => fsm.revert_to_previous_state(),
                Action::Finish => fsm.finish(),
                Action::Stop => fsm.stop(),
                Action::SetAfter(to, delay) => {
                    fsm.set_current_state_after(value(fsm.chart(), to, stamp), delay);
                }
                Action::CancelTimers => fsm.cancel_timers(),
                Action::CancelTimer(to) => {
                    fsm.cancel_timer(real_target(to).map(|to| key(fsm.chart(), to)));
                }
                Action::ClearCooldown(state) => fsm.clear_cooldown(key(fsm.chart(), state)),
                Action::Queue(to, None) => fsm.queue_state(value(fsm.chart(), to, stamp)),
                Action::Queue(to, Some(limit)) => {
                    fsm.queue_state_for(value(fsm.chart(), to, stamp), limit);
                }
                Action::CancelQueued => fsm.cancel_queued_state(),
                Action::Send(message) => fsm.send(message),
                Action::EnableGlobal(true) => fsm.enable_global_state(),
                Action::EnableGlobal(false) => fsm.disable_global_state(),
                Action::Fail => fsm.fail("as the script says"),
            }
        }
        reaction.objects
    }
}

impl<E: Key> FsmState<E> for Probe {
    fn on_enter(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::Enter, world, fsm);
    }

    fn on_update(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::Update, world, fsm);
    }

    fn on_fixed_update(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::FixedUpdate, world, fsm);
    }

    fn on_late_update(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::LateUpdate, world, fsm);
    }

    fn on_exit(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::Exit, world, fsm);
    }

    fn on_pause(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::Pause, world, fsm);
    }

    fn on_resume(&mut self, world: &mut E::Context<'_>, fsm: &mut FsmControl<E>) {
        self.run(Hook::Resume, world, fsm);
    }

    fn on_message(
        &mut self,
        world: &mut E::Context<'_>,
        message: &Message,
        fsm: &mut FsmControl<E>,
    ) -> Handled {
        assert_eq!(fsm.message(), Some(message));
        self.run(Hook::Message, world, fsm).into()
    }

    fn can_exit(&self, world: &E::Context<'_>, fsm: &FsmControl<E>) -> bool {
        !self.look(Hook::CanExit, world, fsm).objects && !world.stubborn.contains(&self.0)
    }
}

pub fn sight<E: Key>(hook: Hook, fsm: &FsmControl<E>) -> Sight {
    let seconds = fsm.dt().as_secs_f32();
    assert!((fsm.dt_secs() - seconds).abs() <= seconds * f32::EPSILON);
    let place = Place {
        current: fsm.current_state().map(Position::state),
        previous: fsm.previous_state().map(Position::state),
        time: fsm.time_in_state(),
        active: active(fsm.chart(), |key| (fsm.is_in(key), fsm.current_in(key))),
        cooling: cooling(fsm.chart(), |key| fsm.cooldown_left(key)),
        paused: paused(fsm.chart(), fsm.paused_states(), |key| fsm.is_paused(key)),
        values: values(fsm.chart().states().filter_map(|key| fsm.fields_of(key))),
        paused_values: fsm.paused_states().filter_map(E::value).collect(),
        previous_value: fsm.previous_state().and_then(E::value),
    };
    assert_eq!(fsm.own_state(), fsm.own_state().and_then(|it| fsm.fields_of(it.to_key())));
    let (own, depth) = (fsm.own_state().map_or(ROOT, Position::state), fsm.visit_depth());
    assert_eq!(depth, place.paused.iter().filter(|&&state| state == own).count());
    Sight {
        hook,
        own,
        depth,
        place,
        next: fsm.next_state().map(Position::state),
        queued: fsm.queued_state().map(Position::state),
        coming_values: [fsm.next_state(), fsm.queued_state()].map(|it| it?.value()),
        message: fsm.message().copied(),
        dt: fsm.dt(),
    }
}

/// Asks `cooldown_left` of every state.
pub fn cooling<E: Key>(
    chart: &Chart<E>,
    left: impl Fn(E::Key) -> Duration,
) -> Vec<(State, Duration)> {
    chart.states().map(|key| (key.state(), left(key))).filter(|it| !it.1.is_zero()).collect()
}

/// Checks the list against `is_paused` of every state.
pub fn paused<E: Key>(
    chart: &Chart<E>,
    listed: impl Iterator<Item = E>,
    is_paused: impl Fn(E::Key) -> bool,
) -> Vec<State> {
    let listed: Vec<_> = listed.map(Position::state).collect();
    for key in chart.states() {
        assert_eq!(is_paused(key), listed.contains(&key.state()), "{key:?} among {listed:?}");
    }
    listed
}

/// Asks `is_in` and `current_in` of every state.
pub fn active<E: Key>(
    chart: &Chart<E>,
    ask: impl Fn(E::Key) -> (bool, Option<E>),
) -> Vec<(State, State)> {
    let answer = |key: E::Key| {
        let (is_in, leaf) = ask(key);
        assert_eq!(is_in, leaf.is_some(), "`is_in` and `current_in` differ on {key:?}");
        Some((key.state(), leaf?.state()))
    };
    chart.states().filter_map(answer).collect()
}

pub fn error<E: Key>(error: &FsmError<E>) -> Error {
    match *error {
        FsmError::NotRegistered { state, .. } => Error::NotRegistered(state.state()),
        FsmError::AlreadyRegistered { state, .. } => Error::AlreadyRegistered(state.state()),
        FsmError::StateActive { state, .. } => Error::StateActive(state.state()),
        FsmError::Undeclared { from, to, .. } => {
            Error::Undeclared { from: from.state(), to: to.state() }
        }
        FsmError::RequestInExit { state, .. } => {
            Error::RequestInExit(state.map_or(ROOT, Position::state))
        }
        FsmError::NotStarted { .. } => Error::NotStarted,
        FsmError::RequestInPause { state, .. } => {
            Error::RequestInPause(state.map_or(ROOT, Position::state))
        }
        FsmError::StatePaused { state, .. } => Error::StatePaused(state.state()),
        FsmError::StackFull { to, .. } => Error::StackFull(to.state()),
        FsmError::Failed { state, hook: failed, .. } => {
            Error::Failed(state.map_or(ROOT, Position::state), hook(failed))
        }
        FsmError::NoDone { state, .. } => Error::NoDone(state.map_or(ROOT, Position::state)),
        FsmError::NeedsFields { state, to, .. } => {
            Error::NeedsFields { state: state.state(), to: to.state() }
        }
        FsmError::NotActive { state, .. } => Error::NotActive(state.state()),
        FsmError::ConflictingTimers { state, to, .. } => {
            Error::ConflictingTimers { state: state.map_or(ROOT, Position::state), to: to.state() }
        }
        FsmError::TransitionLoop { .. } => Error::TransitionLoop,
        _ => panic!("no script can cause this: {error}"),
    }
}

/// An observer, or `()` for the lack of one.
pub trait Watcher<E: Key>: FsmObserver<E> + Default {
    /// The events since it was last asked.
    fn take(&mut self) -> Option<Vec<Event>>;
}

impl<E: Key> Watcher<E> for () {
    fn take(&mut self) -> Option<Vec<Event>> {
        None
    }
}

#[derive(Default)]
pub struct Recorder(Vec<Event>);

impl<E: Key> Watcher<E> for Recorder {
    fn take(&mut self) -> Option<Vec<Event>> {
        Some(std::mem::take(&mut self.0))
    }
}

impl<E: Key> FsmObserver<E> for Recorder {
    fn observe(&mut self, event: &observe::FsmEvent<E>, _: FsmView<E>) {
        self.0.push(match *event {
            observe::FsmEvent::Transition { from: None, .. } => Event::Start,
            observe::FsmEvent::Transition { from: Some(from), to, resumed, .. } => {
                Event::Transition {
                    from: from.state(),
                    to: to.and_then(chart::Target::state).or(resumed).map(Position::state),
                    target: to.map(target),
                    values: [Some(from), to.and_then(chart::Target::state).or(resumed)]
                        .map(|it| it?.value()),
                }
            }
            observe::FsmEvent::Refused { error: refusal, .. } => Event::Refused(error(refusal)),
            observe::FsmEvent::Failed { error: failure, .. } => Event::Failed(error(failure)),
            observe::FsmEvent::Message { message, .. } => Event::Message(*message),
            observe::FsmEvent::Expired { state, to, .. } => {
                Event::Expired { state: state.state(), to: to.state() }
            }
            _ => return,
        });
    }
}
