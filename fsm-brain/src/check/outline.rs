//! Which states a brain has and how they nest.

use std::collections::HashMap;

use fsm_check::{Declared, Tree};
use fsm_core::__private::{Owner, StateId};
use fsm_core::chart::History;
use serde::Deserialize;

use super::keys::{self, Table};
use super::model::Nesting;
use super::{Role, plain};
use crate::expand::{Expanded, Node, Part, Report, Section, Span, State};
use crate::format;
use crate::problem::unknown;
use crate::syntax::Kind;

const A_STATE: &str = "a state: a line `[[state]]`, and below it `name = \"...\"`";

/// States are numbered as they are written, after the root.
pub(super) const ROOT: usize = 0;

pub(super) struct Outline<'e, 'a> {
    pub entries: Vec<Entry<'e, 'a>>,
    pub tree: Tree,
    /// Every state and every parent is as the designer meant it, so the tree can be judged.
    pub is_whole: bool,
    has_every_name: bool,
    by_name: HashMap<&'e str, usize>,
}

pub(super) struct Entry<'e, 'a> {
    pub name: &'e str,
    /// Where its name is.
    pub span: Span<'a>,
    /// For the root, the top of the file.
    pub section: &'e Section<'a>,
    pub part: Option<&'e Part<'a>>,
    host: Option<&'e str>,
    parallel: bool,
    is_final: bool,
    history: Option<History>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Depth {
    Shallow,
    Deep,
}

impl<'a> Entry<'_, 'a> {
    /// Where a host sets neither `initial` nor `parallel = true`, its part's apply.
    pub fn nesting_key(&self, key: &str) -> Option<Node<'a>> {
        self.section.get(key).or_else(|| {
            let top = &self.part.filter(|_| matches!(key, "initial" | "parallel"))?.top;
            let is_parallel = self
                .section
                .get("parallel")
                .is_some_and(|it| matches!(it.kind, Kind::Boolean(true)));
            top.get(key).filter(|_| !is_parallel && self.section.get("initial").is_none())
        })
    }
}

impl<'e, 'a> Outline<'e, 'a> {
    /// `top` is what is known of the top of the file.
    pub fn new(
        expanded: &'e Expanded<'a>,
        top: Table,
        role: Role,
        report: &mut Report,
    ) -> Option<Self> {
        let (file, states) = (&expanded.root.top, &expanded.states);
        let span = file.layers.last()?.span.clone();
        // As in `[state.patrol]`, which would otherwise be told only of an unknown key.
        if let Some(lone) = file.get("state").filter(|it| it.is_table() && it.get("name").is_none())
        {
            return report.refuse(&lone.span, format_args!("expected {A_STATE}"));
        }
        if states.is_empty() && top == Table::Sound && role == Role::Brain {
            report.error(&span, format_args!("a brain needs {A_STATE}"));
        }
        // A misspelt `extends` has lost the states of the base.
        let may_lack_base = top != Table::Sound && span.document.version > 1;
        let is_whole = !states.is_empty() && role == Role::Brain && !may_lack_base;
        let root = Entry {
            name: "",
            span,
            section: file,
            part: None,
            host: None,
            parallel: false,
            is_final: false,
            history: None,
        };
        let mut outline = Self {
            entries: vec![root],
            tree: Tree::new(vec![Declared::default()]),
            is_whole,
            has_every_name: is_whole,
            by_name: HashMap::with_capacity(states.len()),
        };
        for state in states {
            outline.add(state, report);
        }
        let declared = (0..outline.entries.len()).map(|state| outline.declare(state, report));
        outline.tree = Tree::new(declared.collect());
        outline.is_whole &= !outline.tree.has_cycle();
        outline.report_faults(report);
        Some(outline)
    }

    /// The state that `node` names.
    pub fn find(&self, node: &Node<'_>, report: &mut Report) -> Option<usize> {
        let Some(name) = name_in(node) else { return report.refuse(&node.span, NO_NAME) };
        let found = self.look_up(node, name);
        // If a state has lost its name, this may be it.
        if found.is_none() && self.has_every_name {
            let advice = match name {
                "pop" => "to go back to what a push has paused, write `pop = true`",
                "finish" => "to go to `done`, write `do = [\"finish\"]`",
                _ => {
                    report.unknown(&node.span, "state", name, self.visible_from(node));
                    return None;
                }
            };
            report.error(&node.span, format_args!("there is no state `{name}`: {advice}"));
        }
        found
    }

    /// The same, as the chart numbers it.
    pub fn find_id(&self, node: &Node<'_>, report: &mut Report) -> Option<StateId> {
        self.owner(self.find(node, report)?).state()
    }

    /// The same for a parameter, whose mistake is told by its reader.
    pub fn find_parameter(&self, node: &Node<'_>) -> Result<Option<usize>, String> {
        let name = name_in(node).ok_or(NO_NAME)?;
        match self.look_up(node, name) {
            None if self.has_every_name => Err(unknown("state", name, self.visible_from(node))),
            found => Ok(found),
        }
    }

    #[allow(clippy::cast_possible_truncation, reason = "there are at most MAX_STATES")]
    pub fn owner(&self, state: usize) -> Owner {
        Owner::new(self.tree.position(fsm_check::StateId::new(state)) as u16)
    }

    /// The inverse of [`owner`](Self::owner).
    pub fn index(&self, state: StateId) -> usize {
        self.tree.order()[state.index()].index()
    }

    pub fn parent(&self, state: usize) -> usize {
        self.tree.parent(fsm_check::StateId::new(state)).map_or(ROOT, fsm_check::StateId::index)
    }

    pub fn nesting(&self, state: usize) -> Nesting {
        let (id, Entry { parallel, is_final, history, .. }) =
            (fsm_check::StateId::new(state), &self.entries[state]);
        Nesting {
            parent: self.owner(self.parent(state)),
            depth: self.tree.depth(id).unwrap_or_default(),
            initial: self.tree.initial(id).and_then(|it| self.owner(it.index()).state()),
            parallel: *parallel,
            is_final: *is_final,
            history: *history,
        }
    }

    fn look_up(&self, node: &Node<'_>, name: &str) -> Option<usize> {
        self.by_name.get([node.prefix(), name].concat().as_str()).copied()
    }

    fn visible_from(&self, node: &Node<'_>) -> impl Iterator<Item = &'e str> {
        self.entries[1..].iter().filter_map(move |it| it.name.strip_prefix(node.prefix()))
    }

    fn add(&mut self, state: &'e State<'a>, report: &mut Report) {
        let State { section, host, part, .. } = state;
        let table = keys::check_all(section, format::STATE, A_STATE, report);
        let written = section.get("name");
        let span = written.as_ref().unwrap_or(state.node()).span.clone();
        let name = state.name.as_deref().filter(|_| written.as_ref().and_then(name_in).is_some());
        match name {
            Some(name) if self.by_name.contains_key(name) => {
                let name = written.as_ref().and_then(Node::text).unwrap_or(name);
                report.error(
                    &span,
                    format_args!("there is already a state `{name}`: rename one of them"),
                );
            }
            Some(name) => _ = self.by_name.insert(name, self.entries.len()),
            None if written.is_some() => report.error(&span, NO_NAME),
            None if table == Table::Sound => {
                report.error(&span, "this state has no name: add `name = \"...\"` below it");
            }
            None => {}
        }
        // A misspelt `include` has lost the states of the part.
        self.has_every_name &=
            name.is_some() && (table == Table::Sound || !state.node().is_modern());
        self.is_whole &= self.by_name.len() == self.entries.len() && table == Table::Sound;
        let (name, part, host) = (name.unwrap_or_default(), part.as_ref(), host.as_deref());
        self.entries.push(Entry {
            name,
            span,
            section,
            part,
            host,
            parallel: false,
            is_final: false,
            history: None,
        });
    }

    /// A state whose parent is unknown goes to the top level.
    fn declare(&mut self, state: usize, report: &mut Report) -> Declared {
        let entry = &self.entries[state];
        let own = |key| entry.nesting_key(key).filter(|_| state != ROOT);
        let written = own("parent");
        let parent = written.as_ref().and_then(|name| self.find(name, report));
        let is_lost = written.is_some() && parent.is_none();
        let parent = parent.or_else(|| self.by_name.get(entry.host?).copied());
        let initial = entry.nesting_key("initial").and_then(|name| self.find(&name, report));
        let parallel = plain(entry.nesting_key("parallel"), report).unwrap_or(false);
        let (history, checked_history) = match plain(own("history"), report) {
            Some(Depth::Shallow) => (Some(History::Shallow), Some(fsm_check::History::Shallow)),
            Some(Depth::Deep) => (Some(History::Deep), Some(fsm_check::History::Deep)),
            None => (None, None),
        };
        let is_final = plain(own("final"), report).unwrap_or(false);
        self.is_whole &= !is_lost;
        let entry = &mut self.entries[state];
        (entry.parallel, entry.is_final, entry.history) = (parallel, is_final, history);
        Declared {
            parent: parent.map(fsm_check::StateId::new),
            initial: initial.map(fsm_check::StateId::new).into_iter().collect(),
            parallel,
            is_final,
            history: checked_history,
        }
    }
}

const NO_NAME: &str = "expected the name of a state, in quotes and on one line";

fn name_in<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.text().filter(|name| !name.trim().is_empty() && !name.contains(char::is_control))
}
