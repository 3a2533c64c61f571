//! What only an enum with fields gets: a key of its own, and the code that stores and saves its values.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Field, Member};

use super::{Chart, Destination, Key, Node};
use crate::tokens::generated;

impl Key<'_> {
    pub(super) fn has_fields(&self) -> bool {
        self.nodes.iter().any(Node::has_fields)
    }

    /// The enum whose variants have no fields, which may be this one.
    pub(super) fn key_name(&self) -> Ident {
        match &self.settings.key {
            _ if !self.has_fields() => generated(&self.input.ident),
            Some(name) => name.clone(),
            None => {
                format_ident!("{}Key", self.input.ident, span = generated(&self.input.ident).span())
            }
        }
    }
}

/// The same variants with no fields. It stands beside the enum, where the user can name it.
pub fn key_enum(key: &Key) -> TokenStream {
    if !key.has_fields() {
        return TokenStream::new();
    }
    let (visibility, name, owner) = (&key.input.vis, key.key_name(), key.input.ident.unraw());
    let variants = key.nodes[1..].iter().map(|node| {
        let (variant, attributes) = (generated(node.name), &node.key_attributes);
        let doc = format!("Any `{owner}::{}`.", node.name.unraw());
        quote!(#[doc = #doc] #(#[#attributes])* #variant)
    });
    let (doc, attributes) =
        (format!("The variants of `{owner}`, without their fields."), &key.nodes[0].key_attributes);
    quote! {
        #[doc = #doc]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq)]
        #[derive(::core::hash::Hash, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
        #(#[#attributes])*
        #visibility enum #name { #(#variants),* }
    }
}

/// Ties the enum to its key. `types` are its context and its message, and `bound` goes on its impl of `FsmEnum`.
pub fn key_impls(key: &Key, types: &TokenStream, bound: &TokenStream) -> TokenStream {
    let (name, key_name) = (generated(&key.input.ident), key.key_name());
    let variants: Vec<_> = key.nodes[1..].iter().map(|node| generated(node.name)).collect();
    let field_types = key.nodes.iter().flat_map(|node| &node.fields).map(|field| &field.ty);
    quote! {
        #[automatically_derived]
        impl __fsm_core::FsmEnum for #name #bound {
            #types
            type Key = #key_name;

            #[inline(always)]
            fn to_key(self) -> #key_name {
                match self { #(Self::#variants { .. } => #key_name::#variants,)* }
            }

            #[inline]
            fn __key((): &(), __fsm_owner: __fsm::Owner) -> __fsm::Option<#key_name> {
                #key_name::__fsm_key(__fsm_owner)
            }
        }

        #[automatically_derived]
        impl __fsm_core::StateOf for #name where for<'__fsm> Self: __fsm::KeyBounds {
            type Enum = Self;
        }

        #[automatically_derived]
        impl __fsm_core::StateOf for #key_name {
            type Enum = #name;
        }

        #[automatically_derived]
        impl __fsm_core::NamedBy<#key_name> for #name {
            #[inline(always)]
            fn __named((): &(), __fsm_key: &#key_name) -> __fsm::Option<__fsm::StateId> {
                __fsm::StateId::new(__fsm_key.__fsm_number())
            }
        }

        // Under `for`, a bound that fails is an error only where it is needed.
        #[automatically_derived]
        impl __fsm_core::save::SavedFields for #name where #(for<'__fsm> #field_types: __fsm::SavedField,)* {}
    }
}

/// The items of `Declared` that convert between the enum, its states and its fields.
pub fn conversions(key: &Key, Chart(states): &Chart) -> TokenStream {
    let key_name = key.key_name();
    if !key.has_fields() {
        return quote! {
            type __Value = __fsm::NoFields;

            #[inline(always)]
            fn __id((): &(), __fsm_key: &Self) -> __fsm::Option<__fsm::StateId> {
                __fsm::StateId::new(Self::__fsm_number(__fsm_key))
            }

            #[inline]
            fn __value((): &(), __fsm_owner: __fsm::Owner, _: __fsm::Fields<Self>) -> __fsm::Option<Self> {
                Self::__fsm_key(__fsm_owner)
            }
        };
    }
    let numbered = states.iter().enumerate().skip(1);
    let plain = numbered.filter(|(_, state)| !state.node.has_fields());
    let (numbers, plain): (Vec<_>, Vec<_>) =
        plain.map(|(at, it)| (Literal::usize_unsuffixed(at), generated(it.node.name))).unzip();
    let all: Vec<_> = states[1..].iter().map(|it| generated(it.node.name)).collect();
    quote! {
        type __Value = Self;

        #[inline(always)]
        fn __id((): &(), __fsm_value: &Self) -> __fsm::Option<__fsm::StateId> {
            __fsm::StateId::new(match __fsm_value { #(Self::#all { .. } => #key_name::#all,)* }.__fsm_number())
        }

        #[inline(always)]
        fn __value((): &(), __fsm_owner: __fsm::Owner, __fsm_fields: __fsm::Option<Self>) -> __fsm::Option<Self> {
            match __fsm_owner.number() {
                0 => __fsm::None,
                #(#numbers => __fsm::Some(Self::#plain {}),)*
                _ => __fsm_fields,
            }
        }

        #[inline(always)]
        fn __fields(__fsm_value: Self) -> __fsm::Option<Self> {
            match __fsm_value { #(Self::#plain {} => __fsm::None,)* _ => __fsm::Some(__fsm_value) }
        }
    }
}

pub fn value_impl(key: &Key, Chart(states): &Chart) -> TokenStream {
    let with_fields = states.iter().enumerate().filter(|(_, state)| state.node.has_fields());
    let (numbers, nodes): (Vec<_>, Vec<_>) =
        with_fields.map(|(at, it)| (Literal::usize_unsuffixed(at), it.node)).unzip();
    if nodes.is_empty() {
        return TokenStream::new();
    }
    let (name, count, cells) = (generated(&key.input.ident), nodes.len(), 0..nodes.len());
    let defaults = numbers.iter().zip(&nodes).filter_map(|(number, node)| {
        node.default
            .as_ref()
            .and_then(Destination::value)
            .map(|value| quote!(#number => __fsm::Some(#value),))
    });
    let (writes, reads): (Vec<_>, Vec<_>) = nodes.iter().map(|node| write_and_read(node)).unzip();
    quote! {
        use __fsm::AnyType as _;

        #[doc(hidden)]
        #[automatically_derived]
        impl __fsm::Value for #name where for<'__fsm> Self: __fsm::KeyBounds {
            type Cells = [__fsm::Option<Self>; #count];
            type Held = [__fsm::HeldValues<Self>; 1];

            #[inline(always)]
            fn cell(__fsm_state: __fsm::StateId) -> __fsm::Option<__fsm::usize> {
                match __fsm_state.number() { #(#numbers => __fsm::Some(#cells),)* _ => __fsm::None }
            }

            #[inline]
            fn default_of(__fsm_state: __fsm::StateId) -> __fsm::Option<Self> {
                match __fsm_state.number() { #(#defaults)* _ => __fsm::None }
            }

            fn write(self, __fsm_writer: &mut impl __fsm::FieldWriter) {
                #(#writes)*
            }

            fn read(__fsm_state: __fsm::StateId, __fsm_reader: &mut impl __fsm::FieldReader) -> __fsm::Option<Self> {
                __fsm::Some(match __fsm_state.number() { #(#numbers => #reads,)* _ => return __fsm::None })
            }
        }
    }
}

/// The statements that write the fields of a variant, and the expression that reads it.
fn write_and_read(node: &Node) -> (TokenStream, TokenStream) {
    let variant = generated(node.name);
    let both = node.fields.iter().map(|Field { ident, ty, .. }| {
        let member = ident.as_ref().map_or(Member::from(0), |it| generated(it).into());
        let text = ident.as_ref().map_or("0".into(), |it| it.unraw().to_string());
        let (pattern, codec) = (quote!(Self::#variant { #member: __fsm_field, .. }), quote!(__fsm::FieldType::<#ty>::CODEC));
        let write = quote!(if let #pattern = &self { __fsm_writer.field(#text, #codec, __fsm_field); });
        let default = quote! {
            match <Self as __fsm::Value>::default_of(__fsm_state) { __fsm::Some(#pattern) => __fsm::Some(__fsm_field), _ => __fsm::None }
        };
        (write, quote!(#member: __fsm_reader.field(#text, #codec, #default)?,))
    });
    let (writes, reads): (TokenStream, TokenStream) = both.unzip();
    (writes, quote!(Self::#variant { #reads }))
}
