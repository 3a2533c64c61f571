//! Timers that hooks set, and those that `after` declares.

use crate::support::{Flat::*, *};

key! {
    enum Fuse {
        #[fsm(after(ms(30) => Bang))] Lit,
        #[fsm(after(ms(50) => Lit, ms(20) => Bang, ms(20) => Dud))] Racing,
        #[fsm(after(Duration::MAX => Bang))] Dud,
        Bang,
    }
}

fn sets(timers: &'static [(Flat, u64)]) -> FnState<Flat> {
    on(Hook::Enter, move |fsm| {
        for &(target, millis) in timers {
            fsm.set_current_state_after(target, ms(millis));
        }
    })
}

#[test]
fn a_timer_fires_after_the_pass_in_which_it_is_due() {
    let mut test = running([(A, timed(20, B))]);
    test.ticks(2).assert_log([Update(A), Update(A), Exit(A), Enter(B)]);
    running([]).advance(ms(29)).assert_state(Fuse::Lit).advance(ms(1)).assert_state(Fuse::Bang);
}

#[test]
fn a_timer_runs_on_game_time() {
    let mut test = running([(A, timed(20, B))]);
    test.set_dt(Duration::ZERO).ticks(100).assert_state(A);
    test.step(|fsm, notes| fsm.fixed_update(notes, ms(99))).assert_state(A);
    test.set_dt(ms(20)).tick().assert_state(B);
}

#[test]
fn a_timer_ends_with_its_visit() {
    running([(A, timed(20, C))]).set_current_state(B).ticks(5).assert_state(B);
    let mut test = running([]);
    test.ticks(2).set_current_state(Fuse::Lit).ticks(2).assert_state(Fuse::Lit);
    test.tick().assert_state(Fuse::Bang);
    let on_exit = on(Hook::Exit, |fsm| fsm.set_current_state_after(C, ms(10)));
    running([(A, on_exit)]).set_current_state(A).ticks(5).assert_state(A);
}

#[test]
fn the_sooner_time_is_kept_for_one_target() {
    let every_update = on(Hook::Update, |fsm| fsm.set_current_state_after(B, ms(30)));
    running([(A, every_update)]).ticks(3).assert_state(A).tick().assert_state(B);
    running([(A, sets(&[(B, 90), (B, 10), (B, 50)]))]).tick().assert_state(B);
    running([(Fuse::Lit, timed(10, Fuse::Bang))]).tick().assert_state(Fuse::Bang);
    running([(Fuse::Lit, timed(90, Fuse::Bang))]).ticks(3).assert_state(Fuse::Bang);
}

#[test]
fn due_timers_fire_soonest_first_and_ties_in_the_order_set() {
    running([(A, sets(&[(B, 9), (C, 8)]))]).tick().assert_transitions([Exit(A), Enter(C)]);
    running([(A, sets(&[(C, 9), (B, 9)]))]).tick().assert_transitions([Exit(A), Enter(C)]);
    stopped([]).start_in(Fuse::Racing).set_dt(ms(99)).tick().assert_state(Fuse::Bang);
    running([(Fuse::Lit, timed(30, Fuse::Dud))]).ticks(3).assert_state(Fuse::Bang);
}

#[test]
fn cancel_timers_cancels_declared_ones_too() {
    let state = timed(10, Fuse::Dud).enter(|_, fsm| fsm.cancel_timers());
    running([(Fuse::Lit, state)]).ticks(9).assert_transitions([]);
    let postponed = on(Hook::Message, |fsm| {
        fsm.cancel_timers();
        fsm.set_current_state_after(Fuse::Bang, ms(50));
    });
    let mut test = running([(Fuse::Lit, postponed)]);
    test.send("wait").ticks(4).assert_state(Fuse::Lit).tick().assert_state(Fuse::Bang);
}

#[test]
fn a_zero_delay_fires_in_the_next_update_of_any_kind() {
    let mut test = running([(A, timed(0, B))]);
    test.send("no pass").assert_transitions([]).tick().assert_transitions([Exit(A), Enter(B)]);
    test.set_current_state(A).clear_log();
    test.step(|fsm, notes| fsm.late_update(notes, ms(1))).assert_transitions([Exit(A), Enter(B)]);
}

#[test]
fn without_exact_time_a_timer_carries_nothing_and_fires_once_an_update() {
    key! {
        #[fsm(exact_time = false)]
        enum Coarse { #[fsm(after(ms(20) => Ring))] Wait, #[fsm(after(Duration::ZERO => Ring))] Ring }
    }
    use Coarse::*;
    let mut test = running::<Coarse>([]);
    test.set_dt(ms(500)).tick().assert_transitions([Exit(Wait), Enter(Ring)]);
    assert_eq!(test.fsm().time_in_state(), Duration::ZERO);
    test.set_dt(Duration::MAX).tick().assert_transitions([Exit(Ring), Enter(Ring)]);
}

#[test]
fn huge_delays_and_steps_neither_panic_nor_fire_early() {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    let never = on(Hook::Update, |fsm| fsm.set_current_state_after(B, Duration::MAX));
    running([(A, never)]).set_dt(CENTURY).ticks(5).assert_state(A);
    stopped([]).start_in(Fuse::Dud).set_dt(CENTURY).ticks(5).assert_state(Fuse::Dud);
    let distant = on(Hook::Enter, |fsm| fsm.set_current_state_after(B, CENTURY));
    let mut test = running([(A, distant)]);
    test.set_dt(CENTURY.saturating_sub(ms(1)))
        .tick()
        .assert_state(A)
        .set_dt(ms(1))
        .tick()
        .assert_state(B);
    running([]).set_dt(Duration::MAX).tick().assert_state(Fuse::Bang);
}

#[test]
fn a_timer_still_works_once_time_in_state_has_saturated() {
    let mut test = running([(A, on(Hook::Message, |fsm| fsm.set_current_state_after(B, ms(20))))]);
    test.set_dt(Duration::MAX).tick().send("now").set_dt(ms(10));
    test.tick().assert_state(A).tick().assert_state(B);
}

#[test]
fn a_refused_timer_fails_once() {
    let mut test = running([(A, sets(&[(B, 10), (C, 30)]))]);
    assert_refused!(test.unregister(B).try_tick(), NotRegistered { state: B, .. });
    test.tick().assert_state(A).tick().assert_state(C);
}

#[test]
fn a_machines_first_timer_fires_in_the_update_that_set_it_if_it_is_due() {
    key! {
        enum Trap {
            #[fsm(when(|_| true => Sprung))] Armed,
            #[fsm(after(Duration::ZERO => Spent))] Sprung,
                #[fsm(parent = Sprung)] Snap,
            Spent,
        }
    }
    use Trap::*;
    let expected =
        [Exit(Armed), Enter(Sprung), Enter(Snap), Exit(Snap), Exit(Sprung), Enter(Spent)];
    running([]).tick().assert_transitions(expected);
}

#[test]
fn a_timer_ends_with_a_visit_that_its_own_update_ends() {
    let state = timed(30, C).update(|_, fsm| fsm.set_current_state(B));
    running([(A, state)]).ticks(5).assert_transitions([Exit(A), Enter(B)]);
}

#[test]
fn the_manager_cancels_those_of_every_visit() {
    key! { enum Fuse { #[fsm(after(ms(10) => Gone))] Lit, Gone } }
    let mut test = running::<Fuse>([]);
    test.call(|fsm, _| fsm.cancel_timers());
    test.ticks(9).assert_transitions([]);

    let mut test =
        running([(Hero::Basic, timed(10, Hero::Wing)), (Hero::Ground, timed(10, Hero::Air))]);
    test.install_global(timed(10, Hero::Dead)).clear_log().call(|fsm, _| fsm.cancel_timers());
    test.ticks(9).assert_transitions([]);
}
