//! A complete search of a million situations, traps included, with a struct of states.

use crate::Result;
use crate::report::Targets;
use fsm_core::prelude::*;
use fsm_tools::{Explorer, Extent};
use std::time::{Duration, Instant};

/// Five situations on each square: walking at first, two ticks of a dash, resting, and walking after.
const WIDTH: u16 = 500;
const HEIGHT: u16 = 400;
const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default, Hash)]
struct Square {
    x: u16,
    y: u16,
}

#[derive(Clone, Copy, Debug)]
struct DashPressed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Square, message = DashPressed)]
enum Gait {
    #[fsm(on(DashPressed => Dash))]
    Walk,
    #[fsm(after(2 * TICK => Rest))]
    Dash,
    #[fsm(after(TICK => Walk))]
    Rest,
}

#[derive(Clone, Default)]
struct Dash;

impl FsmState<Gait> for Dash {
    fn on_update(&mut self, at: &mut Square, _: &mut FsmControl<Gait>) {
        at.x = (at.x + 2) % WIDTH;
    }
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = Gait)]
struct Gaits {
    walk: (),
    dash: Dash,
    rest: (),
}

pub fn section(targets: &mut Targets) -> Result {
    let setup = || (FsmManager::from_set(Gaits::default()), Square::default());
    let explorer = Explorer::new(setup, |_, at| *at)
        .by_cloning()
        .message(DashPressed)
        .tick(TICK)
        .change("east", |at| at.x = (at.x + 1) % WIDTH)
        .change("north", |at| at.y = (at.y + 1) % HEIGHT)
        .invariant("on the map", |_, at| at.x < WIDTH && at.y < HEIGHT)
        .always_reachable(Gait::Walk)
        .time_limit(Duration::ZERO)
        .max_steps(usize::MAX)
        .max_situations(usize::MAX);

    // Linux then forgets the peak of earlier sections.
    let peak_is_reset = std::fs::write("/proc/self/clear_refs", "5").is_ok();
    let started = Instant::now();
    let report = explorer.run();
    let seconds = started.elapsed().as_secs_f64();
    if report.extent() != Extent::Complete || !report.counterexamples().is_empty() {
        return Err(report.to_string().into());
    }

    println!("\nThe explorer, {} situations and 4 steps in each", report.situations());
    println!("  {:22}{seconds:>11.2}", "seconds");
    targets.at_most("explorer, seconds", seconds, 5.0);
    match peak_megabytes().filter(|_| peak_is_reset) {
        Some(peak) => {
            println!("  {:22}{peak:>11.0}", "peak resident MB");
            targets.at_most("explorer, peak resident MB", peak, 1000.0);
        }
        None => println!("  peak memory is measured on Linux only"),
    }
    Ok(())
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.trim_end_matches("kB").trim().parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
