//! A turn-based card game: effects that interrupt each other, a prompt that answers, undo, and a save in the
//! middle of a prompt. All that the machine knows is in its variants' fields, so none of that needs code of its own.

mod duel;
mod table;
#[cfg(test)]
mod tests;

use duel::{Command, Duel};
use fsm_core::prelude::*;
use std::error::Error;
use std::fmt;
use table::{Card, Table};

struct Game {
    fsm: FsmManager<Duel>,
    table: Table,
    /// How things stood before each command.
    past: Vec<(Snapshot<Duel>, Table)>,
}

impl Game {
    fn new() -> Result<Self, FsmError<Duel>> {
        let (mut fsm, mut table) = (FsmManager::new(), Table::dealt());
        fsm.start(&mut table)?;
        Ok(Self { fsm, table, past: Vec::new() })
    }

    /// Plays on until a player has to decide. Says whether the command was allowed.
    fn command(&mut self, command: Command) -> Result<bool, FsmError<Duel>> {
        let before = (self.fsm.snapshot(), self.table.clone());
        let is_allowed = self.fsm.send(&mut self.table, command)? == Handled::Yes;
        self.past.extend(is_allowed.then_some(before));
        self.fsm.settle(&mut self.table)?;
        Ok(is_allowed)
    }

    fn undo(&mut self) -> Result<(), FsmError<Duel>> {
        let Some((snapshot, table)) = self.past.pop() else { return Ok(()) };
        self.table = table;
        self.fsm.restore(&snapshot)
    }

    fn save(&self) -> serde_json::Result<String> {
        serde_json::to_string(&(self.fsm.snapshot(), &self.table))
    }

    fn load(save: &str) -> Result<Self, Box<dyn Error>> {
        let (snapshot, table) = serde_json::from_str(save)?;
        let mut fsm = FsmManager::new();
        fsm.restore(&snapshot)?;
        Ok(Self { fsm, table, past: Vec::new() })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [north, south] = &self.table.0;
        write!(f, "life {} to {}", north.life, south.life)?;
        self.fsm
            .paused_states()
            .chain(self.fsm.active_states())
            .try_for_each(|it| write!(f, "\n  {it:?}"))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    game.command(Command::Play(Card::Bolt(3)))?;
    game.command(Command::Answer(true))?;
    println!("North's bolt meets a counter, and the game is saved: {game}");
    let mut game = Game::load(&game.save()?)?;
    game.command(Command::Answer(false))?;
    println!("North lets it stand: {game}");
    game.undo()?;
    game.command(Command::Answer(true))?;
    game.command(Command::Answer(false))?;
    println!("North takes that back, and counters the counter: {game}");
    game.command(Command::EndTurn)?;
    println!("North ends the turn: {game}");
    Ok(())
}
