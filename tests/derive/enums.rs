//! Discriminants, names, attributes and other derives.

use fsm_core::prelude::*;
use strum::IntoEnumIterator;

use crate::{after_message, names};

#[test]
fn any_discriminants_and_repr() {
    const BASE: i64 = 40;
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    #[repr(i64)]
    enum Wire {
        High = i64::MAX,
        Low = i64::MIN,
        Next,
        Sum = BASE + (1 << 1),
        Letter = b'a' as i64,
        Length = u8::MAX.count_ones() as i64,
        Block = if BASE > 1 { 7 } else { 8 },
    }
    assert_eq!(names::<Wire>(), ["High", "Low", "Next", "Sum", "Letter", "Length", "Block"]);
}

#[test]
#[allow(non_camel_case_types, clippy::upper_case_acronyms, clippy::enum_variant_names)]
fn any_variant_names() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = (), message = Option<u8>)]
    enum r#Odd {
        #[fsm(on(None => r#loop, Some(0) => Message, Some(_) => Épée), when(|()| false => Context))]
        None,
        Some,
        Ok,
        Context,
        Message,
        Error,
        Odd,
        r#loop,
        #[fsm(parent = r#loop)]
        initial,
        Épée,
        待機,
        HTTP,
        Http,
    }
    #[derive(Default, FsmStateSet)]
    #[fsm(key = Odd)]
    struct Odds {
        none: (),
        some: (),
        ok: (),
        context: (),
        message: (),
        error: (),
        odd: (),
        r#loop: (),
        initial: (),
        épée: (),
        待機: (),
        #[fsm(variant = HTTP)]
        loud: (),
        #[fsm(variant = Http)]
        quiet: (),
    }
    let expected = "None Some Ok Context Message Error Odd loop initial Épée 待機 HTTP Http";
    assert_eq!(names::<Odd>().join(" "), expected);
    assert_eq!(
        [None, Some(0), Some(1)].map(after_message::<Odd>),
        [Odd::initial, Odd::Message, Odd::Épée]
    );
    let mut fsm = FsmManager::from_set(Odds::default());
    fsm.set_current_state(&mut (), Odd::Épée).unwrap();
    assert_eq!(fsm.current_state(), Some(Odd::Épée));
}

#[test]
fn cfg_on_variants_fields_and_options() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[cfg_attr(test, fsm(state = ()))]
    enum Screen {
        #[cfg(not(test))]
        #[fsm(state = DoesNotExist, to(Nowhere))]
        Editor,
        #[cfg_attr(not(test), fsm(initial))]
        Title,
        #[cfg(test)]
        #[cfg_attr(test, fsm(initial))]
        Game,
    }
    #[derive(Default, FsmStateSet)]
    #[fsm(key = Screen)]
    struct Screens {
        #[cfg(not(test))]
        editor: DoesNotExist,
        title: (),
        game: (),
    }
    assert_eq!(names::<Screen>(), ["Title", "Game"]);
    let mut fsm = FsmManager::from_set(Screens::default());
    fsm.start(&mut ()).unwrap();
    assert_eq!(fsm.current_state(), Some(Screen::Game));
}

#[test]
fn beside_the_derives_of_strum_and_serde() {
    #[derive(
        Clone,
        Copy,
        Debug,
        Default,
        PartialEq,
        Eq,
        Hash,
        PartialOrd,
        Ord,
        FsmKey,
        strum::Display,
        strum::EnumIter,
        strum::EnumString,
        strum::EnumCount,
        strum::FromRepr,
        serde::Serialize,
        serde::Deserialize,
    )]
    #[fsm(state = ())]
    #[strum(serialize_all = "kebab-case")]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    enum Gait {
        /// Documented.
        SlowWalk,
        #[default]
        #[fsm(initial)]
        #[serde(alias = "run")]
        FastRun,
    }
    assert_eq!(names::<Gait>(), ["SlowWalk", "FastRun"]);
    assert_eq!(
        Gait::iter().map(|it| it.to_string()).collect::<Vec<_>>(),
        ["slow-walk", "fast-run"]
    );
    assert_eq!(serde_json::to_string(&Gait::default()).unwrap(), r#""fast_run""#);
}

#[test]
fn a_deprecated_variant() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum Move {
        #[fsm(to(Roll))]
        Dodge,
        #[deprecated = "only old saves roll"]
        Roll,
    }
    assert_eq!(names::<Move>(), ["Dodge", "Roll"]);
}

#[test]
fn a_generic_struct_with_defaults_bounds_and_skipped_fields() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    enum Lamp {
        On,
    }
    #[derive(FsmStateSet)]
    #[fsm(key = Lamp)]
    struct Lamps<'a, const N: usize, T = ()>
    where
        T: Clone,
    {
        on: T,
        #[fsm(skip)]
        label: &'a [u8; N],
    }
    let label = [1, 2];
    let mut fsm = FsmManager::from_set(Lamps { on: (), label: &label });
    fsm.start(&mut ()).unwrap();
    assert_eq!((fsm.current_state(), fsm.states().label), (Some(Lamp::On), &[1, 2]));
}
