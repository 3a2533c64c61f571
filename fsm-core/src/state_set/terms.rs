//! What the engine asks of a state set whose rules have terms, as a brain's do.

use core::time::Duration;

use crate::chart_data::Turn;
use crate::hook::Hook;
use crate::id::{Owner, RuleId};
use crate::key::{FsmKey, RuleSearch};
use crate::state::FsmControl;

/// The code behind rules that have [`Terms`](crate::chart_data::Terms). The engine says when each runs.
pub trait TermsCode<E: FsmKey> {
    /// Tries the `when` rules of one turn.
    fn when(&self, asking: Asking<'_, '_, E>, turn: Turn, ctx: &E::Context<'_>) -> Option<RuleId>;

    /// Draws among the choices that are ready, of which `rule` is one.
    fn draw(&self, asking: Asking<'_, '_, E>, rule: RuleId, ctx: &mut E::Context<'_>) -> RuleId;

    /// Draws the time of an `after` that has no fixed one.
    fn draw_delay(&self, owner: Owner, rule: RuleId, ctx: &mut E::Context<'_>) -> Duration;

    /// Runs the actions of `rule`.
    fn act(
        &mut self,
        owner: Owner,
        rule: RuleId,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    );

    /// Runs the actions of a second turn, in a pass of the kind `hook`.
    fn second_turn(
        &mut self,
        owner: Owner,
        hook: Hook,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    );

    /// Tells `note` each clause of the conditions of `rule`.
    fn clauses(
        &self,
        owner: Owner,
        rule: RuleId,
        ctx: &E::Context<'_>,
        fsm: &FsmControl<'_, E>,
        note: &mut NoteClause<'_>,
    );
}

/// A search among the rules of one owner.
#[allow(missing_debug_implementations, missing_docs, reason = "it only bundles arguments")]
pub struct Asking<'a, 'm, E: FsmKey> {
    pub owner: Owner,
    pub fsm: &'a FsmControl<'m, E>,
    pub search: &'a mut dyn RuleSearch,
}

/// Is told a clause of a condition: its text, its answer if it is asked, and the values that it reads.
pub type NoteClause<'a> = dyn FnMut(&str, Option<bool>, &[(&str, f32)]) + 'a;
