//! The fields of an enum's variants, in a record that does not know the enum.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt::{self, Debug};
use core::marker::PhantomData;

use crate::base::id::{Holder, StateId};
use crate::chart::fields::{Codec, FieldWriter, Value};
use crate::chart::key::FsmKey;
use crate::run::fields::Values;

/// An enum whose snapshots serde can write and read, since it can do so for the type of each field.
///
/// The derive implements it. The enum itself needs neither `Serialize` nor `Deserialize`.
#[diagnostic::on_unimplemented(
    message = "a variant of `{Self}` has a field that cannot be saved",
    note = "add `#[derive(serde::Serialize, serde::Deserialize)]` to the type of each field"
)]
pub trait SavedFields {}

#[diagnostic::do_not_recommend]
impl<E: FsmKey> SavedFields for E {}

/// The type of a field that a save can hold.
#[diagnostic::on_unimplemented(
    message = "a variant has a field of the type `{Self}`, which cannot be saved",
    label = "this needs each field to be saved",
    note = "add `#[derive(serde::Serialize, serde::Deserialize)]` to `{Self}`"
)]
pub trait SavedField: Sized {
    /// How.
    const CODEC: Codec<Self>;
}

// `DeserializeOwned` would make the derive fail for a `&'static str`: the compiler picks an impl without regard to lifetimes.
#[cfg(feature = "serde")]
#[diagnostic::do_not_recommend]
impl<T: serde::Serialize + serde::Deserialize<'static>> SavedField for T {
    const CODEC: Codec<Self> = {
        use alloc::string::ToString;

        use super::cbor;

        Codec {
            write: |value| {
                let mut bytes = Vec::new();
                cbor::write(value, &mut bytes).map(|()| bytes).map_err(|error| error.to_string())
            },
            read: |bytes| cbor::read_exact(bytes).map_err(|error| error.to_string()),
        }
    };
}

/// Asks a field's type for its codec. If it has one, this constant hides that of [`AnyType`].
#[derive(Debug)]
pub struct FieldType<T>(PhantomData<T>);

impl<T: SavedField> FieldType<T> {
    /// Its codec.
    pub const CODEC: Option<Codec<T>> = Some(T::CODEC);
}

/// What any other type answers.
pub trait AnyType<T> {
    /// It has none.
    const CODEC: Option<Codec<T>> = None;
}

impl<T> AnyType<T> for FieldType<T> {}

/// Where a run keeps a value.
#[derive(Clone, Copy)]
pub(crate) enum Spot {
    Cell(StateId),
    Held(Holder),
}

/// The [`Values`] of any enum.
pub(crate) trait AnyValues: Any + Send + Sync {
    fn get(&self, spot: Spot) -> Option<Box<dyn AnyValue>>;

    fn copy_into(&self, place: &mut Option<Box<dyn AnyValues>>);
}

impl<V: Value> AnyValues for Values<V> {
    fn get(&self, spot: Spot) -> Option<Box<dyn AnyValue>> {
        Some(Box::new(match spot {
            Spot::Cell(state) => self.cell(state)?,
            Spot::Held(holder) => self.held(holder)?,
        }))
    }

    #[inline]
    fn copy_into(&self, place: &mut Option<Box<dyn AnyValues>>) {
        match place.as_deref_mut().and_then(|it| <dyn Any>::downcast_mut::<Self>(it)) {
            Some(own) => own.clone_from(self),
            None => *place = Some(Box::new(self.clone())),
        }
    }
}

/// A value of any enum.
pub(crate) trait AnyValue: Any + Debug + Send + Sync {
    fn is_same_as(&self, other: &dyn AnyValue) -> bool;

    /// Each field's name, with its bytes or the reason why a save cannot hold it.
    fn encoded(&self) -> Encoded;
}

type Encoded = Vec<(&'static str, Result<Vec<u8>, String>)>;

impl<V: Value> AnyValue for V {
    fn is_same_as(&self, other: &dyn AnyValue) -> bool {
        <dyn Any>::downcast_ref(other).is_some_and(|&other| self.is_same(other))
    }

    fn encoded(&self) -> Encoded {
        let mut fields = Vec::new();
        self.write(&mut fields);
        fields
    }
}

impl FieldWriter for Encoded {
    fn field<T>(&mut self, name: &'static str, codec: Option<Codec<T>>, value: &T) {
        let encode = |Codec { write, read }| {
            let bytes = write(value)?;
            read(&bytes).map_err(|error| format!("it could not be read again: {error}"))?;
            Ok(bytes)
        };
        self.push((name, codec.ok_or_else(|| NO_CODEC.into()).and_then(encode)));
    }
}

pub(crate) const NO_CODEC: &str = "its type lacks `Serialize` or `Deserialize`";

/// The values that a snapshot holds, in a fixed order. They compare by the enum's own `==`.
#[derive(Debug, Default)]
pub struct FieldValues(pub(crate) Vec<Box<dyn AnyValue>>);

impl FieldValues {
    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl PartialEq for FieldValues {
    fn eq(&self, Self(other): &Self) -> bool {
        self.0.len() == other.len() && self.0.iter().zip(other).all(|(a, b)| a.is_same_as(&**b))
    }
}

/// What a stored value is for. Each field is one of its owner's values, named as in `(own) combo`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role<'a> {
    /// It is that of a visit, active or paused.
    Own,
    /// It is that with which the state was left.
    Left,
    /// It is that of the queued state of this name.
    Queued(&'a str),
    /// It is that of a hook's timer to the state of this name.
    Timer(&'a str),
}

impl<'a> Role<'a> {
    /// The role and the field, if the value of this name is one.
    pub(crate) fn split(name: &'a str) -> Option<(Self, &'a str)> {
        let (role, field) = name.strip_prefix('(')?.split_once(") ")?;
        let role = match role {
            "own" => Self::Own,
            "left" => Self::Left,
            _ => role
                .strip_prefix("queued ")
                .map(Self::Queued)
                .or(role.strip_prefix("timer to ").map(Self::Timer))?,
        };
        Some((role, field))
    }
}

impl fmt::Display for Role<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own => f.write_str("(own)"),
            Self::Left => f.write_str("(left)"),
            Self::Queued(to) => write!(f, "(queued {to})"),
            Self::Timer(to) => write!(f, "(timer to {to})"),
        }
    }
}
