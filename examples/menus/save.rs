//! Saving as JSON. The snapshot holds the stack and every timer, paused or not.

use crate::game::{Game, Level};
use crate::screens::Screen;
use fsm_core::observe::FsmObserver;
use fsm_core::prelude::*;
use serde::{Deserialize, Serialize};
use std::error::Error;

#[derive(Serialize, Deserialize)]
struct Save {
    screens: Snapshot<Screen>,
    level: Level,
}

type Screens<O> = FsmManager<Screen, BoxedStates<Screen>, O>;

pub fn write(fsm: &Screens<impl FsmObserver<Screen>>, game: &Game) -> serde_json::Result<String> {
    serde_json::to_string(&Save { screens: fsm.snapshot(), level: game.level.clone() })
}

pub fn open(
    json: &str,
    fsm: &mut Screens<impl FsmObserver<Screen>>,
    game: &mut Game,
) -> Result<(), Box<dyn Error>> {
    let save: Save = serde_json::from_str(json)?;
    fsm.restore(&save.screens)?;
    game.level = save.level;
    Ok(())
}
