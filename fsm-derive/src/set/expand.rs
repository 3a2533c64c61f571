//! From a checked [`Set`] to the `FsmStateSet` impl.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::{Field, Role, Set};
use crate::options::library;

pub fn expand(set: &Set) -> TokenStream {
    let (name, key, lib) = (&set.input.ident, &set.key, library(set.library.as_ref()));
    let constants: Vec<_> =
        (0..set.fields.len()).map(|at| format_ident!("__FSM_FIELD_{at}")).collect();
    let fields = || set.fields.iter().zip(&constants);

    let indices = fields().map(|(field, constant)| {
        let index = match &field.role {
            Role::Global(_) => quote!(__fsm::ROOT),
            Role::Named => {
                let text = field.name.unraw().to_string();
                quote_spanned!(field.name.span()=> __fsm::field_index::<__FsmKey>(#text))
            }
            Role::Variant(variant) => quote!(#key::#variant.__fsm_index()),
        };
        quote!(const #constant: __fsm::Index = #index;)
    });
    let states =
        fields().filter(|(field, _)| !matches!(field.role, Role::Global(_))).map(|it| it.1);
    let all_leaves = quote_spanned! {name.span()=>
        __fsm::require_leaves::<__FsmKey, { <__FsmKey as #lib::FsmKey>::__FIELDS.len() }>(&[#(#states),*])
    };
    let calls = fields().map(|(Field { name, ty, .. }, constant)| {
        quote!(#constant => __FsmHook::run::<__FsmKey, #ty>(&mut self.#name, __fsm_ctx, __fsm_control),)
    });
    let items = quote! {
        const __STATIC: __fsm::bool = true;

        #[inline(always)]
        fn __has(&self, __fsm_owner: __fsm::Index) -> __fsm::bool {
            ::core::matches!(__fsm_owner, #(#constants |)* __fsm::Index::MAX)
        }
    };
    let implementation = implementation(set, &items, &calls.collect());
    quote! {
        const _: () = {
            use #lib::__private as __fsm;

            type __FsmKey = #key;
            #(#indices)*
            const _: () = #all_leaves;
            #implementation
        };
    }
}

/// An impl with no states, for a struct that has errors but does name its key.
pub fn stub(set: &Set) -> TokenStream {
    let Some(key) = &set.key else { return TokenStream::new() };
    let lib = library(set.library.as_ref());
    let items = quote!(
        fn __has(&self, _: __fsm::Index) -> __fsm::bool {
            false
        }
    );
    let implementation = implementation(set, &items, &TokenStream::new());
    quote! {
        const _: () = {
            use #lib::__private as __fsm;

            type __FsmKey = #key;
            #implementation
        };
    }
}

fn implementation(set: &Set, items: &TokenStream, calls: &TokenStream) -> TokenStream {
    let (name, key, lib) = (&set.input.ident, &set.key, library(set.library.as_ref()));
    let mut generics = set.input.generics.clone();
    if !generics.params.is_empty() {
        let bounds = set.fields.iter().map(|Field { ty, .. }| -> syn::WherePredicate {
            syn::parse_quote_spanned!(ty.span()=> #ty: #lib::FsmState<#key>)
        });
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters #lib::FsmStateSet for #name #arguments #bounds {
            type Key = #key;

            const __COMPLETE: __fsm::bool = true;

            #items

            #[inline(always)]
            fn __call<__FsmHook: __fsm::HookType>(
                &mut self,
                __fsm_owner: __fsm::Index,
                __fsm_ctx: &mut <__FsmKey as #lib::FsmKey>::Context<'_>,
                __fsm_control: &mut #lib::FsmControl<'_, __FsmKey>,
            ) -> __fsm::bool {
                match __fsm_owner {
                    #calls
                    _ => __FsmHook::run(&mut (), __fsm_ctx, __fsm_control),
                }
            }
        }
    }
}
