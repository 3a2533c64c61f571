//! The plans of all visits, and the clock that says when to look at them.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::Run;
use super::due::Agenda;
use super::inner::InnerFacts;
use super::paused::Stack;
use super::visit::{Owed, Place, Plans};
use crate::base::id::Owner;
use crate::base::pool::clone_in_place;
use crate::base::table::Table;
use crate::base::time::{Clock, Moment};
use crate::base::tuning::{inlined, out_of_line};
use crate::chart::inner::{Relayed, Shown};
use crate::chart::key::FsmEnum;
use crate::save::record::StateData;

pub(crate) struct Schedule {
    /// Awake whenever a timer is due or something is urgent. It may wake too early.
    pub(crate) clock: Clock,
    /// Something may need every call: a queued state, an owed hook, an unset timer or a held cooldown.
    pub(super) is_urgent: bool,
    /// False only if all plans are empty, as in a machine that has nothing but cooldowns.
    pub(super) may_have_plans: bool,
    /// The number of the latest timer in the plans.
    pub(super) last_timer: u64,
    /// By `VisitId`.
    pub(super) plans: Box<[Plans]>,
    /// Allocated on first use, and then kept.
    pub(super) extras: Option<Box<Extras>>,
    /// These two mean something only while timers fire. A timer that is due may be missing from the agenda.
    pub(super) agenda: Agenda,
    pub(super) has_newly_due: bool,
    /// An empty `Vec`, kept from a call that had more requests waiting than fit inline.
    pub(super) spare_requests: Option<Box<dyn Any + Send + Sync>>,
    /// Room for what a restore needs if states have data: a backup of that, and the states of their machines.
    spare_for_restore: (StateData, Vec<Shown>),
}

/// What few machines need, and the others should not pay to copy.
#[derive(Default)]
pub(super) struct Extras {
    /// By cooldown cell, as far as any has been used. The clock need not wake for these.
    pub(super) ready_at: Vec<Moment>,
    pub(super) stack: Stack,
    /// The active states of the machines that states run.
    pub(super) shown: Vec<Shown>,
    /// What those machines have done in the running hook, for the observer.
    pub(super) relayed: Vec<Relayed>,
    pub(super) inner_facts: InnerFacts,
}

impl Schedule {
    #[cold]
    fn new(slots: usize) -> Self {
        Self {
            clock: Clock::ASLEEP,
            is_urgent: false,
            may_have_plans: false,
            last_timer: 0,
            plans: Table::with_len(slots + 1),
            extras: None,
            agenda: Agenda::new(),
            has_newly_due: false,
            spare_requests: None,
            spare_for_restore: Default::default(),
        }
    }

    /// Whatever adds to a visit's plans gets them here.
    #[inline(always)]
    pub(super) fn plans_to_add(&mut self, visit: usize) -> &mut Plans {
        self.may_have_plans = true;
        &mut self.plans[visit]
    }

    /// Makes `own` say what `source` does, for a chart with this many slots. Its space is kept if it fits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn overwrite(own: &mut Option<Box<Self>>, source: Option<&Self>, slots: usize) {
        match (own.as_mut().filter(|own| own.plans.len() == slots + 1), source) {
            (Some(own), Some(source)) => {
                own.plans.iter_mut().zip(&source.plans).for_each(|(own, it)| own.clone_from(it));
                if own.extras.is_some() || source.extras.is_some() {
                    own.overwrite_extras(source);
                }
                (own.clock, own.is_urgent, own.last_timer) =
                    (source.clock, source.is_urgent, source.last_timer);
                own.may_have_plans = source.may_have_plans;
            }
            (Some(own), None) => own.clear(),
            _ => out_of_line(own, |own| *own = source.cloned().map(Box::new)),
        }
    }

    #[cold]
    fn overwrite_extras(&mut self, source: &Self) {
        let none = Extras::default();
        Extras::clone_from(
            self.extras.get_or_insert_default(),
            source.extras.as_deref().unwrap_or(&none),
        );
    }

    pub(super) fn clear(&mut self) {
        self.plans.iter_mut().for_each(Plans::clear);
        if let Some(extras) = &mut self.extras {
            Extras::clone_from(extras, &Extras::default());
        }
        (self.clock, self.is_urgent) = (Clock::ASLEEP, false);
    }

    /// Has the next call attend to something.
    pub(super) fn urge(&mut self) {
        self.is_urgent = true;
        self.clock.wake_in(0);
    }
}

clone_in_place!(Extras { ready_at, stack, shown, relayed, inner_facts });

impl Clone for Schedule {
    fn clone(&self) -> Self {
        let Self { clock, is_urgent, may_have_plans, last_timer, .. } = *self;
        let (plans, extras) = (self.plans.clone(), self.extras.clone());
        Self { clock, is_urgent, may_have_plans, last_timer, plans, extras, ..Self::new(0) }
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// Whether something may need every call.
    pub(crate) fn is_urgent(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.is_urgent)
    }

    /// Whether a timer may be due, or something is urgent.
    pub(crate) fn is_awake(&self) -> bool {
        matches!(&self.schedule, Some(schedule) if schedule.clock.is_awake())
    }

    /// Advances the clock by `dt` if that leaves it asleep, and says whether it did.
    pub(crate) fn sleep_through(&mut self, dt: u64) -> bool {
        match &mut self.schedule {
            Some(schedule) if schedule.clock.sleeps_through(dt) => schedule.clock.advance(dt),
            Some(_) => return false,
            None => {}
        }
        true
    }

    pub(super) fn now(&self) -> Moment {
        self.schedule.as_ref().map_or(Moment::ZERO, |schedule| schedule.clock.now())
    }

    /// The time of an active visit. The global state is never paused, so it goes by the clock.
    pub(crate) fn now_of(&self, owner: Owner) -> Moment {
        let Owner::State(state) = owner else { return self.now() };
        self.plans(owner).map_or(Moment::ZERO, |plans| plans.excess).plus(self.visit(state).nanos)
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
        if matches!(&self.schedule, Some(schedule) if schedule.may_have_plans)
            && let Some(plans) = self.plans_mut(owner)
        {
            plans.clear();
        }
        self.end_unplanned_visit(owner);
    }

    /// The same, where it is known to have no plans.
    pub(crate) fn end_unplanned_visit(&mut self, owner: Owner) {
        debug_assert!(self.plans(owner).is_none_or(Plans::is_empty));
        if const { size_of::<E::__InlineTimers>() > 0 } && self.has_inline_timers() {
            self.cancel_inline_timers(owner, |_| true);
        }
    }
}

impl<E: FsmEnum> Run<E> {
    #[inline]
    pub(super) fn schedule_mut(&mut self) -> &mut Schedule {
        self.schedule.get_or_insert_with(|| Box::new(Schedule::new(self.chart.uses().slots)))
    }

    #[inline(always)]
    pub(super) fn extras(&self) -> Option<&Extras> {
        self.schedule.as_ref()?.extras.as_deref()
    }

    /// The extras, if there are any to change.
    #[inline(always)]
    pub(super) fn extras_if_any(&mut self) -> Option<&mut Extras> {
        self.schedule.as_mut()?.extras.as_deref_mut()
    }

    #[inline]
    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.schedule_mut().extras.get_or_insert_default()
    }

    pub(crate) fn spare_for_restore(&mut self) -> &mut (StateData, Vec<Shown>) {
        &mut self.schedule_mut().spare_for_restore
    }

    /// For a slot whose time has just wrapped around.
    pub(super) fn saturate(&mut self, slot: usize) {
        let visit = &mut self.visits.as_mut()[slot];
        let (over, is_active) = (visit.nanos + 1, visit.state.is_some());
        visit.nanos = u64::MAX;
        if is_active {
            let excess = &mut self.schedule_mut().plans_to_add(slot + 1).excess;
            *excess = excess.plus(over);
        }
    }

    /// The plans of `owner`, for something that the next call must attend to.
    pub(super) fn urgent_plans(&mut self, owner: Owner) -> &mut Plans {
        let (visit, schedule) = (self.visit_id(owner), self.schedule_mut());
        schedule.urge();
        schedule.plans_to_add(visit.index())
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
        let (mut is_urgent, mut has_plans) = (self.may_hold_cooldowns(), false);
        for (owner, plans) in self.all_plans() {
            for timer in &plans.timers {
                clock.wake_in(timer.due.minus(self.chart.slack()).since(self.now_of(owner)));
            }
            is_urgent |= plans.need_every_call();
            has_plans = has_plans || !plans.is_empty();
        }
        let schedule = self.schedule_mut();
        (schedule.clock, schedule.is_urgent, schedule.may_have_plans) = (clock, false, has_plans);
        if is_urgent {
            schedule.urge();
        }
    }

    #[inline]
    pub(crate) fn place(&self, owner: Owner) -> Option<Place> {
        self.plans(owner)?.place
    }

    pub(crate) fn set_place(&mut self, owner: Owner, place: Place) {
        let visit = self.visit_id(owner);
        self.schedule_mut().plans_to_add(visit.index()).place = Some(place);
    }

    /// Leaves a hook of `owner` to the next call.
    pub(crate) fn owe(&mut self, owner: Owner, hook: Owed) {
        self.urgent_plans(owner).owed = Some(hook);
    }

    #[inline]
    pub(crate) fn owed(&self, owner: Owner) -> Option<Owed> {
        self.plans(owner)?.owed
    }

    pub(crate) fn is_unentered(&self, owner: Owner) -> bool {
        self.owed(owner) == Some(Owed::Enter)
    }

    /// The hook that `owner` is owed, which it now gets. The time of an unentered visit begins now.
    pub(crate) fn take_owed(&mut self, owner: Owner) -> Option<Owed> {
        let plans = self.plans_mut(owner)?;
        let owed = plans.owed.take()?;
        if let (Owner::State(state), Owed::Enter) = (owner, owed) {
            plans.excess = Moment::ZERO;
            self.visit_mut(state).nanos = 0;
        }
        Some(owed)
    }
}
