//! Events come in the order in which things happened, and nothing is left over.

use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Clip, FRAME, Game, Health, Hero, Hitbox, Input, Journal, showing};

#[derive(Component)]
struct Foe(Entity);

#[derive(Component, Clone, Debug, PartialEq)]
struct Busy;

struct Hit;

#[test]
fn two_fighters_who_trade_blows_are_heard_in_order_and_leave_no_hitbox() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_, &'static Foe>, message = Hit, state = (), on(Hit => Hurt))]
    enum Fighter {
        #[fsm(after(FRAME => Attack))]
        Idle,
        #[fsm(state = FnState::<Fighter>::new().enter(|ctx, _| ctx.commands.send(ctx.me.0, Hit)))]
        Attack,
        Hurt,
    }

    let plugin = || FsmPlugin::<Fighter>::new().child(Fighter::Attack, Hitbox);
    for plugin in [plugin(), plugin().parallel(), plugin().in_order_of::<Name>()] {
        let mut game = Game::new(plugin);
        let [a, b] = [(); 2].map(|()| game.spawn(()));
        for (fighter, foe) in [(a, b), (b, a)] {
            game.world().entity_mut(fighter).insert((Machine::<Fighter>::default(), Foe(foe)));
        }
        game.still_frame().listen::<Fighter>().frames(1).noted(
            "exited:Idle entered:Attack exited:Idle entered:Attack \
             exited:Attack entered:Hurt exited:Attack entered:Hurt",
        );
        assert_eq!(game.count::<Hitbox>(), 0);
    }
}

#[test]
fn an_observer_sees_the_entity_that_a_hook_despawns_after_a_turn_or_a_message() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_>, message = Hit)]
    enum Mortal {
        #[fsm(state = (), on(Hit => Dead), after(FRAME => Dead))]
        Alive,
        #[fsm(state = FnState::<Mortal>::new().enter(|ctx, _| ctx.commands.entity(ctx.entity).despawn()))]
        Dead,
    }

    let ways: [fn(&mut Game, Entity) -> &mut Game; 2] =
        [|game, _| game.frames(1), |game, it| game.send(it, Hit)];
    for kill in ways {
        let mut game = Game::new(FsmPlugin::<Mortal>::new());
        let mortal = game.spawn((Machine::<Mortal>::default(), Health(7)));
        game.still_frame().listen::<Mortal>().0.add_observer(
            |it: On<Activated<Mortal>>, healths: Query<&Health>, mut journal: ResMut<Journal>| {
                journal.0.push(healths.get(it.entity).unwrap().0.to_string());
            },
        );
        kill(&mut game, mortal).noted("exited:Alive entered:Dead 7 exited:Dead");
    }
}

#[test]
fn observers_that_are_added_right_after_the_spawn_hear_the_first_entry() {
    let note = |word: &'static str| {
        move |it: On<Entered<Hero>>, mut journal: ResMut<Journal>| {
            journal.0.push(format!("{word}:{}", it.name()));
        }
    };
    let hero = || (Machine::<Hero>::default(), Health(3));
    let mut game = Game::new(FsmPlugin::<Hero>::new());
    game.frames(2).world().spawn(hero()).observe(note("a"));
    game.frames(1).noted("+Ready a:Ready");
    game.command(|it| _ = it.spawn(hero()).observe(note("b")).observe(note("b")));
    game.frames(1).noted("+Ready b:Ready b:Ready");

    // With no pass to come, the end of the frame tells them.
    let mut game = Game::new(FsmPlugin::<Hero>::new().run_if(|| false));
    game.world().spawn(hero()).observe(note("c"));
    game.frames(1).noted("+Ready c:Ready");
}

#[test]
fn the_first_observer_may_come_at_any_time() {
    let mut game = Game::new(FsmPlugin::<Hero>::new());
    let hero = game.hero();
    game.send(hero, Input::Swing).frames(2).forget_journal().listen::<Hero>();
    game.frames(1).noted("-Attack +Ready exited:Attack entered:Ready");
}

#[test]
fn one_event_tells_of_a_state_that_is_entered_resumed_or_restored() {
    let mut game = Game::new(FsmPlugin::<Hero>::new());
    game.0.add_observer(|it: On<Activated<Hero>>, mut journal: ResMut<Journal>| {
        journal.0.push(format!("clip:{}", it.name()));
    });
    let hero = game.hero();
    let ready = game.frames(1).world().get::<Machine<Hero>>(hero).unwrap().save();
    game.noted("+Ready clip:Ready").send(hero, Input::Stun).noted("+Stunned clip:Stunned");
    game.send(hero, Input::Wake).noted("-Stunned clip:Ready").send(hero, Input::Swing);
    game.forget_journal().world().get_mut::<Machine<Hero>>(hero).unwrap().load(&ready).unwrap();
    game.frames(1).noted("clip:Ready");

    // Fitting restores a state and then enters it, which is one activation.
    let old = serde_json::to_string(&ready).unwrap().replace("Ready", "Gone");
    game.spawn((Machine::<Hero>::from_save(serde_json::from_str(&old).unwrap()), Health(3)));
    game.frames(1).noted("+Ready clip:Ready");
}

#[test]
fn each_machine_has_its_active_states_from_its_start() {
    let mut game = Game::new(FsmPlugin::<Hero>::new().active_states());
    for hero in [game.hero(), game.hero(), game.hero()] {
        assert!(game.world().get::<ActiveStates<Hero>>(hero).unwrap().is_in(Hero::Ready));
    }
}

#[test]
fn a_component_of_several_markers_stays_while_any_of_their_states_is_active() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(message = Hit, state = ())]
    enum Shield {
        #[fsm(on(Hit => Raised))]
        Lowered,
        #[fsm(on(Hit => Lowered))]
        Raised,
    }

    let mut game = Game::new((
        FsmPlugin::<Hero>::new()
            .marker(Hero::Attack, (Busy, Hitbox))
            .marker(Hero::Stunned, (Busy, Clip("stunned"))),
        FsmPlugin::<Shield>::new().marker(Shield::Raised, (Clip("shield"), Busy)),
    ));
    game.0.add_observer(|_: On<Remove<Busy>>, mut journal: ResMut<Journal>| {
        journal.0.push("free".into());
    });
    let hero = game.spawn((Machine::<Hero>::default(), Machine::<Shield>::default(), Health(3)));
    game.send(hero, Input::Swing).shows(hero, None, 1);
    game.send(hero, Input::Stun).shows(hero, Some("stunned"), 0);
    game.send(hero, Hit).shows(hero, Some("shield"), 0);
    game.send(hero, Hit).shows(hero, Some("stunned"), 0);
    game.send(hero, Input::Wake).shows(hero, None, 1);
    game.send(hero, Hit).frames(3).shows(hero, Some("shield"), 0);
    game.send(hero, Input::Stun).shows(hero, Some("shield"), 0);
    game.send(hero, Input::Wake).shows(hero, Some("shield"), 0);
    game.noted("+Ready -Ready +Attack +Stunned -Stunned -Attack +Ready +Stunned -Stunned");
    assert_eq!(game.count::<Busy>(), 1);
    game.send(hero, Hit).shows(hero, None, 0).noted("free");
}

#[test]
fn a_child_that_has_been_moved_still_ends_with_its_visit_or_its_owner() {
    let endings: [fn(&mut Game, Entity); 2] =
        [|game, _| _ = game.frames(3), |game, hero| _ = game.world().despawn(hero)];
    for end in endings {
        let mut game = Game::new(showing());
        let (hero, hand) = (game.hero(), game.spawn(()));
        let blade = game.send(hero, Input::Swing).world().get::<Children>(hero).unwrap()[0];
        game.world().entity_mut(blade).insert(ChildOf(hand));
        assert_eq!(game.frames(1).count::<Hitbox>(), 1);
        end(&mut game, hero);
        assert_eq!(game.count::<Hitbox>(), 0);
    }
}
