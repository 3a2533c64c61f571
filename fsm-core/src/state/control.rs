//! A hook's view of its machine.

use core::fmt;
use core::time::Duration;

use crate::chart::Chart;
use crate::hook::Hook;
use crate::id::{DelayId, Owner, StateId};
use crate::key::FsmKey;
use crate::run::Run;
use crate::run::request::{HookRequests, Origin, Request, Timing, Verb};
use crate::run::waiting::Waiting;
use crate::time::nanos;
use crate::tuning::inlined;
use crate::visit::Place;

/// What a hook can read of its machine, and ask of it.
///
/// A request returns nothing. It runs after the hook has returned, and a failure comes back from
/// the manager's call that ran the hook. Within one hook the last request wins, unless the targets
/// lie in different layers.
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
pub struct FsmControl<'a, E: FsmKey> {
    pub(crate) run: &'a mut Run<E>,
    pub(crate) waiting: &'a mut Option<Waiting<E>>,
    /// Whose hook is running.
    pub(crate) owner: Owner,
    /// In nanoseconds.
    pub(crate) dt: u64,
    pub(crate) message: Option<&'a E::Message>,
    /// That of the transition under way. It is current only in `on_exit` and `can_exit`.
    pub(crate) target: Option<StateId>,
    pub(crate) requests: HookRequests,
}

impl<'a, E: FsmKey> FsmControl<'a, E> {
    /// Goes to `key`. If it is active, it is exited and entered again.
    #[inline(always)]
    pub fn set_current_state(&mut self, key: E) {
        self.request(Request::go_to_key(Verb::Set, key, self.chart()));
    }

    /// Goes to `key`, unless it is active when the request's turn comes.
    #[inline(always)]
    pub fn change_state(&mut self, key: E) {
        self.request(Request::go_to_key(Verb::Change, key, self.chart()));
    }

    /// Goes to [`previous_state`](Self::previous_state), if there is one.
    #[inline]
    pub fn revert_to_previous_state(&mut self) {
        match self.run.previous(self.owner) {
            Some(target) => self.request(Request::Go(Verb::Revert, target)),
            None if self.requests.hook == Hook::Exit => self.request(Request::NoPrevious),
            None => {}
        }
    }

    /// Goes to the `done` state that this state or its nearest parent declares. With none, the
    /// manager's call returns [`NoDone`](crate::FsmError::NoDone).
    #[inline]
    pub fn finish(&mut self) {
        let done = self.chart().done_of(self.owner);
        self.request(done.map_or(Request::NoDone, |(_, (_, to))| Request::Go(Verb::Finish, to)));
    }

    /// Exits every state and stops the machine.
    #[inline]
    pub fn stop(&mut self) {
        self.request(Request::Stop);
    }

    /// Goes to `key` after `delay` of game time, if this visit lasts that long.
    ///
    /// For one target the sooner due time is kept, so calling this on every update is safe.
    #[inline]
    pub fn set_current_state_after(&mut self, key: E, delay: Duration) {
        self.requests.note_more();
        match self.chart().id(key) {
            Some(target) => {
                let due = self.run.due_in(nanos(delay), self.head_start());
                self.run.set_timer(self.owner, target, due, None);
            }
            None => self.request(Request::ForeignKey),
        }
    }

    /// Cancels this visit's timers, declared ones included.
    #[inline]
    pub fn cancel_timers(&mut self) {
        self.run.cancel_timers(self.owner);
    }

    /// Goes to `key` as soon as every state that it would exit answers
    /// [`can_exit`](crate::FsmState::can_exit).
    ///
    /// It is tried once this hook has returned, and again after each pass. It ends with the visit
    /// of the outermost state that it would exit, and a later call for that visit replaces it.
    #[inline]
    pub fn queue_state(&mut self, key: E) {
        self.queue(key, Timing::Plain);
    }

    /// As [`queue_state`](Self::queue_state), but it is dropped untried once more than `within` of
    /// game time has passed: an input buffer that expires.
    #[inline]
    pub fn queue_state_for(&mut self, key: E, within: Duration) {
        self.queue(key, Timing::Within(nanos(within).saturating_sub(self.head_start())));
    }

    /// Cancels what is queued for this state, its ancestors and its descendants.
    #[inline]
    pub fn cancel_queued_state(&mut self) {
        let (run, owner) = (&mut *self.run, self.owner);
        run.unqueue_around(owner);
        if let Some(waiting) = self.waiting {
            waiting.withdraw_queued(|target| {
                run.route(target).is_some_and(|route| run.chart.are_related(owner, route.exited))
            });
        }
    }

    /// Sends this machine a message. It is delivered within the same call, once the pass under way
    /// is over and no request is waiting.
    #[inline]
    pub fn send(&mut self, message: E::Message) {
        self.requests.note_more();
        Waiting::open(self.waiting, self.run).send(message);
    }

    /// Exits the global state and keeps it, right after this hook's requests have run.
    #[inline]
    pub fn disable_global_state(&mut self) {
        self.leave_waiting(Request::DisableGlobal, Timing::Plain);
    }

    /// Enters a disabled global state again, right after this hook's requests have run.
    #[inline]
    pub fn enable_global_state(&mut self) {
        self.leave_waiting(Request::EnableGlobal, Timing::Plain);
    }

    /// The key whose hook is running; `None` for the global state.
    #[must_use]
    #[inline]
    pub fn own_state(&self) -> Option<E> {
        self.chart().key_of(self.owner)
    }

    /// The first active leaf of this state's layer, or for the global state of the whole machine.
    #[must_use]
    #[inline]
    pub fn current_state(&self) -> Option<E> {
        self.chart().key_of(self.run.current(self.owner))
    }

    /// The leaf that was current in this layer before. For a parent that is not a layer, it is the
    /// last one outside that parent.
    #[must_use]
    #[inline]
    pub fn previous_state(&self) -> Option<E> {
        self.chart().key_of(self.run.previous(self.owner))
    }

    /// The first active leaf at or below `key`.
    #[must_use]
    #[inline]
    pub fn current_in(&self, key: E) -> Option<E> {
        self.run.current_in(key)
    }

    /// In `on_exit` and `can_exit`, the target of the transition. `None` elsewhere, and on a stop.
    #[must_use]
    #[inline]
    pub fn next_state(&self) -> Option<E> {
        let is_leaving = matches!(self.requests.hook, Hook::Exit | Hook::CanExit);
        self.chart().key_of(self.target).filter(|_| is_leaving)
    }

    /// The target of the innermost queued transition that would exit this state.
    #[must_use]
    #[inline]
    pub fn queued_state(&self) -> Option<E> {
        self.chart().key_of(self.run.queued_exit(self.owner)?)
    }

    /// Whether `key` is active, as a leaf or as a parent.
    #[must_use]
    #[inline]
    pub fn is_in(&self, key: E) -> bool {
        self.run.active_id(key).is_some()
    }

    /// The game time of this visit. The global state reads that of the current state.
    #[must_use]
    #[inline]
    pub fn time_in_state(&self) -> Duration {
        self.run.time(self.owner)
    }

    /// The game time until the `cooldown` of `key` is over; zero if it is ready, or has none.
    #[must_use]
    #[inline]
    pub fn cooldown_left(&self, key: E) -> Duration {
        Duration::from_nanos(self.chart().id(key).map_or(0, |state| self.run.cooldown_left(state)))
    }

    /// The time step that was passed to the manager; zero outside the three update hooks.
    #[must_use]
    #[inline]
    pub fn dt(&self) -> Duration {
        Duration::from_nanos(self.dt_nanos())
    }

    /// [`dt`](Self::dt) in seconds.
    #[must_use]
    #[inline]
    #[allow(clippy::cast_precision_loss, reason = "`f32` is what games ask for")]
    pub fn dt_secs(&self) -> f32 {
        self.dt_nanos() as f32 / 1e9
    }

    /// The message being offered, or the one that caused the transition under way.
    #[must_use]
    #[inline]
    pub fn message(&self) -> Option<&'a E::Message> {
        self.message
    }

    /// The machine's chart, which names its states and finds them by name.
    #[must_use]
    #[inline(always)]
    pub fn chart(&self) -> &Chart<E> {
        &self.run.chart
    }
}

#[inlined]
impl<'a, E: FsmKey> FsmControl<'a, E> {
    pub(crate) fn new(
        run: &'a mut Run<E>,
        waiting: &'a mut Option<Waiting<E>>,
        dt: u64,
        message: Option<&'a E::Message>,
    ) -> Self {
        let requests = HookRequests::NONE;
        Self { run, waiting, dt, message, owner: Owner::Root, target: None, requests }
    }

    /// Lends the control to `owner`, as for one of its hooks.
    pub(crate) fn begin(&mut self, owner: Owner, hook: Hook) {
        self.owner = owner;
        self.requests.begin(hook);
    }

    /// In `on_enter`, the time that the visit has begun with under `exact_time`. Elsewhere zero.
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

    /// Under `exact_time`, the transitions that this hook requests count as due `nanos` ago.
    pub(crate) fn carry(&mut self, nanos: u64) {
        if self.chart().has_exact_time() && nanos > 0 {
            self.requests.note_more();
            Waiting::open(self.waiting, self.run).set_overdue(nanos);
        }
    }

    /// A declared delay, in nanoseconds. A closure reads this control.
    pub(crate) fn delay(&self, id: DelayId, ctx: &E::Context<'_>) -> u64 {
        match self.chart().fixed_delay(id) {
            Some(fixed) => fixed,
            None => nanos(E::__computed_delay(id, ctx, self)),
        }
    }

    /// Follows the `on_exit` of `state`, in a transition that was due `overdue` nanoseconds ago.
    pub(crate) fn start_cooldown(&mut self, state: StateId, ctx: &E::Context<'_>, overdue: u64) {
        if self.chart().cooldown_cell(state).is_some() {
            let left = self.delay(DelayId::Cooldown(state), ctx).saturating_sub(overdue);
            self.run.start_cooldown(state, left);
        }
    }

    fn dt_nanos(&self) -> u64 {
        let is_update =
            matches!(self.requests.hook, Hook::Update | Hook::FixedUpdate | Hook::LateUpdate);
        if is_update { self.dt } else { 0 }
    }

    /// How far this visit's `Sequence` has come.
    pub(crate) fn place(&self) -> Place {
        self.run.place(self.owner)
    }

    pub(crate) fn set_place(&mut self, place: Place) {
        self.requests.note_more();
        self.run.set_place(self.owner, place);
    }

    pub(crate) fn request(&mut self, request: Request) {
        // Without layers the last request always wins, so the one before need not be kept.
        if self.chart().uses().layers
            && let Some(earlier) = self.requests.last()
            && self.requests.hook != Hook::Exit
        {
            self.leave_waiting(earlier, Timing::Plain);
        }
        self.requests.set_last(request);
    }

    fn queue(&mut self, key: E, timing: Timing) {
        let request = Request::queue_key(key, self.chart());
        if self.requests.hook == Hook::Exit {
            self.request(request);
        } else {
            self.leave_waiting(request, timing);
        }
    }

    fn leave_waiting(&mut self, request: Request, timing: Timing) {
        self.requests.note_more();
        let origin = Origin::hook(self.owner, self.requests.hook);
        Waiting::open(self.waiting, self.run).add(request, origin, timing, &self.run.chart);
    }
}

impl<E: FsmKey> fmt::Debug for FsmControl<'_, E> {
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
