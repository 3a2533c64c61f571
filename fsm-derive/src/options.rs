//! Reads `#[fsm(..)]` lists. Each derive says which keywords it has, and what follows them.

use std::str::FromStr;

use fsm_check::nearest;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use strum::IntoEnumIterator;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Path, Token};

use crate::errors::Errors;

/// Where an attribute stands.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Place {
    #[strum(to_string = "the enum")]
    Enum,
    #[strum(to_string = "a variant")]
    Variant,
    #[strum(to_string = "the struct")]
    Struct,
    #[strum(to_string = "a field")]
    Field,
}

pub trait Keyword: Copy + PartialEq + FromStr + IntoEnumIterator + Into<&'static str> {
    /// Where it may stand.
    fn places(self) -> &'static [Place];
    /// How it is written.
    fn usage(self) -> &'static str;
    fn repeats(self) -> bool {
        false
    }
}

/// Calls `read` for each option, with the input after its keyword. A bad option is reported and
/// skipped, so the others still count.
pub fn read_options<K: Keyword>(
    attributes: &[Attribute],
    place: Place,
    errors: &mut Errors,
    mut read: impl FnMut(K, &Ident, ParseStream) -> syn::Result<()>,
) {
    let mut seen: Vec<(K, Ident)> = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("fsm")) {
        let list = attribute.parse_args_with(|input: ParseStream| {
            while !input.is_empty() {
                let word = Ident::parse_any(input).map_err(|_| {
                    input.error(format!("expected an option: {}", choices::<K>(place)))
                })?;
                let result = recognise::<K>(&word, place).and_then(|keyword| {
                    let earlier = seen.iter().find(|(it, _)| *it == keyword && !keyword.repeats());
                    if let Some((_, first)) = earlier {
                        errors.duplicate(
                            first,
                            &word,
                            format!("`{word}` is given twice: keep one"),
                        );
                        return skip_to_option::<K>(input);
                    }
                    seen.push((keyword, word.clone()));
                    read_value(keyword, &word, input, &mut read)
                });
                if errors.keep(result).is_none() {
                    skip_to_option::<K>(input)?;
                }
                input.parse::<Option<Token![,]>>()?;
            }
            Ok(())
        });
        errors.keep(list);
    }
}

fn recognise<K: Keyword>(word: &Ident, place: Place) -> syn::Result<K> {
    let message = match K::from_str(&word.to_string()) {
        Ok(keyword) if keyword.places().contains(&place) => return Ok(keyword),
        Ok(keyword) => {
            let (home, usage) = (keyword.places()[0], keyword.usage());
            format!("`{word}` goes on {home}, not on {place}: write `{usage}` there")
        }
        Err(_) => match nearest(&word.to_string(), keywords::<K>(place)) {
            Some(meant) => format!("unknown option `{word}`: did you mean `{meant}`?"),
            None => format!("unknown option `{word}`: {}", choices::<K>(place)),
        },
    };
    Err(syn::Error::new(word.span(), message))
}

fn keywords<K: Keyword>(place: Place) -> impl Iterator<Item = &'static str> {
    K::iter().filter(move |keyword| keyword.places().contains(&place)).map(K::into)
}

fn choices<K: Keyword>(place: Place) -> String {
    format!("{place} takes `{}`", keywords::<K>(place).collect::<Vec<_>>().join("`, `"))
}

/// Adds the option's usage to whatever is wrong with it.
fn read_value<K: Keyword>(
    keyword: K,
    word: &Ident,
    input: ParseStream,
    read: &mut impl FnMut(K, &Ident, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let with_usage = |error: syn::Error| {
        let text = error.to_string();
        let (span, text) = match text.strip_prefix("unexpected end of input, ") {
            Some(text) => (word.span(), text),
            None => (error.span(), text.as_str()),
        };
        syn::Error::new(span, format!("{text}: write `{}`", keyword.usage()))
    };
    read(keyword, word, input).map_err(with_usage)?;
    if input.is_empty() || input.peek(Token![,]) {
        Ok(())
    } else if input.peek(Ident::peek_any) {
        Err(input.error("expected `,`: write one between options"))
    } else {
        Err(with_usage(input.error("unexpected token")))
    }
}

/// Skips to a comma that a known option follows, since the bad one may have commas of its own.
fn skip_to_option<K: Keyword>(input: ParseStream) -> syn::Result<()> {
    while !input.is_empty() {
        let ahead = input.fork();
        if ahead.parse::<Token![,]>().is_ok()
            && Ident::parse_any(&ahead).is_ok_and(|word| K::from_str(&word.to_string()).is_ok())
        {
            break;
        }
        input.parse::<TokenTree>()?;
    }
    Ok(())
}

/// What follows `=`.
pub fn value<T>(
    input: ParseStream,
    parse: impl FnOnce(ParseStream) -> syn::Result<T>,
) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    parse(input)
}

/// Imports the library as `__fsm_core`, and its hidden module as `__fsm`. The option `crate` is
/// pasted only here, so that a wrong path is one error.
pub fn imports(renamed: Option<&Path>) -> TokenStream {
    let path = renamed.map_or_else(|| quote!(::fsm_core), |path| quote!(#path));
    quote!(use #path as __fsm_core; use __fsm_core::__private as __fsm;)
}
