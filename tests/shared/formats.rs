//! The formats in which saves are tested.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Those that have fixtures of every version.
pub const FORMATS: [&str; 3] = ["json", "ron", "postcard"];
pub const ALL_FORMATS: [&str; 6] = ["json", "ron", "postcard", "bincode", "msgpack", "bitcode"];

pub fn save(format: &str, value: &impl Serialize) -> Vec<u8> {
    match format {
        "json" => serde_json::to_vec_pretty(value).unwrap(),
        "ron" => ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new()).unwrap().into(),
        "bincode" => bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap(),
        "msgpack" => rmp_serde::to_vec(value).unwrap(),
        "bitcode" => bitcode::serialize(value).unwrap(),
        _ => postcard::to_allocvec(value).unwrap(),
    }
}

pub fn open<T: DeserializeOwned>(format: &str, bytes: &[u8]) -> Result<T, String> {
    match format {
        "json" => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
        "ron" => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
        "bincode" => bincode::serde::decode_from_slice(bytes, bincode::config::standard())
            .map(|(value, _)| value)
            .map_err(|error| error.to_string()),
        "msgpack" => rmp_serde::from_slice(bytes).map_err(|error| error.to_string()),
        "bitcode" => bitcode::deserialize(bytes).map_err(|error| error.to_string()),
        _ => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
    }
}

/// What another version of the game reads, in each format.
pub fn reopen<T: DeserializeOwned>(value: &impl Serialize) -> [Result<T, String>; 3] {
    FORMATS.map(|format| open(format, &save(format, value)))
}
