//! What the tools make of the stack, scripts, sub-machines and failures.

use std::time::Duration;

use fsm_core::{chart::Chart, prelude::*, testing::FsmTest};
use fsm_tools::{Coverage, Diagram, Explorer, Extent, Recorder};

use self::Screen::*;
use crate::machines::SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = char, state = ())]
enum Screen {
    #[fsm(on('p' => push(Pause)))]
    Play,
    #[fsm(on('p' => pop()), on('q' => reset(Title)))]
    Pause,
    Title,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(state = ())]
enum Wave {
    #[fsm(after(SECOND => Boss))]
    Grunts,
    Boss,
}

fn with<Kind>(
    key: Screen,
    state: impl fsm_core::IntoBoxedState<Screen, Kind>,
) -> FsmManager<Screen> {
    let mut fsm = FsmManager::new();
    fsm.replace_state(key, state).unwrap();
    fsm
}

fn waves() -> FsmManager<Screen> {
    with(Play, SubMachine::<Screen, Wave>::new(|it| it))
}

#[test]
fn the_recorder_shows_pushes_pops_inner_states_and_failures() {
    let mut fsm = waves().with_observer(Recorder::new(99));
    fsm.replace_state(Title, FnState::<Screen>::new().enter(|(), fsm| fsm.fail("no logo")))
        .unwrap();
    fsm.start(&mut ()).unwrap();
    fsm.observer_mut().clear();
    fsm.push_state(&mut (), Pause).and(fsm.send(&mut (), 'p')).unwrap();
    fsm.reset_to_state(&mut (), Title).unwrap_err();
    let expected = [
        "Play -> push(Pause), by a call from outside",
        "pause Play",
        "pause Wave::Grunts in Play",
        "enter Pause",
        "message 'p'",
        "Pause -> pop() to Play, by a rule of Pause (on 'p')",
        "exit Pause",
        "resume Play",
        "resume Wave::Grunts in Play",
        "Play -> reset(Title), by a call from outside",
        "exit Play",
        "exit Wave::Grunts in Play",
        "enter Title",
        "`Screen::Title` failed in `on_enter`: no logo",
    ];
    assert_eq!(fsm.observer().records().map(fsm_tools::Record::text).collect::<Vec<_>>(), expected);
}

#[test]
fn coverage_counts_pops_and_a_diagram_draws_them() {
    let fsm = FsmManager::<Screen>::new().with_observer(Coverage::new(&Chart::new()));
    let mut test = FsmTest::new(fsm, ());
    test.start().send('p').pop_state().send('p').send('q');
    assert_eq!(
        test.observer().to_string(),
        "Screen: entered 3 of 3 states, took 2 of 3 declared transitions\n  never taken: Pause -> pop(), on 'p'"
    );
    let mermaid = Diagram::from_coverage(test.observer()).to_mermaid();
    for line in [
        "state \"pop\" as s4",
        "s0 --> s1 : push, on 'p' ×2",
        "s1 --> s2 : reset, on 'q' ×1",
        "s1 --> s4 : on 'p' ×0<br>from outside ×1",
    ] {
        assert!(mermaid.contains(line), "{mermaid}");
    }
    test.start_in(Play).send('p').send('p').observer().assert_complete();
}

fn explorer(
    setup: fn() -> FsmManager<Screen>,
) -> Explorer<'static, Screen, BoxedStates<Screen>, ()> {
    let explorer = Explorer::new(move || (setup(), ()), |_, ()| ());
    explorer.message('p').message('q').tick(SECOND).time_limit(Duration::ZERO)
}

#[test]
fn the_explorer_sees_what_is_paused_and_inside_a_sub_machine() {
    let is_in_boss =
        |fsm: &fsm_tools::Explored<Screen>| fsm.view().to_string().contains("Wave::Boss");
    let report = explorer(waves).run();
    report.assert_clean();
    // Each wave: playing and paused, before and after a first pause. Then the title.
    assert_eq!(report.situations(), 9);
    let report = explorer(waves)
        .invariant("no pause in the boss", move |fsm, ()| !(fsm.is_in(Pause) && is_in_boss(fsm)))
        .run();
    assert!(report.to_string().contains("2. send 'p'  => Pause (paused: Play)"), "{report}");
}

#[test]
fn the_explorer_follows_a_script_but_does_not_call_the_search_complete() {
    let scripted = || {
        let intro = Script::<Screen>::new(async |cue| {
            for _ in 0..3 {
                cue.next_tick().await;
            }
            cue.run(|(), fsm| fsm.set_current_state(Title)).await;
        });
        with(Play, intro)
    };
    let report = explorer(scripted).always_reachable(Play).run();
    assert_eq!((report.extent(), report.unseen()), (Extent::Unseen, &[Some("Play".into())][..]));
    assert!(report.counterexamples().is_empty());
    assert!(
        report.to_string().contains("is not complete")
            && report.to_string().contains("It cannot see inside Play")
    );
    let report = explorer(scripted)
        .invariant("only a quit leads there", |fsm, ()| {
            !fsm.is_in(Title) || fsm.previous_state() == Some(Pause)
        })
        .run();
    assert_eq!(report.counterexamples()[0].steps(), ["tick 1s"; 3]);
}
