//! Reads `#[fsm(..)]` lists. Each derive says which keywords it has, and what follows them.

use std::str::FromStr;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use strum::IntoEnumIterator;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Path, Token};

use crate::errors::{Errors, nearest};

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
                let word =
                    Ident::parse_any(input).map_err(|_| input.error("expected an option"))?;
                let result = recognise::<K>(&word, place).and_then(|keyword| {
                    match seen.iter().find(|(other, _)| *other == keyword && !keyword.repeats()) {
                        Some((_, first)) => {
                            errors.duplicate(
                                first,
                                &word,
                                format!("`{word}` is given twice: keep one"),
                            );
                        }
                        None => seen.push((keyword, word.clone())),
                    }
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
        Ok(keyword) => format!("`{word}` goes on {}, not on {place}", keyword.places()[0]),
        Err(_) => {
            let known = K::iter().filter(|keyword| keyword.places().contains(&place)).map(K::into);
            let known: Vec<&str> = known.collect();
            match nearest(&word.to_string(), &known) {
                Some(meant) => format!("unknown option `{word}`: did you mean `{meant}`?"),
                None => format!("unknown option `{word}`: {place} takes `{}`", known.join("`, `")),
            }
        }
    };
    Err(syn::Error::new(word.span(), message))
}

/// Adds the option's usage to whatever is wrong with it.
fn read_value<K: Keyword>(
    keyword: K,
    word: &Ident,
    input: ParseStream,
    read: &mut impl FnMut(K, &Ident, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let result = read(keyword, word, input).and_then(|()| {
        if input.is_empty() || input.peek(Token![,]) {
            Ok(())
        } else {
            Err(input.error("expected `,`"))
        }
    });
    result.map_err(|error| {
        let text = error.to_string();
        let (span, text) = match text.strip_prefix("unexpected end of input, ") {
            Some(text) => (word.span(), text),
            None => (error.span(), text.as_str()),
        };
        syn::Error::new(span, format!("{text}: write `{}`", keyword.usage()))
    })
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

/// The path of `fsm_core`, which the option `crate` overrides.
pub fn library(renamed: Option<&Path>) -> TokenStream {
    renamed.map_or_else(|| quote!(::fsm_core), |path| quote!(#path))
}
