//! What a hook can read of its machine.

use core::time::Duration;

use super::FsmControl;
use crate::base::hook::Hook;
use crate::chart::Chart;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};

impl<'a, E: FsmEnum> FsmControl<'a, E> {
    /// The state whose hook is running, with its fields; `None` for the global state.
    #[must_use]
    #[inline]
    pub fn own_state(&self) -> Option<E> {
        self.run.value(self.owner)
    }

    /// The value of `key` if it is active, such as that of a parent.
    #[must_use]
    #[inline]
    pub fn fields_of(&self, key: E::Key) -> Option<E> {
        self.run.value(self.run.active_id(key)?)
    }

    /// The first active leaf of this state's layer, or for the global state of the whole machine.
    #[must_use]
    #[inline]
    pub fn current_state(&self) -> Option<E> {
        self.run.value(self.run.current(self.owner))
    }

    /// The leaf that was current in this layer before. For a parent that is not a layer, it is the
    /// last one outside that parent.
    #[must_use]
    #[inline]
    pub fn previous_state(&self) -> Option<E> {
        self.run.value(self.run.previous(self.owner))
    }

    /// The first active leaf at or below `key`.
    #[must_use]
    #[inline]
    pub fn current_in(&self, key: E::Key) -> Option<E> {
        self.run.current_in(key)
    }

    /// In `on_exit`, `on_pause` and `can_exit`, the target of the transition. `None` elsewhere, and on a stop.
    #[must_use]
    #[inline]
    pub fn next_state(&self) -> Option<E> {
        let is_leaving = matches!(self.requests.hook, Hook::Exit | Hook::Pause | Hook::CanExit);
        self.chart().value(self.target, self.target_fields).filter(|_| is_leaving)
    }

    /// The target of the innermost queued transition that would exit this state.
    #[must_use]
    #[inline]
    pub fn queued_state(&self) -> Option<E> {
        let (holder, queued) = self.run.queued_exit(self.owner, 0)?;
        self.chart().value(queued.target, self.run.queued_fields(holder))
    }

    /// Whether `state` is active, as a leaf or as a parent. A value also asks for its fields, and a key for any.
    #[must_use]
    #[inline]
    pub fn is_in<N: StateOf<Enum = E>>(&self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.run.is_in(&state)
    }

    /// Whether `state`, a key or a value, has a visit that a push has paused. It may have an active one as well.
    #[must_use]
    pub fn is_paused<N: StateOf<Enum = E>>(&self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.run.has_paused(&state)
    }

    /// The paused states: the earliest push first, and each push in chart order.
    pub fn paused_states(&self) -> impl Iterator<Item = E> {
        self.run.paused_values().map(|(_, _, value)| value)
    }

    /// How many earlier visits of this state are paused, which is zero unless it is pushed over itself.
    ///
    /// Visits of one state share its fields, and end in the reverse of the order in which they began. To
    /// keep a value for each, index a `Vec` by this.
    #[must_use]
    #[inline]
    pub fn visit_depth(&self) -> usize {
        self.run.paused_visits(self.owner)
    }

    /// How many nanoseconds of this visit's time lie beyond a timer that is about to exit or pause it.
    #[inline]
    pub(crate) fn overrun(&self) -> u64 {
        let may_be_due = self.run.is_awake() || self.run.is_inline_timer_due();
        self.owner.state().filter(|_| may_be_due).map_or(0, |state| self.run.overrun(state))
    }

    /// Whether this hook has requested a push.
    pub(crate) fn has_pushed(&self) -> bool {
        self.requests.has_pushed()
    }

    /// Whether this hook has requested a transition or a stop. A queued state does not count.
    #[inline]
    pub(crate) fn has_requested(&self) -> bool {
        self.requests.last().is_some()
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
    pub fn cooldown_left(&self, key: E::Key) -> Duration {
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

    /// The message being offered, or the one that caused the transition under way. A queued transition
    /// has none.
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

    #[inline(always)]
    fn dt_nanos(&self) -> u64 {
        let is_update =
            matches!(self.requests.hook, Hook::Update | Hook::FixedUpdate | Hook::LateUpdate);
        if is_update { self.dt } else { 0 }
    }
}
