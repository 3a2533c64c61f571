//! Which states a file has and how they nest, checked as the derive checks an enum.

use std::collections::HashMap;
use std::ops::Range;

use fsm_core::__private::{MAX_DEPTH, MAX_STATES};
use fsm_core::chart::History;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::DeValue;

use super::document::{Table, items};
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
    pub children: Vec<usize>,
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
        by_name: HashMap::with_capacity(listed.len()),
    };
    for value in listed {
        outline.add_state(value, report);
    }
    outline.nest(report);
    outline.read_nesting_keys(ROOT, file, report);
    for state in 1..outline.states.len() {
        outline.read_nesting_keys(state, outline.states[state].table, report);
    }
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

    /// Walks the tree from the root. Whatever that misses hangs from a circle of parents.
    fn nest(&mut self, report: &mut Report<'_>) {
        for state in 1..self.states.len() {
            let written = self.states[state].table.get("parent");
            let parent = written.map_or(Some(ROOT), |name| self.find(name, report));
            self.is_whole &= parent.is_some();
            self.states[state].parent = parent.unwrap_or(ROOT);
            self.states[parent.unwrap_or(ROOT)].children.push(state);
        }
        let mut walk_of = vec![None; self.states.len()];
        let mut stack = vec![(ROOT, 0)];
        while let Some((state, depth)) = stack.pop() {
            if depth == MAX_DEPTH + 1 {
                let message = format!("states nest at most {MAX_DEPTH} deep: move this one out");
                report.error(self.states[state].span.clone(), message);
            }
            (self.states[state].depth, walk_of[state]) = (depth, Some(ROOT));
            self.order.push(state);
            stack.extend(self.states[state].children.iter().rev().map(|&it| (it, depth + 1)));
        }
        for start in 1..self.states.len() {
            let mut state = start;
            while walk_of[state].is_none() {
                walk_of[state] = Some(start);
                self.order.push(state);
                state = self.states[state].parent;
            }
            if walk_of[state] == Some(start) {
                let State { name, table, span, .. } = &self.states[state];
                report.error(
                    table.get("parent").map_or(span.clone(), Value::span),
                    format_args!("`{name}` ends up inside itself: remove or change a `parent`"),
                );
                self.is_whole = false;
            }
        }
    }

    fn read_nesting_keys(&mut self, state: usize, table: Table<'_>, report: &mut Report<'_>) {
        let parallel = setting(table, "parallel", report).unwrap_or(false);
        let history = (state != ROOT).then(|| setting(table, "history", report)).flatten();
        let history = history.map(|depth| match depth {
            Depth::Shallow => History::Shallow,
            Depth::Deep => History::Deep,
        });
        let initial = table.get("initial").and_then(|name| self.find(name, report));

        let State { name, children, .. } = &self.states[state];
        let mut refuse = |key: &str, message: &str| {
            if let Some(value) = table.get(key).filter(|_| self.is_whole) {
                report.error(value.span(), message);
            }
        };
        for (key, is_set) in [("parallel", parallel), ("history", history.is_some())] {
            if is_set && children.is_empty() {
                let advice = format!("give a state `parent = \"{name}\"`, or remove it");
                refuse(key, &format!("`{key}` needs states inside this one: {advice}"));
            }
        }
        if parallel && history == Some(History::Shallow) && !children.is_empty() {
            let advice = "write \"deep\", or give `history` to the layers";
            refuse("history", &format!("a parallel state always resumes all its layers: {advice}"));
        }
        if let Some(initial) = initial.map(|initial| &self.states[initial]) {
            let place = if state == ROOT {
                "at the top level".into()
            } else {
                format!("directly in `{name}`")
            };
            if parallel {
                refuse("initial", "with `parallel`, all the layers start: remove `initial`");
            } else if initial.parent != state {
                let advice = "name a state that is, and give that its own `initial`";
                refuse("initial", &format!("`{}` is not {place}: {advice}", initial.name));
            }
        }
        let initial = initial.or(children.first().copied()).filter(|_| !parallel);
        let state = &mut self.states[state];
        (state.parallel, state.history, state.initial) = (parallel, history, initial);
    }
}
