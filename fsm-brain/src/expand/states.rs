//! The states of a file that extends others: which replace, which are new, and which are removed.

use std::collections::{HashMap, HashSet};

use fsm_check::MAX_DEPTH;

use super::node::Node;
use super::section::Section;

pub(crate) struct State<'a> {
    /// In full, as `fight/circle`. `None` if it has none that is text.
    pub name: Option<String>,
    pub section: Section<'a>,
    /// The state that includes it. That is its parent, unless it names one.
    pub host: Option<String>,
    pub part: Option<Part<'a>>,
    /// Which of its scope's files first has it, counted from the first base.
    pub(super) level: usize,
}

/// What an included file gives its host, beside states.
#[derive(Default)]
pub(crate) struct Part<'a> {
    pub top: Section<'a>,
    pub anywhere: Section<'a>,
}

impl<'a> State<'a> {
    /// Its latest table.
    pub fn node(&self) -> &Node<'a> {
        self.section.layers.last().expect("a state begins with one")
    }

    fn parent(&self) -> Option<String> {
        self.section.get("parent").map_or_else(|| self.host.clone(), |it| it.state_name())
    }
}

/// Lays the states of `file` over those of its bases, and takes out those that it removes.
pub(super) fn extend<'a>(
    states: &mut Vec<State<'a>>,
    file: &Node<'a>,
    level: usize,
    removals: &mut Removals<'a>,
) {
    let removed =
        file.get("remove").filter(Node::is_modern).map(|it| it.items()).unwrap_or_default();
    let wanted = removed.iter().filter_map(Node::state_name).collect();
    let gone = take_out(states, &wanted, &mut removals.found);
    removals.names.extend(wanted);
    removals.written.extend(removed);

    let named = states.iter().enumerate().filter_map(|(at, it)| Some((it.name.clone()?, at)));
    let mut inherited: HashMap<_, _> = named.collect();
    for node in file.get("state").map(|it| it.items()).unwrap_or_default() {
        let name = node.get("name").and_then(|name| Some([file.prefix(), name.text()?].concat()));
        if let Some(at) = name.as_ref().and_then(|name| inherited.remove(name)) {
            states[at].section.layers.push(node);
        } else {
            let section = Section { layers: vec![node] };
            states.push(State { name, section, host: None, part: None, level });
        }
    }
    // A state that this file adds, or gives a parent, is not one of those inside.
    let is_own = |state: &State<'_>| {
        let layer = state.section.layer_with("parent");
        state.level == level
            || layer.is_some_and(|it| std::ptr::eq(it.span.document, file.span.document))
    };
    take_out_inside(states, gone, is_own);
}

/// What the files of one scope remove. Some of it is found only once the parts are included.
#[derive(Default)]
pub(super) struct Removals<'a> {
    written: Vec<Node<'a>>,
    names: HashSet<String>,
    found: HashSet<String>,
}

impl<'a> Removals<'a> {
    /// Takes those of a part's states out. Returns each one's name and host.
    pub fn apply(&mut self, states: &mut Vec<State<'a>>) -> Vec<(String, Option<String>)> {
        let gone = take_out(states, &self.names, &mut self.found);
        let hosts =
            gone.iter().filter_map(|it| Some((it.name.clone()?, it.host.clone()))).collect();
        take_out_inside(states, gone, |_| false);
        hosts
    }

    /// The names that no state has had.
    pub fn unmatched(&self) -> impl Iterator<Item = &Node<'a>> {
        self.written
            .iter()
            .filter(|it| it.state_name().is_none_or(|name| !self.found.contains(&name)))
    }
}

fn take_out<'a>(
    states: &mut Vec<State<'a>>,
    names: &HashSet<String>,
    found: &mut HashSet<String>,
) -> Vec<State<'a>> {
    if names.is_empty() {
        return Vec::new();
    }
    let gone: Vec<_> =
        states.extract_if(.., |it| it.name.as_ref().is_some_and(|it| names.contains(it))).collect();
    found.extend(gone.iter().filter_map(|it| it.name.clone()));
    gone
}

/// Goes down one level at a time. What is left after the last is too deep, and is refused.
fn take_out_inside<'a>(
    states: &mut Vec<State<'a>>,
    mut gone: Vec<State<'a>>,
    is_kept: impl Fn(&State<'a>) -> bool,
) {
    for _ in 0..MAX_DEPTH {
        if gone.is_empty() {
            return;
        }
        let hosts = gone.iter().filter(|it| it.section.get("include").is_some());
        let hosts: HashSet<_> = hosts.filter_map(|it| it.name.clone()).collect();
        let parents: HashSet<_> = gone.into_iter().filter_map(|it| it.name).collect();
        let is_included =
            |name: &str| name.match_indices('/').any(|(at, _)| hosts.contains(&name[..at]));
        let is_inside = |state: &mut State<'a>| {
            !is_kept(state)
                && (state.parent().is_some_and(|it| parents.contains(&it) || is_included(&it))
                    || state.name.as_deref().is_some_and(is_included))
        };
        gone = states.extract_if(.., is_inside).collect();
    }
}
