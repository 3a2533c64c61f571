//! What a hook can ask of its machine.

use alloc::boxed::Box;
use core::error::Error;
use core::time::Duration;

use super::FsmControl;
use crate::base::id::Purpose;
use crate::base::time::nanos;
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::error::{FsmError, HookError};
use crate::run::request::{Order, Request, Timing, Verb};
use crate::run::visit::Timer;
use crate::run::waiting::{HookFailure, Waiting};

impl<'a, E: FsmEnum> FsmControl<'a, E> {
    /// Goes to `key`. If it is active, it is exited and entered again.
    #[inline(always)]
    pub fn set_current_state(&mut self, key: E) {
        self.request_plain(Order::go(Verb::Set, key, self.chart()));
    }

    /// Goes to `key`, unless it is active when the request's turn comes.
    #[inline(always)]
    pub fn change_state(&mut self, key: E) {
        self.request_plain(Order::go(Verb::Change, key, self.chart()));
    }

    /// Goes to [`previous_state`](Self::previous_state), if there is one.
    #[inline]
    pub fn revert_to_previous_state(&mut self) {
        match self.run.revert_order(self.owner) {
            Some(order) => self.request_plain(order),
            None => self.request_nothing(),
        }
    }

    /// Goes to `key`, and pauses the states that this would exit until a [pop](Self::pop_state).
    #[inline]
    pub fn push_state(&mut self, key: E) {
        self.request_move(Order::to(key, self.chart(), Request::push));
        self.requests.note_push();
    }

    /// Undoes the latest push around this state, if there is one: exits what is active in the place of
    /// the paused states, and resumes those. A push inside another layer is left alone. Called twice, it
    /// undoes two.
    #[inline]
    pub fn pop_state(&mut self) {
        match self.requests.last() {
            None | Some(Request::Stop) => match self.run.top_to_pop(self.owner) {
                None => self.request_nothing(),
                top => self.request_move(Request::Pop(top).into()),
            },
            // What there is to undo depends on the requests before it.
            Some(_) => self.request_move(Request::Pop(None).into()),
        }
    }

    /// Goes to `key`, and ends all that is paused in its layer: the way out of a paused game.
    #[inline]
    pub fn reset_to_state(&mut self, key: E) {
        self.request_move(Order::to(key, self.chart(), Request::reset));
    }

    /// Goes to the `done` state that this state or its nearest parent declares. With none, the
    /// manager's call returns [`NoDone`](crate::FsmError::NoDone).
    ///
    /// A [queued state](Self::queued_state) goes instead if it can. Otherwise it stays queued, for the new visit.
    #[inline]
    pub fn finish(&mut self) {
        self.request_plain(self.run.finish_request(self.owner).into());
    }

    /// As [`finish`](Self::finish), with `key` in place of the `done`.
    pub(crate) fn finish_to(&mut self, key: E) {
        self.request_plain(Order::go(Verb::Finish, key, self.chart()));
    }

    pub(crate) fn has_own_done(&self) -> bool {
        self.owner.state().is_some_and(|own| self.chart().own_done(own).is_some())
    }

    /// For a state whose work is over. Without a `done` it rests.
    pub(crate) fn finish_if_anywhere(&mut self) {
        if self.chart().done_of(self.owner).is_some() {
            self.finish();
        }
    }

    /// Exits every state and stops the machine.
    #[inline]
    pub fn stop(&mut self) {
        self.request_move(Request::Stop.into());
    }

    /// Changes the fields of an active state, at once and with no hook. No running timer or waiting request changes.
    ///
    /// If that state is not active, the manager's call returns [`NotActive`](FsmError::NotActive).
    #[inline(always)]
    pub fn set_fields(&mut self, value: E) {
        if let Err(state) = self.run.set_fields(value) {
            self.refuse(move |chart| FsmError::NotActive { state, chart: chart.clone() });
        }
    }

    /// Lends `edit` the value of each active state that has fields, and [sets](Self::set_fields) what it leaves there.
    ///
    /// ```
    /// use fsm_core::prelude::*;
    ///
    /// # #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
    /// # enum Move { Idle, Circle { laps: u32, radius: f32 } }
    /// let circle = FnState::<Move>::new().update(|_, fsm| {
    ///     fsm.edit_fields(|it| if let Move::Circle { laps, .. } = it { *laps += 1 });
    /// });
    /// ```
    #[inline(always)]
    pub fn edit_fields(&mut self, edit: impl FnMut(&mut E)) {
        if let Err(state) = self.run.edit_fields(edit) {
            self.refuse(move |chart| FsmError::NotActive { state, chart: chart.clone() });
        }
    }

    /// Goes to `key` after `delay` of game time, if this visit lasts that long.
    ///
    /// For one target the sooner due time is kept, so calling this on every update is safe. A second timer to one variant
    /// with other fields is refused as [`ConflictingTimers`](FsmError::ConflictingTimers).
    #[inline]
    pub fn set_current_state_after(&mut self, key: E, delay: Duration) {
        self.requests.note_more();
        match self.chart().id(key) {
            Some(target) if self.run.has_other_timer(self.owner, target, E::__fields(key)) => {
                let (state, to) = (self.chart().key_of(self.owner), key.to_key());
                self.refuse(move |chart| FsmError::ConflictingTimers {
                    state,
                    to,
                    chart: chart.clone(),
                });
            }
            Some(target) => {
                self.run.hold(self.owner, Purpose::Timer(target), E::__fields(key));
                let due = self.now().plus(nanos(delay)).minus(self.head_start());
                self.run.set_timer(self.owner, Timer::new(Target::State(target), due, None));
            }
            None => self.request_plain(Request::ForeignKey.into()),
        }
    }

    /// Cancels this visit's timers, declared ones included.
    #[inline]
    pub fn cancel_timers(&mut self) {
        self.run.cancel_timers(self.owner);
    }

    /// Cancels this visit's timers to one target, and lets the others run on. The target is a state, or a
    /// [`Target`] such as `Target::Pop`.
    #[inline]
    pub fn cancel_timer(&mut self, target: impl Into<Target<E::Key>>) {
        self.run.cancel_timer(self.owner, target.into());
    }

    /// Ends the cooldown of `key`, if one is running.
    #[inline]
    pub fn clear_cooldown(&mut self, key: E::Key) {
        self.run.clear_cooldown(key);
    }

    /// Goes to `key` as soon as its cooldown is over, and every state that it would exit answers
    /// [`can_exit`](crate::FsmState::can_exit).
    ///
    /// It is tried once this hook has returned, and again after each update and each `send`. It outlives a
    /// [`finish`](Self::finish). Any other exit drops it, and a later call for the same visit replaces it.
    #[inline]
    pub fn queue_state(&mut self, key: E) {
        self.queue(key, None);
    }

    /// As [`queue_state`](Self::queue_state), but it is dropped untried once more than `within` of
    /// game time has passed: an input buffer that expires.
    #[inline]
    pub fn queue_state_for(&mut self, key: E, within: Duration) {
        self.queue(key, Some(nanos(within).saturating_sub(self.head_start())));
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
        self.leave_waiting(Request::DisableGlobal.into(), Timing::default());
    }

    /// Enters a disabled global state again, right after this hook's requests have run.
    #[inline]
    pub fn enable_global_state(&mut self) {
        self.leave_waiting(Request::EnableGlobal.into(), Timing::default());
    }

    /// Makes the manager's call return [`Failed`](crate::FsmError::Failed), if that is its first error.
    /// This hook's requests still run, and the call goes on.
    #[cold]
    pub fn fail(&mut self, error: impl Into<Box<dyn Error + Send + Sync>>) {
        self.requests.note_more();
        Waiting::open(self.waiting, self.run)
            .failures
            .push(HookFailure::Own(HookError::new(error.into())));
    }

    /// Runs a closure that may use `?`, and passes its error to [`fail`](Self::fail).
    ///
    /// ```
    /// use fsm_core::prelude::*;
    ///
    /// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// # #[fsm(context = String)]
    /// # enum Screen { Title, Loading, Play }
    /// let loading = FnState::<Screen>::new().enter(|level, fsm| {
    ///     let loaded = fsm.attempt(|_| Ok(*level = std::fs::read_to_string("level.txt")?));
    ///     fsm.set_current_state(if loaded.is_some() { Screen::Play } else { Screen::Title });
    /// });
    /// ```
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut FsmControl<'a, E>) -> Result<T, Box<dyn Error + Send + Sync>>,
    ) -> Option<T> {
        work(self).map_err(|error| self.fail(error)).ok()
    }

    /// Says that the transitions which this hook requests fell due `overdue` ago, as a timer's may.
    /// It has an effect only under exact time.
    #[inline]
    pub(crate) fn carry_time(&mut self, overdue: Duration) {
        if self.chart().has_exact_time() && !overdue.is_zero() {
            self.requests.note_more();
            Waiting::open(self.waiting, self.run).set_overdue(nanos(overdue));
        }
    }

    /// With nowhere to go there is no request, though `on_exit` and `on_pause` are refused for trying.
    #[inline(always)]
    fn request_nothing(&mut self) {
        if self.requests.hook.is_leaving() {
            self.requests.set_last(Request::Nowhere.into());
        }
    }

    #[inline(always)]
    fn queue(&mut self, key: E, within: Option<u64>) {
        let request = Order::to(key, self.chart(), Request::Queue);
        if self.requests.hook.is_leaving() {
            self.requests.set_last(request);
        } else {
            let follows_a_move = matches!(self.requests.last(), Some(Request::Moved));
            self.leave_waiting(request, Timing { overdue: 0, within }).never_lapses =
                follows_a_move;
        }
    }
}
