//! A condition as it is written: decisions, joined by `not`, `all` and `any`.

use std::fmt::{self, Display};

use crate::key::BrainTypes;

/// A decision with its parameters.
pub(crate) type Test<G> = Box<dyn Fn(&<G as BrainTypes>::Context<'_>) -> bool + Send + Sync>;

/// It displays as a label for a diagram.
pub(crate) enum Formula<G: BrainTypes> {
    Decision { label: String, test: Test<G> },
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl<G: BrainTypes> Formula<G> {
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

    /// A decision may rely on those before it, so it is asked only if they leave the answer open.
    pub fn holds(&self, ctx: &G::Context<'_>) -> bool {
        match self {
            Self::Decision { test, .. } => test(ctx),
            Self::Not(inner) => !inner.holds(ctx),
            Self::All(parts) => parts.iter().all(|part| part.holds(ctx)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(ctx)),
        }
    }

    /// As [`holds`](Self::holds), telling `note` of each decision. Without a context none is asked.
    pub fn explain(
        &self,
        mut ctx: Option<&G::Context<'_>>,
        note: &mut dyn FnMut(&str, Option<bool>),
    ) -> Option<bool> {
        match self {
            Self::Decision { label, test } => {
                let holds = ctx.map(test);
                note(label, holds);
                holds
            }
            Self::Not(inner) => inner.explain(ctx, note).map(|holds| !holds),
            Self::All(parts) | Self::Any(parts) => {
                let (settles, mut holds) = (Some(matches!(self, Self::Any(_))), None);
                for part in parts {
                    holds = part.explain(ctx, note).or(holds);
                    ctx = ctx.filter(|_| holds != settles);
                }
                holds
            }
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

impl<G: BrainTypes> Display for Formula<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join =
            |parts: &[Self], word| parts.iter().map(Self::nested).collect::<Vec<_>>().join(word);
        match self {
            Self::Decision { label, .. } => f.write_str(label),
            Self::Not(inner) => write!(f, "not {}", inner.nested()),
            Self::All(parts) => f.write_str(&join(parts, " and ")),
            Self::Any(parts) => f.write_str(&join(parts, " or ")),
        }
    }
}
