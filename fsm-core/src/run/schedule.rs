//! The plans of all visits, and the clock that says when to look at them.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::take;

use super::Run;
use super::request::WaitingRequest;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::state_data::StateData;
use crate::table::Table;
use crate::time::Clock;
use crate::tuning::inlined;
use crate::visit::{Place, Plans};

#[derive(Debug)]
pub(crate) struct Schedule {
    /// Awake whenever a timer is due or some plans need every call. It may wake too early.
    pub(crate) clock: Clock,
    pub(super) timers_set: u64,
    /// By `VisitId`.
    pub(super) plans: Box<[Plans]>,
    /// An empty buffer, kept from a call that had more requests waiting than fit inline.
    pub(super) spare_requests: Vec<WaitingRequest>,
    /// Room for the backup that a restore takes of the states' own data.
    spare_data: StateData,
}

impl Schedule {
    fn new(slots: usize) -> Self {
        let plans = Table::with_len(slots + 1);
        Self {
            clock: Clock::ASLEEP,
            timers_set: 0,
            plans,
            spare_requests: Vec::new(),
            spare_data: StateData::default(),
        }
    }

    /// Makes `own` say what `source` does, for a run with so many slots. Its space is kept if it fits.
    #[inline]
    pub(super) fn overwrite(own: &mut Option<Box<Self>>, source: Option<&Self>, slots: usize) {
        match (own.as_mut().filter(|own| own.plans.len() == slots + 1), source) {
            (Some(own), Some(source)) => {
                own.plans.iter_mut().zip(&source.plans).for_each(|(own, it)| own.clone_from(it));
                (own.clock, own.timers_set) = (source.clock, source.timers_set);
            }
            (Some(own), None) => own.clear(),
            (None, _) => *own = source.cloned().map(Box::new),
        }
    }

    pub(super) fn clear(&mut self) {
        self.plans.iter_mut().for_each(Plans::clear);
        self.clock = Clock::ASLEEP;
    }
}

impl Clone for Schedule {
    fn clone(&self) -> Self {
        let (spare_requests, spare_data) = Default::default();
        Self { plans: self.plans.clone(), spare_requests, spare_data, ..*self }
    }
}

#[inlined]
impl<E: FsmKey> Run<E> {
    /// Whether a timer may be due, a state queued or a visit unentered.
    pub(crate) fn is_awake(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.clock.is_awake())
    }

    pub(crate) fn plans(&self, owner: Owner) -> Option<&Plans> {
        Some(&self.schedule.as_ref()?.plans[self.visit_id(owner).index()])
    }

    /// The plans of `owner`, if there are any to change.
    pub(super) fn plans_mut(&mut self, owner: Owner) -> Option<&mut Plans> {
        let visit = self.schedule.is_some().then(|| self.visit_id(owner))?;
        Some(&mut self.schedule.as_mut()?.plans[visit.index()])
    }

    /// Drops all that the visit of `owner` had arranged. Its slot waits for the switch.
    pub(crate) fn end_visit(&mut self, owner: Owner) {
        if let Some(plans) = self.plans_mut(owner) {
            plans.clear();
        }
        self.end_unplanned_visit(owner);
    }

    /// The same, where it is known to have no plans.
    pub(crate) fn end_unplanned_visit(&mut self, owner: Owner) {
        debug_assert!(self.plans(owner).is_none_or(Plans::is_empty));
        self.cancel_inline_timer(owner);
    }
}

impl<E: FsmKey> Run<E> {
    #[inline]
    pub(super) fn schedule_mut(&mut self) -> &mut Schedule {
        let slots = self.visits.as_ref().len();
        self.schedule.get_or_insert_with(|| Box::new(Schedule::new(slots)))
    }

    pub(crate) fn spare_data(&mut self) -> &mut StateData {
        &mut self.schedule_mut().spare_data
    }

    /// The plans of `owner`, for something that the next call must attend to.
    fn urgent_plans(&mut self, owner: Owner) -> &mut Plans {
        let (visit, schedule) = (self.visit_id(owner), self.schedule_mut());
        schedule.clock.wake();
        &mut schedule.plans[visit.index()]
    }

    /// The global state's, and then those of the active states in chart order.
    #[inline]
    pub(crate) fn all_plans(&self) -> impl Iterator<Item = (Owner, &Plans)> {
        self.active_owners().map_while(|owner| Some((owner, self.plans(owner)?)))
    }

    /// Lets the clock sleep until the next thing that is planned.
    pub(crate) fn sleep(&mut self) {
        let Some(mut clock) = self.schedule.as_ref().map(|schedule| schedule.clock) else { return };
        clock.sleep();
        self.all_plans().for_each(|(_, plans)| {
            plans.timers.iter().for_each(|timer| clock.wake_by(timer.due));
            if plans.need_every_call() {
                clock.wake();
            }
        });
        self.schedule_mut().clock = clock;
    }

    /// Each queued target, with the outermost state that it would exit, in chart order of those.
    pub(crate) fn queued(&self) -> impl Iterator<Item = (StateId, StateId)> {
        self.all_plans().filter_map(|(owner, plans)| owner.state().zip(plans.queued))
    }

    /// Replaces what was queued on `state`.
    pub(crate) fn queue(&mut self, state: StateId, target: StateId) {
        debug_assert_eq!(self.route(target).map(|route| route.exited), Some(state));
        self.urgent_plans(state.owner()).queued = Some(target);
    }

    pub(crate) fn unqueue(&mut self, state: StateId) {
        if let Some(plans) = self.plans_mut(state.owner()) {
            plans.queued = None;
        }
    }

    /// Cancels what is queued on `owner`, its ancestors and its descendants.
    pub(crate) fn unqueue_around(&mut self, owner: Owner) {
        let mut next = self.first_active().filter(|_| self.is_awake());
        while let Some(state) = next {
            if self.chart.are_related(owner, state) {
                self.unqueue(state);
            }
            next = self.active_after(state);
        }
    }

    /// The target of the innermost queued transition that would exit `owner`.
    pub(crate) fn queued_exit(&self, owner: Owner) -> Option<StateId> {
        self.chart.lineage(owner).find_map(|state| self.plans(state.owner())?.queued)
    }

    pub(crate) fn place(&self, owner: Owner) -> Place {
        self.plans(owner).and_then(|plans| plans.place).unwrap_or_default()
    }

    pub(crate) fn set_place(&mut self, owner: Owner, place: Place) {
        let visit = self.visit_id(owner);
        self.schedule_mut().plans[visit.index()].place = Some(place);
    }

    /// Leaves the entry of `owner` to the next call.
    pub(crate) fn mark_unentered(&mut self, owner: Owner) {
        self.urgent_plans(owner).is_unentered = true;
    }

    pub(crate) fn is_unentered(&self, owner: Owner) -> bool {
        self.plans(owner).is_some_and(|plans| plans.is_unentered)
    }

    /// Says whether `owner` is unentered. If so it no longer is, and its time begins now.
    pub(crate) fn take_unentered(&mut self, owner: Owner) -> bool {
        let was = self.plans_mut(owner).is_some_and(|plans| take(&mut plans.is_unentered));
        if let Some(state) = owner.state().filter(|_| was) {
            self.visit_mut(state).nanos = 0;
        }
        was
    }
}
