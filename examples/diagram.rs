//! Prints the chart of a platformer's hero.
//!
//! ```sh
//! cargo run --example diagram -- mermaid
//! cargo run --example diagram -- dot | dot -Tsvg > hero.svg
//! ```

use Event::{Hit, Jump, Land};
use fsm_core::{chart::Chart, prelude::*};
use fsm_tools::Diagram;
use std::process::ExitCode;
use std::time::Duration;

struct Body {
    speed: f32,
    rise: f32,
}

enum Event {
    Jump,
    Land,
    Hit,
}

fn moving(body: &Body) -> bool {
    body.speed != 0.0
}

fn still(body: &Body) -> bool {
    !moving(body)
}

fn falling(body: &Body) -> bool {
    body.rise < 0.0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Body, message = Event, state = (), on(Hit => Hurt))]
enum Hero {
    #[fsm(on(Jump => Air))]
    Ground,
    #[fsm(parent = Ground, when(moving => Run))]
    Idle,
    #[fsm(parent = Ground, when(still => Idle))]
    Run,
    #[fsm(on(Land => Ground))]
    Air,
    #[fsm(parent = Air, when(falling => Fall))]
    Rise,
    #[fsm(parent = Air)]
    Fall,
    #[fsm(after(Duration::from_millis(400) => Ground))]
    Hurt,
}

fn main() -> ExitCode {
    let chart = Chart::<Hero>::new();
    let diagram = Diagram::new(&chart).left_to_right();
    match std::env::args().nth(1).as_deref() {
        None | Some("mermaid") => print!("{}", diagram.to_mermaid()),
        Some("dot") => print!("{}", diagram.to_dot()),
        Some(other) => {
            eprintln!("`{other}` is not a format: use `mermaid` or `dot`");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn the_readme_shows_this_diagram() {
    let mermaid = Diagram::new(&Chart::<Hero>::new()).left_to_right().to_mermaid();
    let block = format!("```mermaid\n{mermaid}```");
    let readme = include_str!("../README.md").replace("\r\n", "\n");
    assert!(readme.contains(&block), "put this diagram in README.md:\n{block}");
}
