//! Collects errors, so that they are reported together.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// Points at both places.
    pub fn duplicate(
        &mut self,
        first: impl ToTokens,
        second: impl ToTokens,
        message: impl Display,
    ) {
        self.at(second, message);
        self.at(first, "the first one is here");
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cfg(test)]
    pub fn messages(&self) -> Vec<String> {
        self.0.iter().map(ToString::to_string).collect()
    }

    /// The errors and a stub, which keeps every use of the type from adding one more.
    ///
    /// The stub can write `__FsmUnknown` for whatever the mistake left open. That type is made of
    /// the errors, so the compiler lets it match anything, and says no more about it.
    pub fn beside(&self, stub: &TokenStream) -> TokenStream {
        let errors = self.0.iter().map(syn::Error::to_compile_error);
        quote! {
            const _: () = {
                type __FsmUnknown = <[(); (#(#errors,)*).0] as ::core::iter::IntoIterator>::Item;
                #stub
            };
        }
    }
}
