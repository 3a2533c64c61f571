//! The derives of `fsm-core`, which re-exports them.
//!
//! Each one parses, validates and expands. The first two stages collect every error; expanding
//! cannot fail.

#![forbid(unsafe_code)]

mod errors;
mod inlined;
mod key;
mod options;
mod set;
mod tokens;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::errors::Errors;

#[doc = include_str!("key/options.md")]
#[proc_macro_derive(FsmKey, attributes(fsm))]
pub fn derive_key(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let key = key::parse(&input, &mut errors);
    match key::validate(&key, &mut errors) {
        Some(chart) => key::expand(&key, &chart),
        None => key::stub(&key, &errors),
    }
    .into()
}

#[doc = include_str!("set/options.md")]
#[proc_macro_derive(FsmStateSet, attributes(fsm))]
pub fn derive_state_set(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let set = set::parse(&input, &mut errors);
    set::validate(&set, &mut errors);
    if errors.is_empty() { set::expand(&set) } else { errors.beside(&set::stub(&set)) }.into()
}

/// For `fsm-core` alone, whose `tuning` module explains it.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __inlined(arguments: TokenStream, block: TokenStream) -> TokenStream {
    inlined::expand(&arguments.into(), block.into()).into()
}
