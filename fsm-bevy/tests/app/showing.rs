//! Markers, children, events and reflection.

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{AppTypeRegistry, ReflectComponent};
use bevy_reflect::GetPath;
use fsm_bevy::prelude::*;
use fsm_bevy::{ActiveStates, Paused, Resumed};
use fsm_tools::Recorder;

use crate::game::{Clip, Game, Health, Hero, Hitbox, Input, Journal, showing};

#[test]
fn a_marker_follows_the_active_state_and_a_child_its_visit() {
    let mut game = Game::new(showing());
    let hero = game.hero();
    let child = |game: &mut Game| game.world().get::<Children>(hero).unwrap()[0];
    let first = child(game.shows(hero, Some("ready"), 0).send(hero, Input::Swing).shows(
        hero,
        Some("attack"),
        1,
    ));
    let second = child(game.send(hero, Input::Swing).shows(hero, Some("attack"), 1));
    assert_ne!(first, second);
    game.send(hero, Input::Stun).shows(hero, None, 1).send(hero, Input::Swing).shows(
        hero,
        Some("attack"),
        2,
    );
    assert_eq!(child(game.frames(3).shows(hero, Some("ready"), 1)), second);
}

#[test]
fn a_marker_takes_a_key_and_an_event_has_the_fields() {
    #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
    #[fsm(message = f32, state = (), on(speed => Run { speed: *speed }))]
    enum Gait {
        Stand,
        Run { speed: f32 },
    }
    let mut game = Game::new(
        FsmPlugin::<Gait>::new().marker(GaitKey::Run, Clip("run")).child(GaitKey::Run, Hitbox),
    );
    game.0.add_observer(|it: On<Exited<Gait>>, mut journal: ResMut<Journal>| {
        journal.0.push(format!("{:?}", it.state));
    });
    let runner = game.spawn(Machine::<Gait>::default());
    game.send(runner, 1.0_f32).send(runner, 2.0_f32).shows(runner, Some("run"), 1);
    assert_eq!(game.world().resource::<Journal>().0, ["Stand", "Run { speed: 1.0 }"]);
    let save =
        serde_json::to_string(&game.world().get::<Machine<Gait>>(runner).unwrap().save()).unwrap();
    let loaded = game.spawn(Machine::<Gait>::from_save(serde_json::from_str(&save).unwrap()));
    game.shows(loaded, Some("run"), 2);
    assert!(game.world().get::<Machine<Gait>>(loaded).unwrap().is_in(Gait::Run { speed: 2.0 }));
}

#[test]
fn a_plugin_can_be_made_by_code_that_is_generic_over_keys() {
    fn marking<E: fsm_bevy::EcsKey>(key: E) -> FsmPlugin<E> {
        FsmPlugin::new().marker(key, Clip("marked"))
    }
    let mut game = Game::new(marking(Hero::Ready));
    let hero = game.hero();
    game.shows(hero, Some("marked"), 0);
}

#[test]
fn a_marker_of_several_states_stays_while_any_is_active() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(message = (), state = ())]
    enum Gait {
        Moving,
        #[fsm(parent = Moving, on(() => Walk))]
        Run,
        #[fsm(parent = Moving)]
        Walk,
    }
    let mut game = Game::new(
        FsmPlugin::<Gait>::new().marker(Gait::Moving, Clip("move")).marker(Gait::Run, Clip("run")),
    );
    let walker = game.spawn(Machine::<Gait>::default());
    game.shows(walker, Some("run"), 0).send(walker, ()).shows(walker, Some("move"), 0);
}

#[test]
fn observers_hear_of_each_change_in_order_once_the_markers_are_right() {
    let mut game = Game::new(showing());
    game.0
        .add_observer(|it: On<Entered<Hero>>, clips: Query<&Clip>, mut journal: ResMut<Journal>| {
            journal.0.push(format!(
                "entered:{}:{}",
                it.name(),
                clips.get(it.entity).map_or("", |it| it.0)
            ));
        })
        .add_observer(|it: On<Exited<Hero>>, mut journal: ResMut<Journal>| {
            journal.0.push(format!("exited:{:?}", it.state));
        })
        .add_observer(|it: On<Paused<Hero>>, mut journal: ResMut<Journal>| {
            journal.0.push(format!("paused:{}", it.name()));
        })
        .add_observer(|it: On<Resumed<Hero>>, mut journal: ResMut<Journal>| {
            journal.0.push(format!("resumed:{}", it.name()));
        });
    let hero = game.hero();
    game.frames(1)
        .noted("+Ready entered:Ready:ready")
        .send(hero, Input::Stun)
        .noted("+Stunned paused:Ready entered:Stunned:");
    game.send(hero, Input::Wake)
        .noted("-Stunned exited:Stunned resumed:Ready")
        .world()
        .despawn(hero);
    game.noted("-Ready exited:Ready");
}

#[test]
fn an_observer_of_one_entity_may_despawn_it() {
    let mut game = Game::new(showing().child(Hero::Dead, Hitbox).active_states());
    let [doomed, other] = [game.hero(), game.hero()];
    game.world().entity_mut(doomed).observe(|it: On<Exited<Hero>>, mut commands: Commands| {
        commands.entity(it.entity).try_despawn();
    });
    for hero in [doomed, other] {
        game.world().entity_mut(hero).insert(Health(0));
    }
    game.noted("+Ready +Ready")
        .frames(1)
        .noted("-Ready +Dead -Ready +Dead -Dead")
        .shows(other, None, 1);
}

#[test]
fn an_inspector_finds_the_states_by_reflection() {
    let mut game = Game::new(showing().active_states());
    let hero = game.hero();
    let world = game.send(hero, Input::Swing).0.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let registration = registry.get_with_short_type_path("ActiveStates<Hero>").unwrap();
    let states =
        registration.data::<ReflectComponent>().unwrap().reflect(world.entity(hero)).unwrap();
    assert_eq!(states.path::<Vec<String>>("names").unwrap(), &["Attack"]);
    assert!(world.get::<ActiveStates<Hero>>(hero).unwrap().is_in(Hero::Attack));
    drop(registry);
    assert!(
        !game.world().entity_mut(hero).remove::<Machine<Hero>>().contains::<ActiveStates<Hero>>()
    );
}

#[test]
fn a_machine_can_have_an_observer_of_its_own() {
    let mut game = Game::new(showing());
    let hero = game.spawn((Machine::<Hero>::default().with_observer(Recorder::new(1)), Health(3)));
    let machine = game.send(hero, Input::Swing).0.world().get::<Machine<Hero>>(hero).unwrap();
    assert_eq!(
        machine.observer::<Recorder>().unwrap().to_string().trim(),
        "0.000s    enter Attack"
    );
}
