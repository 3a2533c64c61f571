//! The programmer's half: everything that a brain file can name.

use std::time::Duration;

use fsm_brain::{BrainControl, BrainTypes, Registry};
use serde::Deserialize;

use crate::level::{Body, Event, Scene};

/// How far a strike reaches, in metres.
pub const REACH: f32 = 1.5;

/// What an action borrows: its own enemy, and what they all share.
pub struct Turn<'a> {
    pub me: &'a mut Body,
    pub scene: &'a mut Scene,
}

pub struct Enemies;

impl BrainTypes for Enemies {
    type Context<'a> = Turn<'a>;
    type Message = Event;
}

type Control<'a> = BrainControl<'a, Enemies>;

pub fn registry() -> Registry<Enemies> {
    let mut registry = Registry::<Enemies>::new();
    registry
        .action_with("say", |words: &String, turn, _| turn.log(&format!("says \"{words}\"")))
        .describe("Says these words.")
        .action("mark_player", |turn, _| turn.me.mark = turn.scene.player.x)
        .describe("Puts its mark where the player is.")
        .action("mark_noise", |turn, fsm| {
            if let Some(&Event::Noise { x }) = fsm.message() {
                turn.me.mark = x;
            }
        })
        .describe("Puts its mark at the noise that it has just heard.")
        .action_with("approach", |pace: &Pace, turn, fsm| {
            turn.me.walk_to(turn.me.mark, pace.speed * fsm.dt_secs());
        })
        .describe("Walks to its mark, in metres a second.")
        .action_with("retreat", |pace: &Pace, turn, fsm| {
            turn.me.x += (pace.speed * fsm.dt_secs()).copysign(turn.me.x - turn.me.mark);
        })
        .describe("Walks away from its mark, in metres a second.")
        .action_with_memory("patrol", Patrol::run)
        .describe("Walks from each place of the route to the next.")
        .action_with_memory("strike", Strike::run)
        .describe("Strikes whenever the player is in reach and the cooldown is over.")
        .action_with("blow", |&damage: &u32, turn, _| turn.attack("strikes", REACH, damage))
        .describe("Strikes once for this much, if the player is in reach.")
        .action_with("shoot", |shot: &Shot, turn, _| turn.attack("shoots", f32::MAX, shot.damage))
        .describe("Shoots once, if the player is in view.")
        .action_with("take_damage", |&damage: &u16, turn, _| {
            turn.me.health = turn.me.health.saturating_sub(damage);
        })
        .describe("Loses this much health.")
        .action_with_visit_memory("search", Search::run)
        .describe("Walks to and fro around its mark.")
        .decision("player_in_view", |turn| !turn.scene.player.is_hidden)
        .describe("The player is not hiding.")
        .decision_with("sees_player", |&range: &f32, turn| turn.sees_player(range))
        .describe("The player is in view, within so many metres.")
        .decision_with("health_below", |&limit: &u32, turn| u32::from(turn.me.health) < limit)
        .describe("Its health is less than this.")
        .message("noise", |event| matches!(event, Event::Noise { .. }))
        .describe("Something has made a noise.")
        .message("hit", |event| matches!(event, Event::Hit))
        .describe("The player has hit it, which costs 1 health.")
        .value("health", |turn| turn.me.health.into())
        .describe("From 30 down to 0.")
        .starts_at(30.0, 0.0..=30.0)
        .value("distance", |turn| (turn.scene.player.x - turn.me.x).abs())
        .describe("Metres to the player, in view or not.")
        .starts_at(4.0, 0.0..=30.0)
        .random(|turn| turn.scene.rng.f32());
    registry
}

#[derive(Deserialize)]
struct Pace {
    speed: f32,
}

#[derive(Deserialize)]
struct Shot {
    damage: u32,
}

#[derive(Deserialize)]
struct Patrol {
    route: Vec<f32>,
    speed: f32,
}

impl Patrol {
    /// The waypoint outlasts the visit, so a guard takes up its round where it left off.
    fn run(&self, waypoint: &mut usize, turn: &mut Turn, fsm: &mut Control) {
        if let Some(&x) = self.route.get(*waypoint)
            && turn.me.walk_to(x, self.speed * fsm.dt_secs())
        {
            *waypoint = (*waypoint + 1) % self.route.len();
        }
    }
}

#[derive(Deserialize)]
struct Strike {
    damage: u32,
    cooldown: Duration,
}

impl Strike {
    fn run(&self, ready_at: &mut Duration, turn: &mut Turn, _: &mut Control) {
        if turn.scene.time >= *ready_at && turn.sees_player(REACH) {
            *ready_at = turn.scene.time.saturating_add(self.cooldown);
            turn.attack("strikes", REACH, self.damage);
        }
    }
}

#[derive(Deserialize)]
struct Search {
    radius: f32,
    speed: f32,
}

impl Search {
    /// Each search begins afresh, on the near side of the mark.
    fn run(&self, is_far_side: &mut bool, turn: &mut Turn, fsm: &mut Control) {
        let x = turn.me.mark + if *is_far_side { self.radius } else { -self.radius };
        *is_far_side ^= turn.me.walk_to(x, self.speed * fsm.dt_secs());
    }
}

impl Turn<'_> {
    pub fn sees_player(&self, range: f32) -> bool {
        !self.scene.player.is_hidden && (self.scene.player.x - self.me.x).abs() <= range
    }

    fn attack(&mut self, verb: &str, range: f32, damage: u32) {
        if self.sees_player(range) {
            self.scene.player.wounds = self.scene.player.wounds.saturating_add(damage);
            self.log(&format!("{verb} for {damage}"));
        }
    }

    pub fn log(&mut self, what: &str) {
        let (time, Body { name, x, .. }) = (self.scene.time.as_secs_f32(), &self.me);
        self.scene.log.push(format!("{time:5.1}s  {name} at {x:4.1} m  {what}"));
    }
}
