//! The derives on enums as people write them. The generated code must pass these lints as well as
//! pedantic clippy, and must not try to allow any of them.

#![deny(warnings, unused_qualifications, clippy::nursery)]
#![forbid(
    deprecated,
    elided_lifetimes_in_paths,
    missing_docs,
    non_local_definitions,
    single_use_lifetimes,
    trivial_casts,
    unreachable_code,
    unreachable_patterns,
    unreachable_pub,
    unsafe_code,
    unused_braces,
    unused_imports,
    unused_lifetimes,
    unused_macros,
    unused_parens,
    unused_variables
)]

#[forbid(dead_code)]
mod enums;
mod expressions;
mod fields;
mod in_macros;
mod patterns;
mod scopes;

// These take long to build.
#[cfg(feature = "long-tests")]
mod large;

use fsm_core::chart::Chart;
use fsm_core::prelude::*;

/// The states' names in chart order. Each must lead back to its key, and be a state to start in.
fn names<E: for<'a> FsmKey<Context<'a> = ()>>() -> Vec<String> {
    let chart = Chart::<E>::new();
    let name = |key| {
        let mut fsm = FsmManager::<E>::new();
        fsm.set_current_state(&mut (), key).unwrap();
        assert!(fsm.is_in(key) && chart.find(chart.name(key)) == Some(key), "{key:?}");
        chart.name(key).to_owned()
    };
    chart.states().map(name).collect()
}

/// Where a message leads from the initial state.
fn after_message<E: for<'a> FsmKey<Context<'a> = ()>>(message: E::Message) -> E {
    let mut fsm = FsmManager::<E>::new();
    fsm.start(&mut ()).unwrap();
    fsm.send(&mut (), message).unwrap();
    fsm.current_state().unwrap()
}

/// The labels of the declared rules.
fn labels<E: FsmEnum>() -> Vec<String> {
    Chart::<E>::new().rules().map(|rule| rule.trigger.to_string()).collect()
}
