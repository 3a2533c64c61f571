//! From the enum's tokens to a [`Key`].

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::token::{Brace, Paren};
use syn::{Attribute, Data, DeriveInput, Error, LitBool, Path, Token, Type, parenthesized};

use super::{Destination, Key, Node, Rule, Settings, Target, Trigger};
use crate::errors::Errors;
use crate::options::{Place, read_options, value, words};
use crate::tokens::{expression, split_guard};

words! {
    Context on Enum: "context = Type",
    Message on Enum: "message = Type",
    Local on Enum: "local",
    Clock on Enum: "clock = fixed",
    ExactTime on Enum: "exact_time = false",
    Global on Enum: "global = YourState",
    Crate on Enum: "crate = path::to::fsm_core",
    Key on Enum: "key = Name",
    KeyDerive on Enum: "key_derive(Trait, Trait)" repeats = true,
    KeyAttr on Enum | Variant: "key_attr(attribute)" repeats = true,
    State on Enum | Variant: "state = YourState",
    Initial on Variant: "initial",
    Default on Variant: "default = Variant { field: value }",
    Parent on Variant: "parent = Variant",
    Parallel on Enum | Variant: "parallel",
    History on Variant: "history` or `history = deep",
    Final on Variant: "final",
    To on Enum | Variant: "to(Variant, Variant)" repeats = true,
    On on Enum | Variant: "on(pattern => Variant)" repeats = true,
    When on Enum | Variant: "when(function => Variant)" repeats = true,
    After on Variant: "after(duration => Variant)" repeats = true,
    Cooldown on Variant: "cooldown = duration",
    Done on Variant: "done = Variant",
    Unsaved on Enum | Variant: "unsaved",
    Alias on Variant: "alias = OldName" repeats = true,
    Unrolled on Enum: "__unrolled",
}

pub fn parse<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Key<'a> {
    let mut settings = Settings::default();
    let mut nodes = vec![node(&input.ident, &input.attrs, Place::Enum, &mut settings, errors)];
    if let Data::Enum(data) = &input.data {
        for variant in &data.variants {
            let node = node(&variant.ident, &variant.attrs, Place::Variant, &mut settings, errors);
            nodes.push(Node { fields: variant.fields.iter().collect(), ..node });
        }
    }
    Key { input, settings, nodes }
}

fn node<'a>(
    name: &'a Ident,
    attributes: &[Attribute],
    place: Place,
    settings: &mut Settings,
    errors: &mut Errors,
) -> Node<'a> {
    let mut node = Node {
        name,
        fields: Vec::new(),
        default: None,
        key_attributes: Vec::new(),
        state: None,
        parent: None,
        initial: None,
        parallel: None,
        history: None,
        deep: false,
        is_final: None,
        is_unsaved: false,
        rules: Vec::new(),
        cooldown: None,
        aliases: Vec::new(),
    };
    read_options(attributes, place, errors, |word, keyword, input| {
        let state = |input: ParseStream| expression(input, "a state");
        let rule = |(trigger, (target_closure, target))| Rule {
            keyword: keyword.clone(),
            trigger,
            target,
            target_closure,
        };
        if matches!(word, Word::Key | Word::KeyDerive | Word::KeyAttr) {
            settings.key_option.get_or_insert(keyword.clone());
        }
        match word {
            Word::Key => settings.key = Some(value(input, Ident::parse)?),
            Word::KeyDerive => node
                .key_attributes
                .extend(list(input, Path::parse_mod_style)?.map(|it| quote!(derive(#it)))),
            Word::KeyAttr => {
                node.key_attributes.extend(list(input, |it| expression(it, "an attribute"))?);
            }
            Word::Default => node.default = Some(value(input, destination)?),
            Word::Context => settings.context = Some(value(input, a_type)?),
            Word::Message => settings.message = Some(value(input, a_type)?),
            Word::Local => settings.local = true,
            Word::Unrolled => settings.is_always_unrolled = true,
            Word::Clock => settings.fixed_clock = value(input, |it| exactly(it, "fixed"))?,
            Word::ExactTime => {
                settings.inexact_time = input.peek(Token![=]) && !value(input, a_bool)?;
            }
            Word::Global => settings.global = Some(value(input, state)?),
            Word::Crate => settings.library = Some(value(input, Path::parse_mod_style)?),
            Word::State => node.state = Some(value(input, state)?),
            Word::Initial => node.initial = Some(keyword.clone()),
            Word::Parent => node.parent = Some(value(input, variant)?),
            Word::Parallel => node.parallel = Some(keyword.clone()),
            Word::History => {
                node.deep = input.peek(Token![=]) && value(input, |it| exactly(it, "deep"))?;
                node.history = Some(keyword.clone());
            }
            Word::Final => node.is_final = Some(keyword.clone()),
            Word::Unsaved => node.is_unsaved = true,
            Word::To => {
                let to = |input: ParseStream| Ok((Trigger::To, (None, listed_target(input)?)));
                node.rules.extend(list(input, to)?.map(rule));
            }
            Word::On => node.rules.extend(arrows(input, "a pattern", Trigger::On)?.map(rule)),
            Word::When => node.rules.extend(arrows(input, "a function", Trigger::When)?.map(rule)),
            Word::After => node.rules.extend(arrows(input, "a `Duration`", after)?.map(rule)),
            Word::Cooldown => {
                node.cooldown = Some(value(input, |it| expression(it, "a `Duration`"))?);
            }
            Word::Alias => node.aliases.push(value(input, variant)?),
            Word::Done => {
                node.rules.push(rule((
                    Trigger::Done,
                    value(input, |it| Ok((closure_head(it)?, plain_target(it)?)))?,
                )));
            }
        }
        Ok(())
    });
    node
}

fn exactly(input: ParseStream, word: &str) -> syn::Result<bool> {
    let wrong = input.error(format!("expected `{word}`"));
    if input.parse::<Ident>().is_ok_and(|found| found == word) { Ok(true) } else { Err(wrong) }
}

fn after(tokens: TokenStream) -> Trigger {
    let (delay, guard) = split_guard(tokens);
    Trigger::After { delay, guard }
}

fn a_bool(input: ParseStream) -> syn::Result<bool> {
    let wrong = input.error("expected `true` or `false`");
    input.parse::<LitBool>().map(|it| it.value).map_err(|_| wrong)
}

fn a_type(input: ParseStream) -> syn::Result<Type> {
    let wrong = input.error("expected a type");
    input.parse().map_err(|_| wrong)
}

fn variant(input: ParseStream) -> syn::Result<Ident> {
    if input.peek2(Token![::]) {
        return Err(input.error("expected the variant's name alone, with no path"));
    }
    let wrong = input.error("expected a variant");
    input.parse().map_err(|_| wrong)
}

/// A variant, with its fields if any follow.
fn destination(input: ParseStream) -> syn::Result<Destination> {
    let name = variant(input)?;
    let fields = if input.peek(Paren) || input.peek(Brace) { Some(input.parse()?) } else { None };
    Ok(Destination { name, fields })
}

/// The `|parameters|` with which a target may begin.
fn closure_head(input: ParseStream) -> syn::Result<Option<TokenStream>> {
    let Some(bar) = input.parse::<Option<Token![|]>>()? else { return Ok(None) };
    let mut head = bar.into_token_stream();
    while !input.peek(Token![|]) {
        input.parse::<TokenTree>()?.to_tokens(&mut head);
    }
    input.parse::<Token![|]>()?.to_tokens(&mut head);
    Ok(Some(head))
}

/// A variant, or a verb with its parentheses.
fn target(input: ParseStream) -> syn::Result<Target> {
    let name = variant(&input.fork())?;
    if !input.peek2(Paren) || !name.to_string().starts_with(char::is_lowercase) {
        return destination(input).map(Target::State);
    }
    input.parse::<Ident>()?;
    let content;
    parenthesized!(content in input);
    let inside: TokenStream = content.parse()?;
    let named = |make: fn(Destination) -> Target| {
        let wrong =
            |_| Error::new(name.span(), format!("expected one variant's name in `{name}(..)`"));
        destination.parse2(inside.clone()).map(make).map_err(wrong)
    };
    match name.to_string().as_str() {
        "push" => named(Target::Push),
        "reset" => named(Target::Reset),
        "restart" => named(Target::Restart),
        "queue" => queued.parse2(inside).map_err(|_| {
            Error::new(
                name.span(),
                "expected `queue(Variant)` or `queue(Variant, within = duration)`",
            )
        }),
        "pop" if inside.is_empty() => Ok(Target::Pop),
        "pop" => Err(Error::new_spanned(
            inside,
            "expected nothing in `pop()`, which goes back to whatever is paused",
        )),
        "finish" if inside.is_empty() => Ok(Target::Finish(name)),
        "finish" => Err(Error::new_spanned(
            inside,
            "expected nothing in `finish()`, which goes where `done` says",
        )),
        _ => Err(Error::new(
            name.span(),
            "expected a variant, or `push`, `reset`, `restart` or `queue` of one, `pop()` or `finish()`",
        )),
    }
}

/// What is inside `queue(..)`.
fn queued(input: ParseStream) -> syn::Result<Target> {
    let (state, mut within) = (destination(input)?, None);
    if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        exactly(input, "within")?;
        within = Some(value(input, |it| expression(it, "a `Duration`"))?);
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(Target::Queue(state, within))
}

/// The target of an option that takes only a variant.
fn plain_target(input: ParseStream) -> syn::Result<Target> {
    let wrong =
        input.error("expected a variant, since only `on`, `when` and `after` take other targets");
    match target(input)? {
        plain @ Target::State(_) => Ok(plain),
        _ => Err(wrong),
    }
}

fn listed_target(input: ParseStream) -> syn::Result<Target> {
    match plain_target(input)? {
        Target::State(Destination { fields: Some(fields), .. }) => {
            Err(Error::new_spanned(fields, "expected the variant's name alone, with no fields"))
        }
        name => Ok(name),
    }
}

/// One or more items in parentheses.
fn list<T>(
    input: ParseStream,
    item: impl Fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<std::vec::IntoIter<T>> {
    let content;
    parenthesized!(content in input);
    let items = (|| {
        let mut items = vec![item(&content)?];
        while !content.is_empty() && content.parse::<Token![,]>().map(|_| !content.is_empty())? {
            items.push(item(&content)?);
        }
        Ok(items.into_iter())
    })();
    // syn would report tokens left over by an error as a second one.
    content.parse::<TokenStream>()?;
    items
}

/// A target, after the parameters of its closure if it is one.
type HeadAndTarget = (Option<TokenStream>, Target);

/// `(tokens => Variant, ..)`.
fn arrows(
    input: ParseStream,
    expected: &str,
    trigger: fn(TokenStream) -> Trigger,
) -> syn::Result<std::vec::IntoIter<(Trigger, HeadAndTarget)>> {
    list(input, |input| {
        let tokens = expression(input, expected)?;
        input.parse::<Token![=>]>()?;
        Ok((trigger(tokens), (closure_head(input)?, target(input)?)))
    })
}
