//! The guards in a real `App`. A frame is 250 ms; a guard walks 1 m/s and runs 4 m/s.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_guards::{Duty, Guard, Journal, Noise, Position, Torch, headless_app};
use bevy_time::prelude::*;
use fsm_core::prelude::*;
use std::time::Duration;

fn app_with_a_guard() -> (App, Entity) {
    let mut app = headless_app();
    let guard = app.world_mut().spawn((Name::new("he"), Guard::default())).id();
    assert_eq!(take_journal(&mut app), ["0.00s he begins to patrol at 0 m"]);
    (app, guard)
}

fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn take_journal(app: &mut App) -> Vec<String> {
    std::mem::take(&mut app.world_mut().resource_mut::<Journal>().0)
}

fn torches(app: &mut App) -> usize {
    app.world_mut().query::<&Torch>().iter(app.world()).count()
}

fn fsm(app: &App, guard: Entity) -> &FsmManager<Duty> {
    &app.world().get::<Guard>(guard).unwrap().0
}

#[test]
fn bevys_clocks_drive_the_machine_and_pause_it() {
    let (mut app, guard) = app_with_a_guard();
    let progress = |app: &App| (*app.world().get(guard).unwrap(), fsm(app, guard).time_in_state());
    // Ten metres out, and two back.
    run(&mut app, 48);
    assert_eq!(progress(&app), (Position(8.0), Duration::from_secs(12)));

    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run(&mut app, 8);
    assert_eq!(progress(&app), (Position(8.0), Duration::from_secs(12)));
}

#[test]
fn a_bevy_message_reaches_the_guards_in_earshot() {
    let (mut app, _) = app_with_a_guard();
    let far = app.world_mut().spawn((Name::new("far"), Guard::default(), Position(9.0))).id();
    app.world_mut().write_message(Noise { at: 2.25 });
    run(&mut app, 1);
    assert_eq!((torches(&mut app), fsm(&app, far).current_state()), (1, Some(Duty::Patrol)));

    run(&mut app, 7);
    let expected = [
        "0.00s far begins to patrol at 9 m",
        "0.25s he lights a torch at 0.25 m",
        "0.75s he looks around at 2.25 m",
        // `Update` is the clock, and counts all of the frame in which he arrived.
        "1.50s he drops the torch at 2.25 m",
        "1.50s he begins to patrol at 2.25 m",
    ];
    assert_eq!(take_journal(&mut app), expected);
    assert_eq!(torches(&mut app), 0);
}

#[test]
fn despawning_removing_or_replacing_a_guard_runs_his_exit_hooks() {
    const DROPS: &str = "0.25s he drops the torch at 0.25 m";
    let check = |end: fn(EntityCommands), expected: &[&str]| {
        let (mut app, guard) = app_with_a_guard();
        app.world_mut().write_message(Noise { at: 4.0 });
        run(&mut app, 1);
        assert_eq!((take_journal(&mut app).len(), torches(&mut app)), (1, 1));

        end(app.world_mut().commands().entity(guard));
        app.world_mut().flush();
        assert_eq!(take_journal(&mut app), expected);
        assert_eq!(torches(&mut app), 0);
    };
    check(|mut guard| guard.despawn(), &[DROPS]);
    check(|mut guard| _ = guard.remove::<Guard>(), &[DROPS]);
    check(
        |mut guard| _ = guard.insert(Guard::default()),
        &[DROPS, "0.25s he begins to patrol at 0.25 m"],
    );
}

#[test]
fn a_position_counts_as_changed_only_when_a_hook_writes_it() {
    let (mut app, guard) = app_with_a_guard();
    let last_changed =
        |app: &App| app.world().entity(guard).get_ref::<Position>().unwrap().last_changed();
    let at_first = last_changed(&app);
    app.world_mut().write_message(Noise { at: 0.25 });
    run(&mut app, 2);
    let on_arrival = last_changed(&app);
    run(&mut app, 2);
    assert_eq!(fsm(&app, guard).current_state(), Some(Duty::LookAround));
    assert_ne!(on_arrival, at_first);
    assert_eq!(last_changed(&app), on_arrival);
}

/// A name that two globs export is an error once it is used, so this uses all of ours.
#[allow(unused_imports, reason = "that they resolve is the test")]
mod the_preludes_do_not_clash {
    use self::{
        BoxedState as _, BoxedStates as _, Dispatcher as _, FnState as _, Fresh as _,
        FsmControl as _, FsmError as _, FsmKey as _, FsmManager as _, FsmSendKey as _,
        FsmState as _, FsmStateSet as _, Handled as _, Script as _, Sequence as _, Snapshot as _,
        SubMachine as _, Telegram as _,
    };
    use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::prelude::*, fsm_core::prelude::*};
}
