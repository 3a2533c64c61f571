//! Enums with fields, beside other derives and in macros.

use std::time::Duration;

use fsm_core::chart::Chart;
use fsm_core::prelude::*;
use strum::IntoEnumIterator;

use crate::labels;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    FsmKey,
    serde::Serialize,
    strum::EnumDiscriminants,
    strum::IntoStaticStr,
)]
#[fsm(state = (), key = Gait, key_derive(serde::Serialize, strum::EnumIter))]
#[fsm(key_attr(serde(rename_all = "snake_case")))]
#[serde(tag = "kind")]
enum Walk {
    StandStill,
    #[fsm(key_attr(serde(rename = "dash")))]
    Run {
        speed: f32,
    },
    Crawl {},
}

#[test]
fn other_derives_work_on_the_enum_and_on_its_key() {
    let run = Walk::Run { speed: 2.0 };
    assert_eq!(serde_json::to_string(&run).unwrap(), r#"{"kind":"Run","speed":2.0}"#);
    assert_eq!((<&str>::from(run), WalkDiscriminants::from(run)), ("Run", WalkDiscriminants::Run));
    let keys: Vec<_> = Gait::iter().collect();
    assert_eq!(serde_json::to_string(&keys).unwrap(), r#"["stand_still","dash","crawl"]"#);
    assert!(Chart::<Walk>::new().states().eq(keys) && run.to_key() == Gait::Run);
}

#[derive(Clone, Copy)]
struct Body {
    r#type: u64,
}

macro_rules! waiting {
    ($name:ident, $delay:expr, $field:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = Body, state = ())]
        enum $name {
            #[fsm(default = Wait { r#type: 1, $field: 2 })]
            #[fsm(after($delay => |Body { r#type: kind }| Wait { r#type: kind + r#type, $field }))]
            #[fsm(when(|body, fsm| body.r#type == 0 => Wait { r#type: fsm.visit_depth() as u64, $field: 0 }))]
            Wait { r#type: u64, $field: u64 },
        }
    };
}

waiting!(Lone, Duration::from_secs(1), spare);

#[test]
fn a_lone_variant_from_a_macro_with_a_raw_name() {
    let (mut fsm, body) = (FsmManager::<Lone>::new(), &mut Body { r#type: 10 });
    fsm.start(body).unwrap();
    fsm.update(body, Duration::from_secs(2)).unwrap();
    assert_eq!(fsm.current_state(), Some(Lone::Wait { r#type: 21, spare: 2 }));
}

#[test]
fn only_a_variable_makes_a_delay_computed() {
    struct Times {
        millis: u64,
    }
    const TIMES: Times = Times { millis: 5 };
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum Fuse {
        Unlit,
        #[fsm(after(Duration::from_millis(TIMES.millis) => Unlit, Duration::from_millis(millis) if millis != 0 => Lit { millis: 0 }))]
        Lit {
            millis: u64,
        },
    }
    assert_eq!(labels::<Fuse>(), ["after 5ms", "after Duration::from_millis(millis)"]);
}
