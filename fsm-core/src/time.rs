//! Game time, which the engine counts in whole nanoseconds.

use core::time::Duration;

use crate::tuning::inlined;

/// Under exact time, a wait with no more than this many nanoseconds left is over.
pub(crate) const SLACK: u64 = 100_000;

/// Whole nanoseconds, saturating.
#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "it is clamped; `try_from` would branch")]
pub(crate) fn nanos(time: Duration) -> u64 {
    const MOST: u128 = u64::MAX as u128;
    let nanos = time.as_nanos();
    (if nanos < MOST { nanos } else { MOST }) as u64
}

/// A reading of a [`Clock`]. It is wide enough never to saturate, which would lose timers' order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(8))]
pub(crate) struct Moment(u128);

/// The time of a machine's timers. It counts down to the next moment at which anything may be due,
/// so that until then an update need only subtract.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    wakes_at: Moment,
    /// Zero while it is awake, and then `wakes_at` is now.
    sleeps_for: u64,
}

#[inlined]
impl Moment {
    /// Where a clock begins: late enough for any timer to have fallen due before it.
    pub(crate) const START: Self = Self(1 << 65);
    pub(crate) const NEVER: Self = Self(u128::MAX);

    pub(crate) fn plus(self, nanos: u64) -> Self {
        Self(self.0 + u128::from(nanos))
    }

    pub(crate) fn minus(self, nanos: u64) -> Self {
        Self(self.0 - u128::from(nanos))
    }

    /// Zero if `earlier` is not earlier.
    pub(crate) fn since(self, earlier: Self) -> u64 {
        u64::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(u64::MAX)
    }
}

#[inlined]
impl Clock {
    /// At its start, with nothing to wake for.
    pub(crate) const ASLEEP: Self =
        Self { wakes_at: Moment(Moment::START.0 + u64::MAX as u128), sleeps_for: u64::MAX };

    pub(crate) fn now(&self) -> Moment {
        self.wakes_at.minus(self.sleeps_for)
    }

    pub(crate) fn is_awake(&self) -> bool {
        self.sleeps_for == 0
    }

    pub(crate) fn is_awake_by(&self, moment: Moment) -> bool {
        self.wakes_at <= moment.max(self.now())
    }

    pub(crate) fn advance(&mut self, dt: u64) {
        if self.sleeps_through(dt) {
            self.sleeps_for -= dt;
        } else {
            *self = Self { wakes_at: self.now().plus(dt), sleeps_for: 0 };
        }
    }

    pub(crate) fn sleeps_through(&self, dt: u64) -> bool {
        dt < self.sleeps_for
    }

    pub(crate) fn sleep(&mut self) {
        *self = Self { wakes_at: self.now().plus(u64::MAX), sleeps_for: u64::MAX };
    }

    pub(crate) fn wake(&mut self) {
        self.wake_by(self.now());
    }

    pub(crate) fn wake_by(&mut self, moment: Moment) {
        if moment < self.wakes_at {
            let now = self.now();
            *self = Self { wakes_at: moment.max(now), sleeps_for: moment.since(now) };
        }
    }
}
