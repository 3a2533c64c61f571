//! The inspector, beside the arena.

use super::{AMBER, BRIGHT, CANVAS, DIM, LINE, NIGHT, TEAL, width};
use crate::logic::ARENA_SIZE;
use crate::logic::game::Game;
use crate::logic::inspect::Row;
use macroquad::prelude::*;

const LEFT: f32 = ARENA_SIZE.x + 8.0;
const RIGHT: f32 = CANVAS.x - 20.0;
const LINE_HEIGHT: f32 = 20.0;
/// So many lines are kept for timers, so that what is below them holds still.
const WAITING_LINES: usize = 3;

pub fn draw(game: &Game) {
    let inspection = game.inspect();
    let title = game.selected().map_or("hero".into(), |enemy| {
        format!("{} {}", enemy.agent.states().brain().name(), enemy.id)
    });
    draw_rectangle(ARENA_SIZE.x, 0.0, CANVAS.x - ARENA_SIZE.x, CANVAS.y, NIGHT);
    draw_text(&title, LEFT, 40.0, 32.0, BRIGHT);

    let mut pen = Pen { y: 52.0 };
    pen.heading("STATES");
    for row in &inspection.tree {
        pen.state(row);
    }

    pen.heading("TIMERS AND QUEUE");
    for line in 0..inspection.waiting.len().max(WAITING_LINES) {
        pen.write(8.0, inspection.waiting.get(line).map_or("", String::as_str), AMBER);
        pen.y += LINE_HEIGHT;
    }

    pen.heading("TRANSITIONS");
    for record in &inspection.history {
        if pen.y + LINE_HEIGHT > CANVAS.y {
            break;
        }
        let (change, cause) = (record.summary(), record.cause().unwrap_or_default());
        pen.write(0.0, &format!("{:6.2}", record.time().as_secs_f32()), DIM);
        pen.write(52.0, change, BRIGHT);
        pen.write(60.0 + width(change, 16), &format!("by {cause}"), DIM);
        pen.y += LINE_HEIGHT;
    }
}

/// Writes down the panel, a line at a time.
struct Pen {
    y: f32,
}

impl Pen {
    fn heading(&mut self, text: &str) {
        self.y += 8.0;
        self.write(0.0, text, DIM);
        draw_line(LEFT + width(text, 16) + 10.0, self.y + 10.5, RIGHT, self.y + 10.5, 1.0, LINE);
        self.y += LINE_HEIGHT + 4.0;
    }

    fn state(&mut self, row: &Row) {
        if let Some(time) = row.time {
            draw_rectangle(
                LEFT,
                self.y + 1.0,
                RIGHT - LEFT,
                LINE_HEIGHT - 2.0,
                TEAL.with_alpha(0.13),
            );
            draw_rectangle(LEFT, self.y + 1.0, 3.0, LINE_HEIGHT - 2.0, TEAL);
            let time = format!("{:.2}s", time.as_secs_f32());
            self.write(RIGHT - LEFT - 8.0 - width(&time, 16), &time, TEAL);
        }
        let name = "  ".repeat(row.depth) + &row.name;
        self.write(12.0, &name, if row.time.is_some() { BRIGHT } else { DIM });
        self.y += LINE_HEIGHT;
    }

    fn write(&self, indent: f32, text: &str, color: Color) {
        draw_text(text, (LEFT + indent).round(), self.y + 14.0, 16.0, color);
    }
}
