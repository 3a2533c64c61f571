//! The screens, which are a machine too, and the game that they run.

use fsm_brain::{Library, Reload};
use fsm_core::prelude::*;
use macroquad::math::Vec2;
use std::path::Path;
use std::time::Duration;

use super::enemy::{self, Enemy};
use super::hero::{Order, Pose};
use super::inspect::Inspection;
use super::world::World;
use super::{BODY_RADIUS, Fallible};

#[derive(Clone, Copy, Debug)]
pub enum Button {
    Start,
    Pause,
    Swing,
    Dash,
    SelectNext,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, message = Button, state = ())]
pub enum Screen {
    #[fsm(on(Button::Start => Play))]
    Menu,
    #[fsm(on(Button::Pause => Pause), when(hero_is_dead => GameOver))]
    Play,
    #[fsm(on(Button::Pause | Button::Start => Play))]
    Pause,
    #[fsm(on(Button::Start => Play, Button::Pause => Menu))]
    GameOver,
}

fn hero_is_dead(world: &World) -> bool {
    world.hero.fsm.is_in(Pose::Dead)
}

pub struct Game {
    pub screen: FsmManager<Screen>,
    pub world: World,
    pub brains: Library<Enemy>,
    /// What became of the brain files that changed last.
    pub reloads: Vec<Reload<Enemy>>,
    selected_id: Option<u32>,
}

impl Game {
    pub fn new(brain_folder: &Path) -> Fallible<Self> {
        let brains = Library::load(enemy::registry(), brain_folder)?;
        if brains.brains().next().is_none() {
            return Err(format!("there is no brain file in {}", brain_folder.display()).into());
        }
        let (mut screen, mut world) = (FsmManager::new(), World::new()?);
        screen.start(&mut world)?;
        Ok(Self { screen, world, brains, reloads: Vec::new(), selected_id: None })
    }

    pub fn press(&mut self, button: Button) -> Fallible {
        let was_over = self.screen.is_in(Screen::GameOver);
        self.screen.send(&mut self.world, button)?;
        if was_over && !self.screen.is_in(Screen::GameOver) {
            (self.world, self.selected_id) = (World::new()?, None);
        }

        let is_playing = self.screen.is_in(Screen::Play);
        match button {
            Button::Swing if is_playing => _ = self.world.hero.order(Order::Swing)?,
            Button::Dash if is_playing => _ = self.world.hero.order(Order::Dash)?,
            Button::SelectNext => {
                let current = self.selected().map(|enemy| enemy.id);
                let mut ids = self.world.enemies.iter().map(|enemy| enemy.id);
                self.selected_id = ids.find(|&id| Some(id) > current);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn steer(&mut self, direction: Vec2) {
        self.world.hero.avatar.stick = direction.normalize_or_zero();
    }

    /// A pause needs no code of its own: machines that get no `dt` stand still, timers and all.
    pub fn update(&mut self, dt: Duration) -> Fallible {
        if self.screen.is_in(Screen::Play) {
            self.world.step(&self.brains, dt)?;
        }
        Ok(self.screen.update(&mut self.world, dt)?)
    }

    pub fn apply_reloads(&mut self, reloads: Vec<Reload<Enemy>>) -> Fallible {
        if !reloads.is_empty() {
            self.reloads = reloads;
            self.world.refresh_brains(&self.brains)?;
        }
        Ok(())
    }

    /// Selects the enemy at `point`, or else the hero.
    pub fn select_at(&mut self, point: Vec2) {
        let is_there = |it: &&Enemy| it.puppet.body.position.distance(point) <= 2.0 * BODY_RADIUS;
        self.selected_id = self.world.enemies.iter().find(is_there).map(|enemy| enemy.id);
    }

    /// `None` stands for the hero.
    pub fn selected(&self) -> Option<&Enemy> {
        self.world.enemies.iter().find(|enemy| Some(enemy.id) == self.selected_id)
    }

    pub fn inspect(&self) -> Inspection {
        let hero = &self.world.hero.fsm;
        match self.selected() {
            Some(Enemy { agent, .. }) => Inspection::of(agent.view(), agent.observer()),
            None => Inspection::of(hero.view(), hero.observer()),
        }
    }
}
