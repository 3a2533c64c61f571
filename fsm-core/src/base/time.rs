//! Game time, which the engine counts in whole nanoseconds.

use core::time::Duration;

use crate::base::tuning::inlined;

/// Under exact time, a wait with no more than this many nanoseconds left is over.
pub const SLACK: u64 = 100_000;

/// Whole nanoseconds, saturating.
#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "it is clamped; `try_from` would branch")]
pub(crate) fn nanos(time: Duration) -> u64 {
    const MOST: u128 = u64::MAX as u128;
    let nanos = time.as_nanos();
    (if nanos < MOST { nanos } else { MOST }) as u64
}

/// A reading of a visit's time, or of a [`Clock`]. It is wide enough never to saturate, which would lose timers' order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(8))]
pub(crate) struct Moment(i128);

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
    pub(crate) const ZERO: Self = Self(0);
    /// It leaves room to add to it.
    pub(crate) const NEVER: Self = Self(i128::MAX / 2);

    pub(crate) fn plus(self, nanos: u64) -> Self {
        Self(self.0 + i128::from(nanos))
    }

    pub(crate) fn minus(self, nanos: u64) -> Self {
        Self(self.0 - i128::from(nanos))
    }

    /// Counted from zero, if that fits.
    pub(crate) fn as_nanos(self) -> Option<u64> {
        u64::try_from(self.0).ok()
    }

    /// Zero if `earlier` is not earlier.
    pub(crate) fn since(self, earlier: Self) -> u64 {
        u64::try_from((self.0 - earlier.0).max(0)).unwrap_or(u64::MAX)
    }

    /// The same moment, on a clock that began at `start`.
    pub(crate) fn counted_from(self, start: Self) -> Self {
        if self == Self::NEVER { self } else { Self(self.0 - start.0) }
    }
}

#[inlined]
impl Clock {
    /// At its start, with nothing to wake for.
    pub(crate) const ASLEEP: Self =
        Self { wakes_at: Moment(u64::MAX as i128), sleeps_for: u64::MAX };

    pub(crate) fn now(&self) -> Moment {
        self.wakes_at.minus(self.sleeps_for)
    }

    pub(crate) fn is_awake(&self) -> bool {
        self.sleeps_for == 0
    }

    pub(crate) fn is_awake_in(&self, nanos: u64) -> bool {
        self.sleeps_for <= nanos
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

    pub(crate) fn wake_in(&mut self, nanos: u64) {
        if nanos < self.sleeps_for {
            *self =
                Self { wakes_at: self.wakes_at.minus(self.sleeps_for - nanos), sleeps_for: nanos };
        }
    }
}
