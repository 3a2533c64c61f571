//! How a machine describes itself.

use fsm_core::chart::Chart;

use crate::support::{Hero::*, *};

fn busy_hero() -> Test<Hero> {
    let mut test = running([(Wing, timed(50, Basic)), (Idle, busy(99))]);
    test.tick().install_global(timed(30, Dead)).set_current_state(Wing).queue_state(Air).tick();
    test
}

#[test]
fn a_view_has_all_that_an_inspector_needs() {
    let test = busy_hero();
    let view = test.fsm().view();
    assert!(view.active_states().eq([Alive, Form, Wing, Motion, Ground, Idle]));
    assert_eq!([Form, Wing, Air].map(|it| view.time_in(it)), [Some(ms(20)), Some(ms(10)), None]);
    assert_eq!(
        [Form, Wing, Idle, Air].map(|it| view.previous_of(it)),
        [Some(Basic), Some(Basic), None, None]
    );
    let timers: Vec<_> =
        view.timers().map(|it| (it.state, it.to.state().unwrap(), it.left)).collect();
    assert_eq!(timers, [(None, Dead, ms(20)), (Some(Wing), Basic, ms(40))]);
    assert!(view.queued().map(|it| (it.state, it.to)).eq([(Ground, Air)]));
    assert!(view.is_global_state_enabled());
}

#[test]
fn a_view_displays_as_a_tree() {
    let mut test = busy_hero();
    let tree = "\
Alive for 20ms
  Form for 20ms
    Wing for 10ms, timer to Basic in 40ms
  Motion for 20ms
    Ground for 20ms, Air queued
      Idle for 20ms
global state, ";
    assert_eq!(test.fsm().view().to_string(), format!("{tree}timer to Dead in 20ms"));
    test.step(FsmManager::disable_global_state);
    assert_eq!(test.fsm().view().to_string(), format!("{tree}disabled"));
    assert_eq!(test.stop().fsm().view().to_string(), "stopped");
}

#[test]
fn debug_says_how_the_machine_stands() {
    let mut test = running([(Flat::B, timed(50, Flat::A).exit_guard(|_, _| false))]);
    test.unregister(Flat::C).set_current_state(Flat::B).queue_state(Flat::A).tick();
    assert_eq!(
        format!("{:?}", test.fsm()),
        r#"FsmManager { chart: "Flat", active: ["B"], paused: [], previous: Some("A"), time_in_state: 10ms, timers: [(State("A"), 40ms)], queued: ["A"], global_enabled: false, registered: ["A", "B"] }"#
    );
    assert_eq!(
        format!("{:?}", test.install_global(FnState::new()).fsm().states()),
        r#"{"(global)", "A", "B"}"#
    );
    running([(Flat::A, FnState::<Flat>::new().enter(|notes, fsm| notes.push(format!("{fsm:?}"))))]).assert_notes([
        "FsmControl { hook: Enter, own_state: Some(A), current_state: Some(A), previous_state: None, time_in_state: 0ns, .. }",
    ]);
}

#[test]
fn a_chart_gives_the_shape() {
    let chart = Chart::<Hero>::new();
    assert_eq!((chart.title(), chart.name(Dash), chart.clock()), ("Hero", "Dash", Hook::Update));
    assert_eq!(["Dash", "dash", "Hero"].map(|it| chart.find(it)), [Some(Dash), None, None]);
    assert_eq!([Dash, Dead].map(|it| chart.parent(it)), [Some(Ground), None]);
    assert!(chart.children(Motion).eq([Ground, Air]) && chart.children(None).eq([Alive, Dead]));
    assert_eq!(
        [None, Some(Alive), Some(Form)].map(|it| chart.initial(it)),
        [Some(Alive), None, Some(Basic)]
    );
    assert!(chart.is_parallel(Alive) && !chart.is_parallel(None));
}

#[test]
fn a_chart_gives_the_depth_of_each_state() {
    let chart = fsm_core::chart::Chart::<Hero>::new();
    let depths: Vec<_> = chart.states().map(|state| chart.depth(state)).collect();
    assert_eq!(depths, [0, 1, 2, 2, 1, 2, 3, 3, 2, 0]);
}
