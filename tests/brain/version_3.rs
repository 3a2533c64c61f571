//! What format version 3 adds.

mod evaluator;
mod memory;
mod mistakes;
mod reactions;
mod terms;

use allocation_counter::measure;
use fsm_brain::Brain;

use crate::game::{Play, World};
use crate::roster::{self, load, start_with_dice};

/// As [`roster::file`].
pub fn file(top: &str, states: &[&str]) -> String {
    roster::file(top, states).replacen("version = 2", "version = 3", 1)
}

#[track_caller]
pub fn brain(top: &str, states: &[&str]) -> Brain<World> {
    load(&[("test", &file(top, states))])
}

#[track_caller]
fn start(top: &str, states: &[&str]) -> Play {
    Play::start(&brain(top, states))
}

impl Play {
    /// Asserts all its memories, as `name=value` separated by spaces.
    #[track_caller]
    pub fn remembers(&mut self, expected: &str) -> &mut Self {
        let all = self.agent.states().memories().map(|(name, value)| format!("{name}={value}"));
        assert_eq!(all.collect::<Vec<_>>().join(" "), expected);
        self
    }
}

fn fixture() -> Brain<World> {
    load(&[("version_3", include_str!("version_3.toml"))])
}

#[test]
fn the_fixture_runs() {
    let brain = fixture();
    assert_eq!(brain.warnings(), []);
    let mut play = start_with_dice(&brain, &[0.3]);
    play.send(102).flags(&["seen"]).tick(2000).is_in("watch").remembers("hits=0 suspicion=80");
    play.tick(1000).is_in("fight choose_attack").remembers("hits=0 suspicion=100");
    play.tick(1000).is_in("fight slash").tick(500).tick(1000).is_in("fight leap");
    play.send(1).is_in("fight leap").send(1).is_in("staggered").tick(1000).is_in("fight leap");
    play.flags(&[]).tick(2999).tick(1).is_in("watch").remembers("hits=0 suspicion=0");
    play.world.numbers[1] = 1.0;
    play.tick(1).send(1).send(1).send(102).is_in("dead");
}

#[test]
fn its_ticks_and_messages_allocate_nothing() {
    let mut play = start_with_dice(&fixture(), &[]);
    let mut round = || {
        for flags in [&["seen"][..], &[]] {
            (0..100).for_each(|it| {
                _ = play.flags(flags).tick(100).send(if it % 20 == 0 { 1 } else { 2 });
            });
        }
    };
    // The first rounds make room for timers and pushes.
    (0..2).for_each(|_| round());
    assert_eq!(measure(round).count_total, 0);
    assert!(play.world.draws > 10);
}
