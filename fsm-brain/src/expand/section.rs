//! A table of the format, as a file and its bases together give it.

use std::collections::HashSet;

use super::node::Node;
use super::report::Report;

/// In a list, it stands for the base's list.
const BASE: &str = "...";

#[derive(Clone, Default)]
pub(crate) struct Section<'a> {
    /// As each file writes it, the first base's first.
    pub layers: Vec<Node<'a>>,
}

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.layer_with(key)?.get(key)
    }

    /// A list of actions or transitions.
    pub fn list(&self, key: &str, report: &mut Report) -> Vec<Node<'a>> {
        let is_base = |item: &Node<'_>| item.is_modern() && item.text() == Some(BASE);
        let mut list = Vec::new();
        for (layer, own) in self.layers.iter().filter_map(|it| Some((it, it.get(key)?))) {
            let has_base = layer.span.document.root.kind.entry("extends").is_some();
            let mut base = Some(std::mem::take(&mut list));
            for item in own.items() {
                if !is_base(&item) {
                    list.push(item);
                } else if !has_base {
                    report.error(
                        &item.span,
                        "`\"...\"` stands for a base's list, and this file has no `extends`",
                    );
                } else if let Some(base) = base.take() {
                    list.extend(base);
                } else {
                    report.error(&item.span, "a list has `\"...\"` only once");
                }
            }
            // `[anywhere]`, which has no name, is where damage is taken.
            if let Some(replaced) =
                base.filter(|_| own.version() >= 3 && layer.get("name").is_none())
            {
                warn_of_lost_reaction(&replaced, &list, &own, report);
            }
        }
        list
    }

    pub(super) fn layer_with(&self, key: &str) -> Option<&Node<'a>> {
        self.layers.iter().rfind(|layer| layer.kind.entry(key).is_some())
    }
}

/// A variant that writes `consume` for a message has thought of what else answers it.
fn warn_of_lost_reaction(
    replaced: &[Node<'_>],
    own: &[Node<'_>],
    list: &Node<'_>,
    report: &mut Report,
) {
    let is_reaction = |it: &&Node<'_>| {
        let has = |key| it.get(key).is_some();
        has("do") && !["to", "push", "reset", "pop", "choose"].into_iter().any(has)
    };
    let considered: HashSet<_> = own
        .iter()
        .filter(|it| it.get("consume").is_some())
        .filter_map(|it| it.get("on")?.text())
        .collect();
    let mut messages = replaced.iter().filter(is_reaction).filter_map(|it| it.get("on")?.text());
    if let Some(message) = messages.find(|it| !considered.contains(it)) {
        let advice = format!(
            "add `\"...\"` to keep it, or write `consume = true` on an `on = \"{message}\"` here"
        );
        report.warn(
            &list.span,
            format_args!(
                "this list replaces the base's, and so its reaction to `{message}`: {advice}"
            ),
        );
    }
}
