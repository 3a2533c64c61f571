//! The one interface through which enums and brains give the engine the code behind their rules.

use core::time::Duration;

use super::data::Turn;
use super::fields::Fields;
use super::key::FsmEnum;
use crate::base::hook::Hook;
use crate::base::id::{DelayId, Owner, RuleId, StateId};
// Against the crate's order: rules read the control.
use crate::state::FsmControl;

/// What the chart's data cannot say: patterns, conditions, computed delays, and a brain's
/// [terms](super::data::Terms). The engine says when each runs. `()` has no rules.
#[allow(unused_variables, reason = "the names say what an implementation is given")]
pub trait Rules<E: FsmEnum> {
    /// Tries the `on` rules of `owner` in order, and returns the first that `search` takes.
    #[inline(always)]
    fn on(
        &self,
        owner: Owner,
        message: &E::Message,
        ctx: &E::Context<'_>,
        fsm: &FsmControl<'_, E>,
        search: &mut impl RuleSearch,
    ) -> Option<Match<E>> {
        None
    }

    /// The same for the `when` rules of one turn.
    #[inline(always)]
    fn when(
        &self,
        owner: Owner,
        turn: Turn,
        ctx: &E::Context<'_>,
        fsm: &FsmControl<'_, E>,
        search: &mut impl RuleSearch,
    ) -> Option<Match<E>> {
        None
    }

    /// The same for the outcomes of an `after` that is due and may have to wait. `first` is its first.
    fn after(
        &self,
        owner: Owner,
        first: RuleId,
        ctx: &E::Context<'_>,
        fsm: &FsmControl<'_, E>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        None
    }

    /// The value of the target of an `after` or a `done`.
    #[inline(always)]
    fn target(&self, rule: RuleId, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Fields<E> {
        None
    }

    /// A delay that is not fixed.
    #[inline(always)]
    fn delay(&self, id: DelayId, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Duration {
        Duration::MAX
    }

    /// The same for an `after` with terms, which draws its time.
    fn draw_delay(&self, owner: Owner, rule: RuleId, ctx: &mut E::Context<'_>) -> Duration {
        Duration::MAX
    }

    /// Draws for a rule that has a chance. An `after` that has lost no longer holds.
    fn wins(&mut self, owner: Owner, rule: RuleId, ctx: &mut E::Context<'_>) -> bool {
        true
    }

    /// Draws among the choices that are ready, of which `rule` is one.
    fn draw(
        &mut self,
        owner: Owner,
        rule: RuleId,
        ctx: &mut E::Context<'_>,
        fsm: &FsmControl<'_, E>,
        search: &mut impl RuleSearch,
    ) -> RuleId {
        rule
    }

    /// Runs a list of actions that is no hook of its own.
    fn act(
        &mut self,
        owner: Owner,
        list: ActionList,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) {
    }

    /// Runs those actions of a list that change only what the rules read, for `explain`.
    fn rehearse(
        &mut self,
        owner: Owner,
        list: ActionList,
        ctx: &E::Context<'_>,
        fsm: &FsmControl<'_, E>,
    ) {
    }

    /// Tells `note` each number that the machine remembers, by name.
    fn memories(&self, note: &mut dyn FnMut(&str, f32)) {}

    /// Tells `note` each clause of the conditions of `rule`.
    fn clauses(
        &self,
        owner: Owner,
        rule: RuleId,
        ctx: &E::Context<'_>,
        fsm: &FsmControl<'_, E>,
        note: &mut NoteClause<'_>,
    ) {
    }
}

impl<E: FsmEnum> Rules<E> for () {}

/// One of the lists of actions that a brain's state has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionList {
    /// The one that runs as this hook.
    Hook(Hook),
    /// The same in a second turn.
    SecondTurn(Hook),
    /// The `do` of this rule.
    Rule(RuleId),
}

/// A rule that is taken, and the value of its target.
pub type Match<E> = (RuleId, Fields<E>);

/// The value of a rule's own state, which may have been paused since it asked to finish.
#[inline(always)]
#[must_use]
pub fn own_fields<E: FsmEnum>(fsm: &FsmControl<'_, E>, state: StateId) -> Fields<E> {
    fsm.run.fields(state)
}

/// Is told a clause of a condition: its text, its answer if it is asked, and the values that it reads.
pub type NoteClause<'a> = dyn FnMut(&str, Option<bool>, &[(&str, f32)]) + 'a;

/// Decides which of an owner's rules is taken.
pub trait RuleSearch {
    /// Is told of each `on` whose pattern matches, and at least of each `when` that holds.
    fn takes(&mut self, rule: RuleId, holds: bool) -> bool;

    /// Whether taking `rule` would do nothing, since its target is active.
    fn is_idle(&self, rule: RuleId) -> bool;

    /// Whether `rule` has been tried already, in a search that goes on after a match.
    fn is_past(&self, rule: RuleId) -> bool;
}

/// Calls a rule's closure. The bound gives it its types, so that it needs no annotations.
#[inline(always)]
pub fn ask<E: FsmEnum, T>(
    ctx: &E::Context<'_>,
    _: &FsmControl<'_, E>,
    closure: impl Fn(&E::Context<'_>) -> T,
) -> T {
    closure(ctx)
}

/// The same, for a closure with two parameters.
#[inline(always)]
pub fn ask_with_control<E: FsmEnum, T>(
    ctx: &E::Context<'_>,
    fsm: &FsmControl<'_, E>,
    closure: impl Fn(&E::Context<'_>, &FsmControl<'_, E>) -> T,
) -> T {
    closure(ctx, fsm)
}
