//! From a checked [`Chart`] to the `FsmKey` impl.
//!
//! The user's own tokens are pasted into this code, so every name in it is absolute or begins with
//! `__fsm`, and each token lands where a mistake gives one plain type error.

use std::collections::{BTreeMap, BTreeSet};

use fsm_check::stable_number;
use heck::ToSnakeCase;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Type;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::fields::{conversions, key_enum, key_impls, value_impl};
use super::rules::{cooldowns, delays, guards, is_computed, on, rules, targets, when};
use super::walks::walks;
use super::{Chart, Key, Node, ROOT, Rule, Settings, State, Trigger};
use crate::options::imports;
use crate::tokens::{generated, label, name_lifetimes};

pub fn expand(key: &Key, chart: &Chart) -> TokenStream {
    let (name, imports) = (generated(&key.input.ident), imports(key.settings.library.as_ref()));
    let states = &chart.0;
    let is_flat = states.iter().all(|state| state.parent == ROOT && state.node.parallel.is_none());
    let (guards, names_global) =
        (guards(chart), key.settings.global.as_ref().is_some_and(is_a_state));
    let has_root_when =
        states[ROOT].node.rules.iter().any(|rule| matches!(rule.trigger, Trigger::When(_)));
    let is_open = !rules(chart).any(|(_, _, rule)| matches!(rule.trigger, Trigger::To));
    let boxes = states.len();
    let threading = if key.settings.local { quote!(Local) } else { quote!(ThreadSafe) };
    let variants: Vec<_> = states[1..].iter().map(|state| generated(state.node.name)).collect();
    let numbers: Vec<_> = (1..states.len()).map(Literal::usize_unsuffixed).collect();
    let (user_types, data, fields) =
        (user_types(key, &quote!(())), chart_data(key, chart), fields(chart));
    let (methods, (fixed_delay, computed_delay)) = (
        [register(key, chart), walks(chart, is_flat && !key.settings.is_always_unrolled)],
        delays(chart),
    );
    let rule_methods = [on(chart), when(chart), guards, targets(chart), computed_delay];
    let (own_methods, forwards): (Vec<_>, Vec<_>) =
        rule_methods.into_iter().map(|it| (it.own, it.forward)).unzip();
    let (key_name, key_enum) = (key.key_name(), key_enum(key));
    let (conversions, value_impl, any_variant) =
        (conversions(key, chart), value_impl(key, chart), &variants[0]);
    let public = if key.has_fields() {
        key_impls(key, &user_types, &TokenStream::new())
    } else {
        quote!(#[automatically_derived] impl __fsm_core::FsmKey for #name { #user_types })
    };
    // Its `__Value` would repeat the error of an enum that is not `Copy`.
    let if_copy = key.has_fields().then(|| quote!(where for<'__fsm> Self: __fsm::KeyBounds));
    quote! {
        #key_enum

        const _: () = {
            #imports

            // Parsed here, a slip in the user's expression does not make the whole impl unreadable.
            macro_rules! __fsm_expression { ($expression:expr) => { $expression } }

            type __FsmEnum = #name;
            #data

            impl #key_name {
                // Inherent, because the struct of states needs it in a constant.
                #[doc(hidden)]
                #[inline(always)]
                pub const fn __fsm_number(&self) -> __fsm::u16 {
                    match self { #(Self::#variants {} => #numbers,)* }
                }

                #[inline]
                fn __fsm_key(__fsm_owner: __fsm::Owner) -> __fsm::Option<Self> {
                    __fsm::Some(match __fsm_owner.number() {
                        #(#numbers => Self::#variants {},)*
                        _ => return __fsm::None,
                    })
                }
            }

            impl #name { #(#own_methods)* }

            #public
            #value_impl

            #[doc(hidden)]
            #[automatically_derived]
            impl __fsm::Declared for #name #if_copy {
                #conversions
                type __Handle = ();
                type __Threading = __fsm::#threading;
                type __Boxes = [__fsm::Option<__fsm_core::BoxedState<Self>>; #boxes];
                type __Visits = [__fsm::Visit; __FSM_CHART.slots()];
                type __History = [__fsm::Option<__fsm::StateId>; __FSM_CHART.history_cells()];
                type __InlineTimers = [__fsm::InlineTimer; __FSM_CHART.inline_timers()];
                type __Lent = ();

                const __FLAT: __fsm::bool = #is_flat;
                const __OPEN: __fsm::bool = #is_open;
                const __ROOT_WHEN: __fsm::bool = #has_root_when;
                const __FIELDS: &'static [(&'static __fsm::str, __fsm::StateId, __fsm::Need)] = #fields;
                const __NAMES_GLOBAL: __fsm::bool = #names_global;

                #[inline(always)]
                fn __chart((): &()) -> &__fsm::ChartData {
                    __FSM_CHART
                }

                #[inline(always)]
                fn __rules() -> &'static impl __fsm::Rules<Self> {
                    &#key_name::#any_variant {}
                }

                #(#methods)*
                #fixed_delay
            }

            #[doc(hidden)]
            #[automatically_derived]
            impl __fsm::Rules<#name> for #key_name where for<'__fsm> #name: __fsm::KeyBounds { #(#forwards)* }
        };
    }
}

/// The associated types that the user chooses. `default` stands in for one that is not given.
pub(super) fn user_types(key: &Key, default: &TokenStream) -> TokenStream {
    let define = |name: TokenStream, given: Option<&Type>, lifetime: &str| {
        let ty = given.map_or(default.clone(), |it| name_lifetimes(quote!(#it), lifetime));
        // An error about the whole item, such as a private type, then points at the option.
        let span = Span::call_site().located_at(ty.span());
        let name = name.into_iter().map(|mut token| {
            token.set_span(span);
            token
        });
        quote_spanned!(span=> type #(#name)* = #ty;)
    };
    let context = define(quote!(Context<'__fsm>), key.settings.context.as_ref(), "__fsm");
    let message = define(quote!(Message), key.settings.message.as_ref(), "static");
    quote!(#context #message)
}

fn chart_data(key: &Key, chart: &Chart) -> TokenStream {
    let (states, Settings { fixed_clock, inexact_time, .. }) = (&chart.0, &key.settings);
    let nodes = states.iter().map(|State { node, parent, initial, .. }| {
        let [parent, initial, rules] =
            [*parent, *initial, node.rules.len()].map(Literal::usize_unsuffixed);
        let parallel = node.parallel.is_some();
        let history = match (&node.history, node.deep) {
            (None, _) => quote!(__fsm::None),
            (Some(_), false) => quote!(__fsm::Some(__fsm_core::chart::History::Shallow)),
            (Some(_), true) => quote!(__fsm::Some(__fsm_core::chart::History::Deep)),
        };
        let made_unsaved = node.is_unsaved.then(|| quote!(.made_unsaved()));
        let made_final = node.is_final.is_some().then(|| quote!(.made_final()));
        quote!(__fsm::Node::new(__fsm::Owner::new(#parent), __fsm::StateId::new(#initial), #parallel, #history, #rules) #made_final #made_unsaved)
    });
    let (rules, exact_time) = (rule_data(chart), !inexact_time);
    let cooldowns = cooldowns(chart).map(|(state, delay)| { let (label, state) = (delay_label(states[state].node, delay), Literal::usize_unsuffixed(state));
        quote!(__fsm::CooldownData { state: __fsm::StateId::of(#state), label: __fsm::Cow::Borrowed(#label) })
    });
    let names: Vec<_> = states.iter().map(|state| state.node.name.unraw().to_string()).collect();
    let mut by_name: Vec<_> = (1..states.len()).collect();
    by_name.sort_by_key(|&state| &names[state]);
    let (by_name, aliases) = (by_name.into_iter().map(Literal::usize_unsuffixed), aliases(chart));
    quote! {
        // A chart near the limit of its size takes the compiler a moment to link.
        #[allow(long_running_const_eval)]
        const __FSM_CHART: &__fsm::ChartData = &{
            const __FSM_COOLDOWNS: &[__fsm::CooldownData] = &[#(#cooldowns),*];
            const __FSM_NODES: &[__fsm::Node] = &{
                let mut __fsm_nodes = [#(#nodes),*];
                __fsm::link(&mut __fsm_nodes, __FSM_RULES, __FSM_COOLDOWNS);
                __fsm_nodes
            };
            const __FSM_BY_NAME: &[__fsm::StateId] = &[#(__fsm::StateId::of(#by_name)),*];
            const __FSM_ALIASES: &[(&__fsm::str, __fsm::StateId)] = &[#(#aliases),*];
            const __FSM_RULES: &[__fsm::RuleData] = &[#(#rules),*];
            const __FSM_TIME: __fsm::TimeOptions = __fsm::TimeOptions { fixed_clock: #fixed_clock, exact_time: #exact_time };
            __fsm::ChartData::constant(__FSM_NODES, &[#(#names),*], __FSM_BY_NAME, __FSM_ALIASES, __FSM_RULES, __FSM_COOLDOWNS, __FSM_TIME)
        };
    }
}

fn rule_data(chart: &Chart) -> Vec<TokenStream> {
    let mut targets =
        chart.0.iter().flat_map(|it| &it.targets).map(|&to| Literal::usize_unsuffixed(to));
    let mut timer_numbers = BTreeSet::new();
    let data = |(owner, id, Rule { trigger, target, .. }): (usize, Literal, &Rule)| {
        let (kind, words, guard) = match trigger {
            Trigger::To => (quote!(To), String::new(), None),
            Trigger::On(pattern) => (quote!(On), label(pattern), None),
            Trigger::When(condition) => (quote!(When), label(condition), None),
            Trigger::After { delay, guard } => {
                (quote!(After), delay_label(chart.0[owner].node, delay), guard.as_ref())
            }
            Trigger::Done => (quote!(Done), String::new(), None),
        };
        let how = if matches!(trigger, Trigger::After { .. }) {
            target.timer_kind()
        } else {
            target.kind()
        };
        let how = format_ident!("{how}");
        let state =
            target.state().and_then(|_| targets.next()).map(|to| quote!((__fsm::StateId::of(#to))));
        let detail = [("if", guard), ("within", target.within())].into_iter();
        let detail: Vec<_> =
            detail.filter_map(|(word, it)| Some(format!("{word} {}", label(it?)))).collect();
        let detail = detail.join(", ");
        let terms = guard.map_or(quote!(__fsm::None), |_| {
            // A save knows the timer by its target, and then by its order among those that have the same.
            let name = target.state().map(|it| it.unraw().to_string()).unwrap_or_default();
            let mut number = stable_number(&format!("{how} {name}"));
            while !timer_numbers.insert((owner, number)) {
                number = number.wrapping_add(1);
            }
            quote!(__fsm::Some(__fsm::Terms::of_guarded_after(__fsm::RuleId(#id), #number)))
        });
        quote!(__fsm::RuleData {
            kind: __fsm::RuleKind::#kind,
            to: __fsm::Target::#how #state,
            label: __fsm::Cow::Borrowed(#words),
            detail: __fsm::Cow::Borrowed(#detail),
            terms: #terms,
        })
    };
    rules(chart).map(data).collect()
}

/// Whether an expression is anything but `()`.
fn is_a_state(expression: &TokenStream) -> bool {
    label(expression) != "()"
}

/// A fixed delay is shown by its value.
fn delay_label(node: &Node, delay: &TokenStream) -> String {
    if is_computed(node, delay) { label(delay) } else { String::new() }
}

/// Sorted by name.
fn aliases(Chart(states): &Chart) -> impl Iterator<Item = TokenStream> {
    let mut aliases = BTreeMap::new();
    for (number, state) in states.iter().enumerate() {
        aliases.extend(state.node.aliases.iter().map(|alias| (alias.unraw().to_string(), number)));
    }
    aliases.into_iter().map(|(alias, number)| {
        let number = Literal::usize_unsuffixed(number);
        quote!((#alias, __fsm::StateId::of(#number)))
    })
}

fn fields(Chart(states): &Chart) -> TokenStream {
    let field = |(index, state): (usize, &State)| {
        (state.node.name.unraw().to_string().to_snake_case(), index)
    };
    let mut fields: Vec<_> = states.iter().enumerate().skip(1).map(field).collect();
    fields.sort();
    let fields = fields.iter().map(|(name, index)| {
        let need = match &states[*index] {
            State { children, .. } if children.is_empty() => quote!(Leaf),
            State { node, .. } if node.state.as_ref().is_some_and(is_a_state) => quote!(State),
            _ => quote!(None),
        };
        let index = Literal::usize_unsuffixed(*index);
        quote!((#name, __fsm::StateId::of(#index), __fsm::Need::#need))
    });
    quote!(&[#(#fields),*])
}

fn register(key: &Key, Chart(states): &Chart) -> TokenStream {
    let (set, index) = (local("__fsm_states"), local("__fsm_index"));
    let put = |index: TokenStream, state: &TokenStream| {
        let state = pasted(state);
        quote!(#set.__put(__fsm::Owner::new(#index), #state);)
    };
    let global = key.settings.global.iter().map(|state| put(quote!(0), state));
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
    let default = default.map(|put| {
        quote! {
            let __fsm_others: [__fsm::u16; #count] = [#(#others),*];
            for #index in __fsm_others { #put }
        }
    });
    let body = quote!(#(#global)* #(#own)* #(#default)*);
    if body.is_empty() {
        return body;
    }
    quote!(fn __register(#set: &mut __fsm_core::BoxedStates<Self>) { #body })
}

/// The user's expression.
pub(super) fn pasted(expression: &TokenStream) -> TokenStream {
    quote!(__fsm_expression!(#expression))
}

/// A variable that the user's tokens cannot see.
pub(super) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
