//! A table of the format, as a file and its bases together give it.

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
        }
        list
    }

    pub(super) fn layer_with(&self, key: &str) -> Option<&Node<'a>> {
        self.layers.iter().rfind(|layer| layer.kind.entry(key).is_some())
    }
}
