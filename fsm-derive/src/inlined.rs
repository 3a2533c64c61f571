//! The attribute through which `fsm-core` asks for inlining once for a whole `impl` block.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

/// Puts the attribute on each function of `block`, and on each closure that one passes in a call. With any
/// `arguments`, a debug build gives the functions only a hint. One that says `inline` itself is left alone.
pub fn expand(arguments: &TokenStream, block: TokenStream) -> TokenStream {
    let attribute = if arguments.is_empty() {
        quote!(#[inline(always)])
    } else {
        quote!(#[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
    };
    within_groups(block, |body| {
        let tokens: Vec<_> = mark_closures(body.stream()).into_iter().collect();
        let is_inline = |it: &TokenTree| matches!(it, TokenTree::Group(it) if it.stream().into_iter().next().is_some_and(|it| is_word(&it, "inline")));
        let is_function = |item: &[TokenTree]| {
            item.iter().any(|it| is_word(it, "fn")) && !item.iter().any(is_inline)
        };
        mark(tokens.split_inclusive(ends_item), is_function, &attribute)
    })
}

fn mark_closures(tokens: TokenStream) -> TokenStream {
    within_groups(tokens, |group| {
        let inner = mark_closures(group.stream());
        if group.delimiter() != Delimiter::Parenthesis {
            return inner;
        }
        let tokens: Vec<_> = inner.into_iter().collect();
        let is_closure = |it: &[TokenTree]| is_punct(&it[0], '|') || is_word(&it[0], "move");
        mark(tokens.split_inclusive(|it| is_punct(it, ',')), is_closure, &quote!(#[inline(always)]))
    })
}

fn mark<'a>(
    pieces: impl Iterator<Item = &'a [TokenTree]>,
    is_marked: impl Fn(&[TokenTree]) -> bool,
    attribute: &TokenStream,
) -> TokenStream {
    let marked = pieces.map(|piece| {
        let attribute = is_marked(piece).then_some(attribute);
        quote!(#attribute #(#piece)*)
    });
    marked.collect()
}

/// Replaces the contents of each group.
fn within_groups(tokens: TokenStream, contents: impl Fn(&Group) -> TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Group(old) => {
            let mut new = Group::new(old.delimiter(), contents(&old));
            new.set_span(old.span());
            new.into()
        }
        _ => token,
    };
    tokens.into_iter().map(replace).collect()
}

fn ends_item(token: &TokenTree) -> bool {
    is_punct(token, ';')
        || matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(it) if it == word)
}

fn is_punct(token: &TokenTree, punct: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == punct)
}
