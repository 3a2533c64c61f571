//! States written as `async` blocks.

use std::sync::Arc;

use fsm_core::Cue;
use fsm_core::save::{Restorer, Saver};
use futures_lite::future::{or, poll_fn, zip};

use self::Act::*;
use crate::formats::reopen;
use crate::support::*;

key! {
    enum Act { #[fsm(done = Bow)] Dance, Bow, Idle }
}

fn dance(script: Script<Act>) -> Test<Act> {
    running([(Dance, FnState::extending(script))])
}

async fn say<E: TestKey>(cue: &Cue<E>, text: impl ToString) {
    let text = text.to_string();
    cue.run(move |notes, _| notes.push(text)).await;
}

#[test]
fn it_loops_branches_and_calls_and_then_finishes() {
    let mut test = dance(Script::<Act>::new(async |cue| {
        let steps = cue.run(|notes, _| if notes.is_empty() { 2 } else { 1 }).await;
        for step in 0..steps {
            say(&cue, step).await;
            cue.wait(ms(20)).await;
        }
    }));
    test.assert_notes(["0"]).ticks(2).assert_notes(["1"]).tick().clear_log();
    test.tick().assert_log([Update(Dance), Exit(Dance), Enter(Bow)]);
    test.arrange(|notes| notes.push("again".into()))
        .set_current_state(Dance)
        .ticks(2)
        .assert_state(Bow);
}

#[test]
fn with_no_done_it_rests_and_a_queued_exit_waits_for_its_end() {
    let script = || FnState::extending(Script::<Act>::new(async |cue| cue.wait(ms(20)).await));
    let mut test = running([(Dance, script()), (Idle, script())]);
    test.queue_state(Idle).tick().assert_state(Dance).tick().assert_state(Idle);
    test.ticks(5).assert_state(Idle).queue_state(Bow).assert_state(Bow);
}

#[test]
fn leftover_time_is_carried_at_any_frame_rate() {
    for dt in [1, 7, 16, 333] {
        let mut test = dance(Script::<Act>::new(async |cue| {
            loop {
                cue.wait(ms(25)).await;
                say(&cue, "beat").await;
            }
        }));
        assert_eq!(test.set_dt(ms(dt)).advance(ms(1000)).context().len(), 40, "at {dt} ms");
    }
}

#[test]
fn it_takes_and_passes_on_a_head_start() {
    key! {
        #[fsm(clock = fixed)]
        enum Ring { #[fsm(after(ms(15) => Scripted))] Timed, #[fsm(done = Timed)] Scripted }
    }
    for dt in [1, 7, 16] {
        let script = Script::<Ring>::new(async |cue| cue.wait(ms(25)).await);
        let mut test = running([(Ring::Scripted, FnState::extending(script))]);
        test.run_every_hook().set_dt(ms(dt)).advance(ms(412)).assert_state(Ring::Timed);
        assert_eq!(test.fsm().time_in_state(), ms(12), "at {dt} ms");
    }
}

#[test]
fn a_request_is_the_last_step_of_its_hook_and_a_pause_holds_the_script() {
    let mut test = dance(Script::<Act>::new(async |cue| {
        cue.run(|_, fsm| fsm.push_state(Idle)).await;
        say(&cue, "back").await;
        cue.wait(ms(30)).await;
    }));
    test.ticks(9).assert_state(Idle).assert_notes([]).pop_state().assert_notes(["back"]);
    test.ticks(2).assert_state(Dance).tick().assert_state(Bow);
}

#[test]
fn it_hears_what_comes_of_its_own_request() {
    let script = Script::<Hero>::new(async |cue| {
        cue.run(|_, fsm| fsm.push_state(Hero::Wing)).await;
        cue.run(|notes, fsm| notes.push(format!("{:?}", fsm.message()))).await;
        cue.run(|_, fsm| fsm.set_current_state(Hero::Air)).await;
        cue.wait_for_message(|message| *message == "airborne").await;
        say(&cue, "heard").await;
    });
    let mut test = running([
        (Hero::Basic, FnState::extending(script)),
        (Hero::Wing, on(Hook::Message, |fsm| fsm.pop_state())),
        (Hero::Air, on(Hook::Enter, |fsm| fsm.send("airborne"))),
    ]);
    test.send("yes").assert_notes(["Some(\"yes\")", "heard"]);
}

#[test]
fn it_rests_after_a_panic_in_the_test_of_a_message() {
    let mut test =
        dance(Script::<Act>::new(async |cue| cue.wait_for_message(|_| panic!("boom")).await));
    panic_of(|| _ = test.send("hello"));
    test.queue_state(Idle).assert_state(Idle);
}

#[test]
fn it_waits_for_ticks_conditions_and_messages() {
    let mut test = dance(Script::<Act>::new(async |cue| {
        cue.wait(ms(5)).await;
        cue.next_tick().await;
        say(&cue, "ticked").await;
        cue.wait_until(|notes| notes.is_empty()).await;
        cue.wait_until(|_| true).await;
        cue.wait_for_message(|message| *message == "go").await;
        cue.run(|notes, fsm| notes.push(format!("{:?}", fsm.message()))).await;
    }));
    let send =
        |test: &mut Test<Act>, message| test.call(|fsm, notes| fsm.send(notes, message)).unwrap();
    test.tick().assert_notes([]).ticks(3);
    assert_eq!(test.fsm().explain(test.context()).to_string(), "Dance waits for its condition");
    assert_eq!(send(&mut test, "go"), Handled::No);
    test.assert_notes(["ticked"]).tick();
    assert_eq!([send(&mut test, "stay"), send(&mut test, "go")], [Handled::No, Handled::Yes]);
    test.assert_notes(["Some(\"go\")"]).assert_state(Bow);
}

#[test]
fn waits_end_in_the_order_in_which_they_fall_due_however_long_the_frame() {
    async fn beat(cue: &Cue<Act>, name: &str, every: u64, times: u32) {
        for _ in 0..times {
            cue.wait(ms(every)).await;
            say(cue, name).await;
        }
    }
    for dt in [1, 1000] {
        let mut test = dance(Script::<Act>::new(async |cue| {
            zip(beat(&cue, "slow", 25, 2), beat(&cue, "quick", 20, 3)).await;
            or(beat(&cue, "loser", 30, 1), beat(&cue, "winner", 10, 1)).await;
            beat(&cue, "last", 100, 1).await;
        }));
        test.set_dt(ms(dt))
            .advance(ms(169))
            .assert_notes(["quick", "slow", "quick", "slow", "quick", "winner"]);
        test.advance(ms(1)).assert_notes(["last"]);
    }
}

#[test]
fn another_future_is_polled_on_each_tick_and_carries_no_time() {
    let mut test = dance(Script::<Act>::new(async |cue| {
        let mut polls = 0;
        poll_fn(|_| {
            polls += 1;
            if polls < 5 { std::task::Poll::Pending } else { std::task::Poll::Ready(()) }
        })
        .await;
        say(&cue, "loaded").await;
        cue.wait(ms(20)).await;
    }));
    test.tick_until(5, |_, notes| !notes.is_empty())
        .tick()
        .assert_state(Dance)
        .tick()
        .assert_state(Bow);
}

#[test]
fn a_loop_that_never_waits_gives_up_its_turn() {
    let mut test = dance(Script::<Act>::new(async |cue| {
        loop {
            cue.wait(ms(0)).await;
            say(&cue, "").await;
        }
    }));
    assert_eq!(test.context().len(), 5000);
    assert_eq!(test.tick().context().len(), 10_000);
}

#[test]
fn an_exit_drops_it_and_each_visit_has_its_own() {
    let held = Arc::new(());
    let weak = Arc::downgrade(&held);
    let mut test = dance(Script::<Act>::new(async move |cue| {
        let _held = weak.upgrade();
        for lap in 0.. {
            cue.next_tick().await;
            say(&cue, lap).await;
        }
    }));
    test.ticks(2).push_state(Dance).tick().assert_notes(["0", "1", "0"]);
    assert_eq!(Arc::strong_count(&held), 3);
    test.pop_state().tick().assert_notes(["2"]).set_current_state(Idle);
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn an_error_fails_and_a_panic_is_not_repeated_and_both_leave_it_resting() {
    let mut test = dance(Script::<Act>::try_new(async |cue| {
        cue.next_tick().await;
        "many".parse::<u8>()?;
        Ok(())
    }));
    assert_refused!(test.try_tick(), Failed { state: Some(Dance), hook: Hook::Update, .. });
    test.ticks(2).assert_state(Dance).queue_state(Idle).assert_state(Idle);

    let mut test = dance(Script::<Act>::new(async |cue| {
        cue.next_tick().await;
        panic!("boom");
    }));
    assert_eq!(panic_of(|| test.try_tick()), "boom");
    test.ticks(2).assert_state(Dance);
}

#[test]
fn an_error_can_lead_somewhere_and_the_key_need_not_be_named() {
    let script = Script::try_new(async |cue| {
        cue.next_tick().await;
        Err(cue.run(|notes, _| Notes::len(notes).to_string()).await.into())
    });
    let mut test = dance(script.on_error(Idle));
    assert_eq!(test.try_tick().unwrap_err().to_string(), "`Act::Dance` failed in `on_update`: 0");
    test.assert_state(Idle);
}

fn marked() -> FnState<Act> {
    FnState::extending(Script::<Act>::new(async |cue| {
        say(&cue, format!("{:?}", cue.restored())).await;
        for lap in cue.restored().unwrap_or(0)..3 {
            cue.mark(lap);
            cue.wait(ms(20)).await;
        }
    }))
}

#[test]
fn after_a_restore_it_starts_again_at_its_mark_unless_it_had_ended() {
    let mut old = running([(Idle, marked())]);
    let snapshot = old.set_current_state(Idle).assert_notes(["None"]).ticks(5).fsm().snapshot();
    for opened in reopen(&snapshot).map(Result::unwrap).into_iter().chain([snapshot.clone()]) {
        let mut test = running([(Idle, marked())]);
        test.step(|fsm, _| fsm.restore(&opened)).assert_notes([]);
        assert_eq!([&opened, &test.fsm().snapshot()], [&snapshot; 2]);
        test.queue_state(Bow);
        test.assert_state(Idle).tick().assert_notes(["Some(2)"]).assert_state(Bow);
    }
    let ended = old.ticks(9).fsm().snapshot();
    old.step(|fsm, _| fsm.restore(&ended)).ticks(2).assert_notes([]);
}

/// Each kind of step that waits, with a mark before it.
fn bookmarked() -> Script<Act> {
    Script::<Act>::new(async |cue| {
        for step in cue.restored().unwrap_or(0)..8 {
            cue.mark(step);
            match step {
                2 => cue.next_tick().await,
                4 => cue.wait_for_message(|_| true).await,
                6 => cue.wait_until(|notes| notes.iter().any(|it| it == "open")).await,
                _ => cue.wait(ms(25)).await,
            }
            say(&cue, step).await;
        }
    })
}

#[test]
fn one_that_marks_before_each_wait_goes_on_exactly_wherever_it_is_saved() {
    let play = |is_global: bool, saved_at: &dyn Fn(usize) -> bool| {
        let mut test = running::<Act>([]);
        if is_global {
            test.install_global(FnState::extending(bookmarked()));
        } else {
            test = running([(Idle, FnState::extending(bookmarked()))]);
            test.set_current_state(Idle);
        }
        let frames = (0..24).map(|frame| {
            if saved_at(frame) {
                let snapshot = test.fsm().snapshot();
                test.step(|fsm, _| fsm.restore(&snapshot));
            }
            match frame {
                11 => test.send("go"),
                17 => test.arrange(|notes| notes.push("open".into())),
                _ => &mut test,
            };
            let notes = test.tick().context().join(" ");
            test.arrange(Vec::clear);
            notes
        });
        frames.collect::<Vec<_>>().join(",")
    };
    for is_global in [false, true] {
        let unbroken = play(is_global, &|_| false);
        assert_eq!(unbroken, ",,0,,1,2,,,3,,,4,,5,,,,open 6,,,7,,,");
        assert_eq!(play(is_global, &|_| true), unbroken, "saved in every frame");
        for at in 0..24 {
            assert_eq!(play(is_global, &|frame| frame == at), unbroken, "saved in frame {at}");
        }
    }
}

#[test]
fn with_no_mark_the_time_before_a_restore_ends_one_wait_and_no_more() {
    let mut test = dance(Script::<Act>::new(async |cue| {
        loop {
            cue.wait(ms(30)).await;
            say(&cue, "beat").await;
        }
    }));
    let snapshot = test.ticks(10).assert_notes(["beat"; 3]).fsm().snapshot();
    test.step(|fsm, _| fsm.restore(&snapshot)).tick().assert_notes(["beat"]);
    test.tick().assert_notes([]).tick().assert_notes(["beat"]);
}

#[test]
fn a_refused_restore_leaves_it_running() {
    struct Picky;
    impl FsmState<Act> for Picky {
        fn on_save(&self, save: &mut Saver) {
            save.put_bytes("anything", &[]);
        }

        fn on_restore(&mut self, save: &mut Restorer) {
            save.get_bytes("anything", |_| Err::<(), _>("no"));
        }
    }
    let mut test = running([(Dance, marked()), (Idle, FnState::extending(Picky))]);
    let snapshot = test.ticks(3).assert_notes(["None"]).fsm().snapshot();
    assert_refused!(test.call(|fsm, _| fsm.restore(&snapshot)), UnreadableData { .. });
    test.ticks(3).assert_notes([]).assert_state(Bow);
}

#[test]
fn it_can_be_the_global_state() {
    let mut test = running::<Act>([]);
    test.install_global(FnState::extending(Script::<Act>::new(async |cue| {
        for act in [Bow, Idle] {
            cue.wait(ms(20)).await;
            cue.run(move |_, fsm| fsm.set_current_state(act)).await;
        }
    })));
    test.ticks(3).assert_state(Bow).tick().assert_state(Idle).ticks(5);
}

#[test]
fn it_needs_no_annotations_with_a_context_that_borrows_and_the_manager_stays_sync() {
    struct Frame<'a>(&'a mut u32);
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Frame<'_>)]
    enum Lone {
        #[fsm(state = Script::<Lone>::new(async |cue| {
            cue.wait_until(|frame| *frame.0 == 1).await;
            cue.run(|frame, _| *frame.0 += 1).await;
        }))]
        Only,
    }
    let (mut fsm, mut count) = (FsmManager::<Lone>::new(), 1);
    fsm.start(&mut Frame(&mut count)).unwrap();
    std::thread::scope(|scope| _ = scope.spawn(|| assert!(fsm.is_running())));
    assert_eq!(count, 2);
}
