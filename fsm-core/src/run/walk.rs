//! How the engine's steps move through a chart. Each step is written once, and compiled for each walk.

use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::declared::{Declared, Step, follow};

/// With twice as many, copies of a long step add half to the time of a release build.
const FEW_STATES: usize = 24;

/// Takes a step at one state, and at each that the step returns.
pub(crate) trait Walk: Copy {
    /// It is inlined into the game, keeps to one layer, and begins while nothing waits. Anything but a
    /// hop it leaves to [`Anywhere`].
    const IS_QUICK: bool = true;

    /// The chart has one slot, so no step has a next.
    const IS_FLAT: bool = false;

    /// The root stands for the layer of the states that are in no other.
    fn of(layer: Owner) -> Self;

    /// The one to which a quick walk keeps.
    #[inline(always)]
    fn layer(self) -> Owner {
        Owner::Root
    }

    /// Whether each state of a flat enum gets a copy of the step, as those of a tree do. That costs a dispatch.
    #[inline(always)]
    fn unrolled_if(self, _pays: bool) -> Self {
        self
    }

    /// From layer to layer, in chart order.
    fn across<E: Declared>(first: Owner, step: impl Step<Owner>);

    fn down<E: Declared>(self, first: StateId, step: impl Step);

    fn up<E: Declared>(self, first: StateId, step: impl Step);

    /// As `up`, for a step so long that copies for many states would take long to compile.
    #[inline(always)]
    fn up_with_long_step<E: Declared>(self, first: StateId, step: impl Step) {
        if const { E::__FIELDS.len() <= FEW_STATES } {
            self.up::<E>(first, step);
        } else {
            follow(first, step);
        }
    }
}

/// Plain loops, which go wherever the steps lead.
#[derive(Clone, Copy)]
pub(crate) struct Anywhere;

/// Within one layer, or `IS_FLAT` in a chart with one slot.
#[derive(Clone, Copy)]
pub(crate) struct Quick<const IS_FLAT: bool> {
    layer: Owner,
    is_unrolled: bool,
}

#[inlined]
impl Walk for Anywhere {
    const IS_QUICK: bool = false;

    fn of(_: Owner) -> Self {
        Self
    }

    fn across<E: Declared>(first: Owner, step: impl Step<Owner>) {
        follow(first, step);
    }

    fn down<E: Declared>(self, first: StateId, step: impl Step) {
        follow(first, step);
    }

    fn up<E: Declared>(self, first: StateId, step: impl Step) {
        follow(first, step);
    }
}

#[inlined]
impl<const IS_FLAT: bool> Walk for Quick<IS_FLAT> {
    const IS_FLAT: bool = IS_FLAT;

    fn of(layer: Owner) -> Self {
        Self { layer: if IS_FLAT { Owner::Root } else { layer }, is_unrolled: true }
    }

    fn layer(self) -> Owner {
        self.layer
    }

    fn unrolled_if(self, is_unrolled: bool) -> Self {
        Self { is_unrolled, ..self }
    }

    fn across<E: Declared>(first: Owner, mut step: impl Step<Owner>) {
        if IS_FLAT { _ = step(first) } else { E::__across(first, step) }
    }

    fn down<E: Declared>(self, first: StateId, mut step: impl Step) {
        if !IS_FLAT || (E::__CONSTANT && self.is_unrolled) {
            E::__down(self.layer, first, step);
        } else {
            _ = step(first);
        }
    }

    fn up<E: Declared>(self, first: StateId, step: impl Step) {
        if IS_FLAT { self.down::<E>(first, step) } else { E::__up(self.layer, first, step) }
    }
}
