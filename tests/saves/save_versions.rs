//! Each version of the format. A fixture is never written again.

use fsm_core::save::{Restorer, Saver};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::Boss::*;
use crate::formats::{ALL_FORMATS, fixture, open, reopen, save};
use crate::support::*;

key! {
    #[fsm(parallel, exact_time = false)]
    enum Boss {
        #[fsm(after(ms(5) => Pace))] Mood,
            #[fsm(parent = Mood, history)] Calm,
                #[fsm(parent = Calm)] Wait,
                #[fsm(parent = Calm)] Pace,
            #[fsm(parent = Mood, after(ms(500) => Calm))] Rage,
                #[fsm(parent = Rage)] Roar,
        Arms,
            #[fsm(parent = Arms)] Swing,
            #[fsm(parent = Arms)] Block,
            #[fsm(parent = Arms, after(ms(70) => pop(), ms(80) => push(Swing), ms(90) => reset(Block)))]
            Parry,
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Hits(u32);

impl FsmState<Boss> for Hits {
    fn on_save(&self, save: &mut Saver) {
        save.put("hits", &self.0);
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0 = save.get("hits").unwrap_or(self.0);
    }
}

#[derive(Debug, Default, Serialize, Deserialize, FsmStateSet)]
#[fsm(key = Boss)]
struct States {
    wait: (),
    pace: (),
    roar: Hits,
    swing: (),
    block: Fresh<Hits>,
    parry: (),
    #[fsm(skip)]
    level: u8,
}

/// It runs a machine that runs another.
fn parry() -> FnState<Boss> {
    let innermost = || FnState::extending(SubMachine::<Flat, Flat>::new(|notes| notes));
    let inner = SubMachine::<Boss, Flat>::new(|notes| notes);
    FnState::extending(inner.manager(move || machine([(Flat::A, innermost())])))
}

/// Fills every field of a snapshot, and has every kind of plan.
fn snapshot() -> Snapshot<Boss> {
    let mut test = running([
        (Swing, FnState::extending(Sequence::<Boss>::new().wait(ms(5)).wait(ms(100)))),
        (Block, FnState::extending(Hits(300))),
        (Rage, on(Hook::Enter, |_| panic!("boom"))),
        (Parry, parry()),
    ]);
    test.install_global(timed(800, Wait)).set_current_state(Parry).tick().push_state(Swing);
    test.queue_state(Block).tick();
    panic_of(|| _ = test.set_current_state(Rage));
    test.fsm().snapshot()
}

fn manager() -> FsmManager<Boss, States> {
    let mut fsm = FsmManager::from_set(States { roar: Hits(7), level: 3, ..States::default() });
    fsm.set_current_state(&mut Notes::new(), Block).unwrap();
    fsm.update(&mut Notes::new(), ms(10)).unwrap();
    fsm
}

#[test]
fn version_3_is_written_and_read_as_its_fixtures() {
    for format in ALL_FORMATS {
        let bytes = fixture(&format!("snapshot-v3.{format}"));
        assert_eq!(save(format, &snapshot()), bytes, "{format}");
        assert_eq!(save(format, &restored(format, &bytes)), bytes, "{format}");

        let bytes = fixture(&format!("manager-v3.{format}"));
        assert_eq!(save(format, &manager()), bytes, "{format}");
        assert_eq!(save(format, &open::<FsmManager<Boss, States>>(format, &bytes).unwrap()), bytes);
    }
}

/// The snapshot of a machine that has opened a save.
fn restored(format: &str, save: &[u8]) -> Snapshot<Boss> {
    let mut fsm = machine([(Block, FnState::extending(Hits(300))), (Parry, parry())]);
    fsm.restore(&open(format, save).unwrap()).unwrap();
    fsm.snapshot()
}

#[test]
fn version_2_opens_as_the_machine_that_was_saved() {
    for format in ALL_FORMATS {
        let bytes = fixture(&format!("snapshot-v2.{format}"));
        let mut expected = json!(snapshot());
        // Version 2 did not say which steps a sequence had.
        expected["plans"].as_array_mut().unwrap().retain(|plan| plan["kind"] != "steps");
        assert_eq!(json!(restored(format, &bytes)), expected, "{format}");
        // Version 2 could not write this manager in bitcode.
        if format != "bitcode" {
            let bytes = fixture(&format!("manager-v2.{format}"));
            let opened: FsmManager<Boss, States> = open(format, &bytes).unwrap();
            assert_eq!(json!(opened), json!(manager()), "{format}");
        }
    }
}

#[test]
fn a_save_can_be_part_of_a_larger_one() {
    type Game = (u8, Snapshot<Boss>, FsmManager<Boss, States>, u8);
    let game: Game = (1, snapshot(), manager(), 2);
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    let named = open("ron", ron::ser::to_string_pretty(&game, named).unwrap().as_bytes());
    let value: ron::Value = open("ron", &save("ron", &game)).unwrap();
    let through_value = value.into_rust().map_err(|error| error.to_string());
    for opened in reopen::<Game>(&game).into_iter().chain([named, through_value]) {
        assert_eq!(json!(opened.unwrap()), json!(game));
    }
}

key! { enum Untimed { Idle, Stun } }
key! { enum Timed { Idle, #[fsm(after(ms(3000) => Idle))] Stun } }

fn stunned_in_version_1(timers: &Value) -> Value {
    let active = json!([{ "state": "Stun", "nanos": 2_000_000_000, "previous": "Idle" }]);
    json!({
        "version": 1, "global_enabled": true, "active": active, "history": [], "timers": timers,
        "queued": [], "bookmarks": [],
    })
}

/// What a save gives as it is, and once it has been written again without being restored.
fn views<E: TestKey>(save: Value) -> Vec<String> {
    let snapshot: Snapshot<E> = serde_json::from_value(save).unwrap();
    let view = |snapshot: Snapshot<E>| {
        stopped([]).step(|fsm, _| fsm.restore(&snapshot)).fsm().view().to_string()
    };
    reopen(&snapshot).map(Result::unwrap).into_iter().chain([snapshot]).map(view).collect()
}

#[test]
fn version_1_keeps_exactly_the_timers_that_it_has() {
    assert_eq!(views::<Timed>(stunned_in_version_1(&json!([]))), ["Stun for 2s"; 4]);
    let timers = json!([{ "owner": "Stun", "to": "Idle", "nanos_left": 1_000_000_000 }]);
    let expected = ["Stun for 2s, timer to Idle in 1s"; 4];
    assert_eq!(views::<Untimed>(stunned_in_version_1(&timers)), expected);
}

#[test]
fn a_machine_from_version_1_saves_its_timer_as_declared() {
    let timers = json!([{ "owner": "Stun", "to": "Idle", "nanos_left": 1_000_000_000 }]);
    let mut fsm = FsmManager::<Timed>::new();
    fsm.restore(&serde_json::from_value(stunned_in_version_1(&timers)).unwrap()).unwrap();
    assert_eq!(views::<Untimed>(json!(fsm.snapshot())), ["Stun for 2s"; 4]);
}

#[test]
fn version_1_can_be_fitted() {
    key! { enum Nested { Idle, Hurt, #[fsm(parent = Hurt)] Stun } }
    let mut fsm = FsmManager::<Nested>::new();
    fsm.restore_fitted(&serde_json::from_value(stunned_in_version_1(&json!([]))).unwrap()).unwrap();
    assert_eq!(fsm.view().to_string(), "Hurt for 0ns\n  Stun for 2s");
}

/// The error of reading `save` as a value and as text, in both of which its keys are sorted.
fn errors<T: for<'de> Deserialize<'de>>(save: &Value) -> [String; 2] {
    let read = [T::deserialize(save), serde_json::from_str(&save.to_string())];
    read.map(|read| read.err().unwrap().to_string())
}

#[test]
fn a_later_version_is_named_even_if_its_number_comes_last() {
    let later =
        json!({ "alarms": [{ "version": 1 }], "global_enabled": 3, "version": 9, "zones": [] });
    let manager = json!({ "brain": {}, "snapshot": later, "states": 0 });
    let post = json!({ "lanes": [[]], "now": 5, "version": 9, "waiting": {} });
    let found = [
        errors::<Snapshot<Boss>>(&later),
        errors::<FsmManager<Boss, States>>(&manager),
        errors::<Dispatcher<u8, u8>>(&post),
    ];
    for error in found.as_flattened() {
        assert!(error.contains("has format version 9, and this release reads"), "{error}");
    }
}

fn plan(kind: &str, to: Option<String>) -> Value {
    json!({ "kind": kind, "owner": null, "to": Value::from(to), "nanos": 0, "number": 0 })
}

#[test]
fn a_mistake_in_a_known_version_is_named_as_such() {
    let edited = |field: &str, value: Option<Value>| {
        let mut save = json!(snapshot());
        let fields = save.as_object_mut().unwrap();
        fields.remove(field);
        fields.extend(value.map(|value| (field.into(), value)));
        errors::<Snapshot<Boss>>(&save)
    };
    let nested = |nesting: u32| {
        let mut machine = json!(snapshot())["machines"][0].take();
        machine["nesting"] = json!(nesting);
        Some(json!([machine]))
    };
    let cases = [
        (edited("alarms", Some(json!([]))), "unknown field `alarms`"),
        (edited("data", Some(json!(7))), "invalid type: integer `7`, expected a sequence"),
        (
            edited("plans", Some(json!([plan("nap", None)]))),
            "the snapshot has a plan of the unknown kind \"nap\"",
        ),
        (
            edited("plans", Some(json!([plan("timer", None)]))),
            "the snapshot has a plan of the kind \"timer\" that lacks",
        ),
        (
            edited("paused", Some(json!(vec![json!({ "visits": [], "plans": [] }); 1001]))),
            "the snapshot has over 1000 pushes",
        ),
        (
            edited("machines", nested(1)),
            "the snapshot has a machine \"machine\" that is inside no other",
        ),
        (edited("machines", nested(100)), "the snapshot has machines nested over 100 deep"),
        (edited("plans", None), "missing field `plans`"),
        (edited("version", None), "missing field `version`"),
        (
            edited("timers", Some(json!([]))),
            "the snapshot of version 3 has a field of another version",
        ),
    ];
    for (errors, expected) in cases {
        assert!(errors.iter().all(|error| error.starts_with(expected)), "{errors:?}");
    }
}

#[test]
fn no_damage_to_a_save_makes_a_restore_panic_or_half_succeed() {
    let (mut random, mut opened) = (fastrand::Rng::with_seed(1), 0);
    let save = json!(snapshot());
    let names =
        ["Mood", "Calm", "Wait", "Pace", "Rage", "Roar", "Arms", "Swing", "Block", "Parry", "Gone"];
    let lists = "/visits /remembered /plans /data /paused /paused/0/visits /paused/0/plans /machines/0/visits";
    let lists: &[_] = &lists.split(' ').collect::<Vec<_>>();
    for _ in 0..3000 {
        let mut save = save.clone();
        for _ in 0..random.usize(1..4) {
            let Some(Value::Array(list)) = save.pointer_mut(random.choice(lists).unwrap()) else {
                continue;
            };
            let Some(at) = random.choice(0..list.len()) else { continue };
            match random.u8(..4) {
                0 => _ = list.remove(at),
                1 => list.insert(random.usize(..list.len()), list[at].clone()),
                _ => {
                    let [from, to] =
                        [(); 2].map(|()| format!("{:?}", random.choice(names).unwrap()));
                    list[at] =
                        serde_json::from_str(&list[at].to_string().replace(&from, &to)).unwrap();
                }
            }
        }
        save["global_enabled"] = json!(random.u8(..8) > 0);
        let (snapshot, mut test) =
            (serde_json::from_value(save).unwrap(), running([(Parry, parry())]));
        let before = test.fsm().snapshot();
        if let Ok(()) = test.call(|fsm, _| fsm.restore(&snapshot)) {
            opened += 1;
        } else {
            assert_eq!(test.fsm().snapshot(), before);
            assert_ne!(test.call(|fsm, _| fsm.restore_fitted(&snapshot)).unwrap(), []);
        }
        test.ticks(2).step(|fsm, _| fsm.restore_fitted(&snapshot)).ticks(2).stop();
    }
    assert!((300..2700).contains(&opened), "{opened}");
}
