//! A value as the brain has it: with its vars replaced, and with the way that led to it.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

use crate::syntax::{Document, Entry, Kind, Value, is_in_var_name};

/// A place in a file, as one brain came to it.
#[derive(Clone)]
pub(crate) struct Span<'a> {
    pub document: &'a Document,
    pub range: Range<usize>,
    pub(super) via: Option<Rc<Step<'a>>>,
}

pub(super) struct Step<'a> {
    pub how: How<'a>,
    pub from: Span<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum How<'a> {
    Extends,
    Include,
    Var(&'a str),
}

/// Nothing is copied: a var is replaced as it is reached. It displays as TOML, whatever its layout.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub kind: &'a Kind,
    pub span: Span<'a>,
    pub(super) scope: Rc<Scope<'a>>,
}

/// What a file shares with its bases: one set of vars, and one of states.
#[derive(Default)]
pub(super) struct Scope<'a> {
    /// What the names of its states begin with, such as `fight/`.
    pub prefix: String,
    pub vars: HashMap<&'a str, Var<'a>>,
}

/// Equal for the nodes of one use of a file and its bases.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId<'a>(*const Scope<'a>);

pub(super) struct Var<'a> {
    pub kind: &'a Kind,
    pub span: Span<'a>,
    /// The host's scope, if an `include` sets it.
    pub setter: Option<Rc<Scope<'a>>>,
    pub extent: Cell<Extent>,
}

/// How large a var is with all the vars in it replaced.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Unknown,
    Measuring,
    Faulty,
    Known { bytes: usize, depth: usize },
}

impl<'a> Span<'a> {
    pub fn at(&self, range: Range<usize>) -> Self {
        Self { range, ..self.clone() }
    }

    /// Equal for one place, however it was reached.
    pub fn identity(&self) -> (*const Document, Range<usize>) {
        (self.document, self.range.clone())
    }

    /// The way here, the latest step first.
    pub(super) fn steps(&self) -> impl Iterator<Item = &Step<'a>> {
        successors(self.via.as_deref(), |step| step.from.via.as_deref())
    }
}

impl<'a> Var<'a> {
    /// Its value as it is written, for a use in `scope`.
    pub fn written(&self, scope: &Rc<Scope<'a>>) -> Node<'a> {
        let scope = Rc::clone(self.setter.as_ref().unwrap_or(scope));
        Node { kind: self.kind, span: self.span.clone(), scope }
    }
}

impl<'a> Node<'a> {
    /// That of the file in which it is written.
    pub fn version(&self) -> u32 {
        self.span.document.version
    }

    /// Whether that is 2 or later.
    pub fn is_modern(&self) -> bool {
        self.version() > 1
    }

    pub fn scope(&self) -> ScopeId<'a> {
        ScopeId(Rc::as_ptr(&self.scope))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub fn text(&self) -> Option<&'a str> {
        let Kind::Text(text) = self.kind else { return None };
        Some(if self.is_modern() && text.starts_with("$$") { &text[1..] } else { text })
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        Some(self.written(&self.kind.entry(key)?.value).replaced())
    }

    pub fn key_span(&self, key: &str) -> Option<Span<'a>> {
        Some(self.span.at(self.kind.entry(key)?.key_range.clone()))
    }

    /// Each key of a table, with its place and its value.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&'a str, Span<'a>, Self)> + use<'a> {
        let table = self.clone();
        self.kind.entries().iter().map(move |Entry { key, key_range, value }| {
            (&**key, table.span.at(key_range.clone()), table.written(value).replaced())
        })
    }

    /// The elements of a list.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Self> + use<'a> {
        let (list, values) =
            (self.clone(), if let Kind::List(values) = self.kind { &**values } else { &[] });
        values.iter().map(move |value| list.written(value).replaced())
    }

    /// The items of one of the format's own lists. One item may be written without the brackets, and a
    /// var may stand for several.
    pub fn items(&self) -> Vec<Self> {
        let Kind::List(values) = self.kind else { return vec![self.clone()] };
        let mut items = Vec::with_capacity(values.len());
        for item in values.iter().map(|value| self.written(value)) {
            match item.var_name() {
                Some(_) => items.extend(item.replaced().items()),
                None => items.push(item),
            }
        }
        items
    }

    /// An empty table at `span`, which stands for a name with nothing after it.
    pub fn nothing_at(&self, span: Span<'a>) -> Self {
        static NOTHING: Kind = Kind::Table(Vec::new());
        Self { kind: &NOTHING, span, scope: Rc::clone(&self.scope) }
    }

    /// What the names of the states that it can see begin with.
    pub fn prefix(&self) -> &str {
        &self.scope.prefix
    }

    /// The state that this text names, in full.
    pub fn state_name(&self) -> Option<String> {
        Some([self.prefix(), self.text()?].concat())
    }

    /// The place of a piece of this text; of all of it if it is written with escapes.
    pub fn span_in_text(&self, piece: Range<usize>) -> Span<'a> {
        let Span { document, range, .. } = &self.span;
        let inside = document.text.get(range.clone()).zip(self.text());
        match inside.and_then(|(written, text)| written.get(1..)?.find(text)) {
            Some(at) => {
                self.span.at(range.start + 1 + at + piece.start..range.start + 1 + at + piece.end)
            }
            None => self.span.clone(),
        }
    }

    pub fn can_see_var(&self, name: &str) -> bool {
        self.scope.vars.contains_key(name)
    }

    /// The value of a var that this node can see, for its use at `span`.
    pub(super) fn var(&self, name: &str, span: Span<'a>) -> Option<Self> {
        let (name, var) = self.scope.vars.get_key_value(name)?;
        // Replacing any other might never end.
        let Extent::Known { .. } = var.extent.get() else { return None };
        let mut value = var.written(&self.scope);
        value.span.via = Some(Rc::new(Step { how: How::Var(name), from: span }));
        Some(value.replaced())
    }

    /// The var that it stands for.
    pub(super) fn var_name(&self) -> Option<&'a str> {
        var_name(self.kind).filter(|_| self.is_modern())
    }

    /// One of its parts, as it is written.
    pub(super) fn written(&self, value: &'a Value) -> Self {
        Self {
            kind: &value.kind,
            span: self.span.at(value.range.clone()),
            scope: Rc::clone(&self.scope),
        }
    }

    fn replaced(self) -> Self {
        self.var_name().and_then(|name| self.var(name, self.span.clone())).unwrap_or(self)
    }

    /// The entries of a table, sorted and without its braces.
    pub fn spell_entries(&self) -> String {
        let mut entries: Vec<_> =
            self.entries().map(|(key, _, it)| format!("{key} = {it}")).collect();
        entries.sort();
        entries.join(", ")
    }
}

pub(super) fn var_name(kind: &Kind) -> Option<&str> {
    let Kind::Text(text) = kind else { return None };
    text.strip_prefix('$').filter(|name| is_var_name(name))
}

pub(super) fn is_var_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_var_name)
}

impl Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Text(_) => write!(f, "{:?}", self.text().unwrap_or_default()),
            Kind::Integer { digits, radix: 2 } => write!(f, "0b{digits}"),
            Kind::Integer { digits, radix: 8 } => write!(f, "0o{digits}"),
            Kind::Integer { digits, radix: 16 } => write!(f, "0x{digits}"),
            Kind::Integer { digits, .. } => f.write_str(digits),
            Kind::Float(digits) => f.write_str(digits.trim_end_matches(".0")),
            Kind::Boolean(value) => value.fmt(f),
            Kind::Date(moment) => moment.fmt(f),
            Kind::List(_) => {
                let items: Vec<_> = self.elements().map(|item| item.to_string()).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Kind::Table(_) => write!(f, "{{ {} }}", self.spell_entries()),
        }
    }
}
