//! The workload on seldom_state, with both kinds of trigger that its examples name.

#[path = "../../workload.rs"]
mod workload;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use seldom_state::prelude::*;
use workload::{Work, compare};

/// Sparse, as the states in seldom_state's examples are.
#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Stage<const NUMBER: u8>;

fn main() {
    compare("seldom_state, systems as triggers", by_system::<true>, by_system::<false>);
    compare("seldom_state, an `EntityTrigger`", by_trait::<true>, by_trait::<false>);
}

fn by_system<const BUSY: bool>() -> App {
    seldom_app(|In(entity): In<Entity>, all: Query<&Work>| {
        all.get(entity).is_ok_and(Work::moves_on::<BUSY>)
    })
}

fn by_trait<const BUSY: bool>() -> App {
    seldom_app(MovesOn::<BUSY>)
}

/// Spares each transition of each entity a system with a query of its own.
#[derive(Clone, Copy)]
struct MovesOn<const BUSY: bool>;

impl<const BUSY: bool> EntityTrigger for MovesOn<BUSY> {
    type Out = bool;

    fn init(&mut self, _: &mut World) {}

    fn check(&mut self, entity: Entity, world: &World) -> Result<bool> {
        Ok(world.get::<Work>(entity).is_some_and(Work::moves_on::<BUSY>))
    }
}

fn seldom_app<Marker>(moves_on: impl IntoTrigger<Marker> + Copy) -> App {
    let mut app = App::new();
    // Transitions come in `PostUpdate`, so they see the steps of the same frame.
    app.add_plugins(StateMachinePlugin::default())
        .add_systems(Update, (step::<1>, step::<2>, step::<3>, step::<4>));
    for mut work in Work::crowd() {
        let machine = StateMachine::default()
            .trans::<Stage<1>, _>(moves_on, Stage::<2>)
            .trans::<Stage<2>, _>(moves_on, Stage::<3>)
            .trans::<Stage<3>, _>(moves_on, Stage::<4>)
            .trans::<Stage<4>, _>(moves_on, Stage::<1>)
            .on_enter::<AnyState>(count_entry);
        // `on_enter` does not run for the state that an entity is spawned in.
        work.enter();
        app.world_mut().spawn((machine, Stage::<1>, work));
    }
    app
}

fn step<const NUMBER: u8>(mut all: Query<&mut Work, With<Stage<NUMBER>>>) {
    for mut work in &mut all {
        work.step(NUMBER);
    }
}

fn count_entry(entity: &mut EntityCommands) {
    entity.entry::<Work>().and_modify(|mut work| work.enter());
}
