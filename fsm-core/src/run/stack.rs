//! Paused visits: what each push has taken out of the slots, and which of those can be reached.
//!
//! A push is kept under the visit of its top state's parent, its *keeper*. It is out of reach while a
//! later push holds that state.

use smallvec::SmallVec;

use super::request::Request;
use super::{Route, Run};
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::record::{Excerpt, Plan, Visits};
use crate::time::Moment;
use crate::visit::{Owed, Place, Visit};

/// Visits that have ended, and that hold their slots until the switch.
pub(crate) struct Ended(SmallVec<[Visit; 8]>);

impl<E: FsmKey> Run<E> {
    /// The earliest first.
    #[inline(always)]
    pub(crate) fn pushes(&self) -> &[Excerpt] {
        self.extras().map_or(&[], |extras| &extras.pushes)
    }

    #[inline(always)]
    pub(crate) fn has_pushes(&self) -> bool {
        self.extras().is_some_and(|extras| !extras.pushes.is_empty())
    }

    pub(crate) fn is_paused(&self, state: StateId) -> bool {
        self.pushes().iter().any(|push| push.holds(state))
    }

    /// How many visits of `owner` are paused. They end in the reverse of the order in which they began.
    #[inline]
    pub(crate) fn paused_visits(&self, owner: Owner) -> usize {
        let holds = |push: &&Excerpt| owner.state().is_some_and(|state| push.holds(state));
        self.pushes().iter().filter(holds).count()
    }

    pub(crate) fn visits_of(&self, owner: Owner) -> Visits {
        Visits { paused: self.paused_visits(owner), is_active: self.has_visit(owner) }
    }

    pub(crate) fn keeper_of(&self, push: &Excerpt) -> Owner {
        push.top().map_or(Owner::Root, |top| self.chart.node(top).parent)
    }

    /// The pushes since the latest visit of `keeper` began, or a little longer, latest first.
    fn pushes_during(&self, keeper: Owner) -> impl Iterator<Item = (usize, &Excerpt)> {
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
        // If its earlier move has ended or paused it, it asks from as far in as is still active.
        let asker = self.chart.lineage(asker).find(|&state| self.is_active(state)).into();
        self.pushes().iter().enumerate().rev().find_map(|(index, push)| {
            let keeper = self.keeper_of(push);
            let is_near = keeper.state().is_none_or(|it| self.chart.are_related(asker, it));
            let is_in_reach = || self.pushes_during(keeper).any(|(other, _)| other == index);
            push.top().filter(|_| is_near && is_in_reach())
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
    /// later ones in its place.
    pub(crate) fn push_ended_by(&self, Route { exited, entered }: Route) -> Option<usize> {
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
        let stays = |index, push: &Excerpt| {
            index < earliest
                && push.top().is_some_and(|top| self.chart.share_a_place(top, route.exited))
        };
        let pushes = self.pushes_during(self.chart.node(route.exited).parent);
        pushes.take_while(|&(index, push)| !stays(index, push)).any(|(_, push)| push.holds(target))
    }

    /// Makes a push of the visits at and below `top`, as they stood `ago` nanoseconds ago. Their slots
    /// wait for the switch.
    pub(crate) fn put_aside(&mut self, top: StateId, ago: u64) {
        self.change_within(top.owner(), |run, state| {
            let ago = ago.min(run.visit(state).nanos);
            run.visit_mut(state).nanos -= ago;
            run.shift_plans(state, |moment| moment.plus(ago));
            if let Some(place) = run.place_mut(state) {
                place.nanos = place.nanos.saturating_sub(ago);
            }
        });
        let mut push = self.extras_mut().pushes.take_spare().unwrap_or_default();
        self.copy_push(top, &mut push);
        self.extras_mut().pushes.push(push);
        self.change_within(top.owner(), |run, state| run.end_visit(state.owner()));
        self.watch_pushes();
    }

    /// Overwrites `push` with the visits at and below `top`.
    pub(crate) fn copy_push(&self, top: StateId, push: &mut Excerpt) {
        self.copy_out(top.owner(), push);
        push.plans.retain(|plan| !matches!(plan, Plan::Owed { hook: Owed::Resume, .. }));
    }

    /// Replaces the whole stack.
    #[cold]
    pub(crate) fn set_pushes(&mut self, pushes: &[Excerpt]) {
        self.extras_mut().pushes.overwrite(pushes);
        self.watch_pushes();
    }

    pub(crate) fn push_mut(&mut self, index: usize) -> &mut Excerpt {
        &mut self.extras_mut().pushes[index]
    }

    /// Takes a push off the stack, and makes its visits active in place of those that are. Each is
    /// owed a hook. Returns the top one.
    pub(crate) fn bring_back(&mut self, index: usize) -> Option<StateId> {
        let push = self.extras_mut().pushes.remove(index);
        let top = self.uncover(&push);
        self.extras_mut().pushes.recycle(push);
        top
    }

    /// The same for a push that is not on the stack.
    pub(crate) fn uncover(&mut self, push: &Excerpt) -> Option<StateId> {
        let top = push.top()?;
        self.vacate_place_of(top);
        self.copy_in(push);
        for state in push.states() {
            if !self.is_unentered(state.owner()) {
                self.owe(state.owner(), Owed::Resume);
            }
        }
        Some(top)
    }

    /// The switch of a pop that was due `ago` nanoseconds ago.
    pub(crate) fn switch_back(&mut self, index: usize, exited: StateId, ago: u64) {
        let popped = self.first_leaf(exited);
        let Some(top) = self.bring_back(index) else { return };
        self.change_within(top.owner(), |run, state| {
            let chart = &run.chart;
            let comes_after =
                chart.node(state).layer == chart.node(top).layer && !chart.contains(state, popped);
            let visit = run.visit_mut(state);
            visit.previous = if comes_after { Some(popped) } else { visit.previous };
            (visit.nanos, visit.is_new) = (visit.nanos.saturating_add(ago), true);
            let nanos = visit.nanos;
            run.remember(state);
            run.shift_plans(state, |moment| moment.minus(ago));
            if let Some(place) = run.place_mut(state) {
                (place.nanos, place.head_start) = (place.nanos.saturating_add(ago), nanos);
            }
        });
    }

    /// What is in the slots at and below `top`, before paused visits take them in order to end.
    pub(crate) fn ended_within(&self, top: StateId) -> Ended {
        Ended(self.within(top.owner()).map(|state| self.visit(state)).collect())
    }

    /// Gives them their slots again.
    pub(crate) fn put_back(&mut self, top: StateId, Ended(visits): &Ended) {
        self.vacate_place_of(top);
        self.forget_unset_timers();
        for &visit in visits {
            if let Some(state) = visit.state {
                *self.visit_mut(state) = visit;
            }
        }
    }

    fn vacate_place_of(&mut self, state: StateId) {
        let Some(top) = self.visit(state).state else { return };
        self.change_within(top.owner(), |run, state| {
            run.end_visit(state.owner());
            run.visit_mut(state).state = None;
        });
    }

    fn shift_plans(&mut self, state: StateId, shift: impl Fn(Moment) -> Moment) {
        let Some(plans) = self.plans_mut(state.owner()) else { return };
        plans.timers.iter_mut().for_each(|timer| timer.due = shift(timer.due));
        if let Some(queued) = plans.queued.as_mut().filter(|it| it.until != Moment::NEVER) {
            queued.until = shift(queued.until);
        }
    }

    fn place_mut(&mut self, state: StateId) -> Option<&mut Place> {
        self.plans_mut(state.owner())?.place.as_mut()
    }

    fn watch_pushes(&mut self) {
        if self.may_hold_cooldowns() {
            self.schedule_mut().urge();
        }
    }
}
