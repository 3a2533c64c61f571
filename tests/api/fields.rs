//! Variants with fields: how values get in, are read and change. `saved_fields` has what snapshots do with them.

use self::Move::*;
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Attack,
    Hit { force: f32 },
    Use(u8),
    Look,
}

#[derive(Default)]
pub struct Hero {
    foe: Option<u32>,
    seen: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(context = Hero, message = Input, state = (), unsaved)]
#[fsm(on(Input::Hit { force } => Stagger { force: *force }), on(Input::Use(item) => queue(Drink(*item))))]
pub enum Move {
    #[fsm(on(Input::Attack => Attack { combo: 1 }))]
    #[fsm(when(|hero| hero.foe.is_some() => Fight { foe: hero.foe.unwrap() }))]
    Idle,
    #[fsm(on(Input::Attack if combo < 3 => Attack { combo: combo + 1 }), after(ms(400) => finish()), done = Idle)]
    Attack { combo: u8 },
    #[fsm(after(Duration::from_secs_f32(force) => Idle), cooldown = Duration::ZERO.mul_f32(force), final)]
    Down { force: f32 },
    #[fsm(after(Duration::from_secs_f32(force) => Idle))]
    Stagger { force: f32 },
    #[fsm(after(ms(100) => |hero| Fight { foe: hero.foe.unwrap_or(0) }))]
    Drink(u8),
    #[fsm(history, done = Attack { combo: u8::try_from(foe).unwrap() })]
    Fight { foe: u32 },
    #[fsm(parent = Fight, default = Circle { laps: 0, radius: 2 }, when(laps >= 3 => Lunge { reach: radius }))]
    Circle { laps: u32, radius: u8 },
    #[fsm(parent = Fight, on(Input::Look => finish()))]
    Lunge { reach: u8 },
}

type Test = FsmTest<'static, Move>;

fn hero(states: impl IntoIterator<Item = (MoveKey, FnState<Move>)>) -> Test {
    let mut fsm = FsmManager::new();
    for (key, state) in states {
        fsm.replace_state(key, state).unwrap();
    }
    let mut test = FsmTest::new(fsm, Hero::default());
    test.start().clear_log();
    test
}

fn committed() -> (MoveKey, FnState<Move>) {
    (MoveKey::Attack, FnState::<Move>::new().exit_guard(|_, _| false))
}

const CIRCLE: Move = Circle { laps: 0, radius: 2 };

#[test]
fn a_rule_reads_its_own_fields_and_gives_the_target_s() {
    let mut test = hero([]);
    test.send(Input::Attack).send(Input::Attack).send(Input::Attack).send(Input::Attack);
    let [one, two, three] = [1, 2, 3].map(|combo| Attack { combo });
    test.assert_transitions([
        Exit(Idle),
        Enter(one),
        Exit(one),
        Enter(two),
        Exit(two),
        Enter(three),
    ]);
    test.assert_state(MoveKey::Attack).assert_state(three);
    assert!(!test.fsm().is_in(two));
}

#[test]
fn a_rule_of_the_enum_enters_again_with_each_new_value_and_its_delay_follows() {
    let mut test = hero([]);
    let [light, heavy] = [0.125, 0.5].map(|force| Stagger { force });
    test.send(Input::Hit { force: 0.125 }).send(Input::Hit { force: 0.5 }).advance(ms(490));
    test.assert_transitions([Exit(Idle), Enter(light), Exit(light), Enter(heavy)]);
    test.tick().assert_transitions([Exit(heavy), Enter(Idle)]);
}

#[test]
fn a_buffered_press_keeps_its_argument_through_a_finish() {
    let mut test = hero([committed()]);
    test.send(Input::Attack).send(Input::Use(4)).send(Input::Use(7)).clear_log();
    assert_eq!(
        test.fsm().view().to_string(),
        "Attack { combo: 1 } for 0ns, timer to finish() in 400ms, Drink(7) queued"
    );
    test.advance(ms(400)).assert_transitions([
        Exit(Attack { combo: 1 }),
        Enter(Idle),
        Exit(Idle),
        Enter(Drink(7)),
    ]);
}

#[test]
fn the_target_of_an_after_is_worked_out_when_it_fires_and_an_initial_state_takes_its_default() {
    let mut test = hero([]);
    test.send(Input::Use(1)).clear_log().advance(ms(90)).arrange(|hero| hero.foe = Some(8));
    test.tick().assert_transitions([Exit(Drink(1)), Enter(Fight { foe: 8 }), Enter(CIRCLE)]);
}

#[test]
fn hooks_read_and_edit_fields_and_rules_see_the_change() {
    let lap = FnState::<Move>::new().update(|hero, fsm| {
        fsm.edit_fields(|it| {
            if let Circle { laps, .. } = it {
                *laps += 1;
            }
        });
        hero.seen.push(format!(
            "{:?} in {:?}",
            fsm.own_state().unwrap(),
            fsm.fields_of(MoveKey::Fight).unwrap()
        ));
    });
    let mut test = hero([(MoveKey::Circle, lap)]);
    test.set_current_state(Fight { foe: 2 }).clear_log().ticks(3);
    test.assert_transitions([Exit(Circle { laps: 3, radius: 2 }), Enter(Lunge { reach: 2 })]);
    assert_eq!(test.context().seen[0], "Circle { laps: 1, radius: 2 } in Fight { foe: 2 }");
    test.step(|fsm, _| fsm.set_fields(Fight { foe: 3 })).send(Input::Look);
    test.assert_transitions([
        Exit(Lunge { reach: 2 }),
        Exit(Fight { foe: 3 }),
        Enter(Attack { combo: 3 }),
    ]);
}

#[test]
fn setting_fields_changes_no_timer_and_needs_an_active_state() {
    let stray = FnState::<Move>::new().update(|_, fsm| fsm.set_fields(Drink(1)));
    let mut test = hero([(MoveKey::Idle, stray)]);
    test.send(Input::Hit { force: 0.125 })
        .step(|fsm, _| fsm.set_fields(Stagger { force: 9.0 }))
        .clear_log();
    test.advance(ms(125)).assert_transitions([Exit(Stagger { force: 9.0 }), Enter(Idle)]);
    let error = test.call(|fsm, hero| fsm.update(hero, ms(1))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`Move::Drink` is not active, so its fields cannot be set: use `set_current_state` to enter it"
    );
    test.send(Input::Attack);
    assert_refused!(
        test.call(|fsm, _| fsm.edit_fields(|it| *it = Idle)),
        NotActive { state: MoveKey::Idle, .. }
    );
    test.assert_state(Attack { combo: 1 });
}

#[test]
fn each_visit_has_its_own_value() {
    let mut test = hero([]);
    let [first, second] = [1, 2].map(|combo| Attack { combo });
    test.set_current_state(first)
        .push_state(second)
        .push_state(Idle)
        .assert_paused([first, second]);
    assert!(test.fsm().is_paused(first) && !test.fsm().is_paused(Attack { combo: 3 }));
    test.clear_log().pop_state().pop_state().assert_paused::<Move>([]);
    test.assert_transitions([Exit(Idle), OnResume(second), Exit(second), OnResume(first)]);
}

#[test]
fn ending_nested_pushes_leaves_history_the_value_of_the_active_visit() {
    #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
    #[fsm(state = ())]
    enum Shop {
        #[fsm(history)]
        Open,
        #[fsm(parent = Open, default = Page(0))]
        Page(u8),
        Shut,
    }

    let mut test = FsmTest::new(FsmManager::<Shop>::new(), ());
    test.start().push_state(Shop::Page(1)).push_state(Shop::Open).set_current_state(Shop::Page(2));
    test.reset_to_state(Shop::Shut).set_current_state(Shop::Open).assert_state(Shop::Page(2));
}

#[test]
fn history_and_a_revert_bring_back_the_fields_that_were_left() {
    let mut test = hero([]);
    let (fight, lunge) = (Fight { foe: 5 }, Lunge { reach: 9 });
    test.set_current_state(fight).set_current_state(lunge).set_current_state(Idle);
    assert_eq!(test.fsm().previous_state(), Some(lunge));
    test.step(FsmManager::revert_to_previous_state).assert_active([fight, lunge]);
    test.set_current_state(Idle)
        .set_current_state(Fight { foe: 6 })
        .assert_active([Fight { foe: 6 }, lunge]);
}

#[test]
fn change_state_goes_by_the_variant() {
    let mut test = hero([]);
    test.send(Input::Attack)
        .clear_log()
        .step(|fsm, hero| fsm.change_state(hero, Attack { combo: 3 }));
    test.assert_log([]).assert_state(Attack { combo: 1 });
}

#[test]
fn no_value_is_invented_for_an_ancestor() {
    let mut test = hero([]);
    test.set_current_state(Fight { foe: 5 }).set_current_state(Idle).clear_log();
    let error = test.call(|fsm, hero| fsm.set_current_state(hero, Lunge { reach: 1 })).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`Move::Lunge` lies inside `Move::Fight`, which has fields and is not active: go to `Fight` first"
    );
    test.assert_log([]);
    let mut stopped = FsmManager::<Move>::new();
    assert_refused!(
        stopped.set_current_state(&mut Hero::default(), CIRCLE),
        NeedsFields { state: MoveKey::Fight, .. }
    );
}

#[test]
fn a_hook_s_timer_keeps_its_value_and_refuses_a_rival() {
    let timer = FnState::<Move>::new().update(|hero, fsm| {
        fsm.set_current_state_after(
            Down { force: if hero.seen.is_empty() { f32::NAN } else { 1.0 } },
            ms(50),
        );
        fsm.set_current_state_after(Drink(3), ms(30));
    });
    let mut test = hero([(MoveKey::Idle, timer)]);
    test.ticks(2).arrange(|hero| hero.seen.push("changed".into()));
    let error = test.call(|fsm, hero| fsm.update(hero, ms(10))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`Move::Idle` already has a timer to `Move::Down`, with other fields: call `cancel_timer` first"
    );
    test.arrange(|hero| hero.seen.clear()).tick().assert_transitions([Exit(Idle), Enter(Drink(3))]);
}

#[test]
fn a_failed_assertion_shows_the_fields() {
    let mut test = hero([]);
    test.send(Input::Attack).assert_active([MoveKey::Attack]);
    let message = panic_of(|| _ = test.assert_leaves([Attack { combo: 2 }]));
    assert!(
        message.starts_with(
            "expected to be in [\"Attack { combo: 2 }\"]\nmachine:\nAttack { combo: 1 } for 0ns"
        ),
        "{message}"
    );
    assert!(message.ends_with("Exit(Idle), Enter(Attack { combo: 1 })]"), "{message}");
}

#[test]
fn a_sub_machine_s_outcome_carries_its_fields_out() {
    #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
    #[fsm(context = Hero, message = Input, state = ())]
    enum Pick {
        #[fsm(on(Input::Use(item) => Picked(*item)))]
        Menu,
        #[fsm(final)]
        Picked(u8),
    }
    let pick = SubMachine::<Move, Pick>::new(|hero| hero).ends(|last| match last {
        Pick::Picked(item) => Some(Attack { combo: item }),
        Pick::Menu => None,
    });
    let mut test = hero([(MoveKey::Idle, FnState::extending(pick))]);
    test.send(Input::Use(2)).assert_transitions([Exit(Idle), Enter(Attack { combo: 2 })]);
}

#[test]
fn explain_judges_a_rule_by_the_fields() {
    let mut test = hero([]);
    test.set_current_state(Fight { foe: 1 });
    let why = |test: &Test| test.fsm().explain(test.context()).to_string();
    assert_eq!(why(&test), "Circle -> Lunge, when laps >= 3: does not hold");
    test.step(|fsm, _| fsm.set_fields(Circle { laps: 3, radius: 0 }));
    assert_eq!(why(&test), "Circle -> Lunge, when laps >= 3: fires");
}

#[test]
fn a_warm_machine_allocates_nothing_to_move_save_or_restore() {
    let (mut fsm, hero) = (FsmManager::<Move>::new(), &mut Hero::default());
    fsm.replace_state(MoveKey::Attack, committed().1).unwrap();
    fsm.start(hero).unwrap();
    let mut kept = fsm.snapshot();
    let mut round = |combo| {
        fsm.set_current_state(hero, Attack { combo }).unwrap();
        fsm.send(hero, Input::Use(combo)).unwrap();
        fsm.push_state(hero, Fight { foe: 1 }).unwrap();
        fsm.snapshot_into(&mut kept);
        fsm.reset_to_state(hero, Idle).unwrap();
        fsm.restore(&kept).unwrap();
        fsm.pop_state(hero).unwrap();
        fsm.update(hero, ms(400)).unwrap();
        assert_eq!(fsm.current_state(), Some(Drink(combo)));
    };
    round(1);
    assert_eq!(allocation_counter::measure(|| (2..9).for_each(&mut round)).count_total, 0);
}
