//! The component that holds a machine, and the systems that drive it.

#![allow(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use crate::guard::{Duty, Frame, Journal, Noise, Position};
use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_time::prelude::*;
use fsm_core::prelude::*;

/// A guard's machine. It starts when it is inserted, and stops when it is removed, replaced or
/// despawned.
#[derive(Component, Debug, Default)]
#[require(Name, Position)]
pub struct Guard(pub FsmManager<Duty>);

/// Drives every [`Guard`] from Bevy's clocks and messages.
#[derive(Debug)]
pub struct GuardsPlugin;

impl Plugin for GuardsPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Journal>()
            .add_message::<Noise>()
            .add_observer(start)
            .add_observer(stop)
            .add_systems(FixedUpdate, fixed_update)
            // What a message enters then gets its first `dt` a frame later, as it should.
            .add_systems(Update, (update, hear).chain());
    }
}

fn start(event: On<Insert<Guard>>, mut guards: Guards) -> Result {
    guards.one(event.entity, FsmManager::start)
}

/// `Discard` comes while all of the entity's components are still there.
fn stop(event: On<Discard<Guard>>, mut guards: Guards) -> Result {
    guards.one(event.entity, FsmManager::stop)
}

/// In `FixedUpdate`, `Time` is the fixed clock.
fn fixed_update(time: Res<Time>, mut guards: Guards) -> Result {
    guards.each(|fsm, frame| fsm.fixed_update(frame, time.delta()))
}

fn update(time: Res<Time>, mut guards: Guards) -> Result {
    guards.each(|fsm, frame| fsm.update(frame, time.delta()))
}

fn hear(mut noises: MessageReader<Noise>, mut guards: Guards) -> Result {
    noises.read().try_for_each(|&noise| guards.each(|fsm, frame| fsm.send(frame, noise).map(drop)))
}

type Outcome = Result<(), FsmError<Duty>>;

/// Lends each machine together with its context.
#[derive(SystemParam)]
struct Guards<'w, 's> {
    query: Query<'w, 's, (&'static mut Guard, &'static Name, &'static mut Position)>,
    shared: Shared<'w, 's>,
}

impl Guards<'_, '_> {
    fn one(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut FsmManager<Duty>, &mut Frame) -> Outcome,
    ) -> Result {
        let (mut guard, name, position) = self.query.get_mut(entity)?;
        Ok(call(&mut guard.0, &mut self.shared.frame(name, position))?)
    }

    fn each(&mut self, call: impl Fn(&mut FsmManager<Duty>, &mut Frame) -> Outcome) -> Result {
        for (mut guard, name, position) in &mut self.query {
            call(&mut guard.0, &mut self.shared.frame(name, position))?;
        }
        Ok(())
    }
}

/// The part of the context that is the same for every guard.
#[derive(SystemParam)]
struct Shared<'w, 's> {
    time: Res<'w, Time>,
    journal: ResMut<'w, Journal>,
    commands: Commands<'w, 's>,
}

impl Shared<'_, '_> {
    fn frame<'a>(&'a mut self, name: &'a Name, position: Mut<'a, Position>) -> Frame<'a> {
        let (journal, commands) = (self.journal.reborrow(), self.commands.reborrow());
        Frame { name, position, journal, commands, now: self.time.elapsed() }
    }
}
