//! Run conditions, other schedules, and a filter on the context.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{FRAME, Game, Health, Hero, Input, Journal, logged, logged_once, showing};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Playing,
}

#[derive(Resource)]
struct Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, (), (ResMut<'static, Journal>, Res<'static, Level>)>, clock = fixed)]
enum Grenade {
    #[fsm(after(2 * FRAME => Gone), state = FnState::<Grenade>::new()
        .fixed_update(|ctx, _| ctx.world.0.0.push("fixed".into()))
        .update(|ctx, _| ctx.world.0.0.push("update".into()))
        .late_update(|ctx, _| ctx.world.0.0.push("late".into())))]
    Lit,
    #[fsm(state = FnState::<Grenade>::new().enter(|ctx, _| ctx.world.0.0.push("bang".into())))]
    Gone,
}

fn go_to(game: &mut Game, screen: Screen) -> &mut Game {
    game.world().resource_mut::<NextState<Screen>>().set(screen);
    game
}

#[test]
fn a_run_condition_pauses_every_pass_and_then_the_context_may_be_missing() {
    let plugin = FsmPlugin::<Grenade>::new().run_if(in_state(Screen::Playing));
    let mut game = Game::new((StatesPlugin, plugin));
    game.0.init_state::<Screen>();
    go_to(&mut game, Screen::Playing).frames(2).0.insert_resource(Level);
    game.spawn(Machine::<Grenade>::default());
    game.frames(1).noted("fixed fixed update late");

    go_to(&mut game, Screen::Menu).world().remove_resource::<Level>();
    game.frames(9).noted("").0.insert_resource(Level);
    go_to(&mut game, Screen::Playing).frames(1).noted("fixed fixed bang");
    assert_eq!(logged("Grenade"), [""; 0]);
}

#[test]
fn a_load_is_shown_while_the_passes_are_paused() {
    let mut game = Game::new(showing().run_if(|| false));
    let hero = game.hero();
    let ready = game.world().get::<Machine<Hero>>(hero).unwrap().save();
    game.send(hero, Input::Swing).frames(5).noted("+Ready -Ready +Attack").listen::<Hero>();
    game.world().get_mut::<Machine<Hero>>(hero).unwrap().load(&ready).unwrap();
    game.frames(1).noted("restored:Ready").shows(hero, Some("ready"), 0);
}

#[test]
fn each_kind_of_update_can_have_another_schedule_and_those_of_one_keep_their_order() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Rollback;

    let plugin = FsmPlugin::<Grenade>::new()
        .in_schedule(UpdateKind::Late, Rollback)
        .in_schedule(UpdateKind::Fixed, Rollback)
        .in_schedule(UpdateKind::Update, PreUpdate);
    let note = |word: &'static str| move |mut journal: ResMut<Journal>| journal.0.push(word.into());
    let mut game = Game::new(plugin);
    game.0.insert_resource(Level).add_systems(Update, note("|"));
    game.0.add_systems(Rollback, note("after").after(FsmSystems));
    game.spawn(Machine::<Grenade>::default());
    game.frames(3).noted("update | update | update |").world().run_schedule(Rollback);
    game.noted("fixed late after").world().run_schedule(Rollback);
    game.noted("fixed bang after");
}

#[test]
fn a_filter_keeps_the_entity_s_components_apart_from_those_of_others() {
    #[derive(Component)]
    struct Undead;

    #[derive(Component)]
    struct Staked;

    type Living = Query<'static, 'static, &'static Health, Without<Undead>>;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Ctx<'_, &'static mut Health, Living, (With<Undead>, Without<Staked>)>)]
    enum Vampire {
        #[fsm(state = FnState::<Vampire>::new()
            .update(|ctx, _| ctx.me.0 += ctx.world.iter().map(|it| it.0).sum::<u32>()))]
        Feeding,
    }

    let mut game = Game::new(FsmPlugin::<Vampire>::new());
    let vampire = || (Machine::<Vampire>::default(), Health(1));
    let all = [
        game.spawn((vampire(), Undead)),
        game.spawn((vampire(), Undead, Staked)),
        game.spawn(vampire()),
    ];
    game.spawn(Health(10));
    game.frames(2);
    assert_eq!(all.map(|it| game.world().get::<Health>(it).unwrap().0), [23, 1, 1]);
    let warning = format!("of {} waits, since its context needs `Undead`", all[2]);
    assert!(logged_once("Vampire").ends_with(&warning));
}
