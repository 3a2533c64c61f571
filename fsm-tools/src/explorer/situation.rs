//! One machine in one world: starting it, taking a step, and replaying a list of them.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use fsm_core::observe::FsmObserver;
use fsm_core::{BoxedStates, FsmEnum, FsmError, FsmManager, FsmStateSet};

use super::probe::{Guest, Probe};
use super::{Action, Call, Counterexample, Explorer, Fault, Step};
use crate::Recorder;

/// The manager that an [`Explorer`]'s closures see.
pub type Explored<E, S = BoxedStates<E>> = FsmManager<E, S, Probe<E>>;

#[derive(Clone)]
pub(super) struct Situation<E: FsmEnum, S, W> {
    pub(super) fsm: Explored<E, S>,
    pub(super) world: W,
}

impl<E: FsmEnum, S, W> Step<'_, E, S, W> {
    pub(super) fn can_happen(&self, now: &Situation<E, S, W>) -> bool {
        self.conditions.iter().all(|holds| holds(&now.fsm, &now.world))
    }
}

impl<E: FsmEnum<Message: Debug>, S: FsmStateSet<Key = E>, W> Explorer<'_, E, S, W> {
    /// Takes the steps with these names from the start, and returns the machine and its world. A
    /// counterexample prints the call to paste into a test.
    ///
    /// # Errors
    ///
    /// The steps up to the first broken invariant, error or panic. Only [`run`](Self::run) finds
    /// traps.
    ///
    /// # Panics
    ///
    /// If no step has one of the names, or its [`only_if`](Self::only_if) does not hold.
    #[track_caller]
    pub fn replay(
        &self,
        steps: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(Explored<E, S>, W), Counterexample<E>> {
        self.narrate(&self.path(steps), None).map(|Situation { fsm, world }| (fsm, world))
    }

    /// Plays a counterexample of this explorer again, in front of `observer`.
    ///
    /// `between` is called before each step, with its name, and at the end, with `None`.
    ///
    /// # Panics
    ///
    /// If it has a step that this explorer lacks.
    #[track_caller]
    pub fn replay_observed(
        &self,
        counterexample: &Counterexample<E>,
        observer: impl FsmObserver<E> + Send + 'static,
        mut between: impl FnMut(Option<&str>, &Explored<E, S>, &E::Context<'_>),
    ) {
        let (mut now, mut step) = (self.set_up(), None);
        now.fsm.observer_mut().guest = Some(Guest(Arc::new(Mutex::new(observer))));
        let later = self.path(counterexample.steps()).into_iter().map(|it| Some(&self.steps[it]));
        for next in later.chain([None]) {
            // Only the last step can fail, and the counterexample says how.
            _ = self.checked(&mut now, step);
            (self.lend)(&mut now.world, &mut |ctx| {
                between(next.map(|it| &*it.name), &now.fsm, ctx);
            });
            step = next;
        }
    }

    #[track_caller]
    fn path(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
        let mut path = Vec::new();
        for name in names {
            let name = name.as_ref();
            let Some(step) = self.steps.iter().position(|step| step.name == name) else {
                panic!("no step is named {name:?} in {self:?}");
            };
            path.push(step);
        }
        path
    }

    /// Follows `path` with a recorder. It fails with the first fault, or else with `verdict`.
    #[track_caller]
    pub(super) fn narrate(
        &self,
        path: &[usize],
        verdict: Option<Fault<E>>,
    ) -> Result<Situation<E, S, W>, Counterexample<E>> {
        let mut now = self.set_up();
        now.fsm.observer_mut().recorder = Some(Box::new(Recorder::new(1000)));
        let mut result = self.checked(&mut now, None);
        let (mut steps, mut places) = (Vec::new(), vec![place(&now.fsm)]);
        for step in path.iter().map(|&step| &self.steps[step]) {
            if result.is_err() {
                break;
            }
            assert!(step.can_happen(&now), "{:?} cannot happen after {steps:?}", step.name);
            result = self.checked(&mut now, Some(step));
            steps.push(step.name.clone());
            places.push(place(&now.fsm));
        }
        let timeline = now.fsm.observer_mut().recorder.take().unwrap_or_default();
        match result.err().or(verdict) {
            Some(fault) => Err(Counterexample::new(fault, steps, places, *timeline)),
            None => Ok(now),
        }
    }

    /// Makes a situation again from steps that are known to succeed.
    pub(super) fn rebuild(&self, path: &[usize]) -> Situation<E, S, W> {
        let mut now = self.set_up();
        for step in [None].into_iter().chain(path.iter().map(|&step| Some(&self.steps[step]))) {
            assert!(self.take(&mut now, step).is_ok(), "{NOT_DETERMINISTIC}");
        }
        now
    }

    pub(super) fn set_up(&self) -> Situation<E, S, W> {
        let (fsm, world) = (self.setup)();
        Situation { fsm: fsm.with_observer(Probe::new()), world }
    }

    /// Takes a step, or starts the machine for `None`, and checks the invariants.
    pub(super) fn checked(
        &self,
        now: &mut Situation<E, S, W>,
        step: Option<&Step<'_, E, S, W>>,
    ) -> Result<(), Fault<E>> {
        // A situation that has panicked is only described, and never run again.
        let caught = catch_unwind(AssertUnwindSafe(|| {
            self.take(now, step).map_err(|error| Fault::Error { error })?;
            let broken = self.invariants.iter().find(|(_, holds)| !holds(&now.fsm, &now.world));
            broken.map_or(Ok(()), |(name, _)| Err(Fault::Broken { invariant: name.clone() }))
        }));
        caught.unwrap_or_else(|payload| {
            let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
            let message = literal.or_else(|| payload.downcast_ref::<String>().cloned());
            Err(Fault::Panic { message: message.unwrap_or_default() })
        })
    }

    fn take(
        &self,
        Situation { fsm, world }: &mut Situation<E, S, W>,
        step: Option<&Step<'_, E, S, W>>,
    ) -> Result<(), FsmError<E>> {
        fsm.observer_mut().begin(step.map(|step| step.number));
        let call: &Call<'_, E, S> = match step.map(|step| &step.action) {
            None => &|fsm, ctx| fsm.start(ctx),
            Some(Action::Call(call)) => call,
            Some(Action::Change(change)) => {
                change(world);
                return Ok(());
            }
        };
        let mut result = None;
        (self.lend)(world, &mut |ctx| result = Some(call(fsm, ctx)));
        result.expect("the `lend` closure must call its second argument")
    }
}

pub(super) const NOT_DETERMINISTIC: &str = "the same steps gave two results: keep randomness, \
    clocks and shared data out of the setup, the steps and the hooks";

/// The names of the active leaves, and of the paused ones.
fn place<E: FsmEnum, S>(fsm: &Explored<E, S>) -> String {
    let names: Vec<_> =
        fsm.active_leaves().map(|leaf| fsm.chart().display(leaf).to_string()).collect();
    let is_leaf = |&state: &E| fsm.chart().children(state.to_key()).next().is_none();
    let paused: Vec<_> =
        fsm.paused_states().filter(is_leaf).map(|it| fsm.chart().display(it).to_string()).collect();
    match (names.join(", "), paused.join(", ")) {
        (active, _) if active.is_empty() => "(stopped)".to_owned(),
        (active, paused) if paused.is_empty() => active,
        (active, paused) => format!("{active} (paused: {paused})"),
    }
}
