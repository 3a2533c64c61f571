//! When machines start, run, wait and stop.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy_time::prelude::*;
use fsm_bevy::LateUpdate;
use fsm_bevy::prelude::*;

use crate::game::{FRAME, Game, Health, Hero, Hitbox, Input, Journal, logged, showing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, (), ResMut<'static, Journal>>)]
enum Clock {
    #[fsm(state = FnState::<Clock>::new()
        .update(|ctx, fsm| ctx.world.0.push(format!("update:{:?}", fsm.dt())))
        .fixed_update(|ctx, fsm| ctx.world.0.push(format!("fixed:{:?}", fsm.dt())))
        .late_update(|ctx, fsm| ctx.world.0.push(format!("late:{:?}", fsm.dt()))))]
    Ticking,
}

fn clock(plugin: FsmPlugin<Clock>) -> Game {
    let mut game = Game::new(plugin);
    game.spawn(Machine::<Clock>::default());
    game
}

#[test]
fn each_kind_of_update_runs_in_its_schedule_and_set() {
    let note = |word: &'static str| move |mut journal: ResMut<Journal>| journal.0.push(word.into());
    let mut game = clock(FsmPlugin::new());
    game.0
        .add_systems(
            Update,
            (note("a").before(FsmSystems), note("b").after(MachineSystems::of::<Clock>())),
        )
        .add_systems(LateUpdate, note("c").after(FsmSystems))
        .add_systems(PostUpdate, note("d"));
    game.frames(1).noted("fixed:50ms fixed:50ms a update:100ms b late:100ms c d");
    clock(FsmPlugin::new().without_fixed_update().without_late_update())
        .frames(1)
        .noted("update:100ms");
}

#[test]
fn time_is_virtual_unless_the_plugin_says_real() {
    for (plugin, slowed, paused) in [
        (FsmPlugin::new(), "fixed:50ms update:50ms late:50ms", ""),
        (
            FsmPlugin::new().real_time(),
            "fixed:50ms update:100ms late:100ms",
            "update:100ms late:100ms",
        ),
    ] {
        let mut game = clock(plugin);
        game.world().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
        game.frames(1).noted(slowed).pause().frames(1).noted(paused);
    }
}

#[test]
fn no_when_rule_fires_while_time_is_paused() {
    let mut game = Game::new(showing());
    game.pause().spawn((Machine::<Hero>::default(), Health(0)));
    game.frames(3).noted("+Ready").world().resource_mut::<Time<Virtual>>().unpause();
    game.frames(1).noted("-Ready +Dead");
}

#[test]
fn a_machine_starts_when_it_is_inserted_and_stops_however_it_goes() {
    let mut game = Game::new(showing());
    let hero = game.hero();
    game.send(hero, Input::Swing)
        .noted("+Ready -Ready +Attack")
        .world()
        .entity_mut(hero)
        .insert(Machine::<Hero>::default());
    game.noted("-Attack +Ready")
        .shows(hero, Some("ready"), 0)
        .world()
        .entity_mut(hero)
        .remove::<Machine<Hero>>();
    game.noted("-Ready").shows(hero, None, 0);
    let other = game.hero();
    game.send(other, Input::Swing).world().despawn(other);
    assert_eq!(game.noted("+Ready -Ready +Attack -Attack").count::<Hitbox>(), 0);
}

#[test]
fn one_that_stops_itself_stays_stopped() {
    let mut game = Game::new(showing());
    let hero = game.hero();
    game.command(|it| it.call(hero, Manager::<Hero>::stop))
        .frames(2)
        .noted("+Ready -Ready")
        .shows(hero, None, 0);
}

#[test]
fn one_that_cannot_start_says_so_once_and_can_be_started_by_hand() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    enum Kite {
        Aloft,
    }

    let mut game = Game::new(FsmPlugin::<Kite>::new());
    let kite = game.spawn(Machine::<Kite>::default());
    game.send(kite, ()).frames(3).command(|it| {
        it.call(kite, |fsm: &mut Manager<Kite>, ctx| {
            fsm.add_state(Kite::Aloft, ())?;
            fsm.start(ctx)
        });
    });
    let machine = game.frames(2).world().get::<Machine<Kite>>(kite).unwrap();
    assert_eq!(machine.time_in_state(), 2 * FRAME);
    let errors = logged("Kite");
    assert!(matches!(&errors[..], [only] if only.contains("is not registered")), "{errors:?}");
}

#[test]
fn a_disabled_machine_waits_and_still_exits_on_a_despawn() {
    let mut game = Game::new(showing());
    let hero = game.spawn((Machine::<Hero>::default(), Health(3), Disabled));
    game.send(hero, Input::Swing).frames(5).noted("").world().entity_mut(hero).remove::<Disabled>();
    game.frames(1).noted("+Ready -Ready +Attack").world().entity_mut(hero).insert(Disabled);
    game.frames(5).noted("").world().despawn(hero);
    game.noted("-Attack");
}

#[test]
fn a_missing_component_is_named_once_and_the_machine_waits() {
    #[derive(Component)]
    struct Wings;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_, (&'static Health, &'static Wings, Option<&'static Name>)>, state = ())]
    enum Bird {
        Flying,
    }

    let mut game = Game::new(FsmPlugin::<Bird>::new());
    let bird = game.spawn((Machine::<Bird>::default(), Health(1)));
    let warning = format!("the Machine<Bird> of {bird} waits, since its context needs `Wings`");
    let time = |game: &mut Game| {
        game.frames(3).world().get::<Machine<Bird>>(bird).unwrap().time_in_state().as_millis()
    };
    assert_eq!((time(&mut game), logged("Bird")), (0, vec![warning.clone()]));
    game.world().entity_mut(bird).insert(Wings);
    assert_eq!(time(&mut game), 300);
    game.world().entity_mut(bird).remove::<Wings>();
    assert_eq!((time(&mut game), logged("Bird")), (300, vec![warning; 2]));
    game.world().despawn(bird);
}

#[test]
fn a_machine_with_no_plugin_is_warned_of() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    enum Orphan {
        Alone,
    }
    Game::new(()).spawn(Machine::<Orphan>::default());
    assert_eq!(logged("no plugin drives the Machine<Orphan>").len(), 1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, &'static mut Health, Query<'static, 'static, &'static Name>>)]
enum Worker {
    #[fsm(after(Duration::from_millis(200) => Done))]
    Busy,
    Done,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Worker)]
struct Workers {
    busy: Busy,
    done: (),
}

#[derive(Default)]
struct Busy;

impl FsmState<Worker> for Busy {
    fn on_update(
        &mut self,
        ctx: &mut <Worker as FsmKey>::Context<'_>,
        fsm: &mut FsmControl<Worker>,
    ) {
        ctx.me.0 += 1;
        if let Ok(name) = ctx.world.get(ctx.entity) {
            fsm.fail(name.as_str());
        }
    }

    fn on_exit(&mut self, ctx: &mut <Worker as FsmKey>::Context<'_>, _: &mut FsmControl<Worker>) {
        ctx.commands.spawn(Hitbox);
    }
}

#[test]
fn one_error_among_many_machines_is_reported_with_its_entity_in_turn_or_in_parallel() {
    #[derive(Component, Clone)]
    struct Idle;

    let plugin = || FsmPlugin::<Worker, Workers>::default().marker(Worker::Done, Idle);
    for (plugin, name) in [(plugin(), "broke in turn"), (plugin().parallel(), "broke in parallel")]
    {
        let mut game = Game::new(plugin);
        let faulty =
            game.spawn((Machine::<Worker, Workers>::default(), Health(0), Name::new(name)));
        game.world()
            .spawn_batch((0..1999).map(|_| (Machine::<Worker, Workers>::default(), Health(0))));
        let errors = (game.frames(1), logged(name)).1;
        assert!(
            matches!(&errors[..], [only] if only.contains(&format!("the machine of `{name}` ({faulty}): "))),
            "{errors:?}"
        );
        game.frames(2);
        assert!(game.world().query::<&Health>().iter(game.0.world()).all(|it| it.0 == 2));
        assert_eq!((game.count::<Idle>(), game.count::<Hitbox>()), (2000, 2000));
    }
}

#[test]
fn a_quiet_frame_changes_nothing_and_allocates_no_more_than_an_empty_one() {
    let allocations = |game: &mut Game| {
        for (_, schedule) in game.world().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        game.frames(3);
        allocation_counter::measure(|| _ = game.frames(1)).count_total
    };
    let mut game = Game::new(showing().active_states());
    let hero = game.hero();
    assert_eq!(allocations(&mut game), allocations(&mut Game::new(())));

    let before = game.world().increment_change_tick();
    let is_changed = |game: &mut Game| {
        let (machine, now) = (
            game.0.world().entity(hero).get_ref::<Machine<Hero>>().unwrap(),
            game.0.world().read_change_tick(),
        );
        machine.last_changed().is_newer_than(before, now)
    };
    assert!(!is_changed(game.frames(1)));
    assert!(is_changed(game.send(hero, Input::Swing)));
}

#[test]
fn a_context_can_have_the_clocks_that_drive_it() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_, (), ResMut<'static, Time<Virtual>>>)]
    enum Menu {
        #[fsm(state = FnState::<Menu>::new().update(|ctx, _| ctx.world.pause()))]
        Open,
    }
    let mut game = Game::new(FsmPlugin::<Menu>::new().real_time());
    game.spawn(Machine::<Menu>::default());
    assert!(game.frames(1).world().resource::<Time<Virtual>>().is_paused());
}

#[test]
fn machines_can_keep_their_order_while_markers_move_them() {
    type Context<'a> = Ctx<'a, &'static Name, ResMut<'static, Journal>>;
    fn speak(ctx: &mut Context<'_>, _: &mut FsmControl<Foe>) {
        ctx.world.0.push(ctx.me.to_string());
    }
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Context<'_>, message = ())]
    #[fsm(state = FnState::<Foe>::new().update(speak).fixed_update(speak).late_update(speak))]
    enum Foe {
        #[fsm(on(() => Dazed))]
        Idle,
        #[fsm(after(FRAME => Idle))]
        Dazed,
    }
    let mut game =
        Game::new(FsmPlugin::<Foe>::new().marker(Foe::Dazed, Hitbox).in_order_of::<Name>());
    let [_, a, _] =
        ["c", "a", "b"].map(|it| game.spawn((Machine::<Foe>::default(), Name::new(it))));
    assert_eq!(game.send(a, ()).count::<Hitbox>(), 1);
    assert_eq!(game.frames(2).noted(&["a b c"; 8].join(" ")).count::<Hitbox>(), 0);
}
