//! The same game with values and dice, and short ways to write files of version 2.

use std::collections::HashMap;
use std::path::PathBuf;

use fsm_brain::{Brain, LoadError, Registry, StateRef};

use crate::game::{self, Play, World, brief};

pub fn registry() -> Registry<World> {
    let mut registry = game::registry();
    registry
        .action_with("go", |to: &StateRef, _, fsm| fsm.set_current_state(to.key()))
        .action_with("send", |&message: &u32, _, fsm| fsm.send(message))
        .decision("seen", |world| world.flags.contains(&"seen"))
        .decision("near", |world| world.flags.contains(&"near"))
        .value("x", |world| world.numbers[0])
        .value("y", |world| world.numbers[1])
        .value("z", |world| world.numbers[2])
        .random(|world| {
            world.draws += 1;
            world.dice.get(world.draws - 1).copied().unwrap_or(0.0)
        });
    registry
}

/// A file with these lines at its top, and these states, each the inside of an inline table.
pub fn file(top: &str, states: &[&str]) -> String {
    let states: Vec<_> = states.iter().map(|state| format!("{{ {state} }},\n")).collect();
    format!("version = 2\n{top}\nstate = [\n{}]\n", states.concat())
}

/// Loads the first of some files, which are named without `.toml`.
pub fn try_load(files: &[(&str, &str)]) -> Result<Brain<World>, LoadError> {
    let path = |name| PathBuf::from(format!("{name}.toml"));
    let texts: HashMap<_, _> = files.iter().map(|&(name, text)| (path(name), text)).collect();
    Brain::from_files(&registry(), &texts, path(files[0].0))
}

#[track_caller]
pub fn load(files: &[(&str, &str)]) -> Brain<World> {
    try_load(files).unwrap()
}

#[track_caller]
pub fn brain(states: &[&str]) -> Brain<World> {
    load(&[("test", &file("", states))])
}

#[track_caller]
pub fn start(states: &[&str]) -> Play {
    Play::start(&brain(states))
}

#[track_caller]
pub fn start_with_dice(brain: &Brain<World>, dice: &[f32]) -> Play {
    let mut play =
        Play { agent: brain.agent(), world: World { dice: dice.into(), ..World::default() } };
    play.agent.start(&mut play.world).unwrap();
    play
}

/// Each mistake as `file:line:column message`.
#[track_caller]
pub fn mistakes(files: &[(&str, &str)]) -> Vec<String> {
    let error = try_load(files).unwrap_err();
    let place = |it: &fsm_brain::Problem| {
        format!("{}:{}", it.file().with_extension("").display(), brief(it))
    };
    error.problems().iter().map(place).collect()
}

/// Only their messages, for one file.
#[track_caller]
pub fn messages(top: &str, states: &[&str]) -> Vec<String> {
    let error = try_load(&[("test", &file(top, states))]).unwrap_err();
    error.problems().iter().map(|it| it.message().into()).collect()
}

/// The names of its states, separated by spaces.
pub fn states(brain: &Brain<World>) -> String {
    let chart = brain.chart();
    chart.states().map(|it| chart.name(it)).collect::<Vec<_>>().join(" ")
}

impl Play {
    pub fn x(&mut self, x: f32) -> &mut Self {
        self.world.numbers[0] = x;
        self
    }

    #[track_caller]
    pub fn has_been_in_it(&mut self, millis: u128) -> &mut Self {
        assert_eq!(self.agent.time_in_state().as_millis(), millis);
        self
    }

    #[track_caller]
    pub fn has_drawn(&mut self, draws: usize) -> &mut Self {
        assert_eq!(self.world.draws, draws);
        self
    }

    /// A new agent of `brain` that has loaded this one's save.
    pub fn saved_and_loaded(&self, brain: &Brain<World>) -> Self {
        let save = serde_json::to_string(&self.agent.snapshot()).unwrap();
        let mut agent = brain.agent();
        agent.restore(&serde_json::from_str(&save).unwrap()).unwrap();
        Self { agent, world: self.world.clone() }
    }
}
