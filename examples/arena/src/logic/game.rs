//! The whole game: the screens, the round that they run, and the brains.

use fsm_brain::{Library, Reload};
use fsm_core::prelude::*;
use fsm_inspector::Inspector;
use macroquad::math::Vec2;
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use super::enemy::{self, Enemy, Turn};
use super::hero::Order;
use super::inspect::Inspection;
use super::screen::{Button, Screen};
use super::world::World;
use super::{BODY_RADIUS, Fallible, Observers, observers};

pub struct Game {
    pub screen: FsmManager<Screen, BoxedStates<Screen>, Observers>,
    pub world: World,
    pub brains: Library<Enemy>,
    /// What became of the brain files that changed last.
    pub reloads: Vec<Reload<Enemy>>,
}

impl Game {
    pub fn new(brain_folder: &Path) -> Fallible<Self> {
        let brains = Library::load(enemy::registry(), brain_folder)?;
        if brains.brains().next().is_none() {
            return Err(format!("there is no brain file in {}", brain_folder.display()).into());
        }
        let (mut screen, mut world) = (FsmManager::new().with_observer(observers()), World::new()?);
        screen.start(&mut world)?;
        Ok(Self { screen, world, brains, reloads: Vec::new() })
    }

    pub fn press(&mut self, button: Button) -> Fallible {
        self.screen.send(&mut self.world, button)?;

        let is_playing = self.screen.is_in(Screen::Play);
        match button {
            Button::Swing if is_playing => _ = self.world.hero.order(Order::Swing)?,
            Button::Dash if is_playing => _ = self.world.hero.order(Order::Dash)?,
            Button::SelectNext => {
                let current = self.selected().map(|enemy| enemy.id);
                let mut ids = self.world.enemies.iter().map(|enemy| enemy.id);
                self.world.selected_id = ids.find(|&id| Some(id) > current);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn steer(&mut self, direction: Vec2) {
        self.world.hero.avatar.stick = direction.normalize_or_zero();
    }

    /// A paused `Play` is not active, and machines that get no `dt` stand still, timers and all.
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
        self.world.selected_id = self.world.enemies.iter().find(is_there).map(|enemy| enemy.id);
    }

    /// `None` stands for the hero.
    pub fn selected(&self) -> Option<&Enemy> {
        self.world.enemies.iter().find(|enemy| Some(enemy.id) == self.world.selected_id)
    }

    /// Attaches the machines that are new, and lends each one's context.
    pub fn show_in(&mut self, inspector: &Inspector) {
        fn show<E: FsmKey, S: FsmStateSet<Key = E>>(
            inspector: &Inspector,
            name: impl Display,
            fsm: &mut FsmManager<E, S, Observers>,
            ctx: &E::Context<'_>,
        ) {
            fsm.observer_mut().1.get_or_insert_with(|| inspector.attach(name));
            fsm.observer().1.iter().for_each(|tap| tap.explain(fsm, ctx));
        }
        show(inspector, "screen", &mut self.screen, &self.world);
        let World { hero, enemies, field, .. } = &mut self.world;
        show(inspector, "hero", &mut hero.fsm, &hero.avatar);
        for Enemy { id, agent, puppet } in enemies {
            show(inspector, format_args!("enemy {id}"), agent, &Turn { me: puppet, field });
        }
    }

    pub fn inspect(&self) -> Inspection {
        let hero = &self.world.hero.fsm;
        match self.selected() {
            Some(Enemy { agent, .. }) => Inspection::of(agent.view(), &agent.observer().0),
            None => Inspection::of(hero.view(), &hero.observer().0),
        }
    }
}
