//! A number that the game has registered or the agent remembers, and the tests that are compiled around it.

use std::sync::Arc;

use super::Test;
use crate::key::BrainTypes;
use crate::memory::Memories;
use crate::syntax::condition::Comparison;

/// A calculation that does not read the control.
pub(crate) type Read<G> =
    Box<dyn Fn(&<G as BrainTypes>::Context<'_>, &Memories) -> f32 + Send + Sync>;

/// Each closure that it gives has the game's own inlined, which spares a tick a call.
pub(crate) trait Gauge<G: BrainTypes>: Send + Sync {
    fn read(&self, ctx: &G::Context<'_>, memories: &Memories) -> f32;

    fn boxed(self: Arc<Self>) -> Read<G>;

    /// It, times `factor`, plus `offset`.
    fn scaled(self: Arc<Self>, factor: f32, offset: f32) -> Read<G>;

    fn compared_with_constant(self: Arc<Self>, comparison: Comparison, limit: f32) -> Test<G>;

    fn compared(self: Arc<Self>, comparison: Comparison, other: Read<G>) -> Test<G>;
}

pub(crate) fn gauge<G: BrainTypes>(
    read: impl Fn(&G::Context<'_>, &Memories) -> f32 + Send + Sync + 'static,
) -> Arc<dyn Gauge<G>> {
    Arc::new(read)
}

/// A test with its comparison compiled in.
macro_rules! test {
    ($comparison:expr, |$ctx:ident, $memories:ident| $left:expr, $right:expr) => {
        match $comparison {
            Comparison::Less => Box::new(move |$ctx, $memories| $left < $right),
            Comparison::AtMost => Box::new(move |$ctx, $memories| $left <= $right),
            Comparison::Greater => Box::new(move |$ctx, $memories| $left > $right),
            Comparison::AtLeast => Box::new(move |$ctx, $memories| $left >= $right),
            Comparison::Equal => Box::new(move |$ctx, $memories| $left == $right),
            Comparison::Unequal => Box::new(move |$ctx, $memories| $left != $right),
        }
    };
}

#[allow(clippy::float_cmp, reason = "the designer has asked for it")]
impl<G: BrainTypes, F> Gauge<G> for F
where
    F: Fn(&G::Context<'_>, &Memories) -> f32 + Send + Sync + 'static,
{
    fn read(&self, ctx: &G::Context<'_>, memories: &Memories) -> f32 {
        self(ctx, memories)
    }

    fn boxed(self: Arc<Self>) -> Read<G> {
        Box::new(move |ctx, memories| self(ctx, memories))
    }

    fn scaled(self: Arc<Self>, factor: f32, offset: f32) -> Read<G> {
        Box::new(move |ctx, memories| self(ctx, memories) * factor + offset)
    }

    fn compared_with_constant(self: Arc<Self>, comparison: Comparison, limit: f32) -> Test<G> {
        test!(comparison, |ctx, memories| self(ctx, memories), limit)
    }

    fn compared(self: Arc<Self>, comparison: Comparison, other: Read<G>) -> Test<G> {
        test!(comparison, |ctx, memories| self(ctx, memories), other(ctx, memories))
    }
}

#[allow(clippy::float_cmp, reason = "the designer has asked for it")]
pub(crate) fn compare(comparison: Comparison, left: f32, right: f32) -> bool {
    match comparison {
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
        Comparison::Equal => left == right,
        Comparison::Unequal => left != right,
    }
}

#[allow(clippy::float_cmp, reason = "the designer has asked for it")]
pub(super) fn compared<G: BrainTypes>(
    comparison: Comparison,
    left: Read<G>,
    right: Read<G>,
) -> Test<G> {
    test!(comparison, |ctx, memories| left(ctx, memories), right(ctx, memories))
}
