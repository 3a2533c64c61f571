//! What no snapshot or transition shows, and the tools must see all the same.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::{chart::Chart, prelude::*, testing::FsmTest};
use fsm_tools::{Coverage, Diagram, Explorer, Extent, Record, Recorder};

use crate::machines::{SECOND, brain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = &'static str, state = ())]
enum Door {
    #[fsm(on("push" => Open))]
    Shut,
    #[fsm(unsaved, after(60 * SECOND => Shut, 30 * SECOND => Shut))]
    Open,
}

fn door() -> Explorer<'static, Door, BoxedStates<Door>, ()> {
    Explorer::new(|| (FsmManager::<Door>::new(), ()), |_, ()| ()).message("push")
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "a condition borrows the world")]
fn is_shut(fsm: &fsm_tools::Explored<Door>, (): &()) -> bool {
    fsm.is_in(Door::Shut)
}

#[test]
fn a_search_is_not_complete_if_a_state_keeps_what_it_does_not_save() {
    let setup = || {
        let (mut fsm, mut knocks) = (FsmManager::<Door>::new(), Vec::new());
        let counts = FnState::<Door>::new().update(move |(), fsm| knocks.push(fsm.time_in_state()));
        fsm.replace_state(Door::Shut, counts).unwrap();
        (fsm, ())
    };
    let report = Explorer::new(setup, |_, ()| ()).message("push").run();
    assert_eq!([report.extent(), door().run().extent()], [Extent::Unseen, Extent::Complete]);
    assert!(report.to_string().contains("It cannot see inside Shut,"), "{report}");
}

#[test]
fn a_search_is_not_complete_if_a_brain_compares_a_time_beyond_its_limit() {
    let states =
        "[{ name = 'calm', transitions = [{ when = 'time > 5', to = 'mad' }] }, { name = 'mad' }]";
    let rat = brain("rat.toml", &format!("version = 2\nstate = {states}"));
    let search = |limit| {
        Explorer::new(|| (rat.agent(), false), |_, _| ()).tick(SECOND).time_limit(limit).run()
    };
    let short = search(2 * SECOND);
    assert_eq!([short.extent(), search(6 * SECOND).extent()], [Extent::Unseen, Extent::Complete]);
    assert!(short.to_string().contains("It cannot see inside calm,"), "{short}");
}

#[test]
fn the_explorer_sees_a_state_removed() {
    let report = door()
        .call("unhinge", |fsm, ()| fsm.remove_state(Door::Open))
        .only_if(|fsm, ()| is_shut(fsm, &()) && fsm.has_state(Door::Open))
        .run();
    assert_eq!(report.counterexamples()[0].steps(), ["unhinge", "send \"push\""]);
}

#[test]
fn the_observer_of_a_replay_hears_of_a_state_removed() {
    struct Edits(Sender<String>);

    impl FsmObserver<Door> for Edits {
        fn observe(&mut self, event: &FsmEvent<'_, Door>, _: FsmView<'_, Door>) {
            if let FsmEvent::Registry { state, edit, .. } = event {
                self.0.send(format!("{edit:?} {state:?}")).unwrap();
            }
        }
    }

    let explorer = door()
        .call("unhinge", |fsm, ()| fsm.remove_state(Door::Open))
        .only_if(|fsm, ()| is_shut(fsm, &()) && fsm.has_state(Door::Open));
    let (report, (log, heard)) = (explorer.run(), channel());
    explorer.replay_observed(&report.counterexamples()[0], Edits(log.clone()), |step, _, ()| {
        log.send(step.unwrap_or("end").into()).unwrap();
    });
    let expected = ["unhinge", "Removed Some(Open)", "send \"push\"", "end"];
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), expected);
}

#[test]
fn the_explorer_sees_a_state_or_the_global_state_replaced() {
    let faulty = || FnState::<Door>::new().update(|(), fsm| fsm.finish());
    let explorer = || door().tick(SECOND).time_limit(Duration::ZERO);
    let replaced = explorer().call("swap", move |fsm, ()| fsm.replace_state(Door::Open, faulty()));
    let report = replaced.only_if(is_shut).run();
    assert_eq!(report.counterexamples()[0].steps(), ["swap", "send \"push\"", "tick 1s"]);

    let report =
        explorer().call("haunt", move |fsm, ctx| fsm.set_global_state(ctx, faulty())).run();
    assert_eq!(report.counterexamples()[0].steps(), ["haunt", "tick 1s"]);
}

#[test]
fn edits_that_repeat_do_not_make_a_search_endless() {
    let put = |fsm: &mut fsm_tools::Explored<Door>, (): &mut ()| fsm.replace_state(Door::Open, ());
    let report = door().call("oil", put).only_if(is_shut).run();
    report.assert_clean();
    assert_eq!(report.situations(), 4);
}

#[test]
fn the_explorer_sees_a_reload() {
    let with = |rules: &str| {
        let states = format!("[{{ name = 'calm', transitions = [{rules}] }}, {{ name = 'mad' }}]");
        brain("rat.toml", &format!("version = 1\nstate = {states}"))
    };
    let (old, new) = (with(""), with("{ on = { says = 'boo' }, to = 'mad' }"));
    let report = Explorer::new(|| (old.agent(), false), |_, _| ())
        .message("boo".into())
        .call("reload", |agent, flag| new.adopt(agent, flag))
        .invariant("it stays calm", |agent, _| agent.current_state() == old.state("calm"))
        .run();
    assert_eq!(report.counterexamples()[0].steps(), ["reload", "send \"boo\""]);
}

#[test]
fn coverage_credits_only_the_after_whose_timer_fired() {
    let taken = |open: FnState<Door>| {
        let mut coverage = Coverage::new(&Chart::new());
        let mut fsm = FsmManager::<Door>::new().with_observer(&mut coverage);
        fsm.replace_state(Door::Open, open).unwrap();
        let mut test = FsmTest::new(fsm, ());
        let saved = serde_json::json!(test.set_dt(SECOND).start().send("push").fsm().snapshot());
        test.step(|fsm, ()| fsm.restore(&serde_json::from_value(saved).unwrap()));
        test.ticks(99).send("push").ticks(99).assert_state(Door::Shut);
        drop(test);
        Chart::<Door>::new().rules().map(|rule| coverage.times_taken(rule)).collect::<Vec<_>>()
    };
    let shuts_after = |delay| {
        FnState::<Door>::new().enter(move |(), fsm| fsm.set_current_state_after(Door::Shut, delay))
    };
    assert_eq!(taken(FnState::new()), [2, 0, 2]);
    assert_eq!(taken(shuts_after(SECOND)), [2, 0, 0]);
    assert_eq!(taken(shuts_after(45 * SECOND)), [2, 0, 2]);
}

#[test]
fn the_recorder_says_who_handled_a_message() {
    let takes = |word| FnState::<Door>::new().message(move |(), it, _| (*it == word).into());
    let mut fsm = FsmManager::<Door>::new();
    fsm.replace_state(Door::Shut, takes("knock")).unwrap();
    fsm.set_global_state(&mut (), takes("ring")).unwrap();
    fsm.start(&mut ()).unwrap();
    let mut test = FsmTest::new(fsm.with_observer(Recorder::default()), ());
    let expected = r#"
   0.000s  message "knock"
   0.000s    Shut handled "knock"
   0.000s  message "ring"
   0.000s    the global state handled "ring""#;
    assert_eq!(test.send("knock").send("ring").observer().to_string(), expected[1..]);
}

#[test]
fn the_recorder_shows_a_restore_and_a_reload() {
    let with = |parent: &str| {
        let states = format!("[{{ name = '{parent}' }}, {{ name = 'calm', parent = '{parent}' }}]");
        brain("rat.toml", &format!("version = 1\nstate = {states}"))
    };
    let mut agent = with("old").agent();
    agent.start(&mut false).unwrap();
    let mut agent = agent.with_observer(Recorder::default());
    agent.restore(&agent.snapshot()).unwrap();
    with("new").adopt(&mut agent, &mut false).unwrap();
    let lines: Vec<_> = agent.observer().records().map(Record::text).collect();
    assert_eq!(lines, ["restored from a snapshot", "exit old", "reloaded as rat", "enter new"]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = &'static str, state = ())]
enum Ninja {
    #[fsm(on("dash" => Dash, "dash" => Stumble))]
    Run,
    #[fsm(after(|()| SECOND => Run), cooldown = 3 * SECOND)]
    Dash,
    #[fsm(state = FnState::<Ninja>::new().exit_guard(|(), _| false), cooldown = |()| SECOND)]
    Stumble,
}

#[test]
fn the_explorer_tells_situations_apart_by_their_cooldowns() {
    let set_up = || {
        let mut fsm = FsmManager::<Ninja>::new();
        // The run after a dash then differs from the first in its cooldown alone.
        fsm.set_current_state(&mut (), Ninja::Dash).unwrap();
        fsm.update(&mut (), SECOND).unwrap();
        fsm.update(&mut (), 3 * SECOND).unwrap();
        (fsm, ())
    };
    let explorer =
        Explorer::new(set_up, |_, ()| ()).message("dash").tick(SECOND).time_limit(Duration::ZERO);
    let report = explorer.invariant("no stumble", |fsm, ()| !fsm.is_in(Ninja::Stumble)).run();
    assert_eq!(report.counterexamples()[0].steps(), ["send \"dash\"", "tick 1s", "send \"dash\""]);
}

#[test]
fn the_recorder_sees_a_queued_state_expire() {
    let mut test = FsmTest::new(FsmManager::<Ninja>::new().with_observer(Recorder::new(1)), ());
    test.start_in(Ninja::Stumble).queue_state_for(Ninja::Run, SECOND).advance(2 * SECOND);
    assert_eq!(
        test.observer().to_string(),
        "   1.010s  Run is no longer queued: Stumble could not exit in time"
    );
}

#[test]
fn a_diagram_shows_cooldowns_and_computed_delays() {
    let dot = Diagram::new(&Chart::<Ninja>::new()).to_dot();
    for label in ["Dash (cooldown 3s)", "Stumble (cooldown |()| SECOND)", "after |()| SECOND"] {
        assert!(dot.contains(label), "{label} is not in {dot}");
    }
}
