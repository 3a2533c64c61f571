//! Paused visits: what each push has taken out of the slots, and which of those can be reached.
//!
//! A push is kept under the visit of its top state's parent, its *keeper*. It is out of reach while a
//! later push holds that state.

use smallvec::SmallVec;

use super::fields::Values;
use super::paused::Push;
use super::request::Request;
use super::timers::RunningTimers;
use super::{Route, Run, RunningTimer};
use crate::base::id::{Owner, Purpose, StateId};
use crate::base::time::Moment;
use crate::base::tuning::{inlined, out_of_line};
use crate::chart::fields::Value;
use crate::chart::key::FsmEnum;
use crate::run::visit::{FirstTurn, Owed, Timer, Visit};

/// Visits that have ended, and that hold their slots until the switch.
pub(crate) struct Ended<V: Value>(SmallVec<[Visit; 8]>, Values<V>);

impl<E: FsmEnum> Run<E> {
    /// The earliest first.
    #[inline(always)]
    pub(crate) fn pushes(&self) -> &[Push] {
        self.extras().map_or(&[], |extras| &extras.stack.pushes)
    }

    #[inline(always)]
    pub(crate) fn has_pushes(&self) -> bool {
        self.push_count() > 0
    }

    #[inline(always)]
    pub(crate) fn push_count(&self) -> usize {
        if let Some(extras) = self.extras() { extras.stack.pushes.len() } else { 0 }
    }

    pub(crate) fn is_paused(&self, state: StateId) -> bool {
        self.paused_visits(state.owner()) > 0
    }

    /// How many visits of `owner` are paused. They end in the reverse of the order in which they began.
    #[inline]
    pub(crate) fn paused_visits(&self, owner: Owner) -> usize {
        self.paused_times(owner).len()
    }

    /// The time of each, by depth.
    #[inline]
    pub(crate) fn paused_times(&self, owner: Owner) -> &[(StateId, Moment)] {
        self.extras().zip(owner.state()).map_or(&[], |(extras, state)| extras.stack.times_of(state))
    }

    #[inline(always)]
    pub(crate) fn first_paused_leaf(&self, push: usize) -> Option<StateId> {
        self.pushes()[push].states().find(|&state| self.chart.node(state).is_leaf())
    }

    pub(crate) fn keeper_of(&self, push: &Push) -> Owner {
        push.top().map_or(Owner::Root, |top| self.chart.node(top).parent)
    }

    /// The pushes since the latest visit of `keeper` began, or a little longer, latest first.
    fn pushes_during(&self, keeper: Owner) -> impl Iterator<Item = (usize, &Push)> {
        let latest_first = self.pushes().iter().enumerate().rev();
        latest_first.take_while(move |(_, push)| keeper.state().is_none_or(|it| !push.holds(it)))
    }

    /// The latest push within reach in the place of `state`.
    pub(crate) fn push_in_place_of(&self, state: StateId) -> Option<usize> {
        let is_there = |top| self.chart.share_a_place(top, state);
        let mut pushes = self.pushes_during(self.chart.node(state).parent);
        pushes.find(|(_, push)| push.top().is_some_and(is_there)).map(|(index, _)| index)
    }

    /// The top states of all such pushes, latest first.
    pub(super) fn paused_in_place_of(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let tops = self.pushes_during(self.chart.node(state).parent).filter_map(|it| it.1.top());
        tops.filter(move |&top| self.chart.share_a_place(top, state))
    }

    /// The top state of the push that a pop by `asker` undoes.
    pub(crate) fn top_to_pop(&self, asker: Owner) -> Option<StateId> {
        self.pushes()[self.push_to_pop(asker)?].top()
    }

    /// That push. The latest is always within reach.
    #[inline(always)]
    pub(crate) fn push_to_pop(&self, asker: Owner) -> Option<usize> {
        match asker {
            Owner::State(_) if !E::__FLAT => self.push_near(asker),
            _ => self.push_count().checked_sub(1),
        }
    }

    fn push_near(&self, asker: Owner) -> Option<usize> {
        // If its earlier move has ended or paused it, it asks from as far in as is still active.
        let asker = self.chart.lineage(asker).find(|&state| self.is_active(state)).into();
        self.pushes().iter().enumerate().rev().find_map(|(index, push)| {
            let keeper = self.keeper_of(push);
            let is_near = keeper.state().is_none_or(|it| self.chart.are_related(asker, it));
            let is_in_reach = || self.pushes_during(keeper).any(|(other, _)| other == index);
            (is_near && is_in_reach()).then_some(index)
        })
    }

    /// That of a transition, widened to the outermost place in its layer where something is paused.
    pub(crate) fn reset_route(&self, target: StateId) -> Option<Route> {
        let route = self.route(target)?;
        let layer = self.chart.node(route.entered).layer;
        let above = self.chart.lineage(route.entered.owner()).skip(1);
        let above = above.take_while(|&state| self.chart.node(state).layer == layer);
        let outermost = above.filter(|&state| self.push_in_place_of(state).is_some()).last();
        Some(outermost.map_or(route, |state| Route { exited: state, entered: state }))
    }

    /// The push that has paused the state which a plain transition enters. It ends first, and so do the
    /// later ones in its place. A final state ends all that are there, since nothing is to go on after it.
    pub(crate) fn push_ended_by(&self, Route { exited, entered }: Route) -> Option<usize> {
        if entered != exited && self.chart.is_final_state(entered) {
            return Some(0);
        }
        let mut pushes = self.pushes_during(self.chart.node(entered).parent);
        let (index, _) = pushes.find(|(_, push)| entered != exited && entered.is(push.top()))?;
        Some(index)
    }

    /// Whether a plain transition or a reset would end a paused visit of its own target.
    #[inline(never)]
    pub(super) fn ends_paused_visit_of_target(&self, request: Request) -> bool {
        let Some((target, route)) = request.target().zip(self.route_of(request)) else {
            return false;
        };
        let earliest = match request {
            Request::Reset(..) => Some(0),
            _ => self.push_ended_by(route),
        };
        let Some(earliest) = earliest else { return false };
        // What is kept under a push was pushed before it, and ends with it.
        let stays = |index, push: &Push| {
            index < earliest
                && push.top().is_some_and(|top| self.chart.share_a_place(top, route.exited))
        };
        let pushes = self.pushes_during(self.chart.node(route.exited).parent);
        pushes.take_while(|&(index, push)| !stays(index, push)).any(|(_, push)| push.holds(target))
    }
}

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    /// Makes a push of the visits at and below `top`, as they stood `ago` nanoseconds ago. Their slots
    /// wait for the switch.
    pub(crate) fn put_aside(&mut self, top: StateId, ago: u64) {
        self.plan_inline_timers(top);
        self.extras_mut().stack.begin_push();
        self.change_within(top.owner(), |run, state| {
            run.hold(state.owner(), Purpose::Own, run.fields(state));
            run.visit_mut(state).nanos = run.visit(state).nanos.saturating_sub(ago);
            if run.schedule_mut().may_have_plans {
                out_of_line(run, move |run| run.put_aside_with_plans(state));
            } else {
                let visit = run.visit(state);
                run.extras_mut().stack.add(state, visit, None);
            }
        });
        self.watch_pushes();
    }

    /// Takes a push off the stack, and makes its visits active in place of those that are. Returns the top one. The
    /// run is urgent afterwards if they have plans.
    pub(crate) fn bring_back(&mut self, index: usize) -> Option<StateId> {
        let top = self.pushes()[index].top()?;
        self.vacate_place_of(top);
        self.uncover(index, top);
        Some(top)
    }

    fn uncover(&mut self, index: usize, top: StateId) {
        let (Self { visits, schedule: Some(schedule), chart, .. }, mut has_plans) =
            (&mut *self, false)
        else {
            return;
        };
        let Some(extras) = &mut schedule.extras else { return };
        extras.stack.remove(index, |paused| {
            visits.as_mut()[chart.node(paused.state).slot.index()] =
                Visit { first_turn: FirstTurn::Had, ..paused.visit };
            has_plans |= paused.has_plans;
        });
        if has_plans {
            self.uncover_plans();
        }
        if E::__Value::EXISTS {
            self.change_within(top.owner(), |run, state| {
                run.values.put(state, run.held(state.owner(), Purpose::Own));
            });
        }
    }

    /// The switch of a pop that was due `ago` nanoseconds ago.
    pub(crate) fn switch_back(
        &mut self,
        index: usize,
        Route { exited, entered: top }: Route,
        ago: u64,
    ) {
        let popped = self.first_leaf(exited);
        if !E::__FLAT {
            self.vacate_place_of(top);
        }
        self.uncover(index, top);
        self.change_within(top.owner(), |run, state| {
            let chart = &run.chart;
            let comes_after =
                chart.node(state).layer == chart.node(top).layer && !chart.contains(state, popped);
            let visit = run.visit_mut(state);
            visit.previous = if comes_after { Some(popped) } else { visit.previous };
            (visit.nanos, visit.is_new) = (visit.nanos.saturating_add(ago), true);
            run.remember(state);
        });
    }

    fn vacate_place_of(&mut self, state: StateId) {
        let Some(top) = self.visit(state).state else { return };
        self.change_within(top.owner(), |run, state| {
            run.end_visit(state.owner());
            run.visit_mut(state).state = None;
        });
    }

    fn watch_pushes(&mut self) {
        if self.may_hold_cooldowns() {
            self.schedule_mut().urge();
        }
    }
}

impl<E: FsmEnum> Run<E> {
    fn put_aside_with_plans(&mut self, state: StateId) {
        if self.queued_on(state, 0).is_none() {
            self.unqueue(state);
        }
        let (visit, id, schedule) =
            (self.visit(state), self.visit_id(state.owner()), self.schedule_mut());
        let plans = &mut schedule.plans[id.index()];
        schedule.extras.get_or_insert_default().stack.add(state, visit, Some(plans));
        plans.clear();
    }

    /// Gives the visits of the push that has just been removed their plans. Its timers count as set now, in their old order.
    #[inline(never)]
    fn uncover_plans(&mut self) {
        // Taken out for the while, so that the run can be changed beside it.
        let (extras, mut timers) = (self.schedule_mut().extras.take(), RunningTimers::new());
        for paused in extras.iter().flat_map(|it| it.stack.pushes.removed().iter()) {
            let (owner, now) = (paused.state.owner(), paused.now());
            let plans = self.urgent_plans(owner);
            plans.clone_from(&paused.plans);
            plans.timers.clear();
            if let Some(place) = &mut plans.place {
                place.since = place.since.min(now);
            }
            paused.timers().for_each(|timer| timers.push(timer));
        }
        self.schedule_mut().extras = extras;
        timers.sort_unstable_by_key(RunningTimer::rank);
        for &RunningTimer { owner, timer, .. } in &timers {
            self.set_timer(owner, Timer { due: timer.due.max(self.now_of(owner)), ..timer });
        }
        self.schedule_mut().has_newly_due = true;
    }

    /// Adds a copy of a push of another run.
    pub(crate) fn add_push(&mut self, push: &Push) {
        let stack = &mut self.extras_mut().stack;
        stack.begin_push();
        push.iter().for_each(|it| stack.add(it.state, it.visit, Some(&it.plans)));
        self.watch_pushes();
    }

    /// For a paused visit that has had its `on_exit`, and may be resumed all the same.
    pub(crate) fn strand_paused(&mut self, index: usize, state: StateId) {
        for paused in
            self.extras_mut().stack.pushes[index].iter_mut().filter(|it| it.state == state)
        {
            paused.plans.clear();
            (paused.plans.owed, paused.has_plans) = (Some(Owed::Enter), true);
        }
    }

    /// What is in the slots at and below `top`, before paused visits take them in order to end.
    pub(crate) fn ended_within(&self, top: StateId) -> Ended<E::__Value> {
        Ended(
            self.within(top.owner()).map(|state| self.visit(state)).collect(),
            self.values.only_cells(),
        )
    }

    /// Gives them their slots again, in place of `top` and those below it.
    pub(crate) fn put_back(&mut self, top: StateId, Ended(visits, values): &Ended<E::__Value>) {
        self.change_within(top.owner(), |run, state| run.values.put(state, values.cell(state)));
        self.vacate_place_of(top);
        for &visit in visits {
            if let Some(state) = visit.state {
                *self.visit_mut(state) = visit;
            }
        }
    }
}
