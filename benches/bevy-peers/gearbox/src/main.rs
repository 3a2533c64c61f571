//! The workload on bevy_gearbox, in both ways that its guide gives to act on the active state.

#[path = "../../workload.rs"]
mod workload;

use bevy::prelude::*;
use bevy_gearbox::prelude::*;
use workload::{Work, compare};

#[derive(Message, Clone, Reflect, GearboxMessage)]
struct MoveOn {
    #[gearbox(target)]
    machine: Entity,
}

/// On a state's entity.
#[derive(Component)]
struct Number(u8);

/// On a machine's root, while the state with this number is active.
#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Stage<const NUMBER: u8>;

fn main() {
    compare("bevy_gearbox, a query of `Active`", by_active::<true>, by_active::<false>);
    compare("bevy_gearbox, state components", by_marker::<true>, by_marker::<false>);
}

fn by_active<const BUSY: bool>() -> App {
    let mut app = gearbox_app();
    app.add_systems(Update, step_active::<BUSY>.before(GearboxSet));
    for work in Work::crowd() {
        spawn_ring(app.world_mut(), work);
    }
    started(app)
}

fn step_active<const BUSY: bool>(
    states: Query<(&Active, &Number)>,
    mut machines: Query<&mut Work>,
    mut messages: MessageWriter<MoveOn>,
) -> Result {
    for (&Active { machine }, number) in &states {
        let mut work = machines.get_mut(machine)?;
        work.step(number.0);
        if work.moves_on::<BUSY>() {
            messages.write(MoveOn { machine });
        }
    }
    Ok(())
}

fn by_marker<const BUSY: bool>() -> App {
    let mut app = gearbox_app();
    add_stage::<1, BUSY>(&mut app);
    add_stage::<2, BUSY>(&mut app);
    add_stage::<3, BUSY>(&mut app);
    add_stage::<4, BUSY>(&mut app);
    let world = app.world_mut();
    for work in Work::crowd() {
        let [first, second, third, fourth] = spawn_ring(world, work);
        world.entity_mut(first).insert(StateComponent(Stage::<1>));
        world.entity_mut(second).insert(StateComponent(Stage::<2>));
        world.entity_mut(third).insert(StateComponent(Stage::<3>));
        world.entity_mut(fourth).insert(StateComponent(Stage::<4>));
    }
    started(app)
}

fn add_stage<const NUMBER: u8, const BUSY: bool>(app: &mut App) {
    app.register_state_component::<Stage<NUMBER>>()
        .add_systems(Update, step_marked::<NUMBER, BUSY>.before(GearboxSet));
}

fn step_marked<const NUMBER: u8, const BUSY: bool>(
    mut machines: Query<(Entity, &mut Work), With<Stage<NUMBER>>>,
    mut messages: MessageWriter<MoveOn>,
) {
    for (machine, mut work) in &mut machines {
        work.step(NUMBER);
        if work.moves_on::<BUSY>() {
            messages.write(MoveOn { machine });
        }
    }
}

fn gearbox_app() -> App {
    let mut app = App::new();
    // The plugin reads `Time` for its delays. The ring has none, so the clock may stand still.
    app.init_resource::<Time>()
        .add_plugins(GearboxPlugin::default())
        .add_systems(Update, count_entries.after(GearboxSet));
    app
}

/// A root is `Active` too, so `With<Number>` keeps it out of the count.
fn count_entries(
    entered: Query<&Active, (Added<Active>, With<Number>)>,
    mut machines: Query<&mut Work>,
) -> Result {
    for active in &entered {
        machines.get_mut(active.machine)?.enter();
    }
    Ok(())
}

/// Spawns a chart without `bsn!`, which would bring the asset and scene plugins into each frame.
fn spawn_ring(world: &mut World, work: Work) -> [Entity; 4] {
    let root = world.spawn(work).id();
    let states = [1, 2, 3, 4].map(|number| world.spawn((SubstateOf(root), Number(number))).id());
    for (index, &state) in states.iter().enumerate() {
        let next = states[(index + 1) % states.len()];
        world.spawn((Source(state), Target(next), MessageEdge::<MoveOn>::default()));
    }
    world.entity_mut(root).insert((StateMachine::new(), InitialState(states[0])));
    states
}

/// A machine enters its first state late in its first frame, so that frame does no work.
fn started(mut app: App) -> App {
    app.update();
    app
}
