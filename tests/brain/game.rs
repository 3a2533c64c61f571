//! A game whose actions write a log, and whose decisions read flags.

use std::time::Duration;

use fsm_brain::{Adoption, Agent, Brain, BrainControl, BrainTypes, Registry};
use serde::Deserialize;

/// Uses every key of format version 1. It must go on loading unchanged in every release.
pub const VERSION_1: &str = include_str!("version_1.toml");

#[derive(Clone, Default)]
pub struct World {
    pub log: Vec<String>,
    pub flags: &'static [&'static str],
    /// The values `x`, `y` and `z`.
    pub numbers: [f32; 3],
    /// What `random` gives, in turn. After them it gives zero.
    pub dice: Vec<f32>,
    pub draws: usize,
}

impl BrainTypes for World {
    type Context<'a> = World;
    type Message = u32;
}

#[derive(Deserialize)]
struct Walk {
    speed: f32,
    #[serde(default)]
    steps: u8,
}

pub fn registry() -> Registry<World> {
    let mut registry = Registry::<World>::new();
    registry
        .action("rest", |_, _| {})
        .action_with("log", |text: &String, world, _| world.log.push(text.clone()))
        .action_with("walk", |walk: &Walk, world, _| {
            world.log.push(format!("walk {:?} {}", walk.speed, walk.steps));
        })
        .action("echo", |world, fsm| world.log.push(format!("{:?}", fsm.message())))
        .action_with_memory("count", Counter::run)
        .action_with_visit_memory("tally", Counter::run)
        .unsaved_memory::<u32>()
        .decision("always", |_| true)
        .decision_with("flag", |flag: &String, world| world.flags.contains(&flag.as_str()))
        .message("odd", |number| number % 2 == 1)
        .message_with("over", |limit: &u32, number| number > limit);
    registry
}

#[derive(Deserialize)]
struct Counter(String);

impl Counter {
    fn run(&self, count: &mut u32, world: &mut World, _: &mut BrainControl<World>) {
        *count += 1;
        world.log.push(format!("{}{count}", self.0));
    }
}

/// A file with these states, each the inside of an inline table.
pub fn file(states: &[&str]) -> String {
    format!("version = 1\nstate = [\n{{ {} }},\n]\n", states.join(" },\n{ "))
}

#[track_caller]
pub fn load(text: &str) -> Brain<World> {
    Brain::parse(&registry(), "test.toml", text).unwrap()
}

#[track_caller]
pub fn brain(states: &[&str]) -> Brain<World> {
    load(&file(states))
}

/// Each mistake as `line:column message`.
#[track_caller]
pub fn mistakes(text: &str) -> Vec<String> {
    let error = Brain::parse(&registry(), "test.toml", text).unwrap_err();
    error.problems().iter().map(brief).collect()
}

pub fn brief(problem: &fsm_brain::Problem) -> String {
    let (line, column) = (problem.line().unwrap_or(0), problem.column().unwrap_or(0));
    format!("{line}:{column} {}", problem.message())
}

#[derive(Clone)]
pub struct Play {
    pub agent: Agent<World>,
    pub world: World,
}

impl Play {
    pub fn start(brain: &Brain<World>) -> Self {
        let mut play = Self { agent: brain.agent(), world: World::default() };
        play.agent.start(&mut play.world).unwrap();
        play
    }

    pub fn tick(&mut self, millis: u64) -> &mut Self {
        self.agent.update(&mut self.world, Duration::from_millis(millis)).unwrap();
        self
    }

    pub fn flags(&mut self, flags: &'static [&'static str]) -> &mut Self {
        self.world.flags = flags;
        self
    }

    pub fn send(&mut self, message: u32) -> &mut Self {
        self.agent.send(&mut self.world, message).unwrap();
        self
    }

    pub fn go(&mut self, state: &str) -> &mut Self {
        let state = self.agent.chart().find(state).unwrap();
        self.agent.set_current_state(&mut self.world, state).unwrap();
        self
    }

    /// Clears the log first, so that it shows only what the move ran.
    #[track_caller]
    pub fn adopt(&mut self, brain: &Brain<World>, expected: Adoption) -> &mut Self {
        self.world.log.clear();
        assert_eq!(brain.adopt(&mut self.agent, &mut self.world), Ok(expected));
        self
    }

    /// Asserts the active states, separated by spaces.
    #[track_caller]
    pub fn is_in(&mut self, expected: &str) -> &mut Self {
        let names = self.agent.active_states().map(|state| self.agent.chart().name(state));
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected);
        self
    }

    /// Asserts the log, separated by spaces, and clears it.
    #[track_caller]
    pub fn logged(&mut self, expected: &str) -> &mut Self {
        assert_eq!(std::mem::take(&mut self.world.log).join(" "), expected);
        self
    }
}
