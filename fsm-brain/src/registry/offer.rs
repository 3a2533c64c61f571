//! What a registry tells designers about each name.

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, MapDeserializer};

use crate::parameters::Shape;

/// One name in a [`Registry`](crate::Registry). It displays as a designer would write it, such as
/// `{ walk = { speed = <a number> } }`.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    kind: OfferKind,
    name: String,
    pub(super) description: Option<String>,
    /// Where a value starts in a sandbox, and its range there.
    pub(super) start: Option<(f32, RangeInclusive<f32>)>,
    pub shape: Shape,
    /// It can be written as its name alone.
    pub needs_nothing: bool,
}

/// Where in a file an [`Offer`] can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OfferKind {
    /// In `enter`, `update` and the other lists.
    Action,
    /// After `when`.
    Decision,
    /// After `on`.
    Message,
    /// As a number in a condition.
    Value,
}

impl Offer {
    pub(super) fn new<P: DeserializeOwned>(kind: OfferKind, name: &str) -> Self {
        let shape = Shape::of::<P>();
        let empty = MapDeserializer::<_, Error>::new(std::iter::empty::<(&str, ())>());
        let needs_nothing =
            matches!(shape, Shape::Nothing | Shape::Optional(_)) || P::deserialize(empty).is_ok();
        Self { kind, name: name.into(), description: None, start: None, shape, needs_nothing }
    }

    pub fn kind(&self) -> OfferKind {
        self.kind
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What [`describe`](crate::Registry::describe) has said of it.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.shape.required() {
            _ if self.kind == OfferKind::Value => f.write_str(name),
            Shape::Struct(fields) if !fields.is_empty() => {
                let fields: Vec<_> =
                    fields.iter().map(|(name, shape)| format!("{name} = <{shape}>")).collect();
                write!(f, "{{ {name} = {{ {} }} }}", fields.join(", "))
            }
            Shape::Nothing | Shape::Struct(_) => write!(f, "{name:?}"),
            shape => write!(f, "{{ {name} = <{shape}> }}"),
        }
    }
}

impl fmt::Display for OfferKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Action => "action",
            Self::Decision => "decision",
            Self::Message => "message",
            Self::Value => "value",
        })
    }
}
