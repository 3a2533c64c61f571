//! Saves in JSON, RON and postcard. The files of version 1 in `tests/fixtures`
//! must open for ever: never write them again.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::Boss::*;
use crate::formats::{FORMATS, fixture, open, save};
use crate::support::*;

key! {
    #[fsm(parallel)]
    enum Boss {
        Mood,
            #[fsm(parent = Mood, history)] Calm,
                #[fsm(parent = Calm)] Wait,
                #[fsm(parent = Calm)] Pace,
            #[fsm(parent = Mood, after(ms(500) => Calm))] Rage,
        Arms,
            #[fsm(parent = Arms)] Swing,
            #[fsm(parent = Arms)] Block,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Count(u32);

impl FsmState<Boss> for Count {
    fn on_update(&mut self, _: &mut Notes, _: &mut FsmControl<Boss>) {
        self.0 += 1;
    }
}

#[derive(Debug, Default, Serialize, Deserialize, FsmStateSet)]
#[fsm(key = Boss)]
struct States {
    wait: (),
    pace: Count,
    rage: Fresh<Count>,
    swing: (),
    block: Fresh<Count>,
}

type Manager = FsmManager<Boss, States>;
type Post = Dispatcher<u8, String>;

/// A machine that fills every field of a snapshot.
fn boss() -> Test<Boss> {
    let swing = Sequence::<Boss>::new().wait(ms(5)).wait(ms(100));
    let global = FnState::extending(Sequence::<Boss>::new().wait(ms(900)));
    let mut test = running([(Swing, FnState::extending(swing))]);
    test.install_global(global.enter(|_, fsm| fsm.set_current_state_after(Wait, ms(800))));
    test.set_current_state(Pace).tick().set_current_state(Rage).queue_state(Block).tick();
    test
}

fn manager() -> Manager {
    let (mut fsm, notes) = (Manager::default(), &mut Notes::new());
    for state in [Pace, Rage] {
        fsm.set_current_state(notes, state).unwrap();
        fsm.update(notes, ms(10)).unwrap();
    }
    fsm
}

/// A dispatcher with telegrams waiting, and one not yet reported as undelivered.
fn post() -> Post {
    let mut post = Post::new();
    for (to, delay) in [(1, 0), (2, 0), (3, 2500), (4, 1250)] {
        post.send_after(0, to, format!("for {to}"), ms(delay));
    }
    post.advance(ms(1100));
    post.deliver(|_, it| (it.to == 2).then_some(Err::<(), _>("asleep"))).unwrap_err();
    post
}

/// Checks that a new save and the fixture both open as `value`, and that no part of one does.
fn assert_saves<T: Serialize + DeserializeOwned, K: PartialEq + Debug>(
    name: &str,
    value: &T,
    essence: impl Fn(&T) -> K,
) {
    for format in FORMATS {
        let saved = save(format, value);
        for bytes in [&saved, &fixture(&format!("{name}-v1.{format}"))] {
            assert_eq!(essence(&open(format, bytes).unwrap()), essence(value), "{format}");
        }
        assert!((0..saved.len()).all(|end| open::<T>(format, &saved[..end]).is_err()), "{format}");
    }
}

#[test]
fn a_snapshot_opens_whole_or_not_at_all() {
    assert_saves("snapshot", &boss().fsm().snapshot(), Clone::clone);
}

#[test]
fn a_manager_opens_whole_or_not_at_all() {
    assert_saves("manager", &manager(), |fsm| (fsm.snapshot(), format!("{:?}", fsm.states())));
}

#[test]
fn a_dispatcher_opens_whole_or_not_at_all() {
    assert_saves("dispatcher", &post(), Clone::clone);
}

#[test]
fn a_loaded_dispatcher_has_the_default_reply_limit() {
    let mut strict = post();
    strict.set_reply_limit(0);
    assert_eq!(open::<Post>("json", &save("json", &strict)).unwrap(), post());
}

#[test]
fn a_restored_fixture_plays_on_as_the_original() {
    let future = boss().clear_log().ticks(90).log().to_vec();
    assert!([Block, Pace, Wait].iter().all(|&state| future.contains(&Enter(state))));
    let snapshot = open("postcard", &fixture("snapshot-v1.postcard")).unwrap();
    boss().stop().step(|fsm, _| fsm.restore(&snapshot)).clear_log().ticks(90).assert_log(future);
}

#[test]
fn a_save_opens_after_variants_are_reordered_and_added() {
    key! {
        #[fsm(parallel)]
        enum Sequel {
            Arms,
                #[fsm(parent = Arms)] Throw,
                #[fsm(parent = Arms)] Block,
                #[fsm(parent = Arms)] Swing,
            Mood,
                #[fsm(parent = Mood)] Rage,
                #[fsm(parent = Mood, history)] Calm,
                    #[fsm(parent = Calm)] Doze,
                    #[fsm(parent = Calm)] Pace,
                    #[fsm(parent = Calm)] Wait,
        }
    }
    for format in FORMATS {
        let snapshot = open(format, &fixture(&format!("snapshot-v1.{format}"))).unwrap();
        let mut test = stopped::<Sequel>([]);
        test.step(|fsm, _| fsm.restore(&snapshot));
        test.assert_active([Sequel::Arms, Sequel::Swing, Sequel::Mood, Sequel::Rage])
            .advance(ms(490));
        test.assert_active([Sequel::Arms, Sequel::Block, Sequel::Mood, Sequel::Calm, Sequel::Pace]);
    }
}

/// The error of a restore that must fail and change nothing.
#[track_caller]
fn refusal(snapshot: &Snapshot<Boss>) -> FsmError<Boss> {
    let mut test = running::<Boss>([]);
    let before = test.tick().clear_log().fsm().snapshot();
    let error = test.call(|fsm, _| fsm.restore(snapshot)).unwrap_err();
    assert_eq!(test.assert_log([]).fsm().snapshot(), before);
    error
}

/// A JSON fixture with the values at some pointers replaced.
fn edited<T: DeserializeOwned>(name: &str, edits: &[(&str, Value)]) -> Result<T, String> {
    let mut save: Value = open("json", &fixture(&format!("{name}-v1.json"))).unwrap();
    for (pointer, value) in edits {
        *save.pointer_mut(pointer).unwrap() = value.clone();
    }
    serde_json::from_value(save).map_err(|error| error.to_string())
}

fn active(states: &[&str]) -> (&'static str, Value) {
    let visit = |state| json!({ "state": state, "nanos": 0, "previous": null });
    ("/active", states.iter().map(visit).collect())
}

#[test]
fn an_unknown_state_is_named_wherever_it_stands() {
    let expected = "the snapshot names the state \"Gone\", which `Boss` does not have: use \
                    `restore_fitted` to go on without it, or give a renamed variant `#[fsm(alias = OldName)]`";
    let pointers = "/active/1/state /active/1/previous /history/0 /timers/0/owner /timers/0/to /queued/0 \
                    /bookmarks/0/owner";
    for pointer in pointers.split(' ') {
        let snapshot = edited("snapshot", &[(pointer, json!("Gone"))]).unwrap();
        assert_eq!(refusal(&snapshot).to_string(), expected);
    }
    let manager = edited::<Manager>("manager", &[("/snapshot/history/0", json!("Gone"))]);
    assert_eq!(manager.unwrap_err(), expected);
}

#[test]
fn an_impossible_configuration_is_explained() {
    let off = || ("/global_enabled", json!(false));
    let none = |pointer| (pointer, json!([]));
    let cases = [
        (vec![active(&["Mood", "Mood"])], "`Mood` is active twice"),
        (vec![active(&["Swing", "Block"])], "`Swing` and `Block` cannot both be active"),
        (vec![active(&["Mood", "Pace"])], "`Pace` is active without its parent `Calm`"),
        (vec![active(&["Mood", "Rage"])], "`Boss` lacks its layer `Arms`"),
        (vec![active(&["Mood", "Rage", "Arms"])], "`Arms` has no active child"),
        (vec![active(&[])], "the global state is enabled and nothing is active"),
        (vec![active(&[]), off()], "`Pace` is remembered and nothing is active"),
        (
            vec![active(&[]), off(), none("/history"), none("/timers")],
            "`Block` is queued and nothing is active",
        ),
        (vec![("/active/1/previous", json!("Rage"))], "`Rage` comes after itself"),
        (vec![("/history", json!(["Pace", "Wait"]))], "`Wait` is remembered beside `Pace`"),
        (vec![("/queued", json!(["Block", "Swing"]))], "`Swing` has two queued states"),
        (vec![("/timers/0/owner", json!("Wait"))], "`Wait` has a timer and is not active"),
        (vec![("/bookmarks/0/owner", json!("Wait"))], "`Wait` has a sequence and is not active"),
        (vec![off()], "the global state has a timer and is not enabled"),
    ];
    for (edits, reason) in cases {
        assert_eq!(
            refusal(&edited("snapshot", &edits).unwrap()).to_string(),
            format!(
                "the snapshot does not fit this chart, because {reason}: use `restore_fitted` to keep what does fit"
            )
        );
    }
}

#[test]
fn a_newer_version_is_named_before_its_fields_are_read() {
    let newer = |what| match what {
        "snapshot" => "the snapshot has format version 4, and this release reads versions 1 to 3",
        _ => "the dispatcher has format version 2, and this release reads version 1",
    };
    let errors = [
        (open::<Snapshot<Boss>>("json", br#"{"version":4,"novelty":0}"#).unwrap_err(), "snapshot"),
        (open::<Snapshot<Boss>>("ron", b"(version:4,novelty:0)").unwrap_err(), "snapshot"),
        (
            open::<Manager>("json", br#"{"snapshot":{"version":4,"novelty":0}}"#).unwrap_err(),
            "snapshot",
        ),
        (open::<Post>("json", br#"{"version":2,"novelty":0}"#).unwrap_err(), "dispatcher"),
    ];
    for (error, what) in errors {
        assert!(error.contains(newer(what)), "{error}");
    }

    let mut bytes = fixture("snapshot-v1.postcard");
    bytes[0] = 4;
    assert_eq!(
        refusal(&open("postcard", &bytes).unwrap()).to_string(),
        "the snapshot has format version 4, which this release cannot read: open it with the release \
         that saved it, or a later one"
    );
}

#[test]
fn absurd_lengths_are_an_error_and_not_an_allocation() {
    let with_length = |head: &[u8]| [head, &save("postcard", &(usize::MAX / 2))].concat();
    let cut_short = "Hit the end of buffer, expected more data";
    // The number of active states, the length of a name, and the number of telegrams.
    assert_eq!(open::<Snapshot<Boss>>("postcard", &with_length(&[1, 1])).unwrap_err(), cut_short);
    assert_eq!(
        open::<Snapshot<Boss>>("postcard", &with_length(&[1, 1, 1])).unwrap_err(),
        cut_short
    );
    assert_eq!(open::<Post>("postcard", &with_length(&[1, 0, 0, 0])).unwrap_err(), cut_short);
}

#[test]
fn absurd_times_and_places_do_no_harm() {
    let times = ["/active/3/nanos", "/timers/0/nanos_left", "/bookmarks/1/nanos"];
    let mut edits = times.map(|pointer| (pointer, json!(u64::MAX))).to_vec();
    edits.push(("/bookmarks/0/step", json!(u32::MAX)));
    let snapshot = edited("snapshot", &edits).unwrap();
    boss().step(|fsm, _| fsm.restore(&snapshot)).ticks(60).assert_active([Mood, Rage, Arms, Block]);
}

#[test]
fn a_dispatchers_tickets_are_checked() {
    let refusal = |pointer, value| edited::<Post>("dispatcher", &[(pointer, value)]).unwrap_err();
    assert_eq!(
        refusal("/next_number", json!(3)),
        "the dispatcher's ticket 3 is repeated, or was never issued"
    );
    assert_eq!(
        refusal("/next_number", json!(u64::MAX)),
        "the dispatcher claims more telegrams than can be sent"
    );
    let (first, ..) = post().waiting().next().unwrap();
    assert_eq!(
        refusal("/waiting/1/0", json!(first)),
        "the dispatcher's ticket 3 is repeated, or was never issued"
    );
}
