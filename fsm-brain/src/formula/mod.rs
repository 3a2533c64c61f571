//! A condition with every name resolved: what a tick evaluates, a diagram labels and `explain` takes apart.

mod change;
mod gauge;
mod number;

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::NoteClause;

pub(crate) use self::change::Change;
pub(crate) use self::gauge::{Gauge, compare, gauge};
pub(crate) use self::number::Number;
use crate::key::{BrainControl, BrainKey, BrainTypes};
use crate::memory::{Held, Memories, Room, Visits};
use crate::syntax::condition::Comparison;

/// A decision with its parameters.
pub(crate) type Test<G> =
    Box<dyn Fn(&<G as BrainTypes>::Context<'_>, &Memories) -> bool + Send + Sync>;
pub(crate) type MessageTest<G> = Box<dyn Fn(&<G as BrainTypes>::Message) -> bool + Send + Sync>;

/// It displays as a label for a diagram.
// With a tag of its own, a tick knows a test by one comparison.
#[repr(u8)]
pub(crate) enum Formula<G: BrainTypes> {
    /// A decision, or a comparison that does not read the control.
    Test {
        test: Test<G>,
        label: String,
        compares: Option<(Comparison, Box<[Number<G>; 2]>)>,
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
    /// The condition of a `for`. It must have held for `least`, which is `time` less the tolerance.
    Held {
        inner: Arc<Self>,
        room: Room,
        least: Duration,
        time: Duration,
    },
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// All that a condition can read.
pub(crate) struct Scene<'a, 'c, 'm, G: BrainTypes> {
    pub ctx: &'a G::Context<'c>,
    pub fsm: &'a BrainControl<'m, G>,
    pub memories: &'a Memories,
    /// How often the rule's state has been entered.
    pub visits: u32,
}

impl<'a, 'c, 'm, G: BrainTypes> Scene<'a, 'c, 'm, G> {
    /// `visits` is where the entries of the rule's state are counted, if they are.
    #[inline]
    pub fn new(
        ctx: &'a G::Context<'c>,
        fsm: &'a BrainControl<'m, G>,
        memories: &'a Memories,
        visits: Option<Room>,
    ) -> Self {
        let counted = visits.and_then(|room| memories.peek::<Visits>(room));
        // A visit that began before a reload brought the count is the first.
        Self { ctx, fsm, memories, visits: counted.map_or(1, |it| it.0.max(1)) }
    }

    fn held(self, room: Room) -> Duration {
        self.memories.peek::<Held>(room).map_or(Duration::ZERO, |it| it.0)
    }
}

impl<G: BrainTypes> Formula<G> {
    pub fn comparing(comparison: Comparison, left: Number<G>, right: Number<G>) -> Self {
        let Some(test) = left.compared(comparison, &right) else {
            return Self::Compare(comparison, Box::new([left, right]));
        };
        Self::Test {
            test,
            label: format!("{left} {} {right}", comparison.sign()),
            compares: Some((comparison, Box::new([left, right]))),
        }
    }

    /// Its sign and its sides, if it is one comparison.
    pub fn comparison(&self) -> Option<(Comparison, &[Number<G>; 2])> {
        match self {
            Self::Test { compares: Some((sign, sides)), .. } | Self::Compare(sign, sides) => {
                Some((*sign, sides))
            }
            _ => None,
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
            Self::Test { test, .. } => test(scene.ctx, scene.memories),
            _ => self.walk(scene.ctx, scene.memories, scene.fsm, scene.visits),
        }
    }

    /// A decision may rely on those before it, so it is asked only if they leave the answer open.
    // It takes the scene apart, so that a tick which does not come here need not store it.
    #[inline(never)]
    fn walk(
        &self,
        ctx: &G::Context<'_>,
        memories: &Memories,
        fsm: &BrainControl<'_, G>,
        visits: u32,
    ) -> bool {
        let scene = Scene { ctx, fsm, memories, visits };
        match self {
            Self::Test { test, .. } => test(ctx, memories),
            Self::Held { inner, room, least, .. } => {
                scene.held(*room) >= *least && inner.holds(scene)
            }
            Self::Message { test, .. } => fsm.message().is_some_and(test),
            Self::In { state, .. } => fsm.is_in(*state),
            Self::Fixed(holds) => *holds,
            Self::Compare(comparison, sides) => {
                compare(*comparison, sides[0].value(&scene), sides[1].value(&scene))
            }
            Self::Not(inner) => !inner.holds(scene),
            Self::All(clauses) => clauses.iter().all(|clause| clause.holds(scene)),
            Self::Any(clauses) => clauses.iter().any(|clause| clause.holds(scene)),
        }
    }

    /// If it reads `time`: the time from which a longer one makes no difference. That is known only where `time`
    /// itself is compared with a constant.
    pub fn horizon(&self) -> Option<Duration> {
        match self {
            Self::Compare(comparison, sides) if sides.iter().any(Number::reads_time) => {
                let known = match &**sides {
                    [Number::Time, other] => other.constant().zip(Some(*comparison)),
                    [other, Number::Time] => other.constant().zip(Some(comparison.mirrored())),
                    _ => None,
                };
                let seconds = known.map_or(f32::INFINITY, |(limit, comparison)| match comparison {
                    Comparison::Less | Comparison::AtLeast => limit.next_down(),
                    _ => limit.next_up(),
                });
                Some(Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(Duration::MAX))
            }
            Self::Not(inner) => inner.horizon(),
            Self::Held { inner, .. } => inner.horizon(),
            Self::All(clauses) | Self::Any(clauses) => {
                clauses.iter().filter_map(Self::horizon).max()
            }
            _ => None,
        }
    }

    /// Whether its label and its answer say all there is to say.
    pub fn is_simple(&self) -> bool {
        match self {
            Self::Test { compares, .. } => compares.is_none(),
            _ => matches!(self, Self::Message { .. } | Self::In { .. } | Self::Fixed(_)),
        }
    }

    /// As [`holds`](Self::holds), telling `note` of each clause. Without a scene none is asked.
    pub fn explain(
        &self,
        mut scene: Option<Scene<'_, '_, '_, G>>,
        note: &mut NoteClause<'_>,
    ) -> Option<bool> {
        let sides = match self {
            Self::Not(inner) => return inner.explain(scene, note).map(|holds| !holds),
            Self::All(clauses) | Self::Any(clauses) => {
                let (settles, mut holds) = (Some(matches!(self, Self::Any(_))), None);
                for clause in clauses {
                    holds = clause.explain(scene, note).or(holds);
                    scene = scene.filter(|_| holds != settles);
                }
                return holds;
            }
            Self::Held { inner, room, least, time } => {
                let (holds, held) = (inner.explain(scene, note), scene.map(|it| it.held(*room)));
                let holds = holds.map(|holds| holds && held >= Some(*least));
                let held = held.map(|it| ("held", it.as_secs_f32()));
                note(&format!("for {time:?}"), holds, held.as_slice());
                return holds;
            }
            _ => self.comparison().map_or(&[][..], |it| it.1),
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

    /// Those of its clauses of which any one makes it hold.
    pub fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::Any(clauses) => clauses.iter().flat_map(Self::alternatives).collect(),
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

impl<G: BrainTypes> Clone for Scene<'_, '_, '_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: BrainTypes> Copy for Scene<'_, '_, '_, G> {}

impl<G: BrainTypes> Display for Formula<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |clauses: &[Self], word| {
            clauses.iter().map(Self::nested).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Test { label, .. } | Self::Message { label, .. } | Self::In { label, .. } => {
                f.write_str(label)
            }
            Self::Fixed(holds) => holds.fmt(f),
            Self::Held { inner, .. } => inner.fmt(f),
            Self::Compare(comparison, sides) => {
                write!(f, "{} {} {}", sides[0], comparison.sign(), sides[1])
            }
            Self::Not(inner) => write!(f, "not {}", inner.nested()),
            Self::All(clauses) => f.write_str(&join(clauses, " and ")),
            Self::Any(clauses) => f.write_str(&join(clauses, " or ")),
        }
    }
}
