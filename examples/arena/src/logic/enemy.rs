//! Enemies, and the actions and decisions from which their brain files are made.

use fsm_brain::{Agent, BrainTypes, Registry};
use macroquad::math::Vec2;
use serde::Deserialize;

use super::{Body, Observers};

pub struct Enemy {
    pub id: u32,
    pub agent: Agent<Enemy, Observers>,
    pub puppet: Puppet,
}

/// The part of an enemy that its brain moves.
pub struct Puppet {
    pub body: Body,
    pub look: Look,
}

/// How an enemy is drawn, which tells the player what it is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    Calm,
    Angry,
    WindingUp,
    Dazed,
}

#[derive(Debug, PartialEq)]
pub struct Bolt {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// What enemies know of the world, and what they do to it.
pub struct Field {
    pub hero_position: Vec2,
    pub bolts: Vec<Bolt>,
    pub wounds_hero: bool,
    pub rng: fastrand::Rng,
}

impl Default for Field {
    fn default() -> Self {
        let rng = fastrand::Rng::with_seed(1);
        Self { hero_position: Vec2::ZERO, bolts: Vec::new(), wounds_hero: false, rng }
    }
}

/// The context of a brain.
pub struct Turn<'a> {
    pub me: &'a mut Puppet,
    pub field: &'a mut Field,
}

fn to_hero(turn: &Turn) -> Vec2 {
    turn.field.hero_position - turn.me.body.position
}

/// The one message: the sword has hit.
#[derive(Debug)]
pub struct Struck;

impl BrainTypes for Enemy {
    type Context<'a> = Turn<'a>;
    type Message = Struck;
}

/// In pixels a second.
#[derive(Deserialize)]
struct Pace {
    speed: f32,
}

pub fn registry() -> Registry<Enemy> {
    let mut registry = Registry::<Enemy>::new();
    let mut gait = |name, direction: fn(&Turn) -> Vec2| {
        registry.action_with(name, move |pace: &Pace, turn, fsm| {
            turn.me.body.walk(direction(turn), pace.speed * fsm.dt_secs());
        });
    };
    gait("approach", to_hero);
    gait("retreat", |turn| -to_hero(turn));
    gait("circle", |turn| to_hero(turn).perp());
    gait("advance", |turn| turn.me.body.facing);

    registry
        .action("face_hero", |turn, _| turn.me.body.face(to_hero(turn)))
        .action_with("look", |&look: &Look, turn, _| turn.me.look = look)
        .action_with("shoot", |pace: &Pace, turn, _| {
            let Body { position, facing, .. } = turn.me.body;
            turn.field.bolts.push(Bolt { position, velocity: facing * pace.speed });
        })
        .action_with("wound_within", |&reach: &f32, turn, _| {
            turn.field.wounds_hero |= to_hero(turn).length() <= reach;
        })
        .decision_with("hero_within", |&range: &f32, turn| to_hero(turn).length() <= range)
        .value("distance", |turn| to_hero(turn).length())
        .random(|turn| turn.field.rng.f32())
        .message("struck", |Struck| true);
    registry
}
