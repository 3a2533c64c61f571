//! A manager's save after its struct of states has changed: the second table in `docs/saving.md`.

use fsm_core::save::Fitted;
use serde::{Deserialize, Serialize};

use crate::formats::{fixture, open, reopen};
use crate::support::*;

#[derive(Debug, Default, Serialize, Deserialize)]
struct Hits(u32);

impl<E: FsmKey> FsmState<E> for Hits {}

key! { enum Move { Jab, Kick } }

/// Declares a struct of states that can be saved.
macro_rules! states {
    ($(#[$option:meta])* $name:ident for $key:ident $fields:tt) => {
        #[derive(Debug, Serialize, Deserialize, FsmStateSet)]
        #[fsm(key = $key)]
        $(#[$option])*
        struct $name $fields
    };
}

states!(Old for Move { jab: Hits, kick: Hits });

fn old() -> FsmManager<Move, Old> {
    let mut fsm = FsmManager::from_set(Old { jab: Hits(7), kick: Hits(9) });
    fsm.start(&mut Notes::new()).unwrap();
    fsm
}

/// The states that each format gives, or its error.
fn reopened<S>(old: &impl Serialize) -> [String; 3]
where
    S: FsmStateSet<Key: fsm_core::save::SavedFields> + for<'de> Deserialize<'de> + std::fmt::Debug,
{
    let states = |fsm: FsmManager<S::Key, S>| format!("{:?}", fsm.states());
    reopen(old).map(|opened| opened.map_or_else(|error| error, states))
}

#[test]
fn fields_reordered() {
    states!(New for Move { kick: Hits, jab: Hits });
    assert_eq!(reopened::<New>(&old()), ["New { kick: Hits(9), jab: Hits(7) }"; 3]);
}

#[test]
fn fields_given_to_other_variants() {
    states!(New for Move { #[fsm(variant = Kick)] jab: Hits, #[fsm(variant = Jab)] kick: Hits });
    assert_eq!(reopened::<New>(&old()), ["New { jab: Hits(9), kick: Hits(7) }"; 3]);
}

#[test]
fn a_variant_renamed_with_an_alias() {
    key! { enum Renamed { #[fsm(alias = Kick)] HighKick, #[fsm(alias = Jab)] Punch } }
    states!(New for Renamed { high_kick: Hits, punch: Hits });
    assert_eq!(reopened::<New>(&old()), ["New { high_kick: Hits(9), punch: Hits(7) }"; 3]);
}

#[test]
fn a_field_added() {
    key! { enum More { Block, Jab, Kick } }
    states!(New for More { #[serde(default)] block: Hits, jab: Hits, kick: Hits });
    let expected = "New { block: Hits(0), jab: Hits(7), kick: Hits(9) }";
    assert_eq!(reopened::<New>(&old()), [expected; 3]);

    states!(Bare for More { block: Hits, jab: Hits, kick: Hits });
    let [json, ron, postcard] = reopened::<Bare>(&old());
    for error in [json, ron] {
        assert!(error.contains("`block`") && error.contains("`#[serde(default)]`"), "{error}");
    }
    assert_eq!(postcard, postcard::Error::SerdeDeCustom.to_string());
}

#[test]
fn version_1_names_the_attribute_too() {
    key! { enum More { Block } }
    states!(New for More { block: Hits });
    let mut save: serde_json::Value = open("json", &fixture("manager-v1.json")).unwrap();
    save["states"] = serde_json::json!({});
    let error = serde_json::from_value::<FsmManager<More, New>>(save).unwrap_err();
    let expected = "missing field `block` (the field of a new state needs `#[serde(default)]`)";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_field_removed() {
    key! { enum Fewer { Jab } }
    states!(New for Fewer { jab: Hits });
    assert_eq!(reopened::<New>(&old()), ["New { jab: Hits(7) }"; 3]);
}

#[test]
fn two_fields_made_one() {
    key! { enum Merged { #[fsm(alias = Kick)] Jab } }
    states!(New for Merged { jab: Hits });
    let [json, ron, postcard] = reopened::<New>(&old());
    assert!(json.starts_with("duplicate field `jab`") && ron.contains("duplicate field"), "{ron}");
    assert_eq!(postcard, postcard::Error::SerdeDeCustom.to_string());
}

#[test]
fn the_global_state_renamed_and_a_field_that_is_no_state_moved() {
    states!(Before for Move {
        jab: Hits, kick: Hits, #[fsm(global)] all: Hits, #[fsm(skip)] level: u8
    });
    states!(After for Move {
        #[fsm(skip)] level: u8, #[fsm(global)] always: Hits, kick: Hits, jab: Hits
    });
    let old = FsmManager::from_set(Before { jab: Hits(1), kick: Hits(2), all: Hits(3), level: 4 });
    let expected = "After { level: 4, always: Hits(3), kick: Hits(2), jab: Hits(1) }";
    assert_eq!(reopened::<After>(&old), [expected; 3]);
}

#[test]
fn fields_that_serde_renames_still_go_by_their_states() {
    macro_rules! check {
        ($($rule:literal)*) => {$({
            states!(#[serde(rename_all = $rule, deny_unknown_fields)] New for Move {
                #[fsm(variant = Kick)] first_move_2: Hits,
                #[fsm(variant = Jab)] #[serde(default, rename(serialize = "kick", deserialize = "a"))] b: Hits,
            });
            assert_eq!(reopened::<New>(&old()), ["New { first_move_2: Hits(9), b: Hits(7) }"; 3]);
            let new = FsmManager::from_set(New { first_move_2: Hits(9), b: Hits(7) });
            assert_eq!(reopened::<Old>(&new), ["Old { jab: Hits(7), kick: Hits(9) }"; 3]);
        })*};
    }
    check!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE");
    check!("kebab-case" "SCREAMING-KEBAB-CASE");

    states!(Punch for Move { #[fsm(variant = Jab)] #[serde(rename = "jab")] punch: Hits, kick: Hits });
    assert_eq!(reopened::<Punch>(&old()), ["Punch { punch: Hits(7), kick: Hits(9) }"; 3]);
}

#[test]
fn a_set_that_reads_itself_in_another_way() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum AnyVersion {
        Both { jab: u32, kick: u32 },
    }
    states!(#[serde(from = "AnyVersion")] New for Move { jab: Hits, kick: Hits });
    impl From<AnyVersion> for New {
        fn from(AnyVersion::Both { jab, kick }: AnyVersion) -> Self {
            Self { jab: Hits(jab), kick: Hits(kick) }
        }
    }
    assert_eq!(reopened::<New>(&old())[0], "New { jab: Hits(7), kick: Hits(9) }");

    states!(Flat for Move {
        jab: Hits, kick: Hits, #[fsm(skip)] #[serde(flatten)] rest: std::collections::BTreeMap<String, u8>
    });
    let flat = FsmManager::from_set(Flat { jab: Hits(7), kick: Hits(9), rest: [].into() });
    assert_eq!(reopened::<Flat>(&old())[0], "Flat { jab: Hits(7), kick: Hits(9), rest: {} }");
    let plain: FsmManager<Move, Old> = serde_json::from_value(serde_json::json!(flat)).unwrap();
    assert_eq!(format!("{:?}", plain.states()), "Old { jab: Hits(7), kick: Hits(9) }");
}

#[test]
fn a_set_that_does_not_serialize_as_a_struct_is_left_as_it_is() {
    key! { enum One { Jab } }
    states!(#[serde(transparent)] Only for One { jab: Hits });
    let old = FsmManager::from_set(Only { jab: Hits(7) });
    assert_eq!(reopened::<Only>(&old), ["Only { jab: Hits(7) }"; 3]);
}

#[test]
fn a_manager_can_be_fitted() {
    key! { enum Nested { Attack, #[fsm(parent = Attack)] Jab, #[fsm(parent = Attack)] Kick } }
    states!(New for Nested { jab: Hits, kick: Hits });
    assert!(reopened::<New>(&old())[0].contains("`Jab` is active without its parent `Attack`"));
    for fitted in reopen::<Fitted<FsmManager<Nested, New>>>(&old()) {
        let Fitted { manager, changes, .. } = fitted.unwrap();
        assert_eq!((changes.len(), changes[0].to_string().as_str()), (1, "`Attack` is entered"));
        assert_eq!(format!("{:?}", manager.states()), "New { jab: Hits(7), kick: Hits(9) }");
        FsmTest::new(manager, Notes::new()).start().assert_log([Enter(Nested::Attack)]);
    }
}
