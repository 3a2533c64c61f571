//! The floor, and all that moves on it.

use super::{AMBER, BRIGHT, CORAL, DIM, FLOOR, LINE, NIGHT, TEAL, width};
use crate::logic::enemy::{Enemy, Look};
use crate::logic::game::Game;
use crate::logic::hero::{Hero, Pose, SWING_TIME, SWORD_REACH};
use crate::logic::world::{ENEMY_HEALTH, SPARK_TIME};
use crate::logic::{ARENA_SIZE, BODY_RADIUS as RADIUS, Body};
use macroquad::prelude::*;
use std::f32::consts::TAU;
use std::time::Duration;

/// The corners and the colour of each kind of enemy, in the order of the brains' names.
const KINDS: [(u8, Color); 4] = [
    (3, color_u8!(186, 140, 255, 255)),
    (4, color_u8!(255, 146, 72, 255)),
    (6, color_u8!(255, 110, 160, 255)),
    (5, color_u8!(170, 220, 90, 255)),
];

pub fn draw(game: &Game) {
    floor();
    for it in &game.world.enemies {
        let name = it.agent.states().brain().name();
        let kind = game.brains.brains().position(|brain| brain.name() == name).unwrap_or(0);
        enemy(it, KINDS[kind % KINDS.len()]);
    }
    hero(&game.world.hero);
    for bolt in &game.world.field.bolts {
        segment(bolt.position - bolt.velocity * 0.12, bolt.position, 4.0, AMBER.with_alpha(0.35));
        glow(bolt.position, 5.0, AMBER);
        disc(bolt.position, 5.0, AMBER);
    }
    for &(position, age) in &game.world.sparks {
        spark(position, age.div_duration_f32(SPARK_TIME));
    }
    let selected = game.selected().map_or(game.world.hero.avatar.body, |it| it.puppet.body);
    for angle in [20.0, 110.0, 200.0, 290.0] {
        let Vec2 { x, y } = selected.position;
        draw_arc(x, y, 48, RADIUS + 13.0, angle, 1.5, 45.0, BRIGHT.with_alpha(0.8));
    }
}

fn floor() {
    let (low, high, centre) = (Vec2::splat(RADIUS), ARENA_SIZE - RADIUS, ARENA_SIZE / 2.0);
    let size = high - low;
    draw_rectangle(low.x, low.y, size.x, size.y, FLOOR);
    for offset in (-9..=9_i8).map(|step| 43.0 * f32::from(step)) {
        let Vec2 { x, y } = (centre + offset).clamp(low, high);
        draw_line(x, low.y, x, high.y, 1.0, LINE.with_alpha(0.5));
        draw_line(low.x, y, high.x, y, 1.0, LINE.with_alpha(0.5));
    }
    for radius in [86.0, 258.0] {
        draw_poly_lines(centre.x, centre.y, 96, radius, 0.0, 2.0, LINE);
    }
    draw_rectangle_lines(low.x, low.y, size.x, size.y, 4.0, LINE);
}

fn hero(hero: &Hero) {
    let (Body { position, facing, .. }, view) = (hero.avatar.body, hero.fsm.view());
    if view.is_in(Pose::Dead) {
        return disc(position, RADIUS, LINE);
    }
    if let Some(time) = view.time_in(Pose::Dash) {
        for ghost in [1.0, 2.0, 3.0, 4.0] {
            let behind = facing * ghost * 150.0 * time.as_secs_f32();
            disc(position - behind, RADIUS - ghost, TEAL.with_alpha(0.4 - 0.08 * ghost));
        }
    }
    if let Some(time) = view.time_in(Pose::Swing) {
        sword(position, facing, time.div_duration_f32(SWING_TIME));
    }
    if view.is_in(Pose::Shielded) {
        disc(position, RADIUS + 9.0, BRIGHT.with_alpha(0.22));
    }
    glow(position, RADIUS, TEAL);
    disc(position, RADIUS, TEAL);
    let (tip, base, side) = (position + 12.0 * facing, position + facing, 7.0 * facing.perp());
    draw_triangle(tip, base + side, base - side, NIGHT);
}

/// A fan that fades behind the blade.
fn sword(hilt: Vec2, facing: Vec2, progress: f32) {
    let swept = (0.3 + progress).min(1.0);
    let tip = |part: f32| {
        hilt + SWORD_REACH * Vec2::from_angle((part * swept - 0.5) * TAU / 2.0).rotate(facing)
    };
    for part in (0..16_u8).map(|slice| f32::from(slice) / 16.0) {
        draw_triangle(hilt, tip(part), tip(part + 1.0 / 16.0), TEAL.with_alpha(0.05 + 0.45 * part));
    }
    segment(hilt, tip(1.0), 3.0, BRIGHT);
}

fn enemy(enemy: &Enemy, (corners, color): (u8, Color)) {
    let (Body { position, facing, health }, agent) = (enemy.puppet.body, &enemy.agent);
    let (Vec2 { x, y }, angle) = (position, facing.y.atan2(facing.x).to_degrees());
    let fill = match enemy.puppet.look {
        Look::Calm => color.with_alpha(0.3),
        Look::Dazed => DIM,
        Look::Angry => {
            glow(position, RADIUS, color);
            color
        }
        Look::WindingUp => {
            let tension = agent.time_in_state().min(Duration::from_millis(700)).as_secs_f32();
            segment(
                position,
                position + facing * (40.0 + 160.0 * tension),
                2.0,
                CORAL.with_alpha(0.6),
            );
            disc(position, RADIUS + 6.0 + 30.0 * tension, CORAL.with_alpha(0.16));
            BRIGHT
        }
    };
    draw_poly(x, y, corners, RADIUS + 4.0, angle, color);
    draw_poly(x, y, corners, RADIUS, angle, FLOOR);
    draw_poly(x, y, corners, RADIUS, angle, fill);

    let mut left = x - 16.0;
    for pip in 0..ENEMY_HEALTH {
        draw_rectangle(left, y - 38.0, 10.0, 4.0, if pip < health { color } else { LINE });
        left += 11.0;
    }
    let state = agent.current_state().map_or("", |state| agent.chart().name(state));
    draw_text(state, (x - width(state, 16) / 2.0).round(), (y + 44.0).round(), 16.0, DIM);
}

fn spark(position: Vec2, progress: f32) {
    for ray in (0..10_u8).map(|ray| Vec2::from_angle(f32::from(ray) * TAU / 10.0)) {
        let from = position + ray * (RADIUS + 34.0 * progress);
        segment(from, from + 11.0 * ray, 2.5, AMBER.with_alpha(1.0 - progress));
    }
}

fn glow(centre: Vec2, radius: f32, color: Color) {
    for ring in [1.3, 1.6, 1.9, 2.2] {
        disc(centre, radius * ring, color.with_alpha(0.05));
    }
}

fn disc(centre: Vec2, radius: f32, color: Color) {
    draw_poly(centre.x, centre.y, 40, radius, 0.0, color);
}

fn segment(from: Vec2, to: Vec2, thickness: f32, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, thickness, color);
}
