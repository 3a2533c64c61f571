//! `settle`: updates that take no time, until the machine is at rest.

use core::mem::take;

use super::Call;
use super::rules::FirstMatch;
use crate::base::hook::Hook;
use crate::base::id::Owner;
use crate::chart::data::{RuleKind, Target, Turn};
use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
use crate::observe::FsmObserver;
use crate::run::request::Origin;
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    pub(crate) fn settle(&mut self) {
        let mut was_quiet = false;
        loop {
            if self.chart().is_clock(Hook::Update) {
                self.update::<hook_type::Update>(0);
            } else {
                self.update::<hook_type::FixedUpdate>(0);
            }
            let is_quiet = !take(&mut self.has_moved);
            // A hook may have changed the context after a rule had its turn.
            if !self.run().is_running()
                || self.has_given_up()
                || is_quiet && (was_quiet || !self.has_a_when_to_take())
                // Each round is a step, since the transitions of a sub-machine are not.
                || !self.count_step(Owner::Root, None, Origin::OUTSIDE)
            {
                return;
            }
            was_quiet = is_quiet;
        }
    }

    fn has_a_when_to_take(&mut self) -> bool {
        let turns: &[_] =
            if self.has_terms_in_passes() { &[Turn::First, Turn::Second] } else { &[Turn::Only] };
        let mut next = Some(Owner::Root);
        while let Some(owner) = next {
            if turns.iter().any(|&turn| self.would_move(owner, turn)) {
                return true;
            }
            next = match owner {
                Owner::Root => self.run().first_active(),
                Owner::State(state) => self.run().active_after(state),
            }
            .map(Owner::State);
        }
        false
    }

    /// Whether the `when` rules of `owner` would make a transition in this turn.
    fn would_move(&mut self, owner: Owner, turn: Turn) -> bool {
        self.fsm.begin(owner, self.chart().clock());
        let mut past = None;
        loop {
            let search = &mut FirstMatch::new(self.run(), owner, RuleKind::When).past(past);
            let taken = self.states.__rules().when(owner, turn, self.ctx, self.fsm, search);
            let Some((rule, _)) = taken else { return false };
            match self.chart().rule_data(rule).to {
                Target::Stay => past = Some(rule),
                Target::Queue(_) => return false,
                _ => return !self.run().is_idle(search.request),
            }
        }
    }
}
