//! The three formats in which saves are tested.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub const FORMATS: [&str; 3] = ["json", "ron", "postcard"];

pub fn save(format: &str, value: &impl Serialize) -> Vec<u8> {
    match format {
        "json" => serde_json::to_vec_pretty(value).unwrap(),
        "ron" => ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new()).unwrap().into(),
        _ => postcard::to_allocvec(value).unwrap(),
    }
}

pub fn open<T: DeserializeOwned>(format: &str, bytes: &[u8]) -> Result<T, String> {
    match format {
        "json" => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
        "ron" => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
        _ => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
    }
}

/// What another version of the game reads, in each format.
pub fn reopen<T: DeserializeOwned>(value: &impl Serialize) -> [Result<T, String>; 3] {
    FORMATS.map(|format| open(format, &save(format, value)))
}
