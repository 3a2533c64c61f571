//! The code behind a brain's transitions.

use std::time::Duration;

use fsm_core::__private::{Match, NoteClause, Owner, RuleId, RuleSearch, Rules, Turn};
use fsm_core::Hook;

use super::BrainStates;
use crate::behaviour::{Behaviour, Branch};
use crate::brain::Brain;
use crate::formula::Scene;
use crate::key::{BrainControl, BrainKey, BrainTypes};

impl<G: BrainTypes> Brain<G> {
    pub(super) fn branch(&self, owner: Owner, rule: RuleId) -> Option<(&Behaviour<G>, &Branch<G>)> {
        let state = self.behaviour(owner)?;
        Some((state, state.branch_of(rule)?))
    }

    /// From 0 to 1, whatever the game answers.
    fn draw(&self, ctx: &mut G::Context<'_>) -> f32 {
        let drawn = self.0.random.as_ref().map_or(0.0, |random| random(ctx));
        if drawn > 0.0 { drawn.min(1.0) } else { 0.0 }
    }
}

#[doc(hidden)]
impl<G: BrainTypes> Rules<BrainKey<G>> for BrainStates<G> {
    #[inline]
    fn on(
        &self,
        owner: Owner,
        _: &G::Message,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<Match<BrainKey<G>>> {
        let state = self.brain.behaviour(owner)?;
        Some((
            state
                .on
                .items()
                .iter()
                .find_map(|it| it.taken_on(self.scene(state, ctx, fsm), search))?,
            None,
        ))
    }

    #[inline(always)]
    fn when(
        &self,
        owner: Owner,
        turn: Turn,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<Match<BrainKey<G>>> {
        let state = self.brain.behaviour(owner)?;
        if let Turn::Only = turn {
            // Such a brain has no choices among these, and reads no `visits` in them.
            return Some((
                state.first.when.first_taken(Scene { ctx, fsm, visits: 1 }, search)?,
                None,
            ));
        }
        state.pass(turn)?.when.items().iter().find_map(|branch| {
            let is_past = search.is_past(RuleId(branch.rules.start));
            Some(((!is_past).then(|| branch.taken(self.scene(state, ctx, fsm), search))??, None))
        })
    }

    fn after(
        &self,
        owner: Owner,
        first: RuleId,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        let (state, branch) = self.brain.branch(owner, first)?;
        branch.taken(self.scene(state, ctx, fsm), search)
    }

    fn draw(
        &self,
        owner: Owner,
        rule: RuleId,
        ctx: &mut G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        search: &mut impl RuleSearch,
    ) -> RuleId {
        let Some((state, branch)) = self.brain.branch(owner, rule) else { return rule };
        let share = self.brain.draw(ctx);
        branch.choice_at(share, self.scene(state, ctx, fsm), search).unwrap_or(rule)
    }

    fn draw_delay(&self, owner: Owner, rule: RuleId, ctx: &mut G::Context<'_>) -> Duration {
        let times = self.brain.branch(owner, rule).and_then(|(_, branch)| branch.times);
        let Some([least, most]) = times else { return Duration::MAX };
        let more = most.saturating_sub(least).as_secs_f64() * f64::from(self.brain.draw(ctx));
        Duration::try_from_secs_f64(more).map_or(most, |more| least.saturating_add(more).min(most))
    }

    fn act(
        &mut self,
        owner: Owner,
        rule: RuleId,
        ctx: &mut G::Context<'_>,
        fsm: &mut BrainControl<'_, G>,
    ) {
        if let Some((_, branch)) = self.brain.branch(owner, rule)
            && branch.if_false != Some(rule)
        {
            branch.actions.for_each(|action| action(&mut self.memories, ctx, fsm));
        }
    }

    fn second_turn(
        &mut self,
        owner: Owner,
        hook: Hook,
        ctx: &mut G::Context<'_>,
        fsm: &mut BrainControl<'_, G>,
    ) {
        let pass = self.brain.behaviour(owner).and_then(|state| state.second.as_ref());
        if let Some(actions) = pass.and_then(|pass| pass.actions(hook)) {
            actions.for_each(|action| action(&mut self.memories, ctx, fsm));
        }
    }

    fn clauses(
        &self,
        owner: Owner,
        rule: RuleId,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        note: &mut NoteClause<'_>,
    ) {
        if let Some((state, branch)) = self.brain.branch(owner, rule) {
            branch.explain(rule, self.scene(state, ctx, fsm), note);
        }
    }
}
