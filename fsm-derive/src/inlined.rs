//! The attribute through which `fsm-core` asks for inlining once for a whole `impl` block.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

/// Puts the attribute on each function of `block`. Any `option` limits it to release builds.
pub fn expand(option: &TokenStream, block: TokenStream) -> TokenStream {
    let attribute = if option.is_empty() {
        quote!(#[inline(always)])
    } else {
        quote!(#[cfg_attr(not(debug_assertions), inline(always))])
    };
    let mark_items = |body: &Group| {
        let tokens: Vec<_> = body.stream().into_iter().collect();
        let items = tokens.split_inclusive(ends_item).map(|item| {
            let is_function =
                item.iter().any(|it| matches!(it, TokenTree::Ident(it) if it == "fn"));
            let attribute = is_function.then_some(&attribute);
            quote!(#attribute #(#item)*)
        });
        let mut marked = Group::new(Delimiter::Brace, items.collect());
        marked.set_span(body.span());
        marked.into()
    };
    let mark = |token| match &token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => mark_items(body),
        _ => token,
    };
    block.into_iter().map(mark).collect()
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(punct) => punct.as_char() == ';',
        _ => false,
    }
}
