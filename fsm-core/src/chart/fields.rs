//! What the derive says of an enum's fields.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use crate::base::id::{Holder, StateId};
use crate::base::table::Table;
use crate::chart::declared::Declared;

/// The value of a state, if its variant has fields. For an enum with none it has no size.
pub type Fields<E> = Option<<E as Declared>::__Value>;

/// A value of an enum that has fields. The engine stores only the variants that have any.
pub trait Value: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// One cell for each such variant.
    type Cells: Table<Option<Self>> + Clone + Send + Sync;

    /// One list, or none.
    type Held: Table<HeldValues<Self>> + Clone + Send + Sync;

    /// False only for [`NoFields`].
    const EXISTS: bool = true;

    /// Which cell is that of `state`, if it has fields.
    fn cell(state: StateId) -> Option<usize>;

    /// The `default` of `state`.
    fn default_of(state: StateId) -> Option<Self>;

    /// Shows each field to `writer`.
    fn write(self, writer: &mut impl FieldWriter);

    /// A value of `state`, if `reader` gives each of its fields.
    fn read(state: StateId, reader: &mut impl FieldReader) -> Option<Self>;

    /// As `==`, except that two values with a NaN count as the same.
    #[allow(clippy::eq_op, reason = "that is how a NaN shows")]
    fn is_same(self, other: Self) -> bool {
        self == other || (self != self && other != other)
    }
}

/// The values that visits hold beside the cells, sorted.
pub type HeldValues<V> = Vec<(Holder, Option<V>)>;

/// The [`Value`] of an enum that has no fields. There is none, so all code for it compiles away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoFields {}

impl Value for NoFields {
    type Cells = [Option<Self>; 0];
    type Held = [HeldValues<Self>; 0];

    const EXISTS: bool = false;

    #[inline(always)]
    fn cell(_: StateId) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn default_of(_: StateId) -> Option<Self> {
        None
    }

    fn write(self, _: &mut impl FieldWriter) {}

    fn read(_: StateId, _: &mut impl FieldReader) -> Option<Self> {
        None
    }
}

/// How a save holds a field of the type `T`. Only a type that serde knows has one.
#[derive(Debug)]
pub struct Codec<T> {
    pub(crate) write: fn(&T) -> Result<Vec<u8>, String>,
    pub(crate) read: fn(&[u8]) -> Result<T, String>,
}

/// Takes the fields of a value.
pub trait FieldWriter {
    /// Takes one.
    fn field<T>(&mut self, name: &'static str, codec: Option<Codec<T>>, value: &T);
}

/// Gives the fields of a value.
pub trait FieldReader {
    /// Gives one. `default` is that field of the state's `default`.
    fn field<T>(&mut self, name: &str, codec: Option<Codec<T>>, default: Option<T>) -> Option<T>;
}
