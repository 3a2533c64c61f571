//! The answer to "why did it not fire?".
//!
//! ```
//! use fsm_core::prelude::*;
//! use std::time::Duration;
//!
//! struct Rat { cornered: bool }
//!
//! #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
//! #[fsm(context = Rat, state = ())]
//! enum Mood {
//!     #[fsm(cooldown = Duration::from_secs(2))]
//!     Bite,
//!     #[fsm(when(|rat| rat.cornered => Bite))]
//!     Flee,
//! }
//!
//! let (mut fsm, mut rat) = (FsmManager::<Mood>::new(), Rat { cornered: true });
//! fsm.start(&mut rat)?;
//! fsm.set_current_state(&mut rat, Mood::Flee)?;
//! assert_eq!(
//!     fsm.explain(&rat).to_string(),
//!     "Flee -> Bite, when |rat| rat.cornered: holds, but Bite is cooling for 2s",
//! );
//! # Ok::<(), FsmError<Mood>>(())
//! ```

mod moves;
mod rehearsal;
mod text;
mod waits;
mod working_copy;

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
use crate::chart::{Chart, Rule};
use crate::manager::FsmManager;
use crate::observe::{QueuedInfo, TimerInfo};
use crate::state::FsmControl;
use crate::state_set::FsmStateSet;

/// What a machine's rules would do, and what it waits for. It displays as a line for each, whose
/// wording may change between releases.
#[derive(Clone, Debug)]
pub struct Explanation<'a, E: FsmEnum> {
    chart: &'a Chart<E>,
    is_running: bool,
    rules: Vec<JudgedRule<'a, E::Key>>,
    waits: Vec<Wait<'a, E::Key>>,
    memories: Vec<(String, f32)>,
}

/// An `on`, a `when`, or an `after` that is due and has waited, and what comes of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JudgedRule<'a, E> {
    /// The rule.
    pub rule: Rule<'a, E>,
    /// What comes of it.
    pub verdict: Verdict<E>,
    /// The clauses of a brain's condition, if it has several or reads a value, and is tried.
    pub clauses: Vec<Clause>,
}

/// Whether a rule fires, and why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict<E> {
    /// Its transition is made.
    Fires,
    /// The message does not match its pattern.
    OtherMessage,
    /// Its condition, or the guard of its pattern, is false.
    DoesNotHold,
    /// It holds and ends the search, but does nothing, since its target is active.
    TargetActive,
    /// It holds, but its target is cooling for this long. The search goes on.
    Cooling(Duration),
    /// It holds, but its target has a cooldown, and would be exited and entered again. The search goes on.
    WouldRestart,
    /// It holds and ends the search, but is refused, since this leaf has no state.
    NotRegistered(E),
    /// It is not tried, since an earlier rule of its state ends the search.
    EarlierRuleHolds,
    /// It is not tried, since an earlier transition exits its state.
    StateLeft,
    /// It is not tried, since a state further in takes the message.
    HandledBelow,
    /// It holds, but is a pop, and nothing within its reach is paused. The search goes on.
    NothingToPop,
    /// It holds and ends the search, but is a push that is refused, since the stack is full.
    StackFull,
    /// It holds, and has no target: its actions run. The search goes on, unless it consumes a message.
    Acts,
    /// It holds and has a `chance`, or is one of several choices that are ready, of which one is drawn.
    MayBeDrawn,
    /// Its transition holds and ends the search, but draws nothing, since another of its choices is active.
    ChoiceActive,
    /// It holds and queues its target, which has to wait. After a `when` the search goes on.
    Queues,
    /// It holds and ends the search, but is refused, since this ancestor of its target has fields and is not active.
    NeedsFields(E),
    /// It holds, but may not exit this final state. The search goes on.
    Final(E),
}

/// One decision or comparison within a condition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clause {
    /// How it is written.
    pub text: String,
    /// `None` if it is not asked, since the clauses before it settle the matter.
    pub holds: Option<bool>,
    /// The values that it has read, by name.
    pub values: Vec<(String, f32)>,
}

/// Something that is still to come, or that no longer can.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wait<'a, E> {
    /// A state, such as a `Sequence`, says what it [waits for](crate::FsmState::waits_for).
    #[non_exhaustive]
    State {
        /// `None` for the global state.
        state: Option<E>,
        /// Its own words.
        what: String,
    },
    /// A transition is queued.
    #[non_exhaustive]
    Queued {
        /// The transition.
        queued: QueuedInfo<E>,
        /// The innermost state whose `can_exit` says no.
        held_by: Option<E>,
        /// Its target is cooling, or would begin to. If nothing holds it, it goes after the next pass.
        waits_for_cooldown: bool,
    },
    /// A timer is running. One with several outcomes is listed for each.
    #[non_exhaustive]
    Timer {
        /// The timer.
        timer: TimerInfo<E>,
        /// The `after` that set it, unless a hook did.
        rule: Option<Rule<'a, E>>,
    },
    /// The timer of an `after` has fired or been cancelled, as have those of any other `after` to its target.
    #[non_exhaustive]
    Spent {
        /// The `after`.
        rule: Rule<'a, E>,
    },
    /// A parallel state finishes once these layers are over too.
    #[non_exhaustive]
    Layers {
        /// `None` for a machine whose top level is parallel.
        state: Option<E>,
        /// In chart order.
        layers: Vec<E>,
    },
    /// A push has paused a state, and all below it, until a pop.
    #[non_exhaustive]
    Paused {
        /// The outermost of them.
        state: E,
    },
}

impl<'a, E: FsmEnum> Explanation<'a, E> {
    /// The rules, in the order in which they would be tried.
    #[must_use]
    pub fn rules(&self) -> &[JudgedRule<'a, E::Key>] {
        &self.rules
    }

    /// Those that would fire, in order.
    pub fn firing(&self) -> impl Iterator<Item = Rule<'a, E::Key>> {
        self.rules.iter().filter(|it| it.verdict == Verdict::Fires).map(|it| it.rule)
    }

    /// What the states wait for, then the layers, the queued states, the timers, soonest first, and the pushes, latest first.
    #[must_use]
    pub fn waits(&self) -> &[Wait<'a, E::Key>] {
        &self.waits
    }

    /// The numbers in a brain's `[memory]` as they stand, by name.
    #[must_use]
    pub fn memories(&self) -> &[(String, f32)] {
        &self.memories
    }
}

/// # Asking why a rule did not fire
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O> FsmManager<E, S, O> {
    /// Says what each `when` rule would do in a tick that takes no time, and what the machine
    /// waits for.
    ///
    /// It changes nothing, and takes it that hooks would do nothing: it calls only conditions,
    /// `can_exit`, `waits_for`, and the closure of a cooldown that would begin. A brain's `set` and `add`
    /// act on a copy of its memories.
    #[must_use]
    pub fn explain(&self, ctx: &E::Context<'_>) -> Explanation<'_, E> {
        self.explanation(ctx, None)
    }

    /// As [`explain`](Self::explain), for the `on` rules that `message` would reach if no
    /// `on_message` handled it.
    #[must_use]
    pub fn explain_message(
        &self,
        ctx: &E::Context<'_>,
        message: &E::Message,
    ) -> Explanation<'_, E> {
        self.explanation(ctx, Some(message))
    }

    fn explanation(
        &self,
        ctx: &E::Context<'_>,
        message: Option<&E::Message>,
    ) -> Explanation<'_, E> {
        let (chart, states, is_running) = (self.chart(), self.states(), self.is_running());
        let (rules, waits, mut memories): (_, _, Vec<_>) = Default::default();
        states.__rules().memories(&mut |name, value| memories.push((name.into(), value)));
        let mut explanation = Explanation { chart, is_running, rules, waits, memories };
        if is_running && states.__are_of(chart) {
            let (run, waiting) = (&mut self.machine.run.clone(), &mut None);
            let fsm = &mut FsmControl::new(run, waiting, 0, None);
            explanation.waits = waits::list(chart, states, ctx, fsm);
            fsm.message = message;
            explanation.rules = rehearsal::judge(chart, states, ctx, fsm);
        }
        explanation
    }
}
