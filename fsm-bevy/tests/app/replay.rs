//! A save that is loaded into a new app gives the same frames.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{TimeUpdateStrategy, prelude::*};
use fsm_bevy::prelude::*;

use crate::brains::{Bat, Cave};
use crate::game::{FRAME, Game, Hitbox, Journal, logged};

#[derive(Resource, Clone, Copy)]
struct Dice(u64);

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Id(u8);

type Context<'a> =
    Ctx<'a, &'static Id, (ResMut<'static, Dice>, ResMut<'static, Journal>, Res<'static, Time>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Context<'_>, state = FnState::<Gambler>::new().fixed_update(roll).update(roll))]
enum Gambler {
    Losing,
    Winning,
}

fn roll(ctx: &mut Context<'_>, fsm: &mut FsmControl<Gambler>) {
    let (dice, journal, time) = &mut ctx.world;
    dice.0 = fastrand::Rng::with_seed(dice.0).u64(..);
    journal.0.push(format!("{}:{:?}:{:?}", ctx.me.0, fsm.own_state(), time.elapsed()));
    fsm.change_state(if dice.0 % 2 == 0 { Gambler::Winning } else { Gambler::Losing });
}

/// Its frames and its fixed steps do not line up.
fn casino(app: &mut bevy_app::App) {
    app.add_plugins(
        FsmPlugin::<Gambler>::new().marker(Gambler::Winning, Hitbox).in_order_of::<Id>(),
    )
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(70)))
    .insert_resource(Dice(1));
}

fn journal(game: &mut Game, frames: u32) -> Vec<String> {
    std::mem::take(&mut game.frames(frames).world().resource_mut::<Journal>().0)
}

#[test]
fn a_new_app_goes_on_exactly_from_its_first_frame_or_once_its_brains_have_loaded() {
    for (frames, has_a_brain) in (1..5).flat_map(|it| [(it, false), (it, true)]) {
        let mut old = Game::new(casino);
        old.world().resource_mut::<Time<Virtual>>().set_relative_speed(1.5);
        let gamblers = [0, 1, 2, 3].map(|it| old.spawn((Machine::<Gambler>::default(), Id(it))));
        let world = old.frames(frames).forget_journal().world();
        let clocks = serde_json::to_string(&SavedClocks::of(world)).unwrap();

        let mut cave = Cave::with_a_diving_bat();
        casino(&mut cave.game.0);
        if has_a_brain {
            cave.bat("cave/bat.toml");
        } else {
            // As in an app that has had no frame.
            cave.game.0.insert_resource(Time::<Real>::default());
        }
        cave.game.0.insert_resource(*world.resource::<Dice>());
        for gambler in gamblers.map(|it| world.entity(it)).into_iter().rev() {
            let save = gambler.get::<Machine<Gambler>>().unwrap().save();
            cave.game.spawn((Machine::<Gambler>::from_save(save), *gambler.get::<Id>().unwrap()));
        }
        serde_json::from_str::<SavedClocks>(&clocks).unwrap().load(cave.game.world()).unwrap();
        assert_eq!(serde_json::to_string(&SavedClocks::of(cave.game.world())).unwrap(), clocks);
        let new = cave.until(|it| !SavedClocks::is_loading(it.game.0.world()));
        assert_eq!(journal(new, 9), journal(&mut old, 10));
        let mut brains = new.world().query::<&BrainMachine<Bat>>();
        assert!(brains.iter(new.world()).all(|it| it.time_in_state() == FRAME * 21 / 2));
    }
}

#[test]
fn a_pause_is_saved_and_a_brain_that_never_comes_holds_nothing_up() {
    let mut old = Game::new(casino);
    let clocks = SavedClocks::of(old.frames(3).pause().world());
    let mut cave = Cave::new(&[]);
    cave.game.world().resource_mut::<Time<Virtual>>().unpause();
    cave.bat("cave/nowhere.toml");
    clocks.load(cave.game.world()).unwrap();
    let new = cave.until(|it| !SavedClocks::is_loading(it.game.0.world()));
    assert_eq!(SavedClocks::of(new.frames(2).world()), clocks);
    assert!(logged("cave/nowhere.toml").iter().any(|it| it.contains("its brain has not loaded")));
}

#[test]
fn damaged_clocks_are_refused() {
    let mut game = Game::new(casino);
    let clocks = SavedClocks::of(game.frames(1).world());
    let text = serde_json::to_string(&clocks).unwrap().replace("1.0", "-1.0");
    let error = serde_json::from_str::<SavedClocks>(&text).unwrap().load(game.world()).unwrap_err();
    assert!(error.to_string().contains("the saved clocks are damaged"), "{error}");
    assert_eq!(SavedClocks::of(game.world()), clocks);
}
