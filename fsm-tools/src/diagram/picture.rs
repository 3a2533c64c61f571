//! The boxes and arrows of a diagram, in no particular format.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::iter::successors;

use fsm_core::FsmEnum;
use fsm_core::chart::{History, Target, Trigger};

use super::Diagram;
use crate::Coverage;
use crate::text::OneLine;

/// A position in [`Picture::nodes`]. The output names nodes by it, and never by a state's name.
pub(super) type Id = usize;

pub(super) struct Picture {
    /// The states in chart order, then the machine as a whole, then the signs.
    pub(super) nodes: Vec<Node>,
    pub(super) root: Id,
    /// Sorted by their ends.
    pub(super) arrows: Vec<Arrow>,
    pub(super) left_to_right: bool,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) label: String,
    pub(super) look: Look,
    pub(super) parent: Option<Id>,
    pub(super) children: Vec<Id>,
    pub(super) initial: Option<Id>,
    pub(super) parallel: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Look {
    #[default]
    Plain,
    Highlighted,
    /// Paler, so that the leaves inside stand out.
    HighlightedParent,
    Missed,
    /// No state, but the end of an arrow that has none to touch, such as "any state".
    Sign,
}

/// All the transitions from one node to another, with a line of the label for each.
pub(super) struct Arrow {
    pub(super) from: Id,
    pub(super) to: Id,
    pub(super) label: String,
    pub(super) in_code: bool,
    pub(super) missed: bool,
}

struct Transition {
    words: String,
    in_code: bool,
    count: Option<u64>,
}

impl Picture {
    pub(super) fn of<E: FsmEnum>(diagram: &Diagram<'_, E>) -> Self {
        let (chart, coverage) = (diagram.chart, diagram.coverage);
        let ids: HashMap<&str, Id> = chart.states().map(|it| chart.name(it)).zip(0..).collect();
        let root = ids.len();
        let id = |state: E::Key| ids[chart.name(state)];
        let nodes = chart.states().map(Some).chain([None]).map(|state| Node {
            label: state.map_or_else(|| visible(chart.title()), |it| label(diagram, it)),
            look: state.map_or(Look::Plain, |it| look(diagram, it)),
            parent: state.map(|it| chart.parent(it).map_or(root, id)),
            children: chart.children(state).map(id).collect(),
            initial: chart.initial(state).map(id),
            parallel: chart.is_parallel(state),
        });
        let (nodes, left_to_right) = (nodes.collect(), diagram.left_to_right);
        let mut picture = Self { nodes, root, arrows: Vec::new(), left_to_right };

        let declared = chart.rules().map(|rule| {
            let count = coverage.map(|it| it.times_taken(rule));
            let (words, in_code) = (rule.label().to_string(), rule.trigger == Trigger::To);
            let done =
                rule.from.and_then(|from| chart.done(from)).filter(|_| rule.to == Target::Finish);
            let (to, words) = match done {
                Some(done) => (Target::State(done), format!("finish, {words}")),
                None => (rule.to, words),
            };
            (rule.from.map_or(root, id), Some(to.map(id)), Transition { words, in_code, count })
        });
        let seen = coverage.into_iter().flat_map(Coverage::undeclared).map(|(seen, &count)| {
            let from = seen.from.as_deref().map(|name| ids[name]);
            let to = seen.to.clone().map(|to| to.map(|name| ids[name.as_str()]));
            let words = seen.label.clone();
            (from.unwrap_or(root), to, Transition { words, in_code: true, count: Some(count) })
        });
        let mut bundles = BTreeMap::<_, Vec<_>>::new();
        for (from, to, mut transition) in declared.chain(seen) {
            match to {
                Some(Target::Push(_)) => transition.words.insert_str(0, "push, "),
                Some(Target::Reset(_)) => transition.words.insert_str(0, "reset, "),
                Some(Target::Restart(_)) => transition.words.insert_str(0, "restart, "),
                Some(Target::Queue(_)) => transition.words.insert_str(0, "queue, "),
                _ => {}
            }
            bundles.entry(picture.ends(from, to)).or_default().push(transition);
        }
        picture.arrows = bundles.into_iter().map(|(ends, all)| Arrow::new(ends, &all)).collect();
        picture
    }

    /// Neither format can join a box to something inside it, so a sign inside stands for the box.
    fn ends(&mut self, from: Id, to: Option<Target<Id>>) -> (Id, Id) {
        let beside = self.nodes[from].parent.unwrap_or(self.root);
        let to = match to.map(Target::state) {
            Some(Some(state)) => state,
            Some(None) if to == Some(Target::Stay) => self.sign(beside, "stays"),
            // Where a pop leads is known only when it happens.
            Some(None) => self.sign(beside, "pop"),
            None => self.sign(self.root, "stopped"),
        };
        let is_box = |id: Id| !self.nodes[id].children.is_empty();
        let inward = is_box(from) && self.contains(from, to);
        let outward = is_box(to) && self.contains(to, from);
        (
            if inward { self.sign(from, "any state") } else { from },
            if outward { self.sign(to, "enter again") } else { to },
        )
    }

    fn contains(&self, outer: Id, inner: Id) -> bool {
        successors(Some(inner), |&id| self.nodes[id].parent).any(|id| id == outer)
    }

    /// Finds or adds a sign. Signs come after their parent's states.
    fn sign(&mut self, parent: Id, label: &str) -> Id {
        let children = self.nodes[parent].children.iter().copied();
        let mut signs = children.rev().take_while(|&id| self.nodes[id].look == Look::Sign);
        signs.find(|&id| self.nodes[id].label == label).unwrap_or_else(|| {
            let (id, label) = (self.nodes.len(), label.to_owned());
            self.nodes[parent].children.push(id);
            self.nodes.push(Node {
                label,
                look: Look::Sign,
                parent: Some(parent),
                ..Node::default()
            });
            id
        })
    }

    pub(super) fn has_arrow(&self, from: Id, to: Id) -> bool {
        self.arrows.binary_search_by_key(&(from, to), |arrow| (arrow.from, arrow.to)).is_ok()
    }

    pub(super) fn is_layer(&self, id: Id) -> bool {
        let node = &self.nodes[id];
        node.look != Look::Sign && node.parent.is_some_and(|parent| self.nodes[parent].parallel)
    }
}

impl Arrow {
    fn new((from, to): (Id, Id), transitions: &[Transition]) -> Self {
        let lines = transitions.iter().map(|it| with_count(visible(&it.words), it.count));
        Self {
            from,
            to,
            label: lines.collect::<Vec<_>>().join("\n"),
            in_code: transitions.iter().all(|it| it.in_code),
            missed: transitions.iter().all(|it| it.count == Some(0)),
        }
    }
}

fn label<E: FsmEnum>(diagram: &Diagram<'_, E>, state: E::Key) -> String {
    let history = match diagram.chart.history(state) {
        Some(History::Shallow) => " (history)",
        Some(History::Deep) => " (deep history)",
        None => "",
    };
    let ending = if diagram.chart.is_final(state) { " (final)" } else { "" };
    let count = diagram.coverage.map(|it| it.times_entered(state));
    let name = with_count(visible(diagram.chart.name(state)) + ending + history, count);
    match diagram.chart.cooldown(state) {
        Some(delay) => name + &visible(&format!(" (cooldown {delay})")),
        None => name,
    }
}

fn look<E: FsmEnum>(diagram: &Diagram<'_, E>, state: E::Key) -> Look {
    if diagram.chart.__index(state).is_some_and(|it| diagram.highlighted.contains(&it)) {
        let is_leaf = diagram.chart.children(state).next().is_none();
        if is_leaf { Look::Highlighted } else { Look::HighlightedParent }
    } else if diagram.coverage.is_some_and(|it| it.times_entered(state) == 0) {
        Look::Missed
    } else {
        Look::Plain
    }
}

fn with_count(mut text: String, count: Option<u64>) -> String {
    if let Some(count) = count {
        _ = write!(text, " ×{count}");
    }
    text
}

/// SVG cannot hold control characters, so they are shown as their escapes.
fn visible(text: &str) -> String {
    let mut escaped = String::new();
    _ = OneLine(&mut escaped).write_str(text);
    escaped
}
