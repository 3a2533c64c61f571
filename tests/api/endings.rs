//! Final states, layers that are waited for, and the outcomes of a sub-machine.

use crate::support::*;

key! {
    #[fsm(on("hit" => restart(Reel)), on("menu" => push(Reel)), on("again" => reset(Walk)))]
    #[fsm(on("roll" => queue(Walk)), when(|it| !it.is_empty() => Reel))]
    enum Life {
        #[fsm(state = busy(1000), on("slip" => finish()), done = Dead)] Walk,
        Reel,
        #[fsm(final)] Dead,
            #[fsm(parent = Dead, on("revive" => Walk))] Lying,
    }
}

#[test]
fn no_rule_from_outside_wakes_a_corpse() {
    use Life::*;
    let mut test = running::<Life>([]);
    test.set_current_state(Dead).clear_log().arrange(|it| it.push("alarm".into()));
    test.send("hit").send("roll").tick().assert_transitions([]);
    assert_eq!(
        test.fsm().explain(test.context()).to_string(),
        "anywhere -> Reel, when |it| !it.is_empty(): holds, but Dead is final"
    );
}

#[test]
fn a_death_ends_what_is_paused_in_its_place() {
    use Life::*;
    let mut test = running::<Life>([]);
    test.push_state(Reel).push_state(Reel).clear_log().set_current_state(Dead);
    test.assert_log([Exit(Reel), Exit(Reel), Exit(Walk), Enter(Dead), Enter(Lying)])
        .assert_paused([]);
}

#[test]
fn its_own_rules_the_stack_and_code_still_leave_it() {
    use Life::*;
    let dead = || {
        let mut test = running::<Life>([]);
        test.set_current_state(Dead).clear_log();
        test
    };
    let to_walk = [Exit(Lying), Exit(Dead), Enter(Walk)];
    dead().send("revive").assert_transitions(to_walk);
    dead().send("again").assert_transitions(to_walk);
    dead().set_current_state(Walk).assert_transitions(to_walk);
    dead().queue_state(Walk).assert_transitions(to_walk);
    dead().send("menu").assert_transitions([OnPause(Lying), OnPause(Dead), Enter(Reel)]);
}

#[test]
fn it_drops_a_queued_state() {
    use Life::*;
    let mut test = running::<Life>([]);
    test.queue_state(Reel).send("slip").ticks(2);
    test.assert_transitions([Exit(Walk), Enter(Dead), Enter(Lying)]);
}

key! {
    enum Boss {
        #[fsm(history, done = Second, state = busy(1000))] First,
            #[fsm(parent = First)] Roar,
            #[fsm(parent = First, after(ms(25) => Spent))] Charge,
            #[fsm(parent = First, final)] Spent,
        #[fsm(after(ms(20) => Fight))] Second,
            #[fsm(parent = Second)] Fight,
            #[fsm(parent = Second, final)] Fallen,
        Flee,
    }
}

#[test]
fn a_parent_goes_to_its_done_and_history_does_not_resume_the_final_state() {
    use Boss::*;
    let mut test = running::<Boss>([]);
    test.set_current_state(Charge).clear_log().ticks(3);
    test.assert_transitions([
        Exit(Charge),
        Enter(Spent),
        Exit(Spent),
        Exit(First),
        Enter(Second),
        Enter(Fight),
    ]);
    assert_eq!(test.fsm().time_in_state(), ms(5));
    test.set_current_state(First).assert_leaves([Roar]);
}

#[test]
fn what_its_on_enter_requests_comes_first() {
    use Boss::*;
    let mut test = running([(Spent, goes(Hook::Enter, Roar))]);
    test.set_current_state(Spent).assert_log([Exit(Roar), Enter(Spent), Exit(Spent), Enter(Roar)]);
}

#[test]
fn what_is_queued_on_the_parent_outlives_its_end() {
    use Boss::*;
    running([]).queue_state(Flee).set_current_state(Spent).assert_active([Flee]);
}

#[test]
fn a_parent_with_no_done_rests_and_its_timer_cannot_leave_the_final_state() {
    use Boss::*;
    running([]).set_current_state(Fallen).clear_log().ticks(5).assert_transitions([]);
}

key! {
    enum Load {
        #[fsm(parallel, done = Play)] Loading,
            #[fsm(parent = Loading)] Map,
                #[fsm(parent = Map, on("map" => MapRead), on("skip" => finish()))] Reading,
                #[fsm(parent = Map, final)] MapRead,
            #[fsm(parent = Loading)] Music,
            #[fsm(parent = Loading, parallel)] Players,
                #[fsm(parent = Players)] One,
                    #[fsm(parent = One, on("one" => OneReady))] OneAway,
                    #[fsm(parent = One, final)] OneReady,
                #[fsm(parent = Players)] Two,
                    #[fsm(parent = Two, on("two" => TwoReady))] TwoAway,
                    #[fsm(parent = Two, final)] TwoReady,
        Play,
    }
}

#[test]
fn a_parallel_state_finishes_once_each_layer_that_can_end_is_over() {
    for [a, b, last] in [["map", "one", "two"], ["one", "two", "map"], ["two", "map", "one"]] {
        running::<Load>([])
            .send(a)
            .send(b)
            .assert_state(Load::Loading)
            .send(last)
            .assert_active([Load::Play]);
    }
    running::<Load>([]).send("skip").assert_active([Load::Play]);
}

#[test]
fn explain_names_the_layers_that_are_waited_for() {
    let mut test = running::<Load>([]);
    test.send("one");
    assert_eq!(
        test.fsm().explain(test.context()).to_string(),
        "Loading waits for the end of Map and Players\nPlayers waits for the end of Two"
    );
}

#[test]
fn a_layer_that_a_pop_brings_back_to_its_end_counts() {
    use Load::*;
    let mut test = running::<Load>([]);
    test.send("map").push_state(Reading).send("one").send("two").assert_state(Loading);
    test.pop_state().assert_active([Play]);
}

key! {
    #[fsm(on("open" => Open), on("jam" => Jammed))]
    enum Lock {
        #[fsm(state = reads(|fsm| fsm.message().copied()), on("alarm" => Alarm))] Shut,
        #[fsm(final)] Open,
        #[fsm(final, on("oil" => Shut))] Jammed,
        #[fsm(state = on(Hook::Enter, |fsm| fsm.stop()))] Alarm,
    }
}

key! {
    enum Thief {
        #[fsm(on("door" => Pick))] Sneak,
        #[fsm(done = Sneak)] Pick,
        Loot,
        Rest,
    }
}

fn lock() -> SubMachine<Thief, Lock> {
    SubMachine::<Thief, Lock>::new(|notes| notes)
        .ends(|last| (last == Lock::Open).then_some(Thief::Loot))
}

fn picking(lock: SubMachine<Thief, Lock>) -> Test<Thief> {
    let mut test = running([(Thief::Pick, FnState::extending(lock))]);
    test.send("door").clear_log();
    test
}

#[test]
fn each_final_state_of_a_sub_machine_leads_where_ends_says_or_to_done() {
    use Thief::*;
    for (message, next) in [("open", Loot), ("jam", Sneak), ("alarm", Sneak)] {
        picking(lock()).send(message).assert_log([Message(Pick), Exit(Pick), Enter(next)]);
    }
}

#[test]
fn a_queued_state_goes_first_at_a_sub_machine_s_end() {
    use Thief::*;
    let mut test = picking(lock().exit_guard(|_, _| false));
    test.queue_state(Rest).send("open").assert_transitions([Exit(Pick), Enter(Rest)]);
}

#[test]
fn a_sub_machine_that_leaves_its_final_state_can_end_again() {
    use Thief::*;
    let mut test = running([(Rest, FnState::extending(lock()))]);
    test.set_current_state(Rest).clear_log().send("jam").ticks(2).assert_transitions([]);
    test.send("oil").send("open").assert_transitions([Exit(Rest), Enter(Loot)]);
}

#[test]
fn a_sub_machine_s_first_states_see_the_message_that_entered_its_host() {
    picking(lock()).assert_notes(["Some(\"door\")"]);
    picking(lock().messages(|_| Some("converted"))).assert_notes(["Some(\"converted\")"]);
    picking(lock().messages(|_| None))
        .assert_notes(["None"])
        .send("open")
        .assert_state(Thief::Pick);
}

#[test]
fn no_rule_from_anywhere_wakes_a_corpse_under_a_push() {
    key! {
        #[fsm(on("hit" => restart(Reel), "stun" => push(Stun)))]
        enum Body { #[fsm(final)] Corpse, Reel, #[fsm(after(ms(20) => pop()))] Stun }
    }
    let mut test = running::<Body>([]);
    test.send("stun").send("hit").assert_state(Body::Stun).ticks(2).assert_state(Body::Corpse);
}
