//! Turns the facts of a machine into its standing, in the space of the one before.

use std::ops::DerefMut;

use fsm_core::__private::Fact;
use fsm_core::chart::Target;

use crate::charts::target;
use crate::trace::{self, Nanos, PausedTimer, Plan, Shape, Standing, nanos, shortened};

/// Where a machine's states and rules are in the chart that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The box of a sub-machine, which its states follow.
    root: Option<usize>,
    first_rule: usize,
}

impl Place {
    pub const OWN: Self = Self { root: None, first_rule: 0 };

    /// That of a sub-machine that is added to `shape`.
    pub fn after(shape: &Shape) -> Self {
        Self { root: Some(shape.states.len()), first_rule: shape.rules.len() }
    }

    fn state(self, state: usize) -> usize {
        self.root.map_or(state, |root| root + 1 + state)
    }

    pub fn owner(self, state: Option<usize>) -> Option<usize> {
        state.map(|it| self.state(it)).or(self.root)
    }

    pub fn rule(self, rule: usize) -> usize {
        self.first_rule + rule
    }

    pub fn target(self, to: Target<usize>) -> trace::Target {
        target(to, |it| Some(self.state(it)))
    }
}

/// It runs on every call, and on most it only reads.
pub(crate) struct Rewrite<'a> {
    standing: &'a mut Standing,
    now: Nanos,
    /// How far each list has been written.
    lengths: Lengths,
    has_changed: bool,
}

#[derive(Default)]
struct Lengths {
    active: usize,
    fields: usize,
    paused: usize,
    timers: usize,
    paused_timers: usize,
    queued: usize,
    cooling: usize,
    awaited: usize,
}

impl<'a> Rewrite<'a> {
    pub fn new(standing: &'a mut Standing, now: Nanos) -> Self {
        Self { standing, now, lengths: Lengths::default(), has_changed: false }
    }

    /// `is_held` if the fact is of a sub-machine whose host is paused.
    pub fn add(&mut self, fact: Fact, place: Place, is_held: bool) {
        macro_rules! put {
            ($list:ident, $item:expr) => {
                self.has_changed |= put(&mut self.standing.$list, &mut self.lengths.$list, $item)
            };
        }
        let now = self.now;
        let later = |left| now.saturating_add(nanos(left));
        match fact {
            Fact::Visit { state, time, is_paused, .. } if is_paused || is_held => {
                put!(paused, (place.state(state), time.map(nanos)));
            }
            Fact::Visit { state, time, fields, .. } => {
                put!(active, (place.state(state), time.map(|it| now.saturating_sub(nanos(it)))));
                if let Some(fields) = fields {
                    put!(fields, (place.state(state), shortened(&fields)));
                }
            }
            Fact::Timer { state, to, left, is_paused } => {
                let (state, target) = (place.owner(state), place.target(to));
                if is_paused || is_held {
                    put!(paused_timers, PausedTimer { state, target, left: nanos(left) });
                } else {
                    // With a moment, a timer that waits for its guard would make a step of every call.
                    let until = (!left.is_zero()).then(|| later(left));
                    put!(timers, Plan { state, target, until, rule: None });
                }
            }
            // The rest would be moments, which a machine that stands still does not have.
            _ if is_held => {}
            Fact::Queued { state, to, left, rule } => {
                let (state, target) = (place.owner(Some(state)), place.target(Target::State(to)));
                let rule = rule.map(|it| place.rule(it));
                put!(queued, Plan { state, target, until: left.map(later), rule });
            }
            Fact::Cooling { state, left } => put!(cooling, (place.state(state), later(left))),
            Fact::Awaited { layer } => put!(awaited, place.state(layer)),
            Fact::Machine { .. } | Fact::End => {}
        }
    }

    /// Says whether the standing has changed.
    pub fn finish(mut self) -> bool {
        macro_rules! cut {
            ($($list:ident),*) => {
                let Lengths { $($list),* } = self.lengths;
                $(
                    self.has_changed |= $list < self.standing.$list.len();
                    self.standing.$list.truncate($list);
                )*
            };
        }
        cut!(active, fields, paused, timers, paused_timers, queued, cooling, awaited);
        self.has_changed
    }
}

/// Says whether that has changed the list.
fn put<T: PartialEq>(
    list: &mut (impl DerefMut<Target = [T]> + Extend<T>),
    length: &mut usize,
    item: T,
) -> bool {
    *length += 1;
    match list.get_mut(*length - 1) {
        Some(old) if *old == item => return false,
        Some(old) => *old = item,
        None => list.extend([item]),
    }
    true
}
