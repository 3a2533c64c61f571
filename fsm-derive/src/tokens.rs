//! Users' expressions and patterns, kept as tokens. The compiler parses them where they are pasted,
//! which spares every game the build time of syn's full grammar.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::ParseStream;

/// The tokens up to the next comma or `=>`. A comma inside `::<A, B>` or `|a, b|` does not count.
/// It also stops at a name that follows a value, where a comma must be missing.
pub fn expression(input: ParseStream, expected: &str) -> syn::Result<TokenStream> {
    let mut tokens: Vec<TokenTree> = Vec::new();
    let (mut angles, mut in_parameters) = (0_usize, false);
    while !input.is_empty() && !input.peek(Token![=>]) {
        let is_over = input.peek(Token![,]) || (input.peek(syn::Ident) && ends_in_value(&tokens));
        if is_over && angles == 0 && !in_parameters {
            break;
        }
        let token: TokenTree = input.parse()?;
        let after = |text: char| tokens.last().is_some_and(|last| is_punct(last, text));
        let opens_closure = tokens.last().is_none_or(|it| is_word(it, "move") || is_word(it, "if"));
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

fn ends_in_value(tokens: &[TokenTree]) -> bool {
    match tokens {
        [] | [.., TokenTree::Punct(_)] => false,
        // A lifetime or an attribute.
        [.., before, _] if is_punct(before, '\'') || is_punct(before, '#') => false,
        // Any name but a keyword.
        [.., TokenTree::Ident(word)] => syn::parse2::<Ident>(word.to_token_stream()).is_ok(),
        _ => true,
    }
}

/// Splits `A | B if guard` into its alternatives and its guard.
pub fn split_pattern(tokens: &TokenStream) -> (Vec<Vec<TokenTree>>, Option<TokenStream>) {
    let mut tokens = tokens.clone().into_iter().peekable();
    let pattern: Vec<_> = std::iter::from_fn(|| tokens.next_if(|it| !is_word(it, "if"))).collect();
    (alternatives(&pattern), tokens.next().map(|_if| tokens.collect()))
}

/// Splits `duration if guard` at the first `if` that follows a value, which no expression can hold.
pub fn split_guard(tokens: TokenStream) -> (TokenStream, Option<TokenStream>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_guard = |&at: &usize| is_word(&tokens[at], "if") && ends_in_value(&tokens[..at]);
    let end = (0..tokens.len()).find(is_guard);
    let stream = |tokens: &[TokenTree]| tokens.iter().cloned().collect();
    (stream(&tokens[..end.unwrap_or(tokens.len())]), end.map(|at| stream(&tokens[at + 1..])))
}

/// The parameters of an expression that is a closure, each as its tokens.
pub fn closure_parameters(expression: &TokenStream) -> Option<Vec<TokenStream>> {
    let tokens: Vec<_> = expression.clone().into_iter().collect();
    let rest = match &tokens[..] {
        // In parentheses, or as a macro's `$closure`.
        [TokenTree::Group(group)]
            if matches!(group.delimiter(), Delimiter::None | Delimiter::Parenthesis) =>
        {
            return closure_parameters(&group.stream());
        }
        [first, bar, rest @ ..] if is_word(first, "move") && is_punct(bar, '|') => rest,
        [bar, rest @ ..] if is_punct(bar, '|') => rest,
        _ => return None,
    };
    let (mut parameters, mut angles) = (vec![TokenStream::new()], 0_usize);
    for (position, token) in rest.iter().take_while(|it| !is_punct(it, '|')).enumerate() {
        let is_arrow = position > 0 && is_punct(&rest[position - 1], '-');
        angles += usize::from(is_punct(token, '<'));
        angles = angles.saturating_sub(usize::from(is_punct(token, '>') && !is_arrow));
        if is_punct(token, ',') && angles == 0 {
            parameters.push(TokenStream::new());
        } else {
            token.to_tokens(parameters.last_mut()?);
        }
    }
    parameters.retain(|it| !it.is_empty());
    Some(parameters)
}

/// Looks inside parentheses, and inside the invisible group that a macro puts around a `$pattern`.
fn alternatives(pattern: &[TokenTree]) -> Vec<Vec<TokenTree>> {
    let unwrap = |alternative: &[TokenTree]| {
        if let [TokenTree::Group(group)] = alternative {
            let inner: Vec<_> = group.stream().into_iter().collect();
            let is_tuple = inner.iter().any(|it| is_punct(it, ','))
                || inner.iter().all(|it| is_punct(it, '.'));
            match group.delimiter() {
                Delimiter::None => return alternatives(&inner),
                Delimiter::Parenthesis if !is_tuple => return alternatives(&inner),
                _ => {}
            }
        }
        vec![alternative.to_vec()]
    };
    pattern
        .split(|token| is_punct(token, '|'))
        .filter(|it| !it.is_empty())
        .flat_map(unwrap)
        .collect()
}

/// Whether a pattern is a literal, a range or a path: one that binds nothing, and would not match
/// through a reference.
pub fn is_constant(pattern: &[TokenTree]) -> bool {
    let may_bind = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() != Delimiter::None,
        _ => is_punct(token, '@'),
    };
    match pattern {
        [TokenTree::Ident(word)] => {
            bare_name(pattern).is_some() || word == "true" || word == "false"
        }
        _ => !pattern.iter().any(may_bind),
    }
}

/// The pattern, if it is one name that is written as a constant or a variant is.
pub fn bare_name(pattern: &[TokenTree]) -> Option<&Ident> {
    match pattern {
        [TokenTree::Ident(word)] if word.to_string().starts_with(char::is_uppercase) => Some(word),
        _ => None,
    }
}

/// The first token that has `name` as a variable: not as a field, a method, a path or a macro.
pub fn variable_in(code: &TokenStream, name: &Ident) -> Option<Ident> {
    let tokens: Vec<_> = code.clone().into_iter().collect();
    tokens.iter().enumerate().find_map(|(at, token)| match token {
        TokenTree::Group(group) => variable_in(&group.stream(), name),
        TokenTree::Ident(word) if word.unraw() == name.unraw() => {
            let is_member = match &tokens[..at] {
                [.., before, last] if is_punct(last, ':') => is_punct(before, ':'),
                [.., before, last] => is_punct(last, '.') && !is_punct(before, '.'),
                _ => false,
            };
            let is_label = match &tokens[at + 1..] {
                [bang, TokenTree::Group(_), ..] if is_punct(bang, '!') => true,
                [next, ..] => is_punct(next, ':'),
                [] => false,
            };
            (!is_member && !is_label).then(|| word.clone())
        }
        _ => None,
    })
}

/// The pattern of a closure's parameter.
pub fn without_type(parameter: &TokenStream) -> TokenStream {
    parameter.clone().into_iter().take_while(|it| !is_punct(it, ':')).collect()
}

/// The variables that a closure's parameter binds.
pub fn variables_of(parameter: &TokenStream) -> Vec<Ident> {
    fn names(tokens: TokenStream) -> Vec<Ident> {
        let of = |token| match token {
            TokenTree::Group(group) => names(group.stream()),
            // Parsing leaves out keywords.
            other => syn::parse2(other.into()).into_iter().collect(),
        };
        tokens.into_iter().flat_map(of).collect()
    }
    let pattern = without_type(parameter);
    let lowercase = names(pattern.clone())
        .into_iter()
        .filter(|it| it.to_string().starts_with(char::is_lowercase));
    lowercase.filter_map(|it| variable_in(&pattern, &it)).collect()
}

/// A closure's head and its body, unless it is in parentheses or names its return type.
pub fn split_closure(closure: &TokenStream) -> Option<(TokenStream, TokenStream)> {
    let tokens: Vec<_> = closure.clone().into_iter().collect();
    let (head, body) =
        tokens.split_at((0..tokens.len()).filter(|&at| is_punct(&tokens[at], '|')).nth(1)? + 1);
    let has_type = matches!(body, [dash, arrow, ..] if is_punct(dash, '-') && is_punct(arrow, '>'));
    (!has_type).then(|| (head.iter().cloned().collect(), body.iter().cloned().collect()))
}

/// The user's name as generated code, where lints such as `deprecated` leave it alone.
pub fn generated(name: &Ident) -> Ident {
    Ident::new_raw(&name.unraw().to_string(), Span::call_site().located_at(name.span()))
}

/// A type with the lifetime `name` in place of each `'_`, and after each `&` that has no lifetime. The
/// arguments of `fn(..)` and `Fn(..)` keep their own elision.
pub fn name_lifetimes(tokens: TokenStream, name: &str) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut named = TokenStream::new();
    for (position, token) in tokens.iter().enumerate() {
        let before = position.checked_sub(1).map(|position| &tokens[position]);
        let is_call = matches!(before, Some(TokenTree::Ident(word))
            if ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|call| word == call));
        match token {
            TokenTree::Group(group) if !is_call => {
                let mut inner = Group::new(group.delimiter(), name_lifetimes(group.stream(), name));
                inner.set_span(group.span());
                inner.to_tokens(&mut named);
            }
            TokenTree::Ident(word)
                if word == "_" && before.is_some_and(|it| is_punct(it, '\'')) =>
            {
                Ident::new(name, word.span()).to_tokens(&mut named);
            }
            _ if is_punct(token, '&')
                && !tokens.get(position + 1).is_some_and(|it| is_punct(it, '\'')) =>
            {
                let ampersand = Punct::new('&', Spacing::Alone);
                let lifetime = syn::Lifetime::new(&format!("'{name}"), token.span());
                named.extend(quote_spanned!(token.span()=> #ampersand #lifetime));
            }
            _ => token.to_tokens(&mut named),
        }
    }
    named
}

/// The tokens on one line and spaced as they were written, for a diagram's label.
pub fn label(tokens: &TokenStream) -> String {
    let place = |span: proc_macro::Span| (span.line(), span.column());
    let (mut text, mut last_end) = (String::new(), None);
    for token in tokens.clone() {
        let span = token.span().unwrap();
        if last_end.is_some_and(|end| end != place(span.start())) {
            text.push(' ');
        }
        let piece = match &token {
            TokenTree::Group(group) => match (group.delimiter(), label(&group.stream())) {
                (Delimiter::Parenthesis, inner) => format!("({inner})"),
                (Delimiter::Bracket, inner) => format!("[{inner}]"),
                (Delimiter::Brace, inner) => format!("{{ {inner} }}"),
                (Delimiter::None, inner) => inner,
            },
            other => other.to_string().replace('\n', " "),
        };
        text.push_str(&piece);
        let is_joined = matches!(&token, TokenTree::Punct(it) if it.spacing() == Spacing::Joint);
        last_end = (!is_joined).then(|| place(span.end()));
    }
    text
}

fn is_word(token: &TokenTree, text: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == text)
}

fn is_punct(token: &TokenTree, text: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == text)
}
