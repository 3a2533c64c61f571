//! `#[derive(FsmKey)]`.

mod check_fields;
mod expand;
mod faults;
mod fields;
mod parse;
mod rules;
mod scope;
mod stub;
#[cfg(test)]
mod tests;
mod validate;
mod walks;

use fsm_check::StateId;
use proc_macro2::{Group, Ident, TokenStream};
use syn::{DeriveInput, Field, Path, Type};

pub use self::expand::expand;
pub use self::parse::parse;
pub use self::stub::stub;
pub use self::validate::validate;
use crate::tokens::split_pattern;

/// The enum as the user wrote it. It keeps their tokens, so that errors can point at them.
pub struct Key<'a> {
    input: &'a DeriveInput,
    settings: Settings,
    /// The enum's own options, and then each variant's, as declared.
    nodes: Vec<Node<'a>>,
}

impl<'a> Key<'a> {
    fn node(&self, state: StateId) -> &Node<'a> {
        &self.nodes[state.index()]
    }
}

/// What only the enum can say.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "each is an option of its own")]
struct Settings {
    context: Option<Type>,
    message: Option<Type>,
    local: bool,
    /// For the library's own tests: a flat enum gets its walks in a debug build too.
    is_always_unrolled: bool,
    fixed_clock: bool,
    /// `exact_time = false`.
    inexact_time: bool,
    global: Option<TokenStream>,
    library: Option<Path>,
    /// `key = Name`.
    key: Option<Ident>,
    /// The keyword of any option about the key.
    key_option: Option<Ident>,
}

/// A variant, or the enum as the root of the chart. A flag keeps its keyword.
struct Node<'a> {
    name: &'a Ident,
    fields: Vec<&'a Field>,
    default: Option<Destination>,
    /// What goes in a `#[..]` on its key.
    key_attributes: Vec<TokenStream>,
    state: Option<TokenStream>,
    parent: Option<Ident>,
    initial: Option<Ident>,
    parallel: Option<Ident>,
    history: Option<Ident>,
    deep: bool,
    is_final: Option<Ident>,
    is_unsaved: bool,
    rules: Vec<Rule>,
    cooldown: Option<TokenStream>,
    aliases: Vec<Ident>,
}

struct Rule {
    keyword: Ident,
    trigger: Trigger,
    target: Target,
    /// The `|parameters|` before its target.
    target_closure: Option<TokenStream>,
}

/// A variant as a target names it.
struct Destination {
    name: Ident,
    /// In their braces or parentheses.
    fields: Option<Group>,
}

/// Where a rule leads.
enum Target {
    State(Destination),
    Push(Destination),
    Reset(Destination),
    Restart(Destination),
    /// With its `within`.
    Queue(Destination, Option<TokenStream>),
    Pop,
    /// It keeps its keyword.
    Finish(Ident),
}

impl Target {
    fn destination(&self) -> Option<&Destination> {
        match self {
            Self::State(to)
            | Self::Push(to)
            | Self::Reset(to)
            | Self::Restart(to)
            | Self::Queue(to, _) => Some(to),
            Self::Pop | Self::Finish(_) => None,
        }
    }

    fn state(&self) -> Option<&Ident> {
        self.destination().map(|it| &it.name)
    }

    /// The name of its variant of the engine's `Target`.
    fn kind(&self) -> &'static str {
        match self {
            Self::State(_) => "State",
            Self::Restart(_) => "Restart",
            Self::Push(_) => "Push",
            Self::Reset(_) => "Reset",
            Self::Queue(..) => "Queue",
            Self::Pop => "Pop",
            Self::Finish(_) => "Finish",
        }
    }

    /// The same for an `after`. Every timer enters its target again.
    fn timer_kind(&self) -> &'static str {
        if let Self::Restart(_) = self { "State" } else { self.kind() }
    }

    fn within(&self) -> Option<&TokenStream> {
        if let Self::Queue(_, within) = self { within.as_ref() } else { None }
    }
}

enum Trigger {
    To,
    On(TokenStream),
    When(TokenStream),
    After { delay: TokenStream, guard: Option<TokenStream> },
    Done,
}

impl Rule {
    /// Its expressions, each of which may be a closure.
    fn expressions(&self) -> impl Iterator<Item = TokenStream> {
        let (first, second) = match &self.trigger {
            Trigger::On(pattern) => (split_pattern(pattern).1, None),
            Trigger::When(condition) => (Some(condition.clone()), None),
            Trigger::After { delay, guard } => (Some(delay.clone()), guard.clone()),
            Trigger::To | Trigger::Done => (None, None),
        };
        [first, second, self.target.within().cloned()].into_iter().flatten()
    }
}

/// The states in chart order, after the root. Every number is a position in this list.
pub struct Chart<'a>(Vec<State<'a>>);

struct State<'a> {
    node: &'a Node<'a>,
    parent: usize,
    children: Vec<usize>,
    /// 0 for a leaf or a parallel state.
    initial: usize,
    /// One for each of the node's rules that names a state.
    targets: Vec<usize>,
}

const ROOT: usize = 0;
