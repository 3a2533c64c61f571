//! A snapshot knows what it lacks, and a partial one is neither written nor restored.

use fsm_core::save::Saver;
use serde::{Deserialize, Serialize};

use self::Duty::*;
use crate::formats::reopen;
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Notes, message = &'static str, state = ())]
enum Duty {
    Wait,
    Shoot,
    #[fsm(unsaved)]
    Walk,
}

#[derive(Default, Serialize, Deserialize)]
struct Volley(u8);

impl<E: FsmKey> FsmState<E> for Volley {}

#[derive(Default)]
struct SavedVolley(u8);

impl FsmState<Duty> for SavedVolley {
    fn on_save(&self, save: &mut Saver) {
        save.put("shots", &self.0);
    }
}

/// The states that a snapshot names. They are the same whatever is running.
fn lacking(state: impl FsmState<Duty> + Send + Sync + 'static) -> Vec<String> {
    let mut test = stopped([]);
    test.step(|fsm, _| fsm.replace_state(Shoot, state));
    let named = |test: &Test<Duty>| match test.fsm().snapshot().check() {
        Err(FsmError::Unsaved { states, .. }) => states,
        other => other.map(|()| Vec::new()).unwrap(),
    };
    let at_first = named(&test);
    assert_eq!(named(test.start()), at_first);
    assert_eq!(named(test.set_current_state(Shoot).tick()), at_first);
    assert_eq!(named(test.push_state(Shoot).push_state(Wait)), at_first);
    at_first
}

fn inner(state: impl Fn() -> FnState<Duty> + Send + Sync + 'static) -> SubMachine<Duty, Duty> {
    SubMachine::<Duty, Duty>::new(|notes| notes).manager(move || machine([(Shoot, state())]))
}

#[test]
fn each_kind_of_state_that_may_hold_unsaved_data_is_named() {
    let delay = ms(30);
    let named = [
        lacking(Volley(0)),
        lacking(Box::new(Volley(0))),
        lacking(FnState::extending(Volley(0))),
        lacking(timed(30, Wait)),
        lacking(
            Sequence::<Duty>::new().run(move |_, fsm| fsm.set_current_state_after(Wait, delay)),
        ),
        lacking(Script::<Duty>::new(async |cue| cue.wait(ms(30)).await)),
        lacking(Fresh::<Volley>::default()),
        lacking(Fresh::new(|_: &Notes| SavedVolley(0))),
    ];
    assert_eq!(named, [["Duty::Shoot"]; 8]);
    assert_eq!(lacking(inner(|| FnState::extending(Volley(0)))), ["Duty::Shoot in Duty::Shoot"]);
}

#[test]
fn those_that_hold_nothing_or_save_it_are_not() {
    let named = [
        lacking(()),
        lacking(SavedVolley(0)),
        lacking(FnState::extending(SavedVolley(0)).update(|notes, _| notes.clear())),
        lacking(Sequence::<Duty>::new().wait(ms(30)).run(|notes, _| notes.clear())),
        lacking(Fresh::<SavedVolley>::default()),
        lacking(Fresh::new(|_: &Notes| ())),
        lacking(Fresh::new(|_: &Notes| SavedVolley(0)).saved()),
        lacking(inner(|| FnState::extending(SavedVolley(0)))),
    ];
    assert_eq!(named, [[""; 0]; 8]);
}

#[test]
fn a_partial_snapshot_is_neither_written_nor_restored() {
    let volley = || FnState::extending(Volley(0));
    let mut test = running([(Shoot, volley()), (Walk, volley())]);
    let partial = test.install_global(volley()).fsm().snapshot();
    test.set_current_state(Shoot).clear_log();
    assert_refused!(test.call(|fsm, _| fsm.restore(&partial)), Unsaved { .. });
    assert_refused!(test.call(|fsm, _| fsm.restore_fitted(&partial)), Unsaved { .. });
    test.assert_state(Shoot).assert_log([]);

    let error = partial.check().unwrap_err().to_string();
    assert_eq!(serde_json::to_string(&partial).unwrap_err().to_string(), error);
    let advice = "has fields and no `on_save`: if they are only settings, mark its variant or the enum \
                  `#[fsm(unsaved)]`; otherwise make them fields of its variant, move them to the context, or \
                  save them in `on_save`";
    let expected = [
        "the snapshot is partial, so a restore would not bring back all that these hold:".into(),
        format!("- the global state of Duty {advice}"),
        format!("- Duty::Shoot {advice}"),
    ];
    assert_eq!(error, expected.join("\n"));
}

#[test]
fn a_whole_manager_has_its_states_fields_and_needs_no_mark() {
    #[derive(Default, Serialize, Deserialize, FsmStateSet)]
    #[fsm(key = Duty)]
    struct Duties {
        wait: (),
        shoot: Volley,
        walk: (),
    }
    let fsm = FsmManager::from_set(Duties { shoot: Volley(2), ..Duties::default() });
    assert_refused!(fsm.snapshot().check(), Unsaved { .. });
    for opened in reopen::<FsmManager<Duty, Duties>>(&fsm) {
        assert_eq!(opened.unwrap().states().shoot.0, 2);
    }
}
