//! Draws the game, and changes nothing in it.

mod field;
mod panel;

use crate::logic::ARENA_SIZE;
use crate::logic::game::Game;
use crate::logic::hero::FULL_HEALTH;
use crate::logic::screen::Screen;
use fsm_brain::Reload;
use macroquad::prelude::*;

/// The arena, and the inspector to its right.
const CANVAS: Vec2 = Vec2::new(1280.0, ARENA_SIZE.y);

const NIGHT: Color = color_u8!(13, 16, 26, 255);
const FLOOR: Color = color_u8!(22, 27, 42, 255);
const LINE: Color = color_u8!(38, 46, 68, 255);
const DIM: Color = color_u8!(146, 158, 188, 255);
const BRIGHT: Color = color_u8!(230, 236, 248, 255);
const TEAL: Color = color_u8!(74, 222, 200, 255);
const AMBER: Color = color_u8!(255, 200, 87, 255);
const CORAL: Color = color_u8!(255, 99, 112, 255);

/// Fits the canvas into a window of any shape.
pub fn camera() -> Camera2D {
    let window = vec2(screen_width(), screen_height());
    let scale = (window / CANVAS).min_element();
    Camera2D { target: CANVAS / 2.0, zoom: 2.0 * scale / window, ..Camera2D::default() }
}

pub fn frame(game: &Game) {
    clear_background(NIGHT);
    set_camera(&camera());
    field::draw(game);

    let score = format!("{} points, wave {}", game.world.score, game.world.wave);
    match game.screen.current_state() {
        Some(Screen::Menu) => banner("ARENA", "Edit a brain file while you play", "Enter to start"),
        Some(Screen::Pause | Screen::Resume | Screen::Restart | Screen::Quit) => pause_menu(game),
        Some(Screen::GameOver) => banner("GAME OVER", &score, "Enter to try again"),
        Some(Screen::Play) | None => {}
    }
    status(game);
    reloads(game);
    panel::draw(game);
}

fn status(game: &Game) {
    let world = &game.world;
    let mut x = 44.0;
    for pip in 0..FULL_HEALTH {
        draw_poly(
            x,
            44.0,
            4,
            11.0,
            0.0,
            if pip < world.hero.avatar.body.health { CORAL } else { LINE },
        );
        x += 26.0;
    }
    let tally = format!("WAVE {}  {:05}", world.wave, world.score);
    draw_text(&tally, ARENA_SIZE.x - 32.0 - width(&tally, 32), 52.0, 32.0, BRIGHT);

    let keys = "arrows: run   Space: swing   Shift: dash   Escape: pause   Tab: inspect";
    centred(keys, ARENA_SIZE.y - 28.0, 16, DIM);
}

/// What became of the last edit to the brains.
fn reloads(game: &Game) {
    let mut y = 68.0;
    for reload in &game.reloads {
        let color = if matches!(reload, Reload::Loaded(_)) { TEAL } else { CORAL };
        let text = reload.to_string();
        let widest = text.lines().map(|line| width(line, 16)).fold(0.0, f32::max);
        for line in text.lines() {
            draw_rectangle(32.0, y, widest + 20.0, 20.0, NIGHT);
            draw_rectangle(32.0, y, 3.0, 20.0, color);
            draw_text(line, 44.0, y + 14.0, 16.0, color);
            y += 20.0;
        }
    }
}

/// It is small, so that the field stays in view, to be inspected.
fn pause_menu(game: &Game) {
    let card = Rect::new(ARENA_SIZE.x / 2.0 - 100.0, 96.0, 200.0, 172.0);
    draw_rectangle(card.x, card.y, card.w, card.h, NIGHT.with_alpha(0.85));
    draw_rectangle_lines(card.x, card.y, card.w, card.h, 2.0, LINE);
    centred("PAUSED", card.y + 36.0, 32, AMBER);

    let chart = game.screen.chart();
    let mut y = card.y + 56.0;
    for item in chart.children(Screen::Pause) {
        let has_cursor = game.screen.is_in(item);
        if has_cursor {
            draw_rectangle(card.x + 12.0, y, card.w - 24.0, 32.0, TEAL.with_alpha(0.13));
            draw_rectangle(card.x + 12.0, y, 3.0, 32.0, TEAL);
        }
        centred(chart.name(item), y + 23.0, 32, if has_cursor { BRIGHT } else { DIM });
        y += 36.0;
    }
}

fn banner(title: &str, subtitle: &str, prompt: &str) {
    draw_rectangle(0.0, 0.0, ARENA_SIZE.x, ARENA_SIZE.y, NIGHT.with_alpha(0.6));
    centred(title, 220.0, 96, BRIGHT);
    centred(subtitle, 275.0, 32, DIM);
    centred(prompt, 480.0, 32, AMBER);
}

fn centred(text: &str, y: f32, size: u16, color: Color) {
    draw_text(text, ((ARENA_SIZE.x - width(text, size)) / 2.0).round(), y, size.into(), color);
}

fn width(text: &str, size: u16) -> f32 {
    measure_text(text, None, size, 1.0).width
}
