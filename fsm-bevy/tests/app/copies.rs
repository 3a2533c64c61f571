//! Machines in clones and scenes.

use bevy_ecs::entity::EntityCloner;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, PartialReflect, Reflect, TypePath};
use fsm_bevy::VisitChild;
use fsm_bevy::prelude::*;

use crate::brains::Bat;
use crate::game::{FRAME, Game, Health, Hero, Hitbox, Input, Pooled, logged_once, showing};
use crate::scene;

/// A hero who is 100 ms into an attack, and is to be stunned in another 400.
fn attacking(plugin: FsmPlugin<Hero>) -> (Game, Entity) {
    let mut game = Game::new(plugin);
    let hero = game.hero();
    game.send(hero, Input::Swing).command(|it| it.send_after(hero, Input::Stun, 5 * FRAME));
    game.frames(1).forget_journal().listen::<Hero>();
    (game, hero)
}

#[track_caller]
fn goes_on(game: &mut Game, hero: Entity) {
    game.still_frame().noted("restored:Attack").shows(hero, Some("attack"), 1);
    let children = game.world().get::<Children>(hero).unwrap().to_vec();
    assert!(matches!(children[..], [only] if game.world().get::<Hitbox>(only).is_some()));
    game.frames(2).noted("-Attack +Ready exited:Attack entered:Ready").shows(
        hero,
        Some("ready"),
        0,
    );
    game.frames(2).noted("+Stunned paused:Ready entered:Stunned");
    assert_eq!(game.count::<VisitChild>(), 0);
}

#[test]
fn a_clone_goes_on_from_the_same_point_with_or_without_its_children() {
    for is_linked in [false, true] {
        let (mut game, hero) = attacking(showing());
        let mut cloner = EntityCloner::build_opt_out(game.world());
        cloner.linked_cloning(is_linked);
        let copy = cloner.finish().spawn_clone(game.world(), hero);
        assert!(game.world().get::<Machine<Hero>>(copy).unwrap().is_in(Hero::Attack));
        assert_eq!(game.count::<Hitbox>(), 2);
        game.world().despawn(hero);
        goes_on(game.noted("-Attack exited:Attack"), copy);
    }
}

#[test]
fn a_clone_of_a_visit_s_child_is_an_ordinary_entity() {
    let (mut game, hero) = attacking(showing());
    let blade = game.world().get::<Children>(hero).unwrap()[0];
    game.world().entity_mut(blade).clone_and_spawn();
    assert_eq!((game.frames(3).count::<Hitbox>(), game.count::<VisitChild>()), (1, 0));
}

#[test]
fn a_machine_that_is_moved_runs_on_and_leaves_nothing_behind() {
    let moves: [fn(&mut World, Entity, Entity); 2] = [
        |world, from, to| _ = world.entity_mut(from).move_components::<(Machine<Hero>, Health)>(to),
        |world, from, to| {
            _ = EntityCloner::build_opt_out(world).move_components(true).clone_entity(from, to);
        },
    ];
    for move_over in moves {
        let (mut game, hero) = attacking(showing());
        let heir = game.spawn(());
        move_over(game.world(), hero, heir);
        goes_on(&mut game, heir);
        assert!(game.shows(hero, None, 0).world().get::<Machine<Hero>>(hero).is_none());
    }
}

struct Patrol {
    waypoint: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Duty {
    #[fsm(state = Patrol { waypoint: 0 })]
    Patrol,
}

impl FsmState<Duty> for Patrol {
    fn on_update(&mut self, (): &mut (), _: &mut FsmControl<Duty>) {
        self.waypoint += 1;
    }
}

#[test]
fn a_clone_that_would_lose_something_is_an_error_and_leaves_nothing_over() {
    let edited = || {
        let mut machine = Machine::<Duty>::default();
        machine.replace_state(Duty::Patrol, ()).unwrap();
        machine
    };
    for (machine, name, cause) in [
        (Machine::default(), "partial copy", "Duty::Patrol has fields and no `on_save`"),
        (Machine::new(FsmManager::new()), "handmade copy", "states that the game put together"),
        (edited(), "edited copy", "states that the game put together"),
    ] {
        let mut game =
            Game::new(FsmPlugin::<Duty>::new().marker(Duty::Patrol, Hitbox).active_states());
        let (guard, copy) = (game.spawn(machine), game.spawn(Name::new(name)));
        game.frames(1).world().entity_mut(guard).clone_with_opt_out(copy, |_| {});
        assert!(logged_once(name).contains(cause));
        let copy = game.frames(2).world().entity(copy);
        assert!(copy.get::<Machine<Duty>>().is_none_or(|it| !it.is_running()));
        assert!(copy.get::<ActiveStates<Duty>>().is_none_or(|it| !it.is_in(Duty::Patrol)));
        assert_eq!(game.count::<Hitbox>(), 1);
    }
}

#[test]
fn a_template_that_has_yet_to_start_can_be_cloned_whatever_its_states_hold() {
    let mut game = Game::new(FsmPlugin::<Duty>::new().marker(Duty::Patrol, Hitbox));
    let template = game.spawn((Machine::<Duty>::default(), Pooled));
    let mut template = game.world().entity_mut(template);
    let copy = template.clone_and_spawn_with_opt_out(|it| _ = it.deny::<Pooled>());
    assert!(game.world().entity(copy).contains::<Hitbox>());
}

#[test]
fn a_scene_holds_a_running_machine_in_whatever_order_it_is_written() {
    let (mut old, hero) = attacking(showing().active_states().reflected());
    let scene = scene::write(old.world()).unwrap();
    for scene in [scene.clone(), scene::reversed(scene)] {
        let mut game = Game::new(showing().active_states().reflected());
        let hero = scene::read(game.listen::<Hero>().world(), &scene)[&hero];
        assert!(game.world().get::<ActiveStates<Hero>>(hero).unwrap().is_in(Hero::Attack));
        goes_on(&mut game, hero);
    }
}

#[test]
fn a_scene_names_no_module_of_the_library() {
    assert_eq!(
        Machine::<Hero>::type_path(),
        "fsm_bevy::Machine<app::game::Hero, fsm_core::BoxedStates<app::game::Hero>>"
    );
    assert_eq!(
        BrainMachine::<Bat>::type_path(),
        "fsm_bevy::Machine<fsm_brain::BrainKey<app::brains::Bat>, fsm_brain::BrainStates<app::brains::Bat>>"
    );
}

#[test]
fn active_states_come_through_reflection_without_their_machine() {
    let (mut game, hero) = attacking(showing().active_states());
    let states = game.world().get::<ActiveStates<Hero>>(hero).unwrap().to_dynamic().unwrap();
    let states = ActiveStates::<Hero>::from_reflect(&*states).unwrap();
    assert_eq!([Hero::Attack, Hero::Ready].map(|it| states.is_in(it)), [true, false]);
}

#[test]
fn a_scene_without_the_machine_says_so_and_leaves_nothing_over() {
    #[derive(Component, Clone, Reflect)]
    #[reflect(Component)]
    struct Swinging;

    let plugin = || {
        let register =
            |app: &mut bevy_app::App| _ = app.register_type::<Swinging>().register_type::<Name>();
        (showing().marker(Hero::Attack, Swinging).active_states(), register)
    };
    let mut old = Game::new(plugin());
    let hero = old.spawn((Machine::<Hero>::default(), Health(3), Name::new("unreflected")));
    let scene = scene::write(old.send(hero, Input::Swing).world()).unwrap();
    let mut game = Game::new(plugin());
    let map = scene::read(game.world(), &scene);
    let counts = |game: &mut Game| {
        [game.count::<Swinging>(), game.count::<Hitbox>(), game.count::<ActiveStates<Hero>>()]
    };
    assert_eq!([counts(&mut game), counts(game.frames(2))], [[1; 3], [0; 3]]);
    let words = format!("({}) has come from a scene without its Machine<Hero", map[&hero]);
    assert!(logged_once("`unreflected`").contains(&words));

    // A game that saves its machines by itself has made no mistake.
    let save = old.world().get::<Machine<Hero>>(hero).unwrap().save();
    let hero = scene::read(game.world(), &scene)[&hero];
    game.world().entity_mut(hero).insert(Machine::<Hero>::from_save(save));
    assert_eq!(counts(game.frames(1)), [1; 3]);
    logged_once("`unreflected`");
}

#[test]
fn a_save_is_refused_if_a_state_has_unsaved_fields_or_a_call_waits() {
    let mut game = Game::new((FsmPlugin::<Duty>::new().reflected(), FsmPlugin::<Hero>::new()));
    let guard = game.spawn(Machine::<Duty>::default());
    let save = game.frames(7).world().get::<Machine<Duty>>(guard).unwrap().save();
    for error in
        [serde_json::to_string(&save).unwrap_err(), scene::write(game.world()).unwrap_err()]
    {
        assert!(error.to_string().contains("Duty::Patrol has fields and no `on_save`"), "{error}");
    }

    let hero = game.hero();
    game.world().entity_mut(hero).remove::<Health>();
    game.command(|it| {
        it.call(hero, |fsm: &mut Manager<Hero>, ctx| fsm.push_state(ctx, Hero::Attack));
    });
    let mut machine = game.world().get_mut::<Machine<Hero>>(hero).unwrap();
    let save = machine.save();
    let errors = [
        save.check().unwrap_err().to_string(),
        serde_json::to_string(&save).unwrap_err().to_string(),
        machine.load(&save).unwrap_err().to_string(),
    ];
    for error in errors {
        assert!(error.contains("the machine of Hero has a `commands.call` waiting"), "{error}");
    }
    game.world().entity_mut(hero).insert(Health(3));
    let machine = game.frames(1).noted("+Ready +Attack").world().get::<Machine<Hero>>(hero);
    assert_eq!(machine.unwrap().save().check(), Ok(()));
}
