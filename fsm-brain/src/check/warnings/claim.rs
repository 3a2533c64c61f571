//! A condition as far as it can be reasoned about without the game.

use std::collections::HashMap;

use crate::formula::Formula;
use crate::key::BrainTypes;
use crate::syntax::condition::Comparison;

pub(super) enum Claim {
    /// Something that is known only by its label.
    Other(String),
    /// A number lies between these two, or is one of them.
    Within(String, [f32; 2]),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Claim {
    pub fn of<G: BrainTypes>(formula: &Formula<G>) -> Self {
        match formula {
            Formula::Not(inner) => match Self::of(inner) {
                Self::Within(it, [least, most]) if least.is_infinite() => {
                    Self::Within(it, [most.next_up(), f32::INFINITY])
                }
                Self::Within(it, [least, most]) if most.is_infinite() => {
                    Self::Within(it, [f32::NEG_INFINITY, least.next_down()])
                }
                other => Self::Not(other.into()),
            },
            Formula::All(parts) => Self::All(parts.iter().map(Self::of).collect()),
            Formula::Any(parts) => Self::Any(parts.iter().map(Self::of).collect()),
            _ => Self::of_comparison(formula).unwrap_or_else(|| Self::Other(formula.to_string())),
        }
    }

    fn of_comparison<G: BrainTypes>(formula: &Formula<G>) -> Option<Self> {
        let (sign, [left, right]) = formula.comparison()?;
        let (subject, sign, limit) = match right.constant() {
            Some(limit) => (left, sign, limit),
            None => (right, sign.mirrored(), left.constant()?),
        };
        let within = Self::Within(subject.to_string(), range(sign, limit));
        Some(if sign == Comparison::Unequal { Self::Not(within.into()) } else { within })
    }

    /// Whether `other` surely holds where this does. It gives up once it has used its `steps`.
    pub fn implies(&self, other: &Self, steps: &mut usize) -> bool {
        let Some(left) = steps.checked_sub(1) else { return false };
        *steps = left;
        match (self, other) {
            (_, Self::All(all)) => all.iter().all(|it| self.implies(it, steps)),
            (Self::Any(any), _) => any.iter().all(|it| it.implies(other, steps)),
            (Self::All(all), _) if all.iter().any(|it| it.implies(other, steps)) => true,
            (_, Self::Any(any)) => any.iter().any(|it| self.implies(it, steps)),
            (Self::Not(own), Self::Not(other)) => other.implies(own, steps),
            (Self::Other(own), Self::Other(other)) => own == other,
            (Self::Within(own, inner), Self::Within(other, outer)) => {
                own == other && outer[0] <= inner[0] && inner[1] <= outer[1]
            }
            _ => false,
        }
    }

    /// A number of which it asks two things that cannot both be so.
    pub fn contradiction(&self) -> Option<&str> {
        let Self::All(all) = self else { return None };
        let mut ranges = HashMap::new();
        all.iter().find_map(|claim| {
            let Self::Within(subject, [least, most]) = claim else { return None };
            let range = ranges.entry(subject).or_insert([*least, *most]);
            *range = [range[0].max(*least), range[1].min(*most)];
            (range[0] > range[1]).then_some(&**subject)
        })
    }
}

/// The numbers that compare so with `limit`. For `!=` it is those that do not.
pub(super) fn range(sign: Comparison, limit: f32) -> [f32; 2] {
    match sign {
        Comparison::Less => [f32::NEG_INFINITY, limit.next_down()],
        Comparison::AtMost => [f32::NEG_INFINITY, limit],
        Comparison::Greater => [limit.next_up(), f32::INFINITY],
        Comparison::AtLeast => [limit, f32::INFINITY],
        Comparison::Equal | Comparison::Unequal => [limit; 2],
    }
}
