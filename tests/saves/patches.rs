//! A save after its chart has changed: a test for each row of the first table in `docs/saving.md`.
//! The rows about saved values are in `state_data`.

use fsm_core::save::Change;

use crate::formats::reopen;
use crate::support::*;

/// Restores what `old` saves into machines from `new`: in each format, and in both ways, which must
/// agree. Returns one of them, with an empty log.
#[track_caller]
fn opens<Old: TestKey, New: TestKey>(
    old: &Test<Old>,
    new: impl Fn() -> Test<New>,
    changes: &[&str],
) -> Test<New> {
    let fitted = fits(old, &new, changes);
    for snapshot in reopen::<Snapshot<New>>(&old.fsm().snapshot()) {
        let mut strict = new();
        strict.step(|fsm, _| fsm.restore(&snapshot.unwrap())).assert_log([]);
        assert_eq!(strict.fsm().snapshot(), fitted.fsm().snapshot());
    }
    fitted
}

#[track_caller]
fn fits<Old: TestKey, New: TestKey>(
    old: &Test<Old>,
    new: impl Fn() -> Test<New>,
    changes: &[&str],
) -> Test<New> {
    let mut test = new();
    for snapshot in reopen::<Snapshot<New>>(&old.fsm().snapshot()) {
        let made = test.call(|fsm, _| fsm.restore_fitted(&snapshot.unwrap())).unwrap();
        assert_eq!(made.iter().map(Change::to_string).collect::<Vec<_>>(), changes);
    }
    test.assert_log([]);
    test
}

/// Checks that `restore` refuses for this `cause` and changes nothing, and returns the fitted machine.
#[track_caller]
fn only_fits<Old: TestKey, New: TestKey>(
    old: &Test<Old>,
    cause: &str,
    changes: &[&str],
) -> Test<New> {
    for snapshot in reopen::<Snapshot<New>>(&old.fsm().snapshot()) {
        let mut test = running::<New>([]);
        let before = test.tick().fsm().snapshot();
        let error = test.call(|fsm, _| fsm.restore(&snapshot.unwrap())).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(test.fsm().snapshot(), before);
    }
    fits(old, plain, changes)
}

fn plain<E: TestKey>() -> Test<E> {
    stopped([])
}

/// A machine that has been in each of `path`, and `millis` in the last.
fn played<E: TestKey>(path: &[E], millis: u64) -> Test<E> {
    let mut test = running([]);
    for &state in path {
        test.set_current_state(state);
    }
    test.advance(ms(millis));
    test
}

#[track_caller]
fn assert_view<E: TestKey>(test: &Test<E>, expected: &str) {
    assert_eq!(test.fsm().view().to_string(), expected);
}

key! { enum Untimed { Idle, Stun } }
key! { enum Timed { Idle, #[fsm(after(ms(3000) => Idle))] Stun } }

key! {
    enum Fighter {
        Idle,
        #[fsm(history, after(ms(100) => Kick))] Attack,
            #[fsm(parent = Attack)] Jab,
            #[fsm(parent = Attack)] Kick,
        Stun,
    }
}

key! {
    #[fsm(parallel)]
    enum Layers {
        Legs, #[fsm(parent = Legs)] Stand, #[fsm(parent = Legs)] Run,
        Arms, #[fsm(parent = Arms)] Rest, #[fsm(parent = Arms)] Aim,
    }
}

#[test]
fn variants_reordered_or_added() {
    key! { enum New { Dead, Stun, Flee, Idle } }
    let mut test = opens(&played(&[Untimed::Stun], 2000), plain::<New>, &[]);
    assert_view(&test, "Stun for 2s");
    test.revert().assert_log([Exit(New::Stun), Enter(New::Idle)]);
}

#[test]
fn a_variant_renamed_with_an_alias() {
    key! {
        enum New {
            #[fsm(alias = Idle, alias = Wait)] Rest,
            #[fsm(alias = Attack, history, after(ms(100) => Boot))] Strike,
                #[fsm(parent = Strike)] Jab,
                #[fsm(parent = Strike, alias = Kick)] Boot,
            Stun,
        }
    }
    let test = opens(&played(&[Fighter::Jab], 30), plain::<New>, &[]);
    assert_view(&test, "Strike for 30ms, timer to Boot in 70ms\n  Jab for 30ms");
    assert_eq!(test.fsm().previous_state(), Some(New::Rest));
    assert_eq!(test.fsm().chart().find("Idle"), None);

    let mut test = opens(&played(&[Fighter::Kick, Fighter::Stun], 0), plain::<New>, &[]);
    test.set_current_state(New::Strike).assert_state(New::Boot);
}

#[test]
fn a_delay_changed() {
    key! {
        enum New {
            Idle,
            #[fsm(history, after(ms(900) => Kick))] Attack,
                #[fsm(parent = Attack)] Jab,
                #[fsm(parent = Attack)] Kick,
        }
    }
    let test = opens(&played(&[Fighter::Jab], 30), plain::<New>, &[]);
    assert_view(&test, "Attack for 30ms, timer to Kick in 70ms\n  Jab for 30ms");
    let test = opens(&played(&[Fighter::Jab], 150), plain::<New>, &[]);
    assert_view(&test, "Attack for 150ms\n  Kick for 50ms");
}

#[test]
fn a_timer_that_was_cancelled_stays_so() {
    let mut old = running([(Timed::Stun, on(Hook::Update, |fsm| fsm.cancel_timers()))]);
    assert_view(
        &opens(old.set_current_state(Timed::Stun).tick(), plain::<Timed>, &[]),
        "Stun for 10ms",
    );
}

#[test]
fn an_after_added() {
    let started = ["`Stun` gains a timer to `Idle`"];
    let mut test = opens(&played(&[Untimed::Stun], 2000), plain::<Timed>, &started);
    test.advance(ms(990)).assert_transitions([]).tick();
    test.assert_log([Update(Timed::Stun), Exit(Timed::Stun), Enter(Timed::Idle)]);
}

#[test]
fn of_added_afters_that_are_overdue_the_soonest_fires() {
    key! { enum New { Idle, #[fsm(after(ms(1500) => Idle, ms(1000) => Dead))] Stun, Dead } }
    let started = ["`Stun` gains a timer to `Idle`", "`Stun` gains a timer to `Dead`"];
    opens(&played(&[Untimed::Stun], 2000), plain::<New>, &started).tick().assert_state(New::Dead);
}

#[test]
fn an_after_removed() {
    let dropped = ["`Stun` loses its timer to `Idle`"];
    assert_view(&opens(&played(&[Timed::Stun], 2000), plain::<Untimed>, &dropped), "Stun for 2s");
    // A hook's timer stays, whether it was the sooner of the two or the later.
    for (millis, left) in [(2500, "500ms"), (5000, "3s")] {
        let mut old = running([(Timed::Stun, timed(millis, Timed::Idle))]);
        old.set_current_state(Timed::Stun).advance(ms(2000));
        let test = opens(&old, plain::<Untimed>, &dropped);
        assert_view(&test, &format!("Stun for 2s, timer to Idle in {left}"));
    }
}

#[test]
fn history_removed_or_its_child_moved() {
    key! { enum Forgetful { Attack, #[fsm(parent = Attack)] Jab, #[fsm(parent = Attack)] Kick, Stun } }
    key! {
        enum Moved {
            #[fsm(history)] Attack, #[fsm(parent = Attack)] Jab,
            #[fsm(history)] Rage, #[fsm(parent = Rage)] Roar, #[fsm(parent = Rage)] Kick,
            Stun,
        }
    }
    let old = played(&[Fighter::Kick, Fighter::Stun], 0);
    let forgotten = ["`Kick` is no longer remembered"];
    let mut test = opens(&old, plain::<Forgetful>, &forgotten);
    test.set_current_state(Forgetful::Attack).assert_state(Forgetful::Jab);
    let mut test = opens(&old, plain::<Moved>, &forgotten);
    test.assert_previous(Some(Moved::Kick))
        .set_current_state(Moved::Rage)
        .assert_state(Moved::Roar);
}

#[test]
fn a_previous_state_moved() {
    key! {
        enum Inside {
            #[fsm(after(ms(100) => Kick))] Attack,
                #[fsm(parent = Attack)] Jab, #[fsm(parent = Attack)] Kick, #[fsm(parent = Attack)] Idle,
        }
    }
    let test =
        opens(&played(&[Fighter::Jab], 30), plain, &["`Attack` no longer reverts to `Idle`"]);
    let previous = [Inside::Attack, Inside::Jab].map(|state| test.fsm().view().previous_of(state));
    assert_eq!(previous, [None, Some(Inside::Idle)]);

    key! {
        #[fsm(parallel)]
        enum Across {
            Legs, #[fsm(parent = Legs)] Run,
            Arms, #[fsm(parent = Arms)] Rest, #[fsm(parent = Arms)] Stand,
        }
    }
    opens(&played(&[Layers::Run], 0), plain::<Across>, &["`Run` no longer reverts to `Stand`"])
        .assert_previous(None);
}

#[test]
fn steps_of_a_sequence_inserted() {
    let waits = || Sequence::<Untimed>::new().wait(ms(10)).wait(ms(100));
    let mut old = running([(Untimed::Idle, FnState::extending(waits()))]);
    let with = |sequence| stopped([(Untimed::Idle, FnState::extending(sequence))]);
    let retimed = || with(Sequence::<Untimed>::new().wait(ms(1)).wait(ms(50)));
    opens(old.ticks(2), retimed, &[]);

    let inserted =
        || with(Sequence::<Untimed>::new().run(note("first")).run(note("second")).wait(ms(100)));
    let change = "`Idle` loses data: its value \"(steps)\" cannot be read: \
        the sequence has other steps now, and has to start over";
    for pushes in [0, 1] {
        let [snapshot, ..] = reopen::<Snapshot<Untimed>>(&old.fsm().snapshot());
        assert_refused!(
            inserted().call(|fsm, _| fsm.restore(&snapshot.unwrap())),
            UnreadableData { .. }
        );
        let mut new = fits(&old, inserted, &[change]);
        if pushes > 0 {
            new.pop_state();
        }
        new.tick().assert_notes(["first", "second"]);
        old.push_state(Untimed::Stun);
    }
}

#[test]
fn an_inactive_variant_removed() {
    key! { enum New { Idle, Attack, #[fsm(parent = Attack)] Jab, Stun } }
    let stun = timed(500, Fighter::Kick).exit_guard(|_, _| false);
    let mut old = running([(Fighter::Stun, stun)]);
    old.set_current_state(Fighter::Kick).set_current_state(Fighter::Stun);
    old.queue_state(Fighter::Kick).tick();
    let changes = [
        "`Stun` no longer reverts to `Kick`",
        "`Kick` is no longer remembered",
        "`Stun` loses its timer to `Kick`",
        "`Kick` is no longer queued",
    ];
    assert_view(&only_fits::<_, New>(&old, "names the state \"Kick\"", &changes), "Stun for 10ms");
}

#[test]
fn an_active_leaf_removed() {
    key! {
        #[fsm(parallel)]
        enum New {
            Legs, #[fsm(parent = Legs)] Stand,
            Arms, #[fsm(parent = Arms)] Rest, #[fsm(parent = Arms)] Aim,
        }
    }
    let changes = ["`Run` is no longer active", "`Stand` is entered"];
    let mut test = only_fits(&played(&[Layers::Run, Layers::Aim], 50), "state \"Run\"", &changes);
    test.start().assert_log([Enter(New::Stand)]);
    assert_view(&test, "Legs for 50ms\n  Stand for 0ns\nArms for 50ms\n  Aim for 50ms");
}

#[test]
fn the_last_active_leaf_removed() {
    key! { #[fsm(global = ())] enum New { #[fsm(after(ms(15) => Dead))] Idle, Dead } }
    let changes = ["the machine starts afresh", "`Stun` is no longer active", "`Idle` is entered"];
    let mut test = only_fits(&played(&[Timed::Stun], 50), "state \"Stun\"", &changes);
    let [enter, update] = [Hook::Enter, Hook::Update].map(Global);
    test.tick().assert_log([enter, Enter(New::Idle), update, Update(New::Idle)]);
    assert_view(&test, "Idle for 0ns, timer to Dead in 15ms");
}

#[test]
fn an_active_state_gains_a_parent_children_or_a_sibling_layer() {
    key! { enum Parent { Idle, #[fsm(after(ms(70) => Idle))] Hurt, #[fsm(parent = Hurt)] Stun } }
    let old = played(&[Untimed::Stun], 50);
    let mut test =
        only_fits(&old, "`Stun` is active without its parent `Hurt`", &["`Hurt` is entered"]);
    test.start().assert_log([Enter(Parent::Hurt)]);
    assert_view(&test, "Hurt for 0ns, timer to Idle in 70ms\n  Stun for 50ms");

    key! { enum Child { Idle, Stun, #[fsm(parent = Stun)] Reel } }
    let mut test = only_fits(&old, "`Stun` has no active child", &["`Reel` is entered"]);
    test.stop().assert_log([Enter(Child::Reel), Exit(Child::Reel), Exit(Child::Stun)]);

    key! {
        #[fsm(parallel)]
        enum Layer { Legs, #[fsm(parent = Legs)] Stand, Arms, #[fsm(parent = Arms)] Rest, Voice }
    }
    let mut test =
        only_fits(&played::<Layers>(&[], 50), "lacks its layer `Voice`", &["`Voice` is entered"]);
    test.start().assert_log([Enter(Layer::Voice)]);
}

#[test]
fn an_active_state_loses_its_parent() {
    key! { enum Moved { Idle, Attack, #[fsm(parent = Attack)] Kick, Jab } }
    key! { enum Gone { Idle, Kick, Jab } }
    let old = played(&[Fighter::Jab], 50);
    let changes = ["`Attack` is no longer active", "`Attack` loses its timer to `Kick`"];
    let test = only_fits::<_, Moved>(&old, "`Jab` and `Attack` cannot both be active", &changes);
    assert_view(&test, "Jab for 50ms");
    assert_view(&only_fits::<_, Gone>(&old, "state \"Attack\"", &changes), "Jab for 50ms");
}

#[test]
fn two_active_states_can_no_longer_be_active_together() {
    key! { enum New { Arms, #[fsm(parent = Arms)] Rest, Legs, #[fsm(parent = Legs)] Stand } }
    let changes = ["`Arms` is no longer active", "`Rest` is no longer active"];
    let test = only_fits::<_, New>(&played::<Layers>(&[], 50), "cannot both be active", &changes);
    assert_view(&test, "Legs for 50ms\n  Stand for 50ms");
}

#[test]
fn fitting_still_needs_a_state_for_each_leaf() {
    key! { enum New { Idle, Stun, #[fsm(parent = Stun)] Reel } }
    let [snapshot, ..] = reopen(&played(&[Untimed::Stun], 0).fsm().snapshot());
    let mut test = running::<New>([]);
    let fitted = test.unregister(New::Reel).call(|fsm, _| fsm.restore_fitted(&snapshot.unwrap()));
    assert_refused!(fitted, NotRegistered { state: New::Reel, .. });
    test.assert_state(New::Idle);
}

key! { enum Computed { Idle, #[fsm(after(|notes| ms(1000) * (3 + u32::from(!notes.is_empty())) => Idle))] Stun } }

#[test]
fn a_delay_made_a_closure() {
    let test = opens(&played(&[Timed::Stun], 1000), plain::<Computed>, &[]);
    assert_view(&test, "Stun for 1s, timer to Idle in 2s");
}

#[test]
fn an_after_with_a_closure_added() {
    let (old, changes) = (played(&[Untimed::Stun], 1000), ["`Stun` gains a timer to `Idle`"]);
    let test = opens(&old, plain::<Computed>, &changes);
    assert_view(&test, "Stun for 1s");

    // It is still to come in a save or a snapshot that is made before the next call.
    let (snapshot, saved_again) =
        (test.fsm().snapshot(), opens(&test, plain::<Computed>, &changes));
    let mut restored = plain::<Computed>();
    restored.step(|fsm, _| fsm.restore(&snapshot)).call(|fsm, _| fsm.cancel_timers());
    assert_ne!(restored.fsm().snapshot(), snapshot);
    restored.step(|fsm, _| fsm.restore(&snapshot));
    for mut test in [test, saved_again, restored] {
        test.arrange(|notes| notes.push("weary".into())).tick();
        assert_view(&test, "Stun for 1.01s, timer to Idle in 2.99s");
    }
}

#[test]
fn a_cooldown_changed_or_removed() {
    key! { enum Old { Idle, #[fsm(cooldown = ms(3000))] Stun } }
    key! { enum Shorter { Idle, #[fsm(cooldown = ms(10))] Stun } }
    let old = played(&[Old::Stun, Old::Idle], 1000);
    assert_view(&opens(&old, plain::<Shorter>, &[]), "Idle for 1s\nStun is cooling for 2s");
    assert_view(&opens(&old, plain::<Untimed>, &["`Stun` is no longer cooling"]), "Idle for 1s");
}
