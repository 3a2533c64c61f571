//! From a checked [`Set`] to the `FsmStateSet` impl.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::serde_names::serde_names;
use super::{Field, Role, Set};
use crate::options::imports;
use crate::tokens::generated;

pub fn expand(set: &Set) -> TokenStream {
    let (name, key, imports) = (&set.input.ident, &set.key, imports(set.library.as_ref()));
    let constants: Vec<_> =
        (0..set.fields.len()).map(|at| format_ident!("__FSM_FIELD_{at}")).collect();
    let fields = || set.fields.iter().zip(&constants);

    let numbers = fields().map(|(field, constant)| {
        let number = match &field.role {
            Role::Global(_) => quote!(0),
            Role::Named => {
                let text = field.name.unraw().to_string();
                quote_spanned!(field.name.span()=> __fsm::field_number::<__FsmKey>(#text))
            }
            Role::Variant(variant) => {
                let variant = generated(variant);
                quote_spanned!(variant.span()=> __FsmName::#variant.__fsm_number())
            }
        };
        quote!(const #constant: __fsm::u16 = #number;)
    });
    let has_all_states = quote_spanned! {name.span()=>
        __fsm::require_states::<__FsmKey, __FSM_STATES>(&[#(#constants),*])
    };
    let calls = fields().map(|(Field { name, ty, .. }, constant)| {
        quote!(#constant => <#ty as __fsm_core::FsmState<__FsmKey>>::__run::<__FsmHook>(&mut self.#name, __fsm_ctx, __fsm_control),)
    });
    let is_small = is_small(set);
    let (names, types): (Vec<&syn::Ident>, Vec<_>) =
        set.fields.iter().map(|it| (it.name, it.ty)).unzip();
    let listed = fields().map(|(field, constant)| {
        let [written, read] = serde_names(field.name, field.attributes, &set.input.attrs);
        quote!(__fsm::Field { owner: __fsm::Owner::new(#constant), written_as: #written, read_as: #read })
    });
    let items = quote! {
        const __STATIC: __fsm::bool = #is_small;
        const __FIELDS: &'static [__fsm::Field] = &[#(#listed),*];

        #[inline(always)]
        fn __has(&self, __fsm_owner: __fsm::Owner) -> __fsm::bool {
            ::core::matches!(__fsm_owner.number(), #(#constants |)* __fsm::u16::MAX)
        }

        #[inline]
        fn __state(&self, __fsm_owner: __fsm::Owner) -> __fsm::Option<&dyn __fsm_core::FsmState<__FsmKey>> {
            __fsm::Some(match __fsm_owner.number() {
                #(#constants => <#types as __fsm_core::FsmState<__FsmKey>>::__as_dyn(&self.#names),)*
                _ => return __fsm::None,
            })
        }

        #[inline]
        fn __save(&self, __fsm_saver: &mut __fsm_core::save::Saver<'_>) {
            #({
                __fsm::StateField(&self.#names).save_earlier_visits(__fsm_saver.__of(__fsm::Owner::new(#constants)));
                <#types as __fsm_core::FsmState<__FsmKey>>::on_save(&self.#names, __fsm_saver);
            })*
        }

        #[inline]
        fn __restore(&mut self, __fsm_restorer: &mut __fsm_core::save::Restorer<'_>) {
            #(if let __fsm::Some(__fsm_own) = __fsm_restorer.__of(__fsm::Owner::new(#constants)) {
                __fsm::StateField(&mut self.#names).restore_earlier_visits(__fsm_own);
                <#types as __fsm_core::FsmState<__FsmKey>>::on_restore(&mut self.#names, __fsm_own);
            })*
        }
    };
    let implementation = implementation(set, &items, &calls.collect());
    quote! {
        const _: () = {
            #imports

            use __fsm::AnyField as _;

            // This is the key itself. If that is no `FsmKey`, the length fails, and nothing else does.
            const __FSM_STATES: ::core::primitive::usize = <#key as __fsm::Declared>::__FIELDS.len();
            type __FsmKey = <[#key; __FSM_STATES] as ::core::iter::IntoIterator>::Item;
            type __FsmName = <__FsmKey as __fsm_core::FsmEnum>::Key;
            #(#numbers)*
            const _: () = #has_all_states;
            #implementation
        };
    }
}

/// An impl with no states, for a struct that has errors.
pub fn stub(set: &Set) -> TokenStream {
    let key = set.key.as_ref().map_or(quote!(__FsmUnknown), |key| quote!(#key));
    let imports = imports(set.library.as_ref());
    let items = quote!(
        fn __has(&self, _: __fsm::Owner) -> __fsm::bool {
            false
        }
    );
    let implementation = implementation(set, &items, &TokenStream::new());
    quote! {
        #imports

        type __FsmKey = #key;
        #implementation
    }
}

/// Copying a larger set's dispatch to each place that calls a hook costs more in build time than it
/// gains in speed.
fn is_small(set: &Set) -> bool {
    set.fields.len() <= 64
}

fn implementation(set: &Set, items: &TokenStream, calls: &TokenStream) -> TokenStream {
    let name = &set.input.ident;
    let generics = &set.input.generics;
    let (parameters, arguments, declared) = generics.split_for_impl();
    let declared = declared.iter().flat_map(|clause| &clause.predicates);
    let types = set.fields.iter().map(|field| &field.ty).filter(|_| !generics.params.is_empty());
    let bounds = quote!(where #(#declared,)* #(#types: __fsm_core::FsmState<__FsmKey>,)*);
    let inline = is_small(set).then(|| quote!(#[inline(always)]));
    quote! {
        #[automatically_derived]
        impl #parameters __fsm_core::FsmStateSet for #name #arguments #bounds {
            #[doc(hidden)]
            type Key = __FsmKey;

            const __COMPLETE: __fsm::bool = true;

            #items

            #inline
            fn __call<__FsmHook: __fsm::HookType>(
                &mut self,
                __fsm_owner: __fsm::Owner,
                __fsm_ctx: &mut <__FsmKey as __fsm_core::FsmEnum>::Context<'_>,
                __fsm_control: &mut __fsm_core::FsmControl<'_, __FsmKey>,
            ) -> __fsm::bool {
                match __fsm_owner.number() {
                    #calls
                    _ => __FsmHook::run(&mut (), __fsm_ctx, __fsm_control),
                }
            }
        }
    }
}
