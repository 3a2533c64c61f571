//! A value that a state saves comes back the same, or with an error.

use std::collections::HashMap;
use std::fmt::Debug;
use std::net::Ipv4Addr;

use fsm_core::save::{Restorer, Saver};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::{ALL_FORMATS, open, save};
use crate::support::*;

struct Holds<T>(Option<T>);

impl<T: Value> FsmState<Flat> for Holds<T> {
    fn on_save(&self, save: &mut Saver) {
        if let Some(value) = &self.0 {
            save.put("it", value);
        }
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0 = save.get("it");
    }
}

trait Value: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Value for T {}

fn holding<T: Value>(value: Option<T>) -> FsmManager<Flat> {
    let mut fsm = FsmManager::new();
    fsm.replace_state(Flat::A, Holds(value)).unwrap();
    fsm
}

fn read_as<T: Value>(snapshot: &Snapshot<Flat>) -> Result<Option<T>, FsmError<Flat>> {
    let mut fsm = holding::<T>(None);
    fsm.restore(snapshot)?;
    Ok(fsm.get_state_mut::<Holds<T>>(Flat::A).unwrap().0.take())
}

#[track_caller]
fn assert_comes_back<T: Value + Clone + PartialEq + Debug>(value: T) {
    let snapshot = holding(Some(value.clone())).snapshot();
    let value = Some(value);
    for format in ALL_FORMATS {
        let opened = open(format, &save(format, &snapshot)).unwrap();
        assert_eq!(read_as::<T>(&opened).unwrap(), value, "{format}");
    }
}

#[test]
fn items_that_are_left_over_make_it_unreadable() {
    #[derive(Serialize, Deserialize)]
    enum Old {
        Flee(u8),
    }
    #[derive(Debug, Serialize, Deserialize)]
    enum New {
        Flee,
    }
    let triple = holding(Some(([1.0_f32, 2.0, 3.0], 100.0_f32))).snapshot();
    assert_refused!(read_as::<([f32; 2], f32)>(&triple), UnreadableData { .. });
    let variant = holding(Some((Old::Flee(3), 7_u8))).snapshot();
    assert_refused!(read_as::<(New, u8)>(&variant), UnreadableData { .. });
}

#[test]
fn an_option_of_nothing_is_still_something() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Shield;

    assert_comes_back(Some(Shield));
    assert_comes_back([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
}

#[test]
fn an_address_in_a_tagged_enum_comes_back() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Peer {
        Remote { at: Ipv4Addr },
    }
    assert_comes_back(Peer::Remote { at: Ipv4Addr::LOCALHOST });
}

#[test]
fn numbers_come_back_at_their_extremes() {
    assert_comes_back((u128::MAX, i128::MIN, u64::MAX, i64::MIN, f32::MIN_POSITIVE, f64::INFINITY));
}

#[test]
fn a_deep_value_comes_back_or_is_refused_when_it_is_saved() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Nest(Vec<Nest>);

    let nest = |depth| (0..depth).fold(Nest(vec![]), |inner, _| Nest(vec![inner]));
    assert_comes_back(nest(300));
    let error = serde_json::to_string(&holding(Some(nest(600))).snapshot()).unwrap_err();
    assert!(error.to_string().contains("512"), "{error}");
}

#[test]
fn equal_maps_give_equal_snapshots() {
    let snapshot = |last| {
        let map: HashMap<u8, bool> = (0..40).map(|key| (key, key == last)).collect();
        holding(Some(map)).snapshot()
    };
    let different: std::collections::HashSet<_> = [39, 39, 39, 0].map(snapshot).into();
    assert_eq!(different.len(), 2);
    assert_eq!(snapshot(39), snapshot(39));
}

#[test]
fn a_manager_is_saved_in_every_format() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Says<T>(T);

    impl<T: Value> FsmState<Flat> for Says<T> {}

    #[derive(Debug, PartialEq, Serialize, Deserialize, FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: Says<u8>,
        b: Says<String>,
        c: (),
    }
    let fsm = FsmManager::from_set(States { a: Says(7), b: Says("halt".into()), c: () });
    for format in ALL_FORMATS {
        let opened: FsmManager<Flat, States> = open(format, &save(format, &fsm)).unwrap();
        assert_eq!(opened.states(), fsm.states(), "{format}");
    }
}

#[test]
fn a_manager_saves_each_visit_of_a_fresh_state() {
    #[derive(Default, Serialize, Deserialize)]
    struct Dialog(u8);

    impl FsmState<Flat> for Dialog {}

    #[derive(Default, Serialize, Deserialize, FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: Fresh<Dialog>,
        b: (),
        c: (),
    }
    let (mut fsm, notes) = (FsmManager::from_set(States::default()), &mut Notes::new());
    fsm.start(notes).unwrap();
    fsm.states_mut().a.get_mut().unwrap().0 = 11;
    fsm.push_state(notes, Flat::A).unwrap();
    fsm.states_mut().a.get_mut().unwrap().0 = 22;
    for format in ALL_FORMATS {
        let mut opened: FsmManager<Flat, States> = open(format, &save(format, &fsm)).unwrap();
        let latest = opened.states().a.get().unwrap().0;
        opened.pop_state(notes).unwrap();
        assert_eq!([latest, opened.states().a.get().unwrap().0], [22, 11], "{format}");
    }
}
