//! `[memory]`: which numbers a brain and its parts declare, and which of them each file can see.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use fsm_core::__private::Owner;

use super::keys::{self, Table};
use super::outline::{Outline, ROOT};
use super::plain;
use crate::expand::{Budget, Node, Report, ScopeId, Section, Span};
use crate::format;
use crate::key::BrainTypes;
use crate::memory::{Numbers, Slot};
use crate::registry::{BUILT_INS, Registry};
use crate::syntax::is_in_var_name;

/// With those of its parts at each use, and the choices of `no_repeat`.
const MAX_MEMORIES: usize = 10_000;
const A_MEMORY: &str =
    "a number, or a table such as `{ start = 0, min = 0, max = 100 }`. For yes and no, use 1 and 0";

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub numbers: Numbers,
    /// By the state that includes a part, as the outline numbers it: the memories that are that part's alone.
    pub of_hosts: HashMap<usize, Range<usize>>,
    visible: HashMap<ScopeId<'a>, BTreeMap<&'a str, Slot>>,
    /// Where each is declared, and whether anything names it.
    uses: Vec<(Span<'a>, Cell<bool>)>,
}

/// One memory, as a file and its bases together give it.
struct Written<'a> {
    name: Span<'a>,
    values: Vec<Node<'a>>,
}

impl<'a> Declarations<'a> {
    pub fn new<G: BrainTypes>(
        registry: &Registry<G>,
        outline: &Outline<'_, 'a>,
        budget: &mut Budget,
        report: &mut Report,
    ) -> Self {
        let mut all = Self::default();
        // A host comes before the states that it includes, so a file's memories are known before those of its parts.
        for (state, entry) in outline.entries.iter().enumerate() {
            let (top, outer) = match entry.part {
                _ if state == ROOT => (entry.section, None),
                Some(part) => (&part.top, entry.section.layers.first().map(Node::scope)),
                None => continue,
            };
            let (first, file) = (all.numbers.len(), &top.layers[0]);
            for (name, written) in gather(top, report) {
                check_name(registry, name, &written.name, report);
                let (start, range) = written.read(report);
                let shared = outer.and_then(|outer| all.visible.get(&outer)?.get(name).copied());
                let slot = shared.or_else(|| {
                    budget.spend(file.prefix().len(), &written.name, report)?;
                    all.make_room(&written.name, report)?;
                    all.uses.push((written.name, Cell::new(false)));
                    let owner = (outline.owner(state), file.prefix());
                    Some(all.numbers.declare(owner, name, start, range))
                });
                all.visible.entry(file.scope()).or_default().extend(slot.map(|it| (name, it)));
            }
            if outline.owner(state) != Owner::Root && first < all.numbers.len() {
                all.of_hosts.insert(state, first..all.numbers.len());
            }
        }
        all
    }

    /// The memory of this name, if `from` can see one.
    pub fn find(&self, from: &Node<'a>, name: &str) -> Option<Slot> {
        let slot = *self.visible.get(&from.scope())?.get(name)?;
        self.uses[slot.index].1.set(true);
        Some(slot)
    }

    pub fn visible_from(&self, from: &Node<'a>) -> impl Iterator<Item = &'a str> + use<'_, 'a> {
        self.visible.get(&from.scope()).into_iter().flat_map(|it| it.keys().copied())
    }

    /// Where `no_repeat` notes when it last drew the choice of this name.
    pub fn rank(&mut self, choice: &str, span: &Span<'_>, report: &mut Report) -> Option<Slot> {
        self.make_room(span, report)?;
        Some(self.numbers.rank(choice))
    }

    pub fn warn_of_unused(&self, report: &mut Report) {
        for ((span, is_used), number) in self.uses.iter().zip(self.numbers.declared()) {
            if !is_used.get() {
                let name = number.name.rsplit('/').next().unwrap_or_default();
                report.warn(span, format_args!("nothing uses `{name}`: use it, or remove it"));
            }
        }
    }

    fn make_room(&self, span: &Span<'_>, report: &mut Report) -> Option<()> {
        if self.numbers.len() < MAX_MEMORIES {
            return Some(());
        } else if report.has_errors() {
            return None;
        }
        let counted = "with those of its parts at each use, and the choices of `no_repeat`";
        report.refuse(span, format_args!("a brain has at most {MAX_MEMORIES} memories, {counted}"))
    }
}

fn gather<'a>(top: &Section<'a>, report: &mut Report) -> BTreeMap<&'a str, Written<'a>> {
    let mut all = BTreeMap::new();
    let tables = top.layers.iter().filter(|it| it.version() >= 3).filter_map(|it| it.get("memory"));
    for table in tables {
        if !table.is_table() {
            report.error(&table.span, "expected one section, headed `[memory]`");
        }
        for (key, name, value) in table.entries() {
            let is_of_file = format::FILE.iter().copied().flatten().any(|it| it.name == key);
            if is_of_file && !value.is_table() && value.kind.number().is_none() {
                let advice = format!("move `{key}` above the first `[section]`");
                report.error(&name, format_args!("under `[memory]` this is a memory: {advice}"));
            } else {
                all.entry(key).or_insert(Written { name, values: Vec::new() }).values.push(value);
            }
        }
    }
    all
}

fn check_name<G: BrainTypes>(
    registry: &Registry<G>,
    name: &str,
    span: &Span<'_>,
    report: &mut Report,
) {
    let taken_by = if registry.values.entries.contains_key(name) {
        "one of the game's values"
    } else if registry.decisions.entries.contains_key(name) {
        "one of the game's decisions"
    } else if BUILT_INS
        .iter()
        .map(|it| it.name)
        .chain(["and", "or", "true", "false"])
        .any(|it| it == name)
    {
        "built in"
    } else {
        if !name.chars().all(is_in_var_name) || !name.starts_with(|it: char| !it.is_ascii_digit()) {
            let rule = "has only letters, digits and `_`, and does not begin with a digit";
            report.error(span, format_args!("a memory's name {rule}"));
        }
        return;
    };
    report.error(span, format_args!("`{name}` is {taken_by}: give the memory another name"));
}

impl Written<'_> {
    /// Its start, and its least and its most. Each is the latest that a file gives.
    fn read(&self, report: &mut Report) -> (f32, [f32; 2]) {
        let mut given = [None; 3];
        for value in &self.values {
            let parts = if value.kind.number().is_some() {
                [Some(value.clone()), None, None]
            } else if keys::check(value, format::MEMORY, A_MEMORY, report) == Table::Sound {
                ["start", "min", "max"].map(|key| value.get(key))
            } else {
                continue;
            };
            for (given, part) in given.iter_mut().zip(parts) {
                *given = plain::<f32>(part, report).or(*given);
            }
        }
        let (least, most) = (given[1].unwrap_or(f32::MIN), given[2].unwrap_or(f32::MAX));
        let start = given[0].unwrap_or(0.0_f32.max(least).min(most));
        let span = self.values.last().map_or(&self.name, |it| &it.span);
        if least > most {
            report.error(span, format_args!("its `min`, {least}, is above its `max`, {most}"));
        } else if start < least || start > most {
            let (key, limit) = if start < least { ("min", least) } else { ("max", most) };
            report.error(
                span,
                format_args!("it starts at {start}, beyond its `{key}` of {limit}: change `start`"),
            );
        }
        (start, [least, most])
    }
}
