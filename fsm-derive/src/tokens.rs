//! Users' expressions and patterns, kept as tokens. The compiler parses them where they are pasted,
//! which spares every game the build time of syn's full grammar.

use proc_macro2::{Group, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::Token;
use syn::parse::ParseStream;

/// The tokens up to the next comma or `=>`. A comma inside `::<A, B>` or `|a, b|` does not count.
pub fn expression(input: ParseStream, expected: &str) -> syn::Result<TokenStream> {
    let mut tokens: Vec<TokenTree> = Vec::new();
    let (mut angles, mut in_parameters) = (0_usize, false);
    while !input.is_empty() && !input.peek(Token![=>]) {
        if input.peek(Token![,]) && angles == 0 && !in_parameters {
            break;
        }
        let token: TokenTree = input.parse()?;
        let after = |text: char| tokens.last().is_some_and(|last| is_punct(last, text));
        let opens_closure =
            tokens.is_empty() || matches!(&tokens[..], [TokenTree::Ident(it)] if it == "move");
        if is_punct(&token, '<') && (angles > 0 || tokens.is_empty() || after(':')) {
            angles += 1;
        } else if is_punct(&token, '>') && !after('-') {
            angles = angles.saturating_sub(1);
        } else if is_punct(&token, '|') {
            in_parameters = opens_closure;
        }
        tokens.push(token);
    }
    if tokens.is_empty() {
        return Err(input.error(format!("expected {expected}")));
    }
    Ok(tokens.into_iter().collect())
}

/// Splits `A | B if guard` into its alternatives and its guard, `if` included.
pub fn split_pattern(tokens: &TokenStream) -> (Vec<Vec<TokenTree>>, TokenStream) {
    let mut tokens = tokens.clone().into_iter().peekable();
    let is_if = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "if");
    let pattern: Vec<_> = std::iter::from_fn(|| tokens.next_if(|token| !is_if(token))).collect();
    let alternatives = pattern.split(|token| is_punct(token, '|')).filter(|it| !it.is_empty());
    (alternatives.map(<[_]>::to_vec).collect(), tokens.collect())
}

/// Whether a pattern is a literal, a range or a path: one that binds nothing, and would not match
/// through a reference.
pub fn is_constant(pattern: &[TokenTree]) -> bool {
    match pattern {
        [TokenTree::Ident(word)] => {
            let word = word.to_string();
            word.starts_with(char::is_uppercase) || word == "true" || word == "false"
        }
        // What a macro passes as `$pattern` arrives in an invisible group.
        [TokenTree::Group(group)] if group.delimiter() == proc_macro2::Delimiter::None => {
            is_constant(&group.stream().into_iter().collect::<Vec<_>>())
        }
        _ => !pattern.iter().any(|it| matches!(it, TokenTree::Group(_)) || is_punct(it, '@')),
    }
}

/// A type with `'__fsm` in place of each `'_`, and after each `&` that has no lifetime. The
/// arguments of `fn(..)` and `Fn(..)` keep their own elision.
pub fn name_lifetimes(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut named = TokenStream::new();
    for (position, token) in tokens.iter().enumerate() {
        let before = position.checked_sub(1).map(|position| &tokens[position]);
        let is_call = matches!(before, Some(TokenTree::Ident(word))
            if ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|call| word == call));
        match token {
            TokenTree::Group(group) if !is_call => {
                let mut inner = Group::new(group.delimiter(), name_lifetimes(group.stream()));
                inner.set_span(group.span());
                inner.to_tokens(&mut named);
            }
            TokenTree::Ident(word)
                if word == "_" && before.is_some_and(|it| is_punct(it, '\'')) =>
            {
                syn::Ident::new("__fsm", word.span()).to_tokens(&mut named);
            }
            _ if is_punct(token, '&')
                && !tokens.get(position + 1).is_some_and(|it| is_punct(it, '\'')) =>
            {
                let ampersand = Punct::new('&', Spacing::Alone);
                named.extend(quote_spanned!(token.span()=> #ampersand '__fsm));
            }
            _ => token.to_tokens(&mut named),
        }
    }
    named
}

/// The tokens on one line, for a diagram's label.
pub fn label(tokens: &TokenStream) -> String {
    tokens.to_string().lines().map(str::trim).collect::<Vec<_>>().join(" ").replace(" :: ", "::")
}

fn is_punct(token: &TokenTree, text: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == text)
}
