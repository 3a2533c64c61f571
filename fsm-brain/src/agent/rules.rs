//! The code behind a brain's transitions.

use std::time::Duration;

use fsm_core::__private::{ActionList, Match, NoteClause, Owner, RuleId, RuleSearch, Rules, Turn};

use super::BrainStates;
use crate::behaviour::{Action, Behaviour, Branch, List};
use crate::brain::Brain;
use crate::formula::Scene;
use crate::key::{BrainControl, BrainKey, BrainTypes};
use crate::memory::{Lost, note_drawn};

impl<G: BrainTypes> Brain<G> {
    pub(super) fn branch(&self, owner: Owner, rule: RuleId) -> Option<(&Behaviour<G>, &Branch<G>)> {
        let state = self.behaviour(owner)?;
        Some((state, state.branch_of(rule)?))
    }

    fn actions(&self, owner: Owner, list: ActionList) -> Option<&List<Action<G>>> {
        let state = self.behaviour(owner)?;
        match list {
            ActionList::Hook(hook) => state.actions(hook),
            ActionList::SecondTurn(hook) => state.second.as_ref()?.actions(hook),
            ActionList::Rule(rule) => {
                Some(&state.branch_of(rule).filter(|it| it.if_false != Some(rule))?.actions)
            }
        }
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
                state.first.when.first_taken(Scene::new(ctx, fsm, &self.memories, None), search)?,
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
        if branch.lost.is_some_and(|room| self.memories.peek::<Lost>(room).is_some()) {
            return branch.if_false.filter(|&rule| search.takes(rule, true));
        }
        branch.taken(self.scene(state, ctx, fsm), search)
    }

    fn wins(&mut self, owner: Owner, rule: RuleId, ctx: &mut G::Context<'_>) -> bool {
        let Some((_, branch)) = self.brain.branch(owner, rule) else { return true };
        let wins = self.brain.draw(ctx) < branch.chance || branch.chance >= 1.0;
        if let Some(room) = branch.lost.filter(|_| !wins) {
            self.memories.get::<Lost>(room);
        }
        wins
    }

    fn draw(
        &mut self,
        owner: Owner,
        rule: RuleId,
        ctx: &mut G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        search: &mut impl RuleSearch,
    ) -> RuleId {
        let Some((state, branch)) = self.brain.branch(owner, rule) else { return rule };
        let share = self.brain.draw(ctx);
        let Some(choice) = branch.choice_at(share, self.scene(state, ctx, fsm), search) else {
            return rule;
        };
        if let Some(rank) = choice.rank {
            note_drawn(&mut self.memories.numbers, self.brain.0.layout.numbers.ranks(), rank);
        }
        choice.rule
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
        list: ActionList,
        ctx: &mut G::Context<'_>,
        fsm: &mut BrainControl<'_, G>,
    ) {
        if let Some(actions) = self.brain.actions(owner, list) {
            actions.for_each(|action| (action.run)(&mut self.memories, ctx, fsm));
        }
    }

    fn rehearse(
        &mut self,
        owner: Owner,
        list: ActionList,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
    ) {
        if let ActionList::Hook(hook) = list {
            self.shift_memories(owner, hook, fsm);
        }
        let actions = self.brain.actions(owner, list).map_or(&[][..], List::items);
        for rehearse in actions.iter().filter_map(|it| it.rehearse.as_ref()) {
            rehearse(&mut self.memories, ctx, fsm);
        }
    }

    fn memories(&self, note: &mut dyn FnMut(&str, f32)) {
        Self::memories(self).for_each(|(name, value)| note(name, value));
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
