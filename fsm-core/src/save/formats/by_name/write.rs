//! Writes a struct of states as a map.

use core::fmt;

use serde::ser::{Error, Impossible, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::{ByName, WHOLE, key_of};
use crate::chart::Chart;
use crate::state_set::FsmStateSet;

impl<S: FsmStateSet + Serialize> Serialize for ByName<&S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let (set, is_human_readable) = (self.0, serializer.is_human_readable());
        // A first try, which writes nothing, shows whether it is a struct.
        let mut is_struct = false;
        let note = |_| {
            is_struct = true;
            Err::<Impossible<(), _>, _>(fmt::Error)
        };
        _ = set.serialize(StructOnly { set, is_human_readable, open_map: note });
        if !is_struct {
            return serializer.collect_map([(WHOLE, set)]);
        }
        let open_map = |len| serializer.serialize_map(Some(len));
        set.serialize(StructOnly { set, is_human_readable, open_map })
    }
}

/// A serializer that opens a map for a struct, and refuses all else.
struct StructOnly<'a, S, F> {
    set: &'a S,
    is_human_readable: bool,
    open_map: F,
}

struct Fields<S: FsmStateSet, M> {
    map: M,
    chart: Chart<S::Key>,
}

macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($type:ty),*))* => $output:ty) => {$(
        fn $method$(<$value: Serialize + ?Sized>)?(self, $(_: $type),*) -> Result<$output, M::Error> {
            Err(Error::custom("the set of states is not a struct"))
        }
    )*};
}

type Name = &'static str;
type Never<M> = Impossible<<M as SerializeMap>::Ok, <M as SerializeMap>::Error>;

impl<S, F, M> Serializer for StructOnly<'_, S, F>
where
    S: FsmStateSet,
    F: FnOnce(usize) -> Result<M, M::Error>,
    M: SerializeMap,
{
    type Ok = M::Ok;
    type Error = M::Error;
    type SerializeStruct = Fields<S, M>;
    type SerializeSeq = Never<M>;
    type SerializeTuple = Never<M>;
    type SerializeTupleStruct = Never<M>;
    type SerializeTupleVariant = Never<M>;
    type SerializeMap = Never<M>;
    type SerializeStructVariant = Never<M>;

    fn serialize_struct(self, _: Name, len: usize) -> Result<Fields<S, M>, M::Error> {
        Ok(Fields { map: (self.open_map)(len)?, chart: self.set.__chart() })
    }

    fn is_human_readable(&self) -> bool {
        self.is_human_readable
    }

    refuse! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_f32(f32) serialize_f64(f64) serialize_bool(bool) serialize_char(char)
        serialize_str(&str) serialize_bytes(&[u8]) serialize_none() serialize_some<T>(&T)
        serialize_unit() serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
        serialize_newtype_struct<T>(Name, &T) serialize_newtype_variant<T>(Name, u32, Name, &T)
        => M::Ok
    }

    refuse! {
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct_variant(Name, u32, Name, usize)
        => Never<M>
    }
}

impl<S: FsmStateSet, M: SerializeMap> SerializeStruct for Fields<S, M> {
    type Ok = M::Ok;
    type Error = M::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        field: Name,
        value: &T,
    ) -> Result<(), M::Error> {
        self.map.serialize_entry(&key_of::<S>(field, &self.chart), value)
    }

    fn end(self) -> Result<M::Ok, M::Error> {
        self.map.end()
    }
}
