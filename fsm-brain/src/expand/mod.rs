//! The second stage: a file, its bases, its parts and its vars become one list of states.
//!
//! It reads only the keys that it needs, and leaves any other mistake to the checker. A file of version 1
//! passes through as it is.

mod node;
mod path;
mod report;
mod section;
mod states;
mod vars;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fsm_check::MAX_DEPTH;
use fsm_core::__private::MAX_STATES;

use self::node::{How, Scope, Step};
pub(crate) use self::node::{Node, ScopeId, Span};
pub(crate) use self::report::Report;
pub(crate) use self::section::Section;
use self::states::Removals;
pub(crate) use self::states::{Part, State};
pub(crate) use self::vars::Budget;
use crate::problem::Printable;
use crate::syntax::{Document, Kind, Shelf, Unread};

pub(crate) struct Expanded<'a> {
    /// The top of the brain's own file, and its `[anywhere]`.
    pub root: Part<'a>,
    /// Each host is followed by the states that it includes.
    pub states: Vec<State<'a>>,
    /// The vars in conditions are still to be counted.
    pub budget: Budget,
}

struct Expander<'a, 'r> {
    shelf: &'a Shelf<'a>,
    report: &'r mut Report,
    used: &'r mut BTreeSet<PathBuf>,
    budget: Budget,
    state_count: usize,
    /// Where each path that has been met leads.
    opened: BTreeMap<*const Kind, &'a Document>,
}

/// Adds to `used` each other file that it has tried to read.
pub(crate) fn expand<'a>(
    shelf: &'a Shelf<'a>,
    document: &'a Document,
    used: &mut BTreeSet<PathBuf>,
    report: &mut Report,
) -> Option<Expanded<'a>> {
    let mut expander = Expander {
        shelf,
        report,
        used,
        budget: Budget::default(),
        state_count: 0,
        opened: BTreeMap::new(),
    };
    let (root, states) =
        expander.file(Span { document, range: 0..0, via: None }, String::new(), None)?;
    (!expander.report.has_errors()).then_some(Expanded { root, states, budget: expander.budget })
}

impl<'a> Expander<'a, '_> {
    /// `prefix` and `given` are those of the `include` that has led to it.
    fn file(
        &mut self,
        file: Span<'a>,
        prefix: String,
        given: Option<&Node<'a>>,
    ) -> Option<(Part<'a>, Vec<State<'a>>)> {
        let files = self.with_bases(file, prefix, given)?;
        if let Some(span) = files[0].key_span("remove").filter(|_| files[0].is_modern()) {
            return self.report.refuse(
                &span,
                "`remove` takes states out of a base, and this file has no `extends`",
            );
        }
        let (mut own, mut removals) = (Vec::new(), Removals::default());
        for (level, file) in files.iter().enumerate() {
            states::extend(&mut own, file, level, &mut removals);
        }
        let states = self.with_parts(own, files.len(), &mut removals)?;
        for name in removals.unmatched() {
            let known =
                states.iter().filter_map(|it| it.name.as_ref()?.strip_prefix(name.prefix()));
            match name.text() {
                Some(text) => self.report.unknown(&name.span, "state", text, known),
                None => self.report.error(&name.span, "expected the name of a state, in quotes"),
            }
        }
        let anywhere =
            Section { layers: files.iter().filter_map(|it| it.get("anywhere")).collect() };
        Some((Part { top: Section { layers: files }, anywhere }, states))
    }

    /// The first base first, with all their vars checked.
    fn with_bases(
        &mut self,
        file: Span<'a>,
        prefix: String,
        given: Option<&Node<'a>>,
    ) -> Option<Vec<Node<'a>>> {
        let top = |span: Span<'a>, scope: &Rc<Scope<'a>>| Node {
            kind: &span.document.root.kind,
            span,
            scope: Rc::clone(scope),
        };
        let no_vars = Rc::default();
        if file.document.version == 1 {
            return Some(vec![top(file, &no_vars)]);
        }
        let mut files = vec![file];
        while let file = top(files[0].clone(), &no_vars)
            && let Some(base) = file.get("extends")
        {
            if base.var_name().is_some() {
                return self.report.refuse(&base.span, "`extends` takes no var: write the path");
            }
            files.insert(
                0,
                self.open(&base, Step { how: How::Extends, from: file.key_span("extends")? })?,
            );
        }
        let scope = vars::scope(&files, prefix, given, self.report)?;
        let files: Vec<_> = files.into_iter().map(|file| top(file, &scope)).collect();
        let faulty = files.iter().filter(|file| self.budget.admit(file, self.report).is_none());
        (faulty.count() == 0).then_some(files)
    }

    /// Puts the states of each part after its host. `None` once the brain is too large.
    fn with_parts(
        &mut self,
        own: Vec<State<'a>>,
        levels: usize,
        removals: &mut Removals<'a>,
    ) -> Option<Vec<State<'a>>> {
        let mut states = Vec::<State<'a>>::with_capacity(own.len());
        // The included states that a later file may change, and the hosts of those that one has removed.
        let (mut inherited, mut vacant) = (HashMap::<_, (usize, usize)>::new(), HashMap::new());
        for mut state in own {
            let included = state.name.as_ref().and_then(|name| inherited.remove(name));
            if let Some((at, _)) = included.filter(|&(_, level)| level < state.level) {
                self.amend(&mut states[at], state.section);
                continue;
            }
            self.count(&state)?;
            state.host = state.name.as_ref().and_then(|name| vacant.remove(name)).flatten();
            let (part, mut inside) =
                self.include(&state).map_or((None, Vec::new()), |it| (Some(it.0), it.1));
            for included in inside.iter_mut().filter(|it| it.host.is_none()) {
                included.host.clone_from(&state.name);
            }
            vacant.extend(removals.apply(&mut inside));
            if state.level + 1 < levels {
                let named = inside.iter().zip(states.len() + 1..);
                inherited.extend(
                    named.filter_map(|(it, at)| Some((it.name.clone()?, (at, state.level)))),
                );
            }
            states.push(State { part, ..state });
            states.append(&mut inside);
        }
        (!self.is_too_large()).then_some(states)
    }

    /// A file may change a state that one of its bases includes, as it may any other.
    fn amend(&mut self, included: &mut State<'a>, changes: Section<'a>) {
        if let Some(include) = changes.get("include") {
            self.report.error(
                &include.span,
                "an included state cannot be given an `include`: extend its part instead",
            );
        }
        included.section.layers.extend(changes.layers);
    }

    fn count(&mut self, state: &State<'a>) -> Option<()> {
        let node = state.node();
        self.state_count += 1;
        if self.state_count == MAX_STATES + 1 {
            self.report.error(
                &node.span,
                format_args!("a brain has at most {MAX_STATES} states: split it in two"),
            );
        }
        self.budget.spend(node.prefix().len(), &node.span, self.report)?;
        (!self.is_too_large()).then_some(())
    }

    fn is_too_large(&self) -> bool {
        self.state_count > MAX_STATES || self.budget.is_spent()
    }

    fn include(&mut self, host: &State<'a>) -> Option<(Part<'a>, Vec<State<'a>>)> {
        let layer = host.section.layer_with("include").filter(|it| it.is_modern())?;
        let (include, step) =
            (layer.get("include")?, Step { how: How::Include, from: layer.key_span("include")? });
        let prefix = [host.name.as_deref()?, "/"].concat();
        if !include.is_table() {
            let file = self.open(&include, step)?;
            return self.file(file, prefix, None);
        }
        let keys = ["file", "vars"];
        if let Some((key, span, _)) = include.entries().find(|(key, ..)| !keys.contains(key)) {
            self.report.unknown(&span, "key", key, keys);
            return None;
        }
        let given = include.get("vars");
        if let Some(given) = given.as_ref().filter(|it| !it.is_table()) {
            return self.report.refuse(&given.span, "expected vars by name, as `{ speed = 2 }`");
        }
        let Some(path) = include.get("file") else {
            return self.report.refuse(&include.span, "this names no file: add `file = \"...\"`");
        };
        let file = self.open(&path, step)?;
        self.file(file, prefix, given.as_ref())
    }

    /// The top of the file that `written` names.
    fn open(&mut self, written: &Node<'a>, step: Step<'a>) -> Option<Span<'a>> {
        let known = self.opened.get(&std::ptr::from_ref(written.kind)).copied();
        let document = known.or_else(|| self.look_up(written, &step))?;
        self.opened.insert(written.kind, document);
        self.check_way(document, &written.span, &step)?;
        Some(Span { document, range: 0..0, via: Some(Rc::new(step)) })
    }

    fn look_up(&mut self, written: &Node<'a>, step: &Step<'a>) -> Option<&'a Document> {
        let (span, text) = (&written.span, written.text().unwrap_or_default());
        let path = match path::resolve(&span.document.path, text) {
            Ok(path) => path,
            Err(message) => {
                self.report.leaves_folder |= message == path::LEAVES_FOLDER;
                return self.report.refuse(span, message);
            }
        };
        self.used.insert(path.clone());
        if let Some(spelt) = self.shelf.respelled(&path) {
            let message = format!("capitals matter: the file is `{}`", Printable::path(&spelt));
            self.used.insert(spelt);
            return self.report.refuse(span, message);
        }
        let document = self
            .shelf
            .document(&path)
            .map_err(|it| self.report_unread(it, &path, span, step))
            .ok()?;
        if document.version == 1 {
            let path = Printable::path(&document.shown);
            return self.report.refuse(
                span,
                format_args!("{path} cannot be extended or included: write `version = 3` in it"),
            );
        }
        Some(document)
    }

    fn report_unread(&mut self, unread: Unread<'_>, path: &Path, span: &Span<'_>, step: &Step<'_>) {
        if unread.is_missing() {
            self.report.missing.insert(path.into());
        }
        match unread {
            Unread::Malformed(problem) => self.report.malformed(problem, step),
            Unread::Unreadable(error) => {
                let path = crate::files::shown(self.shelf.files, path);
                self.report
                    .error(span, format_args!("cannot read {}: {error}", Printable::path(&path)));
            }
        }
    }

    /// Refuses a way to `document` that is too long, or has passed through it.
    fn check_way(&mut self, document: &Document, span: &Span<'_>, step: &Step<'a>) -> Option<()> {
        let steps = [step].into_iter().chain(step.from.steps());
        let way: Vec<_> =
            steps.filter(|it| !matches!(it.how, How::Var(_))).map(|it| it.from.document).collect();
        if let Some(at) = way.iter().position(|&it| std::ptr::eq(it, document)) {
            let circle = way[..=at].iter().rev().chain([&document]);
            let circle: Vec<_> = circle.map(|it| Printable::path(&it.path).to_string()).collect();
            return self.report.refuse(
                span,
                format_args!("these files use each other in a circle: {}", circle.join(" -> ")),
            );
        } else if way.len() > MAX_DEPTH {
            return self.report.refuse(
                span,
                format_args!("files extend and include each other at most {MAX_DEPTH} deep"),
            );
        }
        Some(())
    }
}
