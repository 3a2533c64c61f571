//! A use of a registered name: `"name"`, or `{ name = parameters }`.

use std::fmt::{self, Display};

use super::Checker;
use super::conditions::all_or_none;
use super::keys::needs_newer;
use super::model::{Deed, Use};
use crate::expand::{Node, Span};
use crate::formula::Change;
use crate::key::BrainTypes;
use crate::registry::{ADD, BUILT_INS, Catalog, FINISH, OfferKind, SET};

/// It displays as a label, such as `near(range = 2)`.
pub(super) struct Call<'a> {
    pub name: &'a str,
    pub span: Span<'a>,
    pub parameters: Option<Node<'a>>,
    /// Where it is written.
    pub node: Node<'a>,
}

impl<'a, G: BrainTypes> Checker<'_, 'a, G> {
    pub(super) fn call(&mut self, node: &Node<'a>) -> Option<Call<'a>> {
        let mut entries = node.entries();
        let (name, span, parameters) = match (node.text(), entries.next(), entries.next()) {
            (Some(name), ..) => (name, node.span.clone(), None),
            (_, Some((name, span, parameters)), None) => (name, span, Some(parameters)),
            (_, Some((first, ..)), Some((second, span, _))) => {
                let advice = format!(
                    "write `{{ {first} = .. }}, {{ {second} = .. }}`, or put `{second}` among the parameters"
                );
                return self
                    .report
                    .refuse(&span, format_args!("each name needs its own `{{ }}`: {advice}"));
            }
            _ => {
                let message =
                    "expected one name, as `\"name\"` or `{ name = { parameter = value } }`";
                return self.report.refuse(&node.span, message);
            }
        };
        Some(Call { name, span, parameters, node: node.clone() })
    }

    /// Looks the name up in `catalog`, and checks the parameters.
    pub(super) fn build<T>(&mut self, call: &Call<'a>, catalog: &Catalog<T>) -> Option<T> {
        let Call { name, span, parameters, node } = call;
        if let Some((_, build)) = catalog.entries.get(*name) {
            let parameters = parameters.clone().unwrap_or_else(|| node.nothing_at(span.clone()));
            return self.with_setting(|setting, report| build(&parameters, setting, report));
        } else if let Some(other) = self.registry.offers().find(|offer| offer.name() == *name) {
            let (wanted, found) = (catalog.kind, other.kind());
            let advice = match (wanted, found) {
                (OfferKind::Decision, OfferKind::Message) => ": a message goes after `on`",
                (OfferKind::Message, OfferKind::Decision) => ": a decision goes after `when`",
                _ => "",
            };
            return self.report.refuse(
                span,
                format_args!(
                    "there is no {wanted} `{name}`, only the {found} of that name{advice}"
                ),
            );
        } else if !node.is_modern() && (name.starts_with('$') || *name == "...") {
            return self.report.refuse(span, needs_newer(&format!("`{name}`")));
        }
        if node.can_see_var(name) {
            return self.report.refuse(
                span,
                format_args!("there is no {} `{name}`: for the var, write `${name}`", catalog.kind),
            );
        }
        let built_in =
            BUILT_INS.iter().filter(|it| it.kind == catalog.kind && it.since <= node.version());
        let memories =
            self.memories.visible_from(node).filter(|_| catalog.kind == OfferKind::Value);
        let known = catalog.entries.keys().map(String::as_str);
        let known = known.chain(built_in.map(|it| it.name)).chain(memories);
        self.report.unknown(span, catalog.kind, name, known);
        None
    }

    pub(super) fn actions(&mut self, list: &str, items: &[Node<'a>]) -> Vec<Use<G>> {
        items.iter().filter_map(|item| self.action(list, item)).collect()
    }

    fn action(&mut self, list: &str, node: &Node<'a>) -> Option<Use<G>> {
        let (call, catalog) = (self.call(node)?, &self.registry.actions);
        let deed = match call.name {
            FINISH if !catalog.entries.contains_key(FINISH) => self.finish(list, &call)?,
            SET | ADD if !catalog.entries.contains_key(call.name) => self.change(&call)?,
            _ => {
                let action = self.build(&call, catalog)?;
                Deed::Registered { action, names_a_memory: self.names_a_memory.take() }
            }
        };
        Some(Use { label: call.to_string(), deed })
    }

    fn change(&mut self, call: &Call<'a>) -> Option<Deed<G>> {
        let name = call.name;
        if call.node.version() < 3 {
            return self.report.refuse(&call.span, needs_newer(&format!("`{name}`")));
        }
        let Some(table) = call.parameters.as_ref().filter(|it| it.entries().len() > 0) else {
            let usage = format!("`{{ {name} = {{ hits = 1 }} }}`");
            return self
                .report
                .refuse(&call.span, format_args!("`{name}` takes memories by name, as {usage}"));
        };
        let values = all_or_none(table.entries().map(|(memory, span, value)| {
            let slot = self.memories.find(table, memory);
            if slot.is_none() {
                self.refuse_memory(table, memory, &span);
            }
            slot.zip(self.calculation(&value))
        }))?;
        self.memories.numbers.reserve(values.len() - 1);
        Some(Deed::Change(Change { adds: name == ADD, values: values.into() }))
    }

    fn refuse_memory(&mut self, from: &Node<'a>, name: &str, span: &Span<'a>) {
        let reason = if from.can_see_var(name) {
            "it is a var, and a var never changes. Declare it under `[memory]` instead"
        } else if self.registry.values.entries.contains_key(name) {
            "it is one of the game's values, which only the game's actions change"
        } else if self.memories.visible_from(from).next().is_none() {
            "declare it in this file, under `[memory]`"
        } else {
            return self.report.unknown(span, "memory", name, self.memories.visible_from(from));
        };
        self.report.error(span, format_args!("there is no memory `{name}`: {reason}"));
    }

    fn finish(&mut self, list: &str, call: &Call<'a>) -> Option<Deed<G>> {
        let mistake = if call.parameters.is_some() {
            "takes no parameters: write `\"finish\"`"
        } else if self.is_in_no_state() {
            "belongs in a state: here, use a transition"
        } else if list == "exit" {
            "cannot be in `exit`, where the state is already being left"
        } else if self.can_finish[self.state] || !self.outline.is_whole {
            return Some(Deed::Finish);
        } else if call.node.prefix().is_empty() {
            "has nowhere to go: give this state or a parent `done = \"state\"`"
        } else {
            "has nowhere to go: give the state that includes this file `done = \"state\"`"
        };
        self.report.refuse(&call.span, format_args!("`{FINISH}` {mistake}"))
    }
}

impl Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.parameters {
            None => f.write_str(self.name),
            Some(table) if table.is_table() => {
                write!(f, "{}({})", self.name, table.spell_entries())
            }
            Some(value) => write!(f, "{}({value})", self.name),
        }
    }
}
