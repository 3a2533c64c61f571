//! What holds of a run between calls. Debug builds check it after each call that did rare work.

use super::{Global, Run, RunningTimer};
use crate::base::id::{Owner, StateId};
use crate::base::time::Moment;
use crate::chart::key::FsmEnum;
use crate::run::visit::{InlineTimer, Plans};

impl<E: FsmEnum> Run<E> {
    #[inline]
    pub(crate) fn debug_check(&self) {
        debug_assert!(self.is_configuration(), "the slots hold a configuration, or nothing");
        debug_assert!(self.is_running() || self.global == Global::Off);
        debug_assert!(self.is_running() || self.cooldowns().next().is_none());
        debug_assert!(self.is_running() || !self.has_pushes());
        debug_assert!(self.latest_push_has_an_active_keeper());
        debug_assert!(self.remembers_active_children());
        debug_assert!(self.previous_states_lie_outside());
        debug_assert!(self.all_plans().all(|(_, plans)| plans.has_one_timer_of_each_kind()));
        debug_assert!(self.plans_belong_to_active_visits());
        debug_assert!(self.wakes_in_time(), "the clock sleeps through nothing");
        debug_assert!(self.inline_timers_belong_to_active_visits());
    }

    fn is_configuration(&self) -> bool {
        let is_whole = |state: StateId| {
            let node = self.chart.node(state);
            let has_children = if node.parallel {
                self.chart.children_of(state.owner()).all(|layer| self.is_active(layer))
            } else {
                node.is_leaf() || self.active_after(state).is_some()
            };
            has_children && node.parent.state().is_none_or(|parent| self.is_active(parent))
        };
        let occupied = self.visits.as_ref().iter().filter_map(|visit| visit.state);
        occupied.eq(self.active()) && self.active().all(is_whole)
    }

    fn latest_push_has_an_active_keeper(&self) -> bool {
        let keeper = self.pushes().last().and_then(|push| self.keeper_of(push).state());
        keeper.is_none_or(|keeper| self.is_active(keeper))
    }

    fn remembers_active_children(&self) -> bool {
        self.active().all(|state| {
            let parent = self.chart.node_of(self.chart.node(state).parent);
            parent.history_cell.is_none() || self.remembered(parent) == self.chart.resumable(state)
        })
    }

    fn previous_states_lie_outside(&self) -> bool {
        self.active().all(|state| {
            self.visit(state).previous.is_none_or(|previous| !self.chart.contains(state, previous))
        })
    }

    fn plans_belong_to_active_visits(&self) -> bool {
        let Some(schedule) = &self.schedule else { return true };
        let is_in_use =
            |&(owner, plans): &(Owner, &Plans)| !plans.is_empty() && self.has_visit(owner);
        let all = schedule.plans.iter().filter(|plans| !plans.is_empty());
        all.count() == self.all_plans().filter(is_in_use).count()
    }

    fn inline_timers_belong_to_active_visits(&self) -> bool {
        let set =
            self.inline_timers.as_ref().iter().filter(|it| it.fires_from != InlineTimer::NEVER);
        set.count() == self.active().flat_map(|state| self.inline_timers_of(state.owner())).count()
    }

    fn wakes_in_time(&self) -> bool {
        let Some(schedule) = &self.schedule else { return true };
        let wakes_for = |it: RunningTimer| {
            schedule.clock.is_awake_in(it.ahead.minus(self.chart.slack()).since(Moment::ZERO))
        };
        let is_urgent =
            self.may_hold_cooldowns() || self.all_plans().any(|(_, plans)| plans.need_every_call());
        let mut timers = self.active_owners().flat_map(|owner| self.planned_timers_of(owner));
        (schedule.is_urgent || !is_urgent)
            && (schedule.may_have_plans || self.all_plans().all(|(_, plans)| plans.is_empty()))
            && (schedule.clock.is_awake() || !schedule.is_urgent)
            && timers.all(|it| it.timer.is_unset() || wakes_for(it))
    }
}
