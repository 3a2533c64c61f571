//! What stands in for the `FsmKey` impl of an enum that has errors.

use proc_macro2::TokenStream;
use quote::quote;

use super::expand::user_types;
use super::fields::{key_enum, key_impls};
use super::{Key, Rule, Trigger};
use crate::errors::Errors;
use crate::options::imports;

/// The errors, and impls with the user's types and no chart.
pub fn stub(key: &Key, errors: &Errors) -> TokenStream {
    let (name, imports) = (&key.input.ident, imports(key.settings.library.as_ref()));
    let (parameters, arguments, bounds) = key.input.generics.split_for_impl();
    let own_bounds = bounds.map(|clause| &clause.predicates);
    let (user_types, mentions) = (user_types(key, &quote!(__FsmUnknown)), mentions(key));
    // The first bound answers for any supertrait that the type lacks.
    let lenient = quote! {
        where
            __FsmUnknown: ::core::marker::Copy + ::core::fmt::Debug + ::core::cmp::Eq + ::core::marker::Send + ::core::marker::Sync,
            #own_bounds
    };
    let (key_name, public) = if key.has_fields() && key.input.generics.params.is_empty() {
        (key.key_name(), key_impls(key, &user_types, &lenient))
    } else {
        (
            name.clone(),
            quote!(impl #parameters __fsm_core::FsmKey for #name #arguments #lenient { #user_types }),
        )
    };
    let impls = errors.beside(&quote! {
        #imports
        #public

        impl #parameters #key_name #arguments #bounds {
            pub const fn __fsm_number(&self) -> __FsmUnknown { #mentions loop {} }
            pub fn __fsm_key(_: __fsm::Owner) -> __FsmUnknown { loop {} }
        }

        impl #parameters __fsm::Declared for #name #arguments #lenient {
            type __Value = __FsmUnknown;
            type __Handle = ();
            type __Threading = __FsmUnknown;
            type __Boxes = __FsmUnknown;
            type __Visits = __FsmUnknown;
            type __History = __FsmUnknown;
            type __InlineTimers = __FsmUnknown;
            type __Lent = ();
            const __FIELDS: __FsmUnknown = ();

            fn __chart((): &()) -> &__fsm::ChartData { loop {} }
            fn __id((): &(), _: &Self) -> __fsm::Option<__fsm::StateId> { __fsm::None }
            fn __value((): &(), _: __fsm::Owner, _: __FsmUnknown) -> __fsm::Option<Self> { __fsm::None }
        }
    });
    [key_enum(key), impls].into_iter().collect()
}

/// The user's expressions and patterns, so that what they import is not reported as unused.
fn mentions(key: &Key) -> TokenStream {
    let states = key.nodes.iter().flat_map(|node| &node.state).chain(&key.settings.global);
    let values = states.chain(key.nodes.iter().flat_map(|node| &node.cooldown));
    let rules = key.nodes.iter().flat_map(|node| &node.rules).map(|rule| match &rule.trigger {
        Trigger::On(pattern) => {
            let within = rule.target.within().into_iter();
            quote!(::core::matches!(__fsm_unknown, #pattern); #(let _ = #within;)*)
        }
        _ => rule.expressions().map(|value| quote!(let _ = #value;)).collect(),
    });
    let fields = key.nodes.iter().flat_map(|node| {
        let code = node.rules.iter().map(Rule::code).chain(node.cooldown.clone()).collect();
        node.fields_in(&code).into_iter().map(|(_, variable)| variable)
    });
    quote!(let __fsm_unknown: __FsmUnknown = (); #(let #fields = __fsm_unknown;)* #(let _ = #values;)* #(#rules)*)
}
