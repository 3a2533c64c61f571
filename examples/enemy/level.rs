//! A corridor with two enemies, and a player who follows a script.

use std::time::Duration;

use fsm_brain::{Agent, Brain, BrainKey, Library};
use fsm_core::FsmError;

use crate::actions::{Enemies, REACH, Turn};

pub const TICK: Duration = Duration::from_millis(100);
/// The player's script repeats after this many ticks.
pub const ROUND: u32 = 240;

type Result<T = ()> = std::result::Result<T, FsmError<BrainKey<Enemies>>>;

#[derive(Debug)]
pub enum Event {
    Noise { x: f32 },
    Hit,
}

pub struct Body {
    pub name: String,
    pub x: f32,
    pub health: u16,
    /// The place that it is interested in.
    pub mark: f32,
}

#[derive(Default)]
pub struct Player {
    pub x: f32,
    pub is_hidden: bool,
    pub wounds: u32,
}

pub struct Scene {
    pub time: Duration,
    pub player: Player,
    pub log: Vec<String>,
    pub rng: fastrand::Rng,
}

pub struct Level {
    pub scene: Scene,
    enemies: [(Agent<Enemies>, Body); 2],
    ticks: u32,
}

impl Body {
    /// Says whether it has arrived.
    pub fn walk_to(&mut self, x: f32, step: f32) -> bool {
        let arrives = (x - self.x).abs() <= step;
        self.x = if arrives { x } else { self.x + step * (x - self.x).signum() };
        arrives
    }
}

impl Level {
    pub fn new(brain: &Brain<Enemies>) -> Result<Self> {
        let enemies = [(1, 1.0), (2, 9.0)].map(|(number, x)| {
            let name = format!("{} {number}", brain.name());
            (brain.agent(), Body { name, x, health: 30, mark: x })
        });
        let (time, player, log) = Default::default();
        let scene = Scene { time, player, log, rng: fastrand::Rng::with_seed(1) };
        let mut level = Self { scene, enemies, ticks: 0 };
        level.each_enemy(Agent::start)?;
        Ok(level)
    }

    pub fn tick(&mut self) -> Result {
        self.scene.time += TICK;
        self.move_player()?;
        self.ticks += 1;
        self.each_enemy(|agent, turn| agent.update(turn, TICK))
    }

    /// Moves the enemies onto the newest version of their brain.
    pub fn refresh(&mut self, library: &Library<Enemies>) -> Result {
        self.each_enemy(|agent, turn| {
            let adoption = library.refresh(agent, turn)?;
            turn.log(&format!("{adoption:?} after {:?} in its state", agent.time_in_state()));
            Ok(())
        })
    }

    /// The player sneaks in, swings five times, hides, and later throws a stone.
    fn move_player(&mut self) -> Result {
        let player = &mut self.scene.player;
        match self.ticks % ROUND {
            0 => (player.x, player.is_hidden) = (22.0, false),
            1..=60 => player.x -= 0.2,
            70 | 72 | 74 | 76 | 78 => self.each_enemy(|agent, turn| {
                if turn.sees_player(REACH) {
                    turn.me.health = turn.me.health.saturating_sub(1);
                    turn.log("is hit");
                    agent.send(turn, Event::Hit)?;
                }
                Ok(())
            })?,
            80 => player.is_hidden = true,
            160 => {
                self.each_enemy(|agent, turn| agent.send(turn, Event::Noise { x: 4.0 }).map(drop))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Calls `act` for each enemy, and logs the states that it leaves it in.
    fn each_enemy(&mut self, act: impl Fn(&mut Agent<Enemies>, &mut Turn) -> Result) -> Result {
        for (agent, me) in &mut self.enemies {
            let mut turn = Turn { me, scene: &mut self.scene };
            let before = state_names(agent);
            act(agent, &mut turn)?;
            let after = state_names(agent);
            if after != before {
                turn.log(&format!("-> {after}"));
            }
        }
        Ok(())
    }
}

pub fn state_names(agent: &Agent<Enemies>) -> String {
    agent.active_states().map(|state| agent.chart().name(state)).collect::<Vec<_>>().join(" ")
}
