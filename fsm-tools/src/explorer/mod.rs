//! Trying every order of what can happen. This file takes the user's description, `situation`
//! carries out its steps, `search` tries them all, and `report` tells what was found.

mod graph;
mod identity;
mod probe;
mod report;
mod search;
mod situation;

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::time::Duration;

use fsm_core::{FsmEnum, FsmError, FsmManager, FsmStateSet, Hook};

use self::identity::Identity;
pub use self::probe::Probe;
pub use self::report::{Counterexample, Extent, Fault, Report};
pub use self::situation::Explored;
use self::situation::Situation;

/// Finds the shortest sequence of steps that breaks a machine.
///
/// List what can happen and what must hold. The explorer starts the machine and tries every order of
/// the steps, breadth first, skipping situations that it has seen. `W` is the world: the context, or
/// [what the context borrows from](Self::lending).
///
/// Two situations are the same when their [snapshots](fsm_core::Snapshot), cut down to the
/// [time limit](Self::time_limit), and their fingerprints are, and the same steps have put,
/// removed or reloaded their states. Steps must be deterministic.
///
/// ```
/// use fsm_core::prelude::*;
/// use fsm_tools::Explorer;
/// use std::time::Duration;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = bool, message = &'static str, state = ())]
/// enum Gate {
///     #[fsm(on("open" => Open))]
///     Shut,
///     #[fsm(after(Duration::from_secs(2) => Shut))]
///     Open,
/// }
///
/// let report = Explorer::new(|| (FsmManager::<Gate>::new(), false), |_, blocked| *blocked)
///     .message("open")
///     .tick(Duration::from_secs(1))
///     .change("a cart rolls in", |blocked| *blocked = true)
///     .only_if(|fsm, _| fsm.is_in(Gate::Open))
///     .invariant("nothing is crushed", |fsm, blocked| !(*blocked && fsm.is_in(Gate::Shut)))
///     .time_limit(Duration::ZERO)
///     .run();
///
/// let steps = report.counterexamples()[0].steps();
/// assert_eq!(steps, ["send \"open\"", "tick 1s", "a cart rolls in", "tick 1s"]);
/// ```
#[must_use = "an explorer does nothing until it is run"]
pub struct Explorer<'a, E: FsmEnum, S, W> {
    setup: Box<Setup<'a, E, S, W>>,
    lend: Box<Lend<'a, E, W>>,
    fingerprint: Box<Fingerprint<'a, E, S, W>>,
    clone: Option<Copier<Situation<E, S, W>>>,
    steps: Vec<Step<'a, E, S, W>>,
    invariants: Vec<Invariant<'a, E, S, W>>,
    goals: Vec<E::Key>,
    time_limit: Duration,
    max_steps: usize,
    max_situations: usize,
}

type Setup<'a, E, S, W> = dyn Fn() -> (FsmManager<E, S>, W) + 'a;
type Lend<'a, E, W> = dyn Fn(&mut W, &mut dyn FnMut(&mut <E as FsmEnum>::Context<'_>)) + 'a;
type Fingerprint<'a, E, S, W> = dyn Fn(&Explored<E, S>, &W, &mut Identity) + 'a;
type Invariant<'a, E, S, W> = (String, Box<Test<'a, E, S, W>>);
type Copier<T> = fn(&T) -> T;
type Test<'a, E, S, W> = dyn Fn(&Explored<E, S>, &W) -> bool + 'a;
type Call<'a, E, S> =
    dyn Fn(&mut Explored<E, S>, &mut <E as FsmEnum>::Context<'_>) -> Result<(), FsmError<E>> + 'a;

struct Step<'a, E: FsmEnum, S, W> {
    /// Its position among the steps.
    number: usize,
    name: String,
    action: Action<'a, E, S, W>,
    conditions: Vec<Box<Test<'a, E, S, W>>>,
}

enum Action<'a, E: FsmEnum, S, W> {
    Call(Box<Call<'a, E, S>>),
    Change(Box<dyn Fn(&mut W) + 'a>),
}

impl<'a, E: FsmEnum<Message: Debug>, S: FsmStateSet<Key = E>, W> Explorer<'a, E, S, W> {
    /// Explores the machine and context that `setup` makes, which must be the same every time.
    ///
    /// `fingerprint` returns all that a hook, step or invariant can tell apart and a snapshot does not
    /// hold: the context, and any data that states keep. What it leaves out can hide a bug.
    /// Fingerprints are compared by all that their `Hash` writes, so there are no collisions.
    pub fn new<F: Hash>(
        setup: impl Fn() -> (FsmManager<E, S>, W) + 'a,
        fingerprint: impl Fn(&Explored<E, S>, &W) -> F + 'a,
    ) -> Self
    where
        E: for<'c> FsmEnum<Context<'c> = W>,
    {
        Self::lending(setup, fingerprint, |world, call| call(world))
    }

    /// As [`new`](Self::new), for a context that borrows, or is a `dyn Trait`. `setup` makes a world,
    /// and `lend` passes a context made from it to `call`, once:
    /// `|world, call| call(&mut Frame { body: &mut world.body })`.
    pub fn lending<F: Hash>(
        setup: impl Fn() -> (FsmManager<E, S>, W) + 'a,
        fingerprint: impl Fn(&Explored<E, S>, &W) -> F + 'a,
        lend: impl Fn(&mut W, &mut dyn FnMut(&mut E::Context<'_>)) + 'a,
    ) -> Self {
        Self {
            setup: Box::new(setup),
            lend: Box::new(lend),
            fingerprint: Box::new(move |fsm, world, out| fingerprint(fsm, world).hash(out)),
            clone: None,
            steps: Vec::new(),
            invariants: Vec::new(),
            goals: Vec::new(),
            time_limit: Duration::MAX,
            max_steps: 100,
            max_situations: 100_000,
        }
    }

    /// Returns to a situation by cloning it. Otherwise the explorer calls `setup` and replays the
    /// steps that led there, which gives the same report more slowly, and suits boxed states.
    pub fn by_cloning(mut self) -> Self
    where
        S: Clone,
        W: Clone,
    {
        self.clone = Some(Situation::clone);
        self
    }

    /// Adds a step that sends `message`, named like `send Jump`.
    ///
    /// # Panics
    ///
    /// If a step has that name already.
    #[track_caller]
    pub fn message(self, message: E::Message) -> Self
    where
        E::Message: Clone,
    {
        self.call(format!("send {message:?}"), move |fsm, ctx| fsm.send(ctx, message.clone()))
    }

    /// Adds a step that runs the clock's update with `dt`, named like `tick 100ms`. For the other
    /// updates, or a whole frame, use [`call`](Self::call).
    ///
    /// # Panics
    ///
    /// If a step has that name already.
    #[track_caller]
    pub fn tick(self, dt: Duration) -> Self {
        self.call(format!("tick {dt:?}"), move |fsm, ctx| match fsm.chart().clock() {
            Hook::FixedUpdate => fsm.fixed_update(ctx, dt),
            _ => fsm.update(ctx, dt),
        })
    }

    /// Adds a step that changes the world.
    ///
    /// # Panics
    ///
    /// If a step has that name already.
    #[track_caller]
    pub fn change(self, name: impl Into<String>, change: impl Fn(&mut W) + 'a) -> Self {
        self.step(name.into(), Action::Change(Box::new(change)))
    }

    /// Adds a step that makes any calls of the manager. An error is a counterexample.
    ///
    /// # Panics
    ///
    /// If a step has that name already.
    #[track_caller]
    pub fn call<T>(
        self,
        name: impl Into<String>,
        call: impl Fn(&mut Explored<E, S>, &mut E::Context<'_>) -> Result<T, FsmError<E>> + 'a,
    ) -> Self {
        self.step(name.into(), Action::Call(Box::new(move |fsm, ctx| call(fsm, ctx).map(drop))))
    }

    /// Lets the step that was added last happen only while `condition` holds. If it never does, the
    /// report [names the step](Report::untaken_steps).
    ///
    /// # Panics
    ///
    /// If no step has been added.
    #[track_caller]
    pub fn only_if(mut self, condition: impl Fn(&Explored<E, S>, &W) -> bool + 'a) -> Self {
        let step = self.steps.last_mut().expect("`only_if` follows the step that it restricts");
        step.conditions.push(Box::new(condition));
        self
    }

    /// Adds something that must hold after the start and after every step.
    pub fn invariant(
        mut self,
        name: impl Into<String>,
        holds: impl Fn(&Explored<E, S>, &W) -> bool + 'a,
    ) -> Self {
        self.invariants.push((name.into(), Box::new(holds)));
        self
    }

    /// Looks for a trap: a situation in which `state` is not active and no steps enter or resume it.
    pub fn always_reachable(mut self, state: E::Key) -> Self {
        self.goals.push(state);
        self
    }

    /// Treats all times in a state from `limit` up as the same. Without it, each tick in a resting
    /// state makes a new situation, and the search ends only at a bound.
    ///
    /// Choose a limit beyond every time that code compares `time_in_state` with, or zero if none does.
    /// Timers need no allowance: their time left always counts.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Tries no sequence longer than this. The default is 100.
    pub fn max_steps(mut self, steps: usize) -> Self {
        self.max_steps = steps;
        self
    }

    /// Gives up rather than keep more situations than this. The default is 100,000.
    pub fn max_situations(mut self, situations: usize) -> Self {
        self.max_situations = situations;
        self
    }

    #[track_caller]
    fn step(mut self, name: String, action: Action<'a, E, S, W>) -> Self {
        let is_new = self.steps.iter().all(|step| step.name != name);
        assert!(is_new, "two steps are named {name:?}: a replay could not tell them apart");
        self.steps.push(Step { number: self.steps.len(), name, action, conditions: Vec::new() });
        self
    }
}

impl<E: FsmEnum, S, W> Debug for Explorer<'_, E, S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer")
            .field("steps", &self.steps.iter().map(|step| &step.name).collect::<Vec<_>>())
            .field("invariants", &self.invariants.iter().map(|it| &it.0).collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
