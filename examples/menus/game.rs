//! What the screens share.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub const DEFAULT_VOLUME: u8 = 5;

pub struct Game {
    pub level_file: PathBuf,
    /// A test puts a slow disk here.
    pub read_level: fn(&Path) -> io::Result<Level>,
    pub level: Level,
    /// For the title to show.
    pub load_error: Option<String>,
    pub volume: u8,
}

impl Game {
    pub fn new(level_file: &Path) -> Self {
        Self {
            level_file: level_file.into(),
            read_level: Level::read,
            level: Level::default(),
            load_error: None,
            volume: DEFAULT_VOLUME,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    /// How long a round lasts.
    pub seconds: u64,
}

impl Level {
    pub fn read(file: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(file)?)?)
    }
}
