//! From a checked [`Chart`] to the `FsmKey` impl.
//!
//! The user's own tokens are pasted into this code, so every name in it is absolute or begins with
//! `__fsm`, and each token lands where a mistake gives one plain type error.

use heck::ToSnakeCase;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::{Chart, Key, ROOT, Rule, State, Trigger};
use crate::options::library;
use crate::tokens::{is_constant, label, name_lifetimes, split_pattern};

pub fn expand(key: &Key, chart: &Chart) -> TokenStream {
    let (name, lib) = (&key.input.ident, library(key.settings.library.as_ref()));
    let states = &chart.0;
    let is_flat = states.iter().all(|state| state.parent == ROOT && state.node.parallel.is_none());
    let has_timers = rules(chart).any(|(_, _, rule)| matches!(rule.trigger, Trigger::After(_)));
    let (boxes, deadlines) = (states.len(), usize::from(is_flat && has_timers));
    let variants: Vec<_> = states[1..].iter().map(|state| state.node.name).collect();
    let indices: Vec<_> = (1..states.len()).map(Literal::usize_unsuffixed).collect();
    let (user_types, data, fields) = (user_types(key), chart_data(key, chart), fields(chart));
    let (register, on, when, delay) =
        (register(key, chart, &lib), on(chart), when(chart), delay(chart));

    quote! {
        const _: () = {
            use #lib::__private as __fsm;

            #data

            #[allow(deprecated)]
            impl #name {
                // Inherent, because the struct of states needs it in a constant.
                #[doc(hidden)]
                #[inline(always)]
                pub const fn __fsm_index(self) -> __fsm::Index {
                    match self { #(Self::#variants => #indices,)* }
                }
            }

            #[automatically_derived]
            #[allow(deprecated)]
            impl #lib::FsmKey for #name {
                #user_types
                type __Boxes = [__fsm::Option<#lib::BoxedState<Self>>; #boxes];
                type __Visits = [__fsm::Visit; __FSM_CHART.slots()];
                type __Memory = [__fsm::Index; __FSM_CHART.memories()];
                type __Deadline = [__fsm::Deadline; #deadlines];

                const __FLAT: __fsm::bool = #is_flat;
                const __FIELDS: &'static [(&'static __fsm::str, __fsm::Index, __fsm::bool)] = #fields;

                #[inline(always)]
                fn __chart((): &()) -> &__fsm::ChartData {
                    __FSM_CHART
                }

                #[inline(always)]
                fn __index((): &(), __fsm_key: Self) -> __fsm::Option<__fsm::Index> {
                    __fsm::Some(__fsm_key.__fsm_index())
                }

                #[inline]
                fn __key((): &(), __fsm_index: __fsm::Index) -> __fsm::Option<Self> {
                    __fsm::Some(match __fsm_index {
                        #(#indices => Self::#variants,)*
                        _ => return __fsm::None,
                    })
                }

                #register #on #when #delay
            }
        };
    }
}

/// An impl with the user's types and no chart, for an enum that has errors.
pub fn stub(key: &Key) -> TokenStream {
    let (name, lib) = (&key.input.ident, library(key.settings.library.as_ref()));
    let (parameters, arguments, bounds) = key.input.generics.split_for_impl();
    let bounds = bounds.map(|clause| &clause.predicates);
    let user_types = user_types(key);
    quote! {
        const _: () = {
            use #lib::__private as __fsm;

            // Under `for<..>`, a bound that does not hold is no error of its own.
            impl #parameters #lib::FsmKey for #name #arguments
            where
                for<'__any> Self: ::core::marker::Copy + ::core::fmt::Debug + ::core::cmp::Eq
                    + ::core::marker::Send + ::core::marker::Sync + 'static,
                #bounds
            {
                #user_types
                type __Boxes = [__fsm::Option<#lib::BoxedState<Self>>; 0];
                type __Visits = [__fsm::Visit; 0];
                type __Memory = [__fsm::Index; 0];
                type __Deadline = [__fsm::Deadline; 0];

                fn __chart((): &()) -> &__fsm::ChartData { ::core::unreachable!() }
                fn __index((): &(), _: Self) -> __fsm::Option<__fsm::Index> { __fsm::None }
                fn __key((): &(), _: __fsm::Index) -> __fsm::Option<Self> { __fsm::None }
            }
        };
    }
}

fn user_types(key: &Key) -> TokenStream {
    let settings = &key.settings;
    let context = settings.context.as_ref().map_or(quote!(()), |it| name_lifetimes(quote!(#it)));
    let message = settings.message.as_ref().map_or(quote!(()), |it| quote!(#it));
    let threading = if settings.local { quote!(Local) } else { quote!(ThreadSafe) };
    quote! {
        type Context<'__fsm> = #context;
        type Message = #message;
        type __Handle = ();
        type __Threading = __fsm::#threading;
    }
}

fn chart_data(key: &Key, chart: &Chart) -> TokenStream {
    let (states, fixed_clock) = (&chart.0, key.settings.fixed_clock);
    let lib = library(key.settings.library.as_ref());
    let nodes = states.iter().map(|State { node, parent, initial, .. }| {
        let [parent, initial, rules] =
            [*parent, *initial, node.rules.len()].map(Literal::usize_unsuffixed);
        let parallel = node.parallel.is_some();
        let history = match (&node.history, node.deep) {
            (None, _) => quote!(__fsm::None),
            (Some(_), false) => quote!(__fsm::Some(#lib::chart::History::Shallow)),
            (Some(_), true) => quote!(__fsm::Some(#lib::chart::History::Deep)),
        };
        quote!(__fsm::Node::new(#parent, #initial, #parallel, #history, #rules))
    });
    let edges = states.iter().flat_map(|it| it.node.rules.iter().zip(&it.targets)).map(|(rule, &to)| {
        let (kind, label) = match &rule.trigger {
            Trigger::To => (quote!(To), String::new()),
            Trigger::On(pattern) => (quote!(On), label(pattern)),
            Trigger::When(condition) => (quote!(When), label(condition)),
            Trigger::After(_) => (quote!(After), String::new()),
            Trigger::Done => (quote!(Done), String::new()),
        };
        let to = Literal::usize_unsuffixed(to);
        quote!(__fsm::Edge { kind: __fsm::EdgeKind::#kind, to: #to, label: __fsm::Cow::Borrowed(#label) })
    });
    let names: Vec<_> = states.iter().map(|state| state.node.name.unraw().to_string()).collect();
    let mut by_name: Vec<_> = (1..states.len()).collect();
    by_name.sort_by_key(|&state| &names[state]);
    let by_name = by_name.into_iter().map(Literal::usize_unsuffixed);
    quote! {
        // A chart near the limit of its size takes the compiler a moment to link.
        #[allow(long_running_const_eval)]
        const __FSM_CHART: &__fsm::ChartData = &{
            const __FSM_NODES: &[__fsm::Node] = &{
                let mut __fsm_nodes = [#(#nodes),*];
                __fsm::link(&mut __fsm_nodes);
                __fsm_nodes
            };
            const __FSM_NAMES: &[__fsm::Cow<'static, __fsm::str>] = &[#(__fsm::Cow::Borrowed(#names)),*];
            const __FSM_EDGES: &[__fsm::Edge] = &[#(#edges),*];
            __fsm::ChartData::constant(__FSM_NODES, __FSM_NAMES, &[#(#by_name),*], __FSM_EDGES, #fixed_clock)
        };
    }
}

fn fields(Chart(states): &Chart) -> TokenStream {
    let field = |(index, state): (usize, &State)| {
        (state.node.name.unraw().to_string().to_snake_case(), index, state.children.is_empty())
    };
    let mut fields: Vec<_> = states.iter().enumerate().skip(1).map(field).collect();
    fields.sort();
    let fields = fields.iter().map(|(name, index, is_leaf)| {
        let index = Literal::usize_unsuffixed(*index);
        quote!((#name, #index, #is_leaf))
    });
    quote!(&[#(#fields),*])
}

fn register(key: &Key, Chart(states): &Chart, lib: &TokenStream) -> TokenStream {
    let (set, index) = (local("__fsm_states"), local("__fsm_index"));
    let put = |index: TokenStream, state: &TokenStream| quote_spanned!(state.span()=> #set.__put(#index, #state););
    let global = key.settings.global.iter().map(|state| put(quote!(__fsm::ROOT), state));
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for (index, state) in states.iter().enumerate().skip(1) {
        let index = Literal::usize_unsuffixed(index);
        match &state.node.state {
            Some(state) => own.push(put(quote!(#index), state)),
            None => others.push(index),
        }
    }
    // The enum's own `state` is pasted once, so that a mistake in it is one error.
    let default = states[ROOT].node.state.iter().map(|state| put(quote!(#index), state));
    let count = others.len();
    let default = default.map(|put| quote!(let __fsm_others: [__fsm::Index; #count] = [#(#others),*]; for #index in __fsm_others { #put }));
    let body = quote!(#(#global)* #(#own)* #(#default)*);
    if body.is_empty() {
        return body;
    }
    quote!(fn __register(#set: &mut #lib::BoxedStates<Self>) { #body })
}

fn on(chart: &Chart) -> TokenStream {
    let message = local("__fsm_message");
    let signature = quote!(fn __on((): &(), __fsm_owner: __fsm::Index, #message: &Self::Message));
    first_match(chart, &signature, |rule, found| {
        let Trigger::On(pattern) = &rule.trigger else { return None };
        let (alternatives, guard) = split_pattern(pattern);
        let tests = alternatives.iter().map(|pattern| {
            let subject = if is_constant(pattern) { quote!(*#message) } else { quote!(#message) };
            quote! {
                match #subject {
                    #(#pattern)* #guard => #found,
                    #[allow(unreachable_patterns)]
                    _ => {}
                }
            }
        });
        Some(tests.collect())
    })
}

fn when(chart: &Chart) -> TokenStream {
    let (ctx, holds) = (local("__fsm_ctx"), local("__fsm_holds"));
    let signature = quote!(fn __when((): &(), __fsm_owner: __fsm::Index, #ctx: &Self::Context<'_>));
    first_match(chart, &signature, |rule, found| {
        let Trigger::When(condition) = &rule.trigger else { return None };
        Some(quote! {
            let #holds: fn(&Self::Context<'_>) -> __fsm::bool = #condition;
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
        tests[owner].extend(test(rule, quote!(return __fsm::Some(#id))));
    }
    let owners = tests.iter().enumerate().filter(|(_, tests)| !tests.is_empty());
    let (owners, tests): (Vec<_>, Vec<_>) =
        owners.map(|(at, it)| (Literal::usize_unsuffixed(at), it)).unzip();
    if owners.is_empty() {
        return TokenStream::new();
    }
    quote! {
        #[inline]
        #signature -> __fsm::Option<__fsm::EdgeId> {
            match __fsm_owner { #(#owners => { #tests })* _ => {} }
            __fsm::None
        }
    }
}

fn delay(chart: &Chart) -> TokenStream {
    let arms = rules(chart).filter_map(|(_, id, rule)| match &rule.trigger {
        Trigger::After(delay) => Some(quote!(#id => #delay,)),
        _ => None,
    });
    quote! {
        #[inline]
        fn __delay((): &(), __fsm_rule: __fsm::EdgeId) -> __fsm::Duration {
            match __fsm_rule { #(#arms)* _ => __fsm::Duration::MAX }
        }
    }
}

/// Every rule with its owner and its edge id.
fn rules<'a>(Chart(states): &'a Chart) -> impl Iterator<Item = (usize, Literal, &'a Rule)> {
    let owned = states
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.node.rules.iter().map(move |rule| (at, rule)));
    owned.enumerate().map(|(id, (owner, rule))| (owner, Literal::usize_unsuffixed(id), rule))
}

/// A variable that the user's tokens cannot see.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
