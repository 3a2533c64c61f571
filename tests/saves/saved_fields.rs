//! Variants' fields in snapshots and saves, and what becomes of them when the enum changes.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::formats::{ALL_FORMATS, fixture, open, save};
use crate::support::*;

macro_rules! duties {
    ($($name:ident $variants:tt)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
        #[fsm(state = ())]
        enum $name $variants
    )*};
}

#[test]
fn a_paused_parent_saves_no_value_that_a_load_would_forget() {
    duties! { Turn { Menu, Confirm, Battle { round: u32 }, #[fsm(parent = Battle)] Pick, #[fsm(parent = Battle)] Aim } }
    let (mut live, mut loaded) = (FsmManager::<Turn>::new(), FsmManager::<Turn>::new());
    live.set_current_state(&mut (), Turn::Battle { round: 2 }).unwrap();
    live.set_current_state(&mut (), Turn::Aim).unwrap();
    live.push_state(&mut (), Turn::Confirm).unwrap();
    live.push_state(&mut (), Turn::Menu).unwrap();
    live.pop_state(&mut ()).unwrap();
    let save = serde_json::to_string(&live.snapshot()).unwrap();
    loaded.restore(&serde_json::from_str(&save).unwrap()).unwrap();
    assert_eq!(serde_json::to_string(&loaded.snapshot()).unwrap(), save);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spot(f32, f32);

duties! {
Duty {
    Rest,
    #[fsm(history)]
    Hunt { prey: u32 },
    #[fsm(parent = Hunt, default = Track { at: Spot(0.0, 0.0), laps: 0 })]
    Track { at: Spot, laps: u8 },
    Eat(u8),
    Sleep { hours: u8 },
}
Reordered {
    Sleep { hours: u64 },
    Rest,
    #[fsm(alias = Eat)]
    Feed(u8),
    #[fsm(history)]
    Hunt { prey: u32 },
    #[fsm(parent = Hunt, default = Track { at: Spot(0.0, 0.0), laps: 0 })]
    Track { laps: u8, at: Spot },
    #[fsm(initial)]
    New,
}
Gained { Rest, Hunt { prey: u32 }, #[fsm(parent = Hunt, default = Track { at: Spot(9.0, 9.0), laps: 9, pace: 4 })] Track { at: Spot, laps: u8, pace: u8 } }
Retyped { Rest, Hunt { prey: bool }, #[fsm(parent = Hunt, default = Track { at: Spot(9.0, 9.0), laps: 9 })] Track { at: Spot, laps: u8 } }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(state = ())]
enum Lost {
    Rest,
    Hunt,
    #[fsm(parent = Hunt)]
    Track,
}

const TRACK: Duty = Duty::Track { at: Spot(1.5, -0.0), laps: 2 };

fn hunting() -> FsmManager<Duty> {
    let mut fsm = FsmManager::new();
    fsm.set_current_state(&mut (), Duty::Hunt { prey: 7 }).unwrap();
    fsm.set_fields(TRACK).unwrap();
    fsm
}

/// `Eat(1)` is paused, with a timer and a queued state. Under it lie the hunt's history and previous state.
fn busy() -> FsmManager<Duty> {
    let mut fsm = hunting();
    let eat = FnState::<Duty>::new()
        .enter(|(), fsm| fsm.set_current_state_after(Duty::Sleep { hours: 8 }, ms(50)))
        .exit_guard(|(), _| false);
    fsm.replace_state(DutyKey::Eat, eat).unwrap();
    fsm.set_current_state(&mut (), Duty::Eat(1)).unwrap();
    fsm.queue_state(&mut (), Duty::Sleep { hours: 3 }).unwrap();
    fsm.push_state(&mut (), Duty::Eat(2)).unwrap();
    fsm
}

fn reopened<E: FsmEnum + fsm_core::save::SavedFields>(fsm: &FsmManager<Duty>) -> Snapshot<E> {
    open("json", &save("json", &fsm.snapshot())).unwrap()
}

/// Why `restore` refuses the hunt, and what `restore_fitted` makes of it.
fn fitted<E: for<'a> FsmEnum<Context<'a> = ()> + fsm_core::save::SavedFields>()
-> (String, Vec<String>, Vec<E>) {
    let (mut fsm, snapshot) = (FsmManager::<E>::new(), reopened(&hunting()));
    let refusal = fsm.restore(&snapshot).unwrap_err().to_string();
    assert!(!fsm.is_running());
    let changes = fsm.restore_fitted(&snapshot).unwrap().iter().map(ToString::to_string).collect();
    (refusal, changes, fsm.active_states().collect())
}

#[test]
fn every_value_survives_each_format_and_the_fixture_opens() {
    let snapshot = busy().snapshot();
    let saves = ALL_FORMATS.map(|format| (format, save(format, &snapshot)));
    for (format, bytes) in saves.into_iter().chain([("json", fixture("snapshot-v3-fields.json"))]) {
        let (read, mut fsm) = (open::<Snapshot<Duty>>(format, &bytes).unwrap(), FsmManager::new());
        fsm.restore(&read).unwrap();
        assert!(read == snapshot && fsm.snapshot() == snapshot, "{format}");
    }
}

#[test]
fn fields_go_by_name_and_follow_an_alias() {
    use Reordered::*;
    let opened = |later: fn(&mut FsmManager<Reordered>) -> Result<(), FsmError<Reordered>>| {
        let mut fsm = FsmManager::new();
        fsm.restore(&reopened(&busy())).unwrap();
        assert_eq!(
            (fsm.current_state(), fsm.paused_states().next()),
            (Some(Feed(2)), Some(Feed(1)))
        );
        later(&mut fsm).unwrap();
        fsm.active_states().collect::<Vec<_>>()
    };
    let track = Track { laps: 2, at: Spot(1.5, 0.0) };
    assert_eq!(opened(|fsm| fsm.update(&mut (), ms(50))), [Sleep { hours: 8 }]);
    assert_eq!(
        opened(|fsm| fsm.pop_state(&mut ()).and_then(|()| fsm.settle(&mut ()))),
        [Sleep { hours: 3 }]
    );
    assert_eq!(opened(|fsm| fsm.revert_to_previous_state(&mut ())), [Hunt { prey: 7 }, track]);
    assert_eq!(
        opened(|fsm| fsm.set_current_state(&mut (), Hunt { prey: 1 })),
        [Hunt { prey: 1 }, track]
    );
}

#[test]
fn a_new_field_is_refused_or_takes_the_default() {
    let (refusal, changes, active) = fitted::<Gained>();
    assert_eq!(
        refusal,
        "`Gained::Track` cannot be restored, because its field `pace` is not in the save, and only its `default` can stand in: use `restore_fitted` to go on without it"
    );
    assert_eq!(
        changes,
        [
            "`Track` loses data: its field `pace` is not in the save, and only its `default` can stand in"
        ]
    );
    assert_eq!(
        active,
        [Gained::Hunt { prey: 7 }, Gained::Track { at: Spot(1.5, 0.0), laps: 2, pace: 4 }]
    );
}

#[test]
fn a_state_whose_field_cannot_be_read_and_has_no_default_counts_as_removed() {
    let (refusal, changes, active) = fitted::<Retyped>();
    let reason = "its field `prey` cannot be read: invalid type: integer `7`, expected a boolean";
    assert!(
        refusal.starts_with(&format!("`Retyped::Hunt` cannot be restored, because {reason}")),
        "{refusal}"
    );
    let lost = format!("`Hunt` loses data: {reason}");
    assert_eq!(
        changes,
        [
            "the machine starts afresh",
            &lost,
            "`Hunt` is no longer active",
            "`Track` is no longer active",
            "`Rest` is entered"
        ]
    );
    assert_eq!(active, [Retyped::Rest]);
}

#[test]
fn a_removed_field_is_refused_or_reported() {
    let (refusal, changes, active) = fitted::<Lost>();
    assert!(
        refusal.starts_with("`Lost::Hunt` cannot be restored, because its field `prey` is gone"),
        "{refusal}"
    );
    let gone = [("Hunt", "prey"), ("Track", "at"), ("Track", "laps")];
    assert_eq!(
        changes,
        gone.map(|(state, field)| format!("`{state}` loses data: its field `{field}` is gone"))
    );
    assert_eq!(active, [Lost::Hunt, Lost::Track]);
}

#[test]
fn an_old_save_of_a_variant_that_has_gained_its_first_field() {
    let mut old = FsmManager::<Lost>::new();
    old.set_current_state(&mut (), Lost::Track).unwrap();
    old.set_current_state(&mut (), Lost::Rest).unwrap();
    let (mut fsm, snapshot) =
        (FsmManager::<Gained>::new(), open("json", &save("json", &old.snapshot())).unwrap());
    assert_refused!(fsm.restore(&snapshot), UnreadableData { .. });
    let changes = fsm.restore_fitted(&snapshot).unwrap();
    assert_eq!(changes.last().unwrap().to_string(), "`Rest` no longer reverts to `Track`");
    assert_eq!((fsm.current_state(), fsm.previous_state()), (Some(Gained::Rest), None));
}

#[derive(Clone, Copy, PartialEq)]
struct Secret(u8);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("hidden")
    }
}

duties! {
    Talk { Quiet, Say(&'static str), Think(Secret), Hum(f32) }
}

fn talking(value: Talk) -> Snapshot<Talk> {
    let mut fsm = FsmManager::new();
    fsm.set_current_state(&mut (), value).unwrap();
    fsm.snapshot()
}

#[test]
fn snapshots_compare_hash_and_restore_fields_that_serde_does_not_know() {
    let values = [
        Talk::Say("a"),
        Talk::Say("b"),
        Talk::Think(Secret(1)),
        Talk::Think(Secret(2)),
        Talk::Hum(f32::NAN),
        Talk::Hum(1.0),
    ];
    let twice = values.into_iter().chain(values).map(talking);
    assert_eq!(twice.collect::<HashSet<_>>().len(), values.len());
    let mut fsm = FsmManager::new();
    fsm.restore(&talking(values[3])).unwrap();
    assert_eq!(fsm.current_state(), Some(values[3]));
}

#[test]
fn inside_a_sub_machine_they_fail_only_when_they_are_written() {
    let written = |value| {
        let mut inner = SubMachine::<Duty, Talk>::new(|ctx| ctx).manager(move || {
            let mut fsm = FsmManager::<Talk>::new();
            fsm.set_current_state(&mut (), value).unwrap();
            fsm
        });
        assert_eq!(inner.managers_mut().count(), 1);
        let mut fsm = FsmManager::<Duty>::new();
        fsm.replace_state(DutyKey::Rest, inner).unwrap();
        assert_eq!(fsm.restore(&fsm.snapshot()), Ok(()));
        serde_json::to_string(&fsm.snapshot()).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(written(Talk::Hum(2.0)), Ok(()));
    let lacks = "the field `0` of `Think(hidden)` cannot be saved, since its type lacks `Serialize` or `Deserialize`";
    assert_eq!(written(Talk::Think(Secret(1))), Err(lacks.into()));
    assert!(
        written(Talk::Say("a"))
            .unwrap_err()
            .contains("`Say(\"a\")` cannot be saved, since it could not be read again")
    );
}

#[test]
fn a_whole_manager_has_them_too() {
    #[derive(Default, Serialize, Deserialize, FsmStateSet)]
    #[fsm(key = Duty)]
    struct Duties {
        rest: (),
        track: (),
        #[fsm(variant = Eat)]
        meal: (),
        sleep: (),
    }
    let mut fsm = FsmManager::from_set(Duties::default());
    fsm.restore(&busy().snapshot()).unwrap();
    for format in ALL_FORMATS {
        let read: FsmManager<Duty, Duties> = open(format, &save(format, &fsm)).unwrap();
        assert_eq!(read.snapshot(), busy().snapshot(), "{format}");
    }
}
