//! What stands in for the `FsmKey` impl of an enum that has errors.

use proc_macro2::TokenStream;
use quote::quote;

use super::expand::user_types;
use super::{Key, Trigger};
use crate::options::imports;

/// An impl with the user's types and no chart.
pub fn stub(key: &Key) -> TokenStream {
    let (name, imports) = (&key.input.ident, imports(key.settings.library.as_ref()));
    let (parameters, arguments, bounds) = key.input.generics.split_for_impl();
    let own_bounds = bounds.map(|clause| &clause.predicates);
    let (user_types, mentions) = (user_types(key, &quote!(__FsmUnknown)), mentions(key));
    quote! {
        #imports

        impl #parameters #name #arguments #bounds {
            pub const fn __fsm_number(self) -> __FsmUnknown { #mentions loop {} }
        }

        // The first bound answers for any supertrait that the type lacks.
        impl #parameters __fsm_core::FsmKey for #name #arguments
        where
            __FsmUnknown: ::core::marker::Copy + ::core::fmt::Debug + ::core::cmp::Eq
                + ::core::marker::Send + ::core::marker::Sync,
            #own_bounds
        {
            #user_types
            type __Threading = __FsmUnknown;
            type __Boxes = __FsmUnknown;
            type __Visits = __FsmUnknown;
            type __History = __FsmUnknown;
            type __InlineTimer = __FsmUnknown;

            const __FIELDS: __FsmUnknown = ();

            fn __chart((): &()) -> &__fsm::ChartData { loop {} }
            fn __id((): &(), _: Self) -> __fsm::Option<__fsm::StateId> { __fsm::None }
            fn __key((): &(), _: __fsm::Owner) -> __fsm::Option<Self> { __fsm::None }
        }
    }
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
    quote!(let __fsm_unknown: __FsmUnknown = (); #(let _ = #values;)* #(#rules)*)
}
