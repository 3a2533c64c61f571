//! A condition with every name resolved: what a tick evaluates, a diagram labels and `explain` takes apart.

use std::fmt::{self, Display};
use std::sync::Arc;

use fsm_core::__private::NotePart;

use crate::key::{BrainControl, BrainKey, BrainTypes};
use crate::memory::{Memories, Room, Visits};
use crate::syntax::condition::{Arithmetic, Comparison};

/// A decision with its parameters.
pub(crate) type Test<G> = Box<dyn Fn(&<G as BrainTypes>::Context<'_>) -> bool + Send + Sync>;
pub(crate) type MessageTest<G> = Box<dyn Fn(&<G as BrainTypes>::Message) -> bool + Send + Sync>;

/// A number that the game has registered.
pub(crate) trait Gauge<G: BrainTypes>: Send + Sync {
    fn read(&self, ctx: &G::Context<'_>) -> f32;

    /// Compares it with a constant in a single call, as a decision of the game's would.
    fn compared(self: Arc<Self>, comparison: Comparison, limit: f32) -> Test<G>;
}

/// It displays as a label for a diagram.
pub(crate) enum Formula<G: BrainTypes> {
    /// A decision, or a comparison that reads only the context. `sides` are that comparison's.
    Test {
        test: Test<G>,
        label: String,
        sides: Vec<Number<G>>,
    },
    Message {
        test: MessageTest<G>,
        label: String,
    },
    In {
        state: BrainKey<G>,
        label: String,
    },
    Fixed(bool),
    Compare(Comparison, Box<[Number<G>; 2]>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

pub(crate) enum Number<G: BrainTypes> {
    Fixed(f32),
    Value { gauge: Arc<dyn Gauge<G>>, name: String },
    Time,
    Visits,
    Negative(Box<Self>),
    Calculate(Arithmetic, Box<[Self; 2]>),
}

/// All that a condition can read.
pub(crate) struct Scene<'a, 'c, 'm, G: BrainTypes> {
    pub ctx: &'a G::Context<'c>,
    pub fsm: &'a BrainControl<'m, G>,
    pub memories: &'a Memories,
    /// Where the entries of the rule's state are counted.
    pub visits: &'a Option<Room>,
}

impl<G: BrainTypes, F: Fn(&G::Context<'_>) -> f32 + Send + Sync + 'static> Gauge<G> for F {
    fn read(&self, ctx: &G::Context<'_>) -> f32 {
        self(ctx)
    }

    fn compared(self: Arc<Self>, comparison: Comparison, limit: f32) -> Test<G> {
        macro_rules! each {
            ($($sign:ident)*) => {
                match comparison {
                    $(Comparison::$sign => Box::new(move |ctx| compare(Comparison::$sign, self(ctx), limit)),)*
                }
            };
        }
        each!(Less AtMost Greater AtLeast Equal Unequal)
    }
}

#[inline(always)]
#[allow(clippy::float_cmp, reason = "the designer has asked for it")]
fn compare(comparison: Comparison, left: f32, right: f32) -> bool {
    match comparison {
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
        Comparison::Equal => left == right,
        Comparison::Unequal => left != right,
    }
}

fn calculate(sign: Arithmetic, left: f32, right: f32) -> f32 {
    match sign {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
    }
}

impl<G: BrainTypes> Formula<G> {
    /// The common kinds become one test, so that a tick need not walk them.
    pub fn comparing(comparison: Comparison, left: Number<G>, right: Number<G>) -> Self {
        let test: Test<G> = match (&left, &right, left.constant().or(right.constant())) {
            (Number::Value { gauge, .. }, _, Some(limit)) => {
                Arc::clone(gauge).compared(comparison, limit)
            }
            (_, Number::Value { gauge, .. }, Some(limit)) => {
                Arc::clone(gauge).compared(comparison.mirrored(), limit)
            }
            (Number::Value { gauge: a, .. }, Number::Value { gauge: b, .. }, _) => {
                let (a, b) = (Arc::clone(a), Arc::clone(b));
                Box::new(move |ctx| compare(comparison, a.read(ctx), b.read(ctx)))
            }
            _ => return Self::Compare(comparison, Box::new([left, right])),
        };
        Self::Test {
            test,
            label: format!("{left} {} {right}", comparison.sign()),
            sides: vec![left, right],
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn negated_label(&self) -> String {
        match self {
            Self::Not(inner) => inner.to_string(),
            other => format!("not {}", other.nested()),
        }
    }

    #[inline(always)]
    pub fn holds(&self, scene: Scene<'_, '_, '_, G>) -> bool {
        match self {
            Self::Test { test, .. } => test(scene.ctx),
            _ => self.walk(scene.ctx, scene.fsm, scene.memories, scene.visits),
        }
    }

    /// A decision may rely on those before it, so it is asked only if they leave the answer open.
    // It takes the scene apart, so that a tick which does not come here need not store it.
    #[inline(never)]
    #[allow(clippy::ref_option, reason = "a copy would have to be loaded first")]
    fn walk(
        &self,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
        memories: &Memories,
        visits: &Option<Room>,
    ) -> bool {
        let scene = Scene { ctx, fsm, memories, visits };
        match self {
            Self::Test { test, .. } => test(ctx),
            Self::Message { test, .. } => fsm.message().is_some_and(test),
            Self::In { state, .. } => fsm.is_in(*state),
            Self::Fixed(holds) => *holds,
            Self::Compare(comparison, sides) => {
                compare(*comparison, sides[0].value(&scene), sides[1].value(&scene))
            }
            Self::Not(inner) => !inner.holds(scene),
            Self::All(parts) => parts.iter().all(|part| part.holds(scene)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(scene)),
        }
    }

    /// Whether its label and its answer say all there is to say.
    pub fn is_simple(&self) -> bool {
        match self {
            Self::Test { sides, .. } => sides.is_empty(),
            _ => matches!(self, Self::Message { .. } | Self::In { .. } | Self::Fixed(_)),
        }
    }

    /// As [`holds`](Self::holds), telling `note` of each part. Without a scene none is asked.
    pub fn explain(
        &self,
        mut scene: Option<Scene<'_, '_, '_, G>>,
        note: &mut NotePart<'_>,
    ) -> Option<bool> {
        let sides = match self {
            Self::Not(inner) => return inner.explain(scene, note).map(|holds| !holds),
            Self::All(parts) | Self::Any(parts) => {
                let (settles, mut holds) = (Some(matches!(self, Self::Any(_))), None);
                for part in parts {
                    holds = part.explain(scene, note).or(holds);
                    scene = scene.filter(|_| holds != settles);
                }
                return holds;
            }
            Self::Test { sides, .. } => &sides[..],
            Self::Compare(_, sides) => &sides[..],
            _ => &[],
        };
        let (holds, mut values) = (scene.map(|scene| self.holds(scene)), Vec::new());
        if let Some(scene) = &scene {
            for side in sides {
                side.list_values(scene, &mut values);
            }
        }
        note(&self.to_string(), holds, &values);
        holds
    }

    /// Those of its parts of which any one makes it hold.
    pub fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::Any(parts) => parts.iter().flat_map(Self::alternatives).collect(),
            _ => vec![self],
        }
    }

    fn nested(&self) -> String {
        if matches!(self, Self::All(_) | Self::Any(_)) {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

impl<G: BrainTypes> Number<G> {
    fn constant(&self) -> Option<f32> {
        match self {
            Self::Fixed(number) => Some(*number),
            Self::Negative(inner) => Some(-inner.constant()?),
            Self::Calculate(sign, sides) => {
                Some(calculate(*sign, sides[0].constant()?, sides[1].constant()?))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn value(&self, scene: &Scene<'_, '_, '_, G>) -> f32 {
        match self {
            Self::Fixed(number) => *number,
            Self::Value { gauge, .. } => gauge.read(scene.ctx),
            _ => self.walk(scene),
        }
    }

    #[allow(clippy::cast_precision_loss, reason = "conditions count in `f32`")]
    fn walk(&self, scene: &Scene<'_, '_, '_, G>) -> f32 {
        match self {
            Self::Fixed(_) | Self::Value { .. } => self.value(scene),
            Self::Time => scene.fsm.time_in_state().as_secs_f32(),
            Self::Visits => {
                let counted = scene.visits.and_then(|room| scene.memories.peek::<Visits>(room));
                // A visit that began before a reload brought the count is the first.
                counted.map_or(1, |it| it.0.max(1)) as f32
            }
            Self::Negative(inner) => -inner.value(scene),
            Self::Calculate(sign, sides) => {
                calculate(*sign, sides[0].value(scene), sides[1].value(scene))
            }
        }
    }

    fn list_values<'s>(&'s self, scene: &Scene<'_, '_, '_, G>, values: &mut Vec<(&'s str, f32)>) {
        let name = match self {
            Self::Fixed(_) => return,
            Self::Negative(inner) => return inner.list_values(scene, values),
            Self::Calculate(_, sides) => {
                return sides.iter().for_each(|it| it.list_values(scene, values));
            }
            Self::Value { name, .. } => name,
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

impl<G: BrainTypes> Clone for Scene<'_, '_, '_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: BrainTypes> Copy for Scene<'_, '_, '_, G> {}

impl<G: BrainTypes> Display for Formula<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join =
            |parts: &[Self], word| parts.iter().map(Self::nested).collect::<Vec<_>>().join(word);
        match self {
            Self::Test { label, .. } | Self::Message { label, .. } | Self::In { label, .. } => {
                f.write_str(label)
            }
            Self::Fixed(holds) => holds.fmt(f),
            Self::Compare(comparison, sides) => {
                write!(f, "{} {} {}", sides[0], comparison.sign(), sides[1])
            }
            Self::Not(inner) => write!(f, "not {}", inner.nested()),
            Self::All(parts) => f.write_str(&join(parts, " and ")),
            Self::Any(parts) => f.write_str(&join(parts, " or ")),
        }
    }
}

impl<G: BrainTypes> Display for Number<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(number) => number.fmt(f),
            Self::Value { name, .. } => f.write_str(name),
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
