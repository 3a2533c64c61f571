//! A fighting game's moves, exact to the frame: `can_exit` commits to a move, `queue` rules are the
//! input buffer, and variants' fields hold a combo and the height of a buffered jump. The machine is in `moves.rs`.

mod bout;
mod moves;
#[cfg(test)]
mod tests;

use bout::{Bout, Script, press_at};
use fsm_core::FsmError;
use moves::Move;
use moves::Press::{Hop, Jump, Kick, Punch};

/// Left lands a combo. Right jumps over a second kick, and then beats a third with a faster punch.
/// Its hop is pressed too early, and so is buffered.
const SCRIPTS: [Script; 2] =
    [&[(1, Punch), (5, Kick), (34, Kick), (62, Kick)], &[(30, Jump), (63, Punch), (72, Hop)]];

/// How the bout stands at the end of each frame on which something changes.
fn play(scripts: [Script; 2], frames: usize) -> Result<Vec<String>, FsmError<Move>> {
    let (mut bout, mut log) = (Bout::new()?, Vec::new());
    for frame in 1..=frames {
        let before = bout.to_string();
        bout.play_frame(scripts.map(|script| press_at(script, frame)))?;
        if bout.to_string() != before {
            log.push(format!("{frame:2}: {bout}"));
        }
    }
    Ok(log)
}

fn main() -> Result<(), FsmError<Move>> {
    println!("frame: health and move of each fighter");
    println!("{}", play(SCRIPTS, 90)?.join("\n"));
    Ok(())
}
