//! How a state's value is stored: as CBOR that gives back all of serde's data model.
//!
//! ciborium's own serde layer cannot. It writes `Some(None)` as `None`, passes over items that are left over, and
//! writes a type such as `Ipv4Addr` in a form that serde cannot read inside a tagged enum. It still reads the
//! values of older saves, which lack the mark.

mod read;
mod write;

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ciborium::Value;
use serde::de::DeserializeOwned;
use serde::de::value::Error;

pub(crate) use self::read::read_exact;
pub(crate) use self::write::write;

/// CBOR's own tag for "this is CBOR".
const MARK: [u8; 3] = [0xd9, 0xd9, 0xf7];
/// An unassigned tag. It stands for a `Some` whose value would otherwise pass for `None`.
const SOME: u8 = 6;
/// Lists, maps, variants and options each count.
const MOST_NESTING: usize = 512;

/// Reads a value of any version.
pub(crate) fn read<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, String> {
    use ciborium::de::Error::{Io, RecursionLimitExceeded, Semantic, Syntax};

    if bytes.starts_with(&MARK) {
        return read_exact(bytes).map_err(|error| error.to_string());
    }
    match ciborium::from_reader(&mut bytes) {
        Ok(value) if bytes.is_empty() => Ok(value),
        Ok(_) => Err("it has more items than its type takes".into()),
        Err(Semantic(_, reason)) => Err(reason),
        Err(RecursionLimitExceeded) => Err("it is nested over 256 deep".into()),
        Err(Io(_) | Syntax(_)) => Err("it is not CBOR".into()),
    }
}

/// Rewrites a value for comparing, so that the order of a `HashMap` plays no part. A stored value keeps its
/// order, which an ordered map needs.
pub(crate) fn sort_maps(bytes: &mut Vec<u8>) {
    // The header of a map, which no struct has.
    if bytes.starts_with(&MARK)
        && bytes.contains(&0xbf)
        && let Ok(mut value) = ciborium::from_reader(&bytes[..])
    {
        sort(&mut value);
        *bytes = encoded(&value);
    }
}

fn sort(value: &mut Value) {
    match value {
        Value::Tag(_, inner) => sort(inner),
        Value::Array(items) => items.iter_mut().for_each(sort),
        Value::Map(entries) => {
            for (_, inner) in entries.iter_mut() {
                sort(inner);
            }
            entries.sort_by_cached_key(|(key, _)| encoded(key));
        }
        _ => {}
    }
}

fn encoded(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Neither a `Value` nor a `Vec` can fail.
    _ = ciborium::into_writer(value, &mut bytes);
    bytes
}

fn too_deep() -> Error {
    serde::de::Error::custom(format_args!("it is nested over {MOST_NESTING} deep"))
}
