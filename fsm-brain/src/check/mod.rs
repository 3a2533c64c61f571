//! The third stage: every key, name and parameter is checked, which gives a [`Model`].

mod calls;
mod conditions;
mod faults;
mod keys;
mod memory;
pub(crate) mod model;
mod options;
mod outline;
mod transitions;
mod warnings;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use fsm_core::__private::{Owner, TimeOptions};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::keys::Table;
use self::memory::Declarations;
use self::model::{Conduct, Model, State};
use self::outline::{Outline, ROOT};
use self::warnings::Places;
use crate::expand::{Budget, Expanded, Node, Part, Report, Section, Span};
use crate::format::{self, LISTS};
use crate::key::BrainTypes;
use crate::parameters::{self, Setting};
use crate::problem::unknown;
use crate::registry::Registry;
use crate::syntax::NEWEST_VERSION;

/// What a file is checked as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Brain,
    /// On its own, so with no word on what only a host or another file could settle.
    Part,
}

struct Checker<'c, 'a, G: BrainTypes> {
    registry: &'c Registry<G>,
    brain: &'c str,
    role: Role,
    fps: Option<f64>,
    outline: &'c Outline<'c, 'a>,
    memories: Declarations<'a>,
    budget: Budget,
    report: &'c mut Report,
    /// Whether each state or one above it has a `done`.
    can_finish: Vec<bool>,

    /// The one that is being checked, as the outline numbers it.
    state: usize,
    counts_visits: bool,
    /// The states that its parameters name.
    named: RefCell<Vec<usize>>,
    /// What is being checked runs in an update, and so has a `dt`.
    is_in_update: bool,
    /// The parameters that were read last name a memory.
    names_a_memory: Cell<bool>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Clock {
    Update,
    Fixed,
}

/// `None` if the brain has any mistake.
pub(crate) fn check<G: BrainTypes>(
    registry: &Registry<G>,
    name: &str,
    role: Role,
    mut expanded: Expanded<'_>,
    report: &mut Report,
) -> Option<Model<G>> {
    let mut budget = std::mem::take(&mut expanded.budget);
    let table = check_top(&expanded.root, report);
    let (time, fps) = read_time(&expanded.root.top, report);
    let outline = &Outline::new(&expanded, table, role, report)?;
    let mut checker = Checker {
        registry,
        brain: name,
        role,
        // A part gets it from the brain.
        fps: fps.or((role == Role::Part).then_some(1.0)),
        outline,
        memories: Declarations::new(registry, outline, &mut budget, report),
        budget,
        report,
        can_finish: vec![false; outline.entries.len()],
        state: ROOT,
        counts_visits: false,
        named: RefCell::default(),
        is_in_update: false,
        names_a_memory: Cell::new(false),
    };
    let order = outline.tree.order().iter();
    let (states, places): (Vec<_>, Vec<_>) =
        order.map(|it| checker.state(it.index(), &expanded.root)).unzip();
    let memories = checker.memories;
    if report.has_errors() || role == Role::Part {
        return None;
    }
    warnings::warn(&states, &places, outline, time.exact_time, report);
    memories.warn_of_unused(report);
    Some(Model { name: name.into(), time, fps, numbers: memories.numbers, states })
}

/// What a file has outside its states.
fn check_top(Part { top, anywhere }: &Part<'_>, report: &mut Report) -> Table {
    for file in &top.layers {
        match file.get("version") {
            Some(version) if version.kind.number().is_some() => {}
            Some(version) => report.error(&version.span, format_args!("expected a number: write `version = {NEWEST_VERSION}`")),
            None => report.error(
                &file.span,
                format_args!("the format's version is missing: write `version = {NEWEST_VERSION}` at the top of the file"),
            ),
        }
        plain::<bool>(file.get("part").filter(|_| file.is_modern()), report);
    }
    keys::check_all(anywhere, format::ANYWHERE, "one section, headed `[anywhere]`", report);
    keys::check_all(top, format::FILE, "a table", report)
}

fn read_time(top: &Section<'_>, report: &mut Report) -> (TimeOptions, Option<f64>) {
    let is_modern = top.layers.iter().all(Node::is_modern);
    let modern = |key| top.get(key).filter(|_| is_modern);
    let time = TimeOptions {
        fixed_clock: plain(top.get("clock"), report) == Some(Clock::Fixed),
        exact_time: plain(modern("exact_time"), report).unwrap_or(is_modern),
    };
    // A wrong one still counts as one, so that each time in frames is not a second mistake.
    let fps = modern("fps").map(|node| {
        let fps = node.kind.number().filter(|fps| fps.is_finite() && *fps > 0.0);
        fps.or_else(|| report.refuse(&node.span, "expected the frames in a second, such as `60`"))
            .unwrap_or(1.0)
    });
    (time, fps)
}

/// One of the format's own values, other than a time or a state.
fn plain<T: DeserializeOwned>(node: Option<Node<'_>>, report: &mut Report) -> Option<T> {
    let setting = Setting {
        brain: "",
        fps: None,
        find_state: &|_| Err(String::new()),
        find_memory: &|_| Err(String::new()),
    };
    parameters::read_plain(&node?, &setting, report)
}

impl<'a, G: BrainTypes> Checker<'_, 'a, G> {
    fn state(&mut self, state: usize, root: &Part<'a>) -> (State<G>, Places<'a>) {
        let (outline, mut places) = (self.outline, Places::default());
        let entry = &outline.entries[state];
        let own = |key| entry.section.get(key).filter(|_| state != ROOT);
        let done = own("done");
        (self.state, self.counts_visits) = (state, false);
        self.can_finish[state] = done.is_some() || self.can_finish[outline.parent(state)];

        let conduct = self
            .conduct(if state == ROOT { &root.anywhere } else { entry.section }, &mut places.own);
        let part = entry.part.map(|part| {
            check_top(part, self.report);
            // They are the brain's to set, but a slip in one is still a slip.
            read_time(&part.top, self.report);
            self.conduct(&part.anywhere, &mut places.part)
        });
        places.named = self.named.take();
        let state = State {
            name: entry.name.into(),
            nesting: outline.nesting(state),
            cooldown: own("cooldown").filter(Node::is_modern).and_then(|it| self.time(&it)),
            done: done.and_then(|name| outline.find_id(&name, self.report)),
            own: conduct,
            part,
            memories: self.memories.of_hosts.remove(&state).unwrap_or_default(),
            counts_visits: self.counts_visits,
        };
        (state, places)
    }

    /// Adds to `causes` where that of each transition is.
    fn conduct(&mut self, section: &Section<'a>, causes: &mut Vec<Span<'a>>) -> Conduct<G> {
        let lists = LISTS.map(|list| {
            let items = section.list(list, self.report);
            self.is_in_update = list.ends_with("update");
            self.actions(list, &items)
        });
        let written = section.list("transitions", self.report);
        let (transitions, spans): (_, Vec<_>) =
            written.iter().filter_map(|it| self.transition(it)).unzip();
        causes.extend(spans);
        Conduct { lists, transitions }
    }

    /// Whether this is the `[anywhere]` of a brain, which is no state.
    fn is_in_no_state(&self) -> bool {
        self.state == ROOT && self.role == Role::Brain
    }

    fn time(&mut self, node: &Node<'a>) -> Option<Duration> {
        parameters::time(node, self.fps)
            .map_err(|message| self.report.error(&node.span, message))
            .ok()
    }

    /// Lends what the parameters of a piece may depend on.
    fn with_setting<T>(&mut self, work: impl FnOnce(&Setting<'_, 'a>, &mut Report) -> T) -> T {
        let Self { outline, named, brain, fps, memories, names_a_memory, .. } = self;
        let find_memory = &|node: &Node<'a>| {
            let name = node.text().ok_or("expected the name of a memory, in quotes")?;
            names_a_memory.set(true);
            memories
                .find(node, name)
                .ok_or_else(|| unknown("memory", name, memories.visible_from(node)))
        };
        let find_state = &|node: &Node<'a>| {
            // One that cannot be found and is no mistake of its own belongs to a brain that does not load.
            let Some(state) = outline.find_parameter(node)? else {
                return Ok((String::new(), Owner::Root));
            };
            named.borrow_mut().push(state);
            Ok((outline.entries[state].name.into(), outline.owner(state)))
        };
        work(&Setting { brain, fps: *fps, find_state, find_memory }, self.report)
    }
}
