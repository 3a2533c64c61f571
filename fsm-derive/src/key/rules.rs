//! The functions through which the engine tries `on` and `when` rules, and reads `after` delays.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::expand::{local, pasted};
use super::{Chart, Rule, Trigger};
use crate::tokens::{bare_name, is_constant, split_pattern};

pub fn on(chart: &Chart) -> TokenStream {
    let message = local("__fsm_message");
    let signature = quote!(fn __on((): &(), __fsm_owner: __fsm::Owner, #message: &<Self as __fsm_core::FsmKey>::Message));
    first_match(chart, &signature, |rule, found| {
        let Trigger::On(pattern) = &rule.trigger else { return None };
        let (alternatives, guard) = split_pattern(pattern);
        let tests = alternatives.iter().map(|pattern| {
            let subject = match bare_name(pattern) {
                // Were the name not in scope, the pattern would be a binding and match everything.
                Some(name) => {
                    let message =
                        Ident::new(&message.to_string(), message.span().located_at(name.span()));
                    quote!(*[&#name, #message][1])
                }
                None if is_constant(pattern) => quote!(*#message),
                None => quote!(#message),
            };
            quote!(if ::core::matches!(#subject, #(#pattern)* #guard) { #found })
        });
        Some(tests.collect())
    })
}

pub fn when(chart: &Chart) -> TokenStream {
    let (ctx, holds) = (local("__fsm_ctx"), local("__fsm_holds"));
    let signature = quote!(fn __when((): &(), __fsm_owner: __fsm::Owner, #ctx: &<Self as __fsm_core::FsmKey>::Context<'_>));
    first_match(chart, &signature, |rule, found| {
        let Trigger::When(condition) = &rule.trigger else { return None };
        let condition = pasted(condition);
        Some(quote! {
            let #holds: fn(&<Self as __fsm_core::FsmKey>::Context<'_>) -> __fsm::bool = #condition;
            if #holds(#ctx) { #found }
        })
    })
}

/// A function that tries one owner's rules in order; `test` writes the code for those of its kind.
fn first_match(
    chart: &Chart,
    signature: &TokenStream,
    test: impl Fn(&Rule, TokenStream) -> Option<TokenStream>,
) -> TokenStream {
    let mut tests = vec![TokenStream::new(); chart.0.len()];
    for (owner, id, rule) in rules(chart) {
        tests[owner].extend(test(rule, quote!(return __fsm::Some(__fsm::RuleId(#id)))));
    }
    let owners = tests.iter().enumerate().filter(|(_, tests)| !tests.is_empty());
    let (owners, tests): (Vec<_>, Vec<_>) =
        owners.map(|(at, it)| (Literal::usize_unsuffixed(at), it)).unzip();
    if owners.is_empty() {
        return TokenStream::new();
    }
    quote! {
        #[inline]
        #signature -> __fsm::Option<__fsm::RuleId> {
            match __fsm_owner.number() { #(#owners => { #tests })* _ => {} }
            __fsm::None
        }
    }
}

pub fn delay(chart: &Chart) -> TokenStream {
    let arms = rules(chart).filter_map(|(_, id, rule)| match &rule.trigger {
        Trigger::After(delay) => {
            let delay = pasted(delay);
            Some(quote!(#id => #delay,))
        }
        _ => None,
    });
    quote! {
        #[inline]
        fn __delay((): &(), __fsm_rule: __fsm::RuleId) -> __fsm::Duration {
            match __fsm_rule.0 { #(#arms)* _ => __fsm::Duration::MAX }
        }
    }
}

/// Every rule with its owner and its number.
pub fn rules<'a>(Chart(states): &'a Chart) -> impl Iterator<Item = (usize, Literal, &'a Rule)> {
    let owned = states
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.node.rules.iter().map(move |rule| (at, rule)));
    owned.enumerate().map(|(id, (owner, rule))| (owner, Literal::usize_unsuffixed(id), rule))
}
