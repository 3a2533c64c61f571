//! A mistake is reported once, with its entity and its cause, and the rest goes on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::error::{FallbackErrorHandler, error};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;

use crate::game::{
    FRAME, Game, Health, Hero, Hitbox, Input, Journal, Pooled, logged, logged_once, showing,
};

#[test]
fn messages_arrive_after_a_hook_has_panicked() {
    struct Fuse(bool);

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_, (), ResMut<'static, Journal>>, message = Fuse)]
    enum Bomb {
        #[fsm(state = FnState::<Bomb>::new().message(|ctx, &Fuse(is_lit), _| {
            assert!(!is_lit, "bang");
            ctx.world.0.push("tick".into());
            Handled::Yes
        }))]
        Armed,
    }

    let mut game = Game::new(FsmPlugin::<Bomb>::new());
    let bomb = game.spawn((Machine::<Bomb>::default(), Name::new("dud")));
    let payload = catch_unwind(AssertUnwindSafe(|| _ = game.send(bomb, Fuse(true)))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"bang"));
    game.send(bomb, Fuse(false)).noted("tick").0.insert_resource(FallbackErrorHandler(error));

    game.send(bomb, Fuse(true)).send(bomb, Fuse(false)).noted("tick").command(|it| {
        it.send_after(bomb, Fuse(true), FRAME);
        it.send_after(bomb, Fuse(false), FRAME);
    });
    game.frames(1).noted("tick");
    assert_eq!(logged(&format!("a hook of the machine of `dud` ({bomb}) panicked")).len(), 2);
}

#[test]
fn any_disabling_component_makes_a_machine_wait_and_it_still_exits_on_a_despawn() {
    let mut game = Game::new(showing());
    let hero = game.spawn((Machine::<Hero>::default(), Health(3), Pooled));
    game.send(hero, Input::Swing).frames(5).noted("").world().entity_mut(hero).remove::<Pooled>();
    game.frames(1).noted("+Ready -Ready +Attack").world().entity_mut(hero).insert(Pooled);
    game.frames(5).noted("").world().despawn(hero);
    game.noted("-Attack");
}

#[test]
fn a_child_that_a_slow_frame_skips_is_warned_of_once() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum Jab {
        #[fsm(after(FRAME / 2 => Strike))]
        WindUp,
        #[fsm(after(FRAME / 4 => Rest))]
        Strike,
        Rest,
    }

    let mut game =
        Game::new(FsmPlugin::<Jab>::new().child(Jab::Strike, Hitbox).child(Jab::Rest, ()));
    let [first, _] = [(); 2].map(|()| game.spawn(Machine::<Jab>::default()));
    assert_eq!(game.frames(2).count::<Hitbox>(), 0);
    assert!(
        logged_once("`Jab::").starts_with(&format!("`Jab::Strike` of {first} began and ended"))
    );
}

#[test]
fn a_missing_single_or_resource_is_named_once_and_the_machines_wait() {
    #[derive(Component)]
    struct Quarry;

    #[derive(Resource)]
    struct Forest;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_, (), (Res<'static, Forest>, Single<'static, 'static, &'static Quarry>)>)]
    enum Hunter {
        #[fsm(state = ())]
        Stalking,
    }

    let mut game = Game::new(FsmPlugin::<Hunter>::new());
    assert_eq!(game.frames(2).count::<Quarry>() + logged("Hunter").len(), 0);
    let hunter = game.spawn(Machine::<Hunter>::default());
    game.frames(3);
    let error = logged_once("Hunter");
    assert!(error.contains(&format!("of {hunter} waits")) && error.contains("Forest"), "{error}");

    let quarry = game.spawn(Quarry);
    game.0.insert_resource(Forest);
    game.frames(2).world().despawn(quarry);
    let machine = game.frames(3).world().get::<Machine<Hunter>>(hunter).unwrap();
    assert_eq!(machine.time_in_state(), 2 * FRAME);
    assert!(logged_once("Quarry").contains("Single<"));
}

#[test]
fn states_are_exited_for_observers_even_if_the_context_went_first() {
    let mut game = Game::new(showing());
    for _ in 0..2 {
        let hero = game.spawn((Machine::<Hero>::default(), Health(3), Name::new("stripped")));
        game.send(hero, Input::Swing)
            .send(hero, Input::Stun)
            .world()
            .entity_mut(hero)
            .remove::<Health>();
    }
    let heroes: Vec<_> =
        game.world().query_filtered::<Entity, With<Machine<Hero>>>().iter(game.0.world()).collect();
    game.forget_journal().listen::<Hero>().world().entity_mut(heroes[0]).remove::<Machine<Hero>>();
    game.noted("exited:Stunned exited:Attack").shows(heroes[0], None, 1).world().despawn(heroes[1]);
    game.noted("exited:Stunned exited:Attack").shows(heroes[0], None, 0);
    assert!(logged_once("`stripped`").contains("has gone with no `on_exit`"));
}

#[test]
fn a_local_or_a_reader_in_a_context_is_an_error() {
    #[derive(Message)]
    struct Noise;

    #[derive(SystemParam)]
    #[allow(dead_code, reason = "it is only declared")]
    struct Ears<'w, 's> {
        noises: MessageReader<'w, 's, Noise>,
    }

    macro_rules! run {
        ($name:ident, $param:ty) => {{
            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(context = Ctx<'_, (), $param>, state = ())]
            enum $name {
                Idle,
            }
            let mut game = Game::new(FsmPlugin::<$name>::new());
            game.0.add_message::<Noise>();
            let first = [(); 3].map(|()| game.spawn(Machine::<$name>::default()))[0];
            game.frames(3);
            let whose = format!("{}> of {first} ", stringify!($name));
            let culprit =
                |it: &String| it.split_once(&whose).unwrap().1.split(',').next().unwrap().into();
            logged(stringify!($name)).iter().map(culprit).collect::<Vec<String>>()
        }};
    }
    assert_eq!(run!(Counter, (Res<'static, Journal>, Local<'static, u8>)), ["has a `Local`"]);
    assert_eq!(run!(Listener, MessageReader<'static, 'static, Noise>), ["has a `MessageReader`"]);
    assert_eq!(run!(Eavesdropper, Ears<'static, 'static>), ["has a reader of `Messages<Noise>`"]);
    assert_eq!(run!(Shouter, MessageWriter<'static, Noise>), [""; 0]);
    assert_eq!(run!(Peeker, Res<'static, Messages<Noise>>), [""; 0]);
}

#[test]
fn a_message_or_a_call_that_no_machine_of_the_entity_takes_is_warned_of_once() {
    struct Knock;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(message = Knock, state = ())]
    enum Portal {
        Shut,
    }

    let mut game = Game::new((FsmPlugin::<Hero>::new(), FsmPlugin::<Portal>::new()));
    let heroes = [game.hero(), game.hero()];
    for hero in heroes {
        game.send(hero, Knock).command(|it| it.call(hero, Manager::<Portal>::stop));
    }
    let first = heroes[0];
    assert_eq!(
        logged("Knock"),
        [format!("{first} was sent a `Knock`, and has no machine that takes one")]
    );
    assert_eq!(
        logged("Portal"),
        [format!("{first} was called as a `Machine<Portal>`, and has none")]
    );
}
