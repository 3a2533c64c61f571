//! A side of a comparison.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::gauge::{self, Gauge, Read};
use super::{Scene, Test};
use crate::key::BrainTypes;
use crate::memory::Slot;
use crate::syntax::condition::{Arithmetic, Comparison};

pub(crate) enum Number<G: BrainTypes> {
    Fixed(f32),
    Value { gauge: Arc<dyn Gauge<G>>, name: String },
    Memory { slot: Slot, name: String },
    Time,
    Visits,
    Dt,
    Negative(Box<Self>),
    Calculate(Arithmetic, Box<[Self; 2]>),
}

/// What a number that does not read the control comes to. Each gives the very result of the calculation as it
/// is written.
enum Compiled<G: BrainTypes> {
    Constant(f32),
    /// A value times a factor, plus an offset.
    Scaled(Arc<dyn Gauge<G>>, Option<f32>, Option<f32>),
    Other(Read<G>),
}

fn calculate(sign: Arithmetic, left: f32, right: f32) -> f32 {
    match sign {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
    }
}

impl<G: BrainTypes> Compiled<G> {
    fn calculated(sign: Arithmetic, left: Self, right: Self) -> Self {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        use Compiled::{Constant, Other, Scaled};

        match (sign, left, right) {
            (_, Constant(a), Constant(b)) => Constant(calculate(sign, a, b)),
            (Multiply, Scaled(it, None, None), Constant(by))
            | (Multiply, Constant(by), Scaled(it, None, None)) => Scaled(it, Some(by), None),
            (Add, Scaled(it, by, None), Constant(more))
            | (Add, Constant(more), Scaled(it, by, None)) => Scaled(it, by, Some(more)),
            (Subtract, Scaled(it, by, None), Constant(less)) => Scaled(it, by, Some(-less)),
            (_, left, right) => {
                let (a, b) = (left.into_read(), right.into_read());
                Other(match sign {
                    Add => Box::new(move |ctx, memories| a(ctx, memories) + b(ctx, memories)),
                    Subtract => Box::new(move |ctx, memories| a(ctx, memories) - b(ctx, memories)),
                    Multiply => Box::new(move |ctx, memories| a(ctx, memories) * b(ctx, memories)),
                    Divide => Box::new(move |ctx, memories| a(ctx, memories) / b(ctx, memories)),
                })
            }
        }
    }

    fn into_read(self) -> Read<G> {
        match self {
            Self::Constant(number) => Box::new(move |_, _| number),
            Self::Scaled(gauge, None, None) => gauge.boxed(),
            // Adding minus zero changes nothing, not even the sign of a zero.
            Self::Scaled(gauge, factor, offset) => {
                gauge.scaled(factor.unwrap_or(1.0), offset.unwrap_or(-0.0))
            }
            Self::Other(read) => read,
        }
    }
}

impl<G: BrainTypes> Number<G> {
    /// One test, unless a side reads the control.
    pub(super) fn compared(&self, comparison: Comparison, other: &Self) -> Option<Test<G>> {
        use Compiled::{Constant, Scaled};

        let with_value = |gauge: Arc<dyn Gauge<G>>, comparison, other| match other {
            Constant(limit) => gauge.compared_with_constant(comparison, limit),
            other => gauge.compared(comparison, other.into_read()),
        };
        Some(match (self.compiled()?, other.compiled()?) {
            (Scaled(gauge, None, None), other) => with_value(gauge, comparison, other),
            (other, Scaled(gauge, None, None)) => with_value(gauge, comparison.mirrored(), other),
            (left, right) => gauge::compared::<G>(comparison, left.into_read(), right.into_read()),
        })
    }

    pub fn constant(&self) -> Option<f32> {
        if let Compiled::Constant(number) = self.compiled()? { Some(number) } else { None }
    }

    pub fn reads_time(&self) -> bool {
        match self {
            Self::Negative(inner) => inner.reads_time(),
            Self::Calculate(_, sides) => sides.iter().any(Self::reads_time),
            _ => matches!(self, Self::Time),
        }
    }

    fn compiled(&self) -> Option<Compiled<G>> {
        Some(match self {
            Self::Fixed(number) => Compiled::Constant(*number),
            Self::Value { gauge, .. } => Compiled::Scaled(Arc::clone(gauge), None, None),
            &Self::Memory { slot, .. } => {
                let read = gauge::gauge::<G>(move |_, memories| slot.get(&memories.numbers));
                Compiled::Scaled(read, None, None)
            }
            Self::Time | Self::Visits | Self::Dt => return None,
            Self::Negative(inner) => Compiled::calculated(
                Arithmetic::Multiply,
                inner.compiled()?,
                Compiled::Constant(-1.0),
            ),
            Self::Calculate(sign, sides) => {
                Compiled::calculated(*sign, sides[0].compiled()?, sides[1].compiled()?)
            }
        })
    }

    #[allow(clippy::cast_precision_loss, reason = "conditions count in `f32`")]
    pub(super) fn value(&self, scene: &Scene<'_, '_, '_, G>) -> f32 {
        match self {
            Self::Fixed(number) => *number,
            Self::Value { gauge, .. } => gauge.read(scene.ctx, scene.memories),
            Self::Memory { slot, .. } => slot.get(&scene.memories.numbers),
            Self::Dt => scene.fsm.dt_secs(),
            Self::Time => scene.fsm.time_in_state().as_secs_f32(),
            Self::Visits => scene.visits as f32,
            Self::Negative(inner) => -inner.value(scene),
            Self::Calculate(sign, sides) => {
                calculate(*sign, sides[0].value(scene), sides[1].value(scene))
            }
        }
    }

    pub(super) fn list_values<'s>(
        &'s self,
        scene: &Scene<'_, '_, '_, G>,
        values: &mut Vec<(&'s str, f32)>,
    ) {
        let name = match self {
            Self::Fixed(_) => return,
            Self::Negative(inner) => return inner.list_values(scene, values),
            Self::Calculate(_, sides) => {
                return sides.iter().for_each(|it| it.list_values(scene, values));
            }
            Self::Value { name, .. } | Self::Memory { name, .. } => name,
            Self::Dt => "dt",
            Self::Time => "time",
            Self::Visits => "visits",
        };
        if values.iter().all(|it| it.0 != name) {
            values.push((name, self.value(scene)));
        }
    }

    /// How tightly it holds together.
    fn binding(&self) -> u8 {
        match self {
            Self::Calculate(Arithmetic::Add | Arithmetic::Subtract, _) => 0,
            Self::Calculate(..) => 1,
            _ => 2,
        }
    }

    fn write_within(&self, binding: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.binding() < binding { write!(f, "({self})") } else { self.fmt(f) }
    }
}

impl<G: BrainTypes> Display for Number<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(number) => number.fmt(f),
            Self::Value { name, .. } | Self::Memory { name, .. } => f.write_str(name),
            Self::Dt => f.write_str("dt"),
            Self::Time => f.write_str("time"),
            Self::Visits => f.write_str("visits"),
            Self::Negative(inner) => f.write_str("-").and_then(|()| inner.write_within(2, f)),
            Self::Calculate(sign, sides) => {
                sides[0].write_within(self.binding(), f)?;
                write!(f, " {} ", sign.sign())?;
                sides[1].write_within(self.binding() + 1, f)
            }
        }
    }
}
