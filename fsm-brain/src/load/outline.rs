//! Which states a file has and how they nest.

use std::collections::HashMap;
use std::ops::Range;

use fsm_check::{Declared, StateId, Tree};
use fsm_core::__private::MAX_STATES;
use fsm_core::chart::History;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::DeValue;

use super::document::{Table, items};
use super::faults::{Faults, warn_of_unreachable};
use super::{Report, Value, deserialize};

/// The format that this release reads.
const VERSION: u32 = 1;

const FILE_KEYS: &[&str] = &["version", "clock", "initial", "parallel", "anywhere", "state"];
const STATE_KEYS: &[&str] = &["name", "parent", "initial", "parallel", "history", "done"];
pub(super) const LISTS: [&str; 5] = ["enter", "update", "fixed_update", "late_update", "exit"];
const A_STATE: &str = "a state: a line `[[state]]`, and below it `name = \"...\"`";

/// States are numbered as in the file, after the root.
pub(super) const ROOT: usize = 0;

pub(super) struct Outline<'a> {
    pub states: Vec<State<'a>>,
    /// The states in chart order, and then any whose parents are at fault.
    pub order: Vec<usize>,
    pub fixed_clock: bool,
    /// Every state and every parent is as the designer meant it, so the tree can be judged.
    pub is_whole: bool,
    has_every_name: bool,
    tree: Tree,
    by_name: HashMap<&'a str, usize>,
}

#[derive(Default)]
pub(super) struct State<'a> {
    pub name: &'a str,
    /// Where its name is.
    pub span: Range<usize>,
    /// For the root, `[anywhere]`.
    pub table: Table<'a>,
    pub parent: usize,
    pub depth: usize,
    pub initial: Option<usize>,
    pub parallel: bool,
    pub history: Option<History>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Clock {
    Update,
    Fixed,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Depth {
    Shallow,
    Deep,
}

pub(super) fn outline<'a>(document: &'a Value<'a>, report: &mut Report<'_>) -> Option<Outline<'a>> {
    check_version(document, report)?;
    let file = Table::open(document, &[FILE_KEYS], "a table", report)?;
    let listed = items(file.get("state"));
    if let Some(extra) = listed.get(MAX_STATES) {
        let message = format!("a brain has at most {MAX_STATES} states: split it in two");
        return report.refuse(extra.span(), message);
    }
    // As in `[state.patrol]`, which would otherwise be told only of an unknown key.
    if let Some(lone) =
        file.get("state").filter(|it| it.get_ref().is_table() && it.get_ref().get("name").is_none())
    {
        return report.refuse(lone.span(), format_args!("expected {A_STATE}"));
    }
    if listed.is_empty() && !file.has_stray_key {
        report.error(0..0, format_args!("a brain needs {A_STATE}"));
    }
    let anywhere = file.get("anywhere").and_then(|value| {
        Table::open(value, &[&LISTS, &["transitions"]], "one section, headed `[anywhere]`", report)
    });
    let mut outline = Outline {
        states: vec![State { table: anywhere.unwrap_or_default(), ..State::default() }],
        order: Vec::new(),
        fixed_clock: setting(file, "clock", report) == Some(Clock::Fixed),
        is_whole: !listed.is_empty(),
        has_every_name: !listed.is_empty(),
        tree: Tree::new(vec![Declared::default()]),
        by_name: HashMap::with_capacity(listed.len()),
    };
    for value in listed {
        outline.add_state(value, report);
    }
    outline.nest(file, report);
    Some(outline)
}

/// Another version may mean anything by the rest, so nothing more is said about it.
fn check_version(document: &Value<'_>, report: &mut Report<'_>) -> Option<()> {
    let advice = format!("write `version = {VERSION}` at the top of the file");
    let Some(value) = document.get_ref().get("version") else {
        report.error(0..0, format_args!("the format's version is missing: {advice}"));
        return Some(());
    };
    match deserialize::<u32>(value, &advice, report) {
        Some(version) if version != VERSION => report.refuse(
            value.span(),
            format_args!("the file has format version {version}, and this game reads {VERSION}"),
        ),
        _ => Some(()),
    }
}

fn setting<T: DeserializeOwned>(table: Table<'_>, key: &str, report: &mut Report<'_>) -> Option<T> {
    deserialize(table.get(key)?, "give it a value", report)
}

fn name_in<'a>(value: &'a Value<'a>, report: &mut Report<'_>) -> Option<&'a str> {
    match value.get_ref() {
        DeValue::String(name) if !name.trim().is_empty() && !name.contains(char::is_control) => {
            Some(name)
        }
        _ => report.refuse(value.span(), "expected the name of a state, in quotes and on one line"),
    }
}

impl<'a> Outline<'a> {
    /// The state that `value` names.
    pub fn find(&self, value: &Value<'_>, report: &mut Report<'_>) -> Option<usize> {
        let name = name_in(value, report)?;
        let found = self.by_name.get(name).copied();
        // If a state has lost its name, this may be it.
        if found.is_none() && self.has_every_name {
            report.unknown(value.span(), "state", name, self.states[1..].iter().map(|it| it.name));
        }
        found
    }

    /// Warns of the outermost states that only the game's code could enter.
    pub fn warn_of_unreachable(&self, targets: &[Vec<usize>], report: &mut Report<'_>) {
        let targets = |state: StateId| targets[state.index()].iter().copied().map(StateId::new);
        for state in self.tree.unreachable(targets) {
            warn_of_unreachable(&self.states[state.index()], report);
        }
    }

    fn add_state(&mut self, value: &'a Value<'a>, report: &mut Report<'_>) {
        let table = Table::open(value, &[STATE_KEYS, &LISTS, &["transitions"]], A_STATE, report);
        let written = table.and_then(|table| table.get("name"));
        if written.is_none() && table.is_some_and(|table| !table.has_stray_key) {
            report.error(value.span(), "this state has no name: add `name = \"...\"` below it");
        }
        let (name, span) =
            (written.and_then(|it| name_in(it, report)), written.unwrap_or(value).span());
        match name {
            Some(name) if self.by_name.contains_key(name) => {
                let message = format!("there is already a state `{name}`: rename one of them");
                report.error(span.clone(), message);
            }
            Some(name) => _ = self.by_name.insert(name, self.states.len()),
            None => self.has_every_name = false,
        }
        self.is_whole &= self.by_name.len() == self.states.len();
        self.is_whole &= table.is_some_and(|table| !table.has_stray_key);
        let (name, table) = (name.unwrap_or_default(), table.unwrap_or_default());
        self.states.push(State { name, span, table, ..State::default() });
    }

    fn nest(&mut self, file: Table<'a>, report: &mut Report<'_>) {
        let declared = (0..self.states.len()).map(|state| {
            let table = if state == ROOT { file } else { self.states[state].table };
            self.read_nesting_keys(state, table, report)
        });
        let tree = Tree::new(declared.collect());

        let faults = Faults { states: &self.states, file };
        for fault in tree.parent_faults() {
            faults.report_parent(fault, report);
        }
        self.is_whole &= !tree.has_cycle();
        if self.is_whole {
            for fault in tree.option_faults() {
                faults.report_option(fault, report);
            }
        }

        for &id in tree.order() {
            let state = &mut self.states[id.index()];
            state.parent = tree.parent(id).map_or(ROOT, StateId::index);
            state.depth = tree.depth(id).unwrap_or_default();
            state.initial = tree.initial(id).map(StateId::index);
            self.order.push(id.index());
        }
        self.tree = tree;
    }

    /// A state whose parent is unknown goes to the top level.
    fn read_nesting_keys(
        &mut self,
        state: usize,
        table: Table<'_>,
        report: &mut Report<'_>,
    ) -> Declared {
        let written = table.get("parent").filter(|_| state != ROOT);
        let parent = written.and_then(|name| self.find(name, report));
        self.is_whole &= parent.is_some() == written.is_some();
        let parallel = setting(table, "parallel", report).unwrap_or(false);
        let history = (state != ROOT).then(|| setting(table, "history", report)).flatten();
        let history = history.map(|depth| match depth {
            Depth::Shallow => (History::Shallow, fsm_check::History::Shallow),
            Depth::Deep => (History::Deep, fsm_check::History::Deep),
        });
        let (history, checked_history) = history.unzip();
        let initial = table.get("initial").and_then(|name| self.find(name, report));

        (self.states[state].parallel, self.states[state].history) = (parallel, history);
        Declared {
            parent: parent.map(StateId::new),
            initial: initial.map(StateId::new).into_iter().collect(),
            parallel,
            history: checked_history,
        }
    }
}
