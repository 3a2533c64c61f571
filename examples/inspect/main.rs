//! A village in the inspector. From the first evening on, one of its guards is stuck: find out which, and why.
//!
//! ```sh
//! cargo run --example inspect -- serve 7878   # open the address that it prints; edit guard.toml meanwhile
//! cargo run --example inspect -- save village.html
//! ```

mod guard;
mod village;
mod villager;

use std::error::Error;
use std::process::ExitCode;

use fsm_inspector::Inspector;

use self::village::{FRAME, FRAMES_IN_AN_HOUR, Village};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let result = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", port] => serve(port),
        ["save", file] => save(file),
        _ => Err("usage: inspect serve PORT | save FILE".into()),
    };
    if let Err(error) = result {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Plays in real time until it is interrupted.
fn serve(port: &str) -> Result {
    let port = port.parse().map_err(|_| format!("a port is a number up to 65535, not `{port}`"))?;
    let inspector = Inspector::serve(port)?;
    let mut village = Village::new(&inspector)?;
    village.brains.watch()?;
    loop {
        for outcome in village.brains.poll() {
            println!("{outcome}");
            inspector.report(&outcome);
            for (fsm, guard) in &mut village.guards {
                _ = village.brains.refresh(fsm, guard);
            }
        }
        // An edited file can make a call fail, and the page shows that.
        _ = village.update();
        std::thread::sleep(FRAME);
    }
}

fn save(file: &str) -> Result {
    let inspector = Inspector::new();
    // An agent that is dropped is shown as gone.
    let _village = until_next_morning(&inspector)?;
    inspector.save(file)?;
    println!("Open {file} in a browser.");
    Ok(())
}

fn until_next_morning(inspector: &Inspector) -> Result<Village> {
    let mut village = Village::new(inspector)?;
    (0..23 * FRAMES_IN_AN_HOUR).try_for_each(|_| village.update())?;
    Ok(village)
}

#[test]
fn only_the_guard_who_was_robbed_is_still_at_the_gate() {
    let village = until_next_morning(&Inspector::new()).unwrap();
    let at_gate =
        village.guards.iter().map(|(fsm, _)| fsm.view().to_string().contains("lock_gate"));
    assert_eq!(at_gate.collect::<Vec<_>>(), [false, false, true, false]);
}
