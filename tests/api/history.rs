//! States that resume where they were.

use self::Boss::*;
use crate::support::*;

key! {
    enum Boss {
        Stagger,
        #[fsm(history)] Calm,
            #[fsm(parent = Calm)] Wait,
            #[fsm(parent = Calm)] Melee,
                #[fsm(parent = Melee)] Jab,
                #[fsm(parent = Melee)] Slam,
        #[fsm(parallel, history = deep)] Rage,
            #[fsm(parent = Rage)] Voice,
                #[fsm(parent = Voice)] Growl,
                #[fsm(parent = Voice)] Roar,
            #[fsm(parent = Rage)] Attack,
                #[fsm(parent = Attack)] Stomp,
                #[fsm(parent = Attack)] Breath,
                    #[fsm(parent = Breath)] Inhale,
                    #[fsm(parent = Breath)] Flame,
    }
}

fn after(path: &[Boss]) -> Test<Boss> {
    let mut test = running([]);
    for &state in path {
        test.set_current_state(state);
    }
    test
}

#[test]
fn the_first_entry_takes_the_initial_states() {
    after(&[Calm]).assert_active([Calm, Wait]);
    after(&[Rage]).assert_active([Rage, Voice, Growl, Attack, Stomp]);
}

#[test]
fn shallow_history_resumes_one_level() {
    after(&[Slam, Stagger, Calm]).assert_active([Calm, Melee, Jab]);
    after(&[Slam, Calm]).assert_active([Calm, Melee, Jab]);
}

#[test]
fn deep_history_resumes_every_layer() {
    after(&[Roar, Flame, Stagger, Rage]).assert_active([Rage, Voice, Roar, Attack, Breath, Flame]);
}

#[test]
fn a_target_overrides_history_only_where_it_chooses() {
    after(&[Slam, Stagger, Wait]).assert_active([Calm, Wait]);
    after(&[Roar, Flame, Stagger, Growl])
        .assert_active([Rage, Voice, Growl, Attack, Breath, Flame]);
}

#[test]
fn deep_history_applies_only_on_its_own_entry_and_on_the_path_remembered() {
    after(&[Flame, Breath]).assert_state(Inhale);
    after(&[Flame, Stomp, Stagger, Breath]).assert_state(Inhale);
}

#[test]
fn an_unregistered_leaf_is_ignored_innermost_first() {
    after(&[Flame, Stagger]).unregister(Flame).set_current_state(Rage).assert_state(Inhale);
    after(&[Slam, Stagger]).unregister(Jab).set_current_state(Calm).assert_state(Wait);
}

#[test]
fn stop_forgets_history() {
    after(&[Slam, Stagger]).start_in(Calm).assert_active([Calm, Wait]);
}

#[test]
fn off_the_remembered_path_a_history_further_in_still_applies() {
    key! {
        enum Menu {
            #[fsm(history = deep)] Open,
                #[fsm(parent = Open)] Map,
                #[fsm(parent = Open, history)] Bag,
                    #[fsm(parent = Bag)] Food,
                    #[fsm(parent = Bag)] Tools,
            Closed,
        }
    }
    let mut test = stopped([]);
    test.start_in(Menu::Tools).set_current_state(Menu::Map).set_current_state(Menu::Closed);
    test.set_current_state(Menu::Bag).assert_active([Menu::Open, Menu::Bag, Menu::Tools]);
}

#[test]
fn an_update_that_asks_for_a_parent_resumes_it_too() {
    let mut test = running([(Stagger, goes(Hook::Update, Calm))]);
    test.set_current_state(Slam).set_current_state(Stagger).clear_log().tick();
    test.assert_log([Update(Stagger), Exit(Stagger), Enter(Calm), Enter(Melee), Enter(Jab)]);
}
