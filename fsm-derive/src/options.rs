//! Reads `#[fsm(..)]` lists. Each derive says which keywords it has, and what follows them.

use std::fmt;

use fsm_check::nearest;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Path, Token};

use crate::errors::Errors;

/// Where an attribute stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Enum,
    Variant,
    Struct,
    Field,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Enum => "the enum",
            Self::Variant => "a variant",
            Self::Struct => "the struct",
            Self::Field => "a field",
        })
    }
}

/// Declares a derive's `Word`, from a table of its options: where each may stand, and how it is written.
macro_rules! words {
    ($($word:ident on $($place:ident)|+: $usage:literal $(repeats = $repeats:literal)?,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Word { $($word),* }

        impl $crate::options::Keyword for Word {
            const ALL: &[Self] = &[$(Self::$word),*];

            fn places(self) -> &'static [Place] {
                match self { $(Self::$word => &[$(Place::$place),+],)* }
            }

            fn usage(self) -> &'static str {
                match self { $(Self::$word => $usage,)* }
            }

            fn repeats(self) -> bool {
                match self { $(Self::$word => false $(|| $repeats)?,)* }
            }
        }
    };
}
pub(crate) use words;

pub trait Keyword: Copy + PartialEq + 'static {
    const ALL: &[Self];

    /// Where it may stand.
    fn places(self) -> &'static [Place];
    /// How it is written.
    fn usage(self) -> &'static str;
    fn repeats(self) -> bool;

    fn name(self) -> &'static str {
        self.usage().split([' ', '(', '`']).next().unwrap_or_default()
    }

    fn named(word: &Ident) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| word == it.name())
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
    let message = match K::named(word) {
        Some(keyword) if keyword.places().contains(&place) => return Ok(keyword),
        Some(keyword) => {
            let (home, usage) = (keyword.places()[0], keyword.usage());
            format!("`{word}` goes on {home}, not on {place}: write `{usage}` there")
        }
        None => match nearest(&word.to_string(), keywords::<K>(place)) {
            Some(meant) => format!("unknown option `{word}`: did you mean `{meant}`?"),
            None => format!("unknown option `{word}`: {}", choices::<K>(place)),
        },
    };
    Err(syn::Error::new(word.span(), message))
}

fn keywords<K: Keyword>(place: Place) -> impl Iterator<Item = &'static str> {
    let allowed = K::ALL.iter().filter(move |keyword| keyword.places().contains(&place));
    allowed.map(|it| it.name()).filter(|name| !name.starts_with("__"))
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
            && Ident::parse_any(&ahead).is_ok_and(|word| K::named(&word).is_some())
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
