//! A hook's window on its machine, and how the engine lends it. `requesting` and `reading` have its
//! public methods.

use core::fmt;

use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::time::Moment;
use crate::base::tuning::inlined;
use crate::chart::Chart;
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::run::Run;
use crate::run::request::{HookRequests, Order, Origin, Request, Timing, WaitingRequest};
use crate::run::visit::Place;
use crate::run::waiting::Waiting;

/// What a hook can read of its machine, and ask of it.
///
/// A request returns nothing. It runs after the hook has returned, and a failure comes back from
/// the manager's call that ran the hook. Of two plain transitions in one layer the later wins; pushes,
/// pops and resets all run, in order.
///
/// ```
/// use fsm_core::prelude::*;
/// use std::time::Duration;
///
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # enum Guard { Patrol, Stunned }
/// let stunned = FnState::<Guard>::new().update(|_, fsm| {
///     if fsm.time_in_state() >= Duration::from_secs(2) {
///         fsm.revert_to_previous_state();
///     }
/// });
/// ```
// In this order, the fields that start at zero take a single store.
#[repr(C)]
pub struct FsmControl<'a, E: FsmEnum> {
    pub(crate) run: &'a mut Run<E>,
    pub(crate) waiting: &'a mut Option<Waiting<E>>,
    /// Whose hook is running.
    pub(crate) owner: Owner,
    /// In nanoseconds.
    pub(crate) dt: u64,
    pub(crate) message: Option<&'a E::Message>,
    /// That of the transition under way. It is current only where `next_state` shows it.
    pub(crate) target: Option<StateId>,
    pub(crate) requests: HookRequests<E::__Value>,
    /// Those of `target`.
    pub(crate) target_fields: Fields<E>,
}

#[inlined]
impl<'a, E: FsmEnum> FsmControl<'a, E> {
    pub(crate) fn new(
        run: &'a mut Run<E>,
        waiting: &'a mut Option<Waiting<E>>,
        dt: u64,
        message: Option<&'a E::Message>,
    ) -> Self {
        let requests = HookRequests::NONE;
        Self {
            run,
            waiting,
            dt,
            message,
            owner: Owner::Root,
            target: None,
            requests,
            target_fields: None,
        }
    }

    /// Lends the control to `owner`, as for one of its hooks.
    pub(crate) fn begin(&mut self, owner: Owner, hook: Hook) {
        self.owner = owner;
        self.requests.begin(hook);
    }

    #[doc(hidden)]
    #[must_use]
    pub fn __lent(&self) -> &E::__Lent {
        &self.run.lent
    }

    #[doc(hidden)]
    pub fn __lent_mut(&mut self) -> &mut E::__Lent {
        &mut self.run.lent
    }

    /// In `on_enter`, the time that the visit has begun with under exact time. Elsewhere zero.
    pub(crate) fn head_start(&self) -> u64 {
        match self.owner {
            Owner::State(state)
                if self.chart().has_exact_time() && self.requests.hook == Hook::Enter =>
            {
                self.run.visit(state).nanos
            }
            _ => 0,
        }
    }

    /// The time of this visit.
    pub(crate) fn now(&self) -> Moment {
        self.run.now_of(self.owner)
    }

    /// How far this visit's `Sequence` has come.
    pub(crate) fn place(&self) -> Option<Place> {
        self.run.place(self.owner)
    }

    pub(crate) fn set_place(&mut self, place: Place) {
        // The fast path has to learn that there are plans now.
        if self.run.schedule.is_none() {
            self.requests.note_more();
        }
        self.run.set_place(self.owner, place);
    }

    pub(crate) fn request(&mut self, order: Order<E::__Value>) {
        if let (Some(Request::Go(..)), Request::Go(..)) = (self.requests.last(), order.request) {
            return self.request_plain(order);
        }
        self.keep_last();
        self.requests.set_last(order);
    }

    /// The same for a plain transition. Without layers that replaces another, which then need not be kept.
    pub(super) fn request_plain(&mut self, order: Order<E::__Value>) {
        if self.chart().uses().layers {
            self.keep_last();
        }
        self.requests.set_last(order);
    }

    /// The same for a use of the stack, or a stop. It waits at once, where no plain transition overwrites it.
    pub(super) fn request_move(&mut self, order: Order<E::__Value>) {
        self.request(order);
        self.keep_last();
        if order.request.is_move() && !self.requests.hook.is_leaving() {
            self.requests.set_last(Request::Moved.into());
        }
    }

    pub(super) fn leave_waiting(
        &mut self,
        order: Order<E::__Value>,
        timing: Timing,
    ) -> &mut WaitingRequest<E::__Value> {
        self.requests.note_more();
        let origin = Origin::hook(self.owner, self.requests.hook);
        Waiting::open(self.waiting, self.run).add(order, origin, timing, &self.run.chart)
    }

    /// Makes the manager's call return this error. The work is out of line, so that a hook stays small enough to be inlined.
    pub(super) fn refuse(&mut self, error: impl FnOnce(&Chart<E>) -> FsmError<E>) {
        self.requests.note_more();
        Waiting::refuse(self.waiting, self.run, error);
    }

    fn keep_last(&mut self) {
        if self.requests.has_last() {
            self.requests = Waiting::keep(self.waiting, self.run, self.requests, self.owner);
        }
    }
}

impl<E: FsmEnum> fmt::Debug for FsmControl<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FsmControl")
            .field("hook", &self.requests.hook)
            .field("own_state", &self.own_state())
            .field("current_state", &self.current_state())
            .field("previous_state", &self.previous_state())
            .field("time_in_state", &self.time_in_state())
            .finish_non_exhaustive()
    }
}
