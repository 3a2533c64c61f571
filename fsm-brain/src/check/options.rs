//! The keys that say how a transition is taken, and what each can stand beside.

use super::model::{Consumes, Options};
use super::{Checker, plain};
use crate::expand::Node;
use crate::key::BrainTypes;

impl<'a, G: BrainTypes> Checker<'_, 'a, G> {
    pub(super) fn options(&mut self, node: &Node<'a>) -> Options {
        let has = |key| node.kind.entry(key).is_some();
        if node.version() < 3 {
            let consumes = if has("on") { Consumes::ByVersion } else { Consumes::No };
            return Options { consumes, ..Options::default() };
        }
        for key in node.kind.entries().iter().map(|it| &*it.key) {
            if let Some((advice, span)) =
                misplaced(key, has).and_then(|it| Some((it, node.key_span(key)?)))
            {
                self.report.error(&span, format_args!("`{key}` {advice}"));
            }
        }
        let consumes = plain(node.get("consume"), self.report) == Some(true);
        Options {
            lasts: node.get("for").and_then(|it| self.time(&it)),
            chance: node.get("chance").map(|it| self.chance(&it)),
            restarts: plain(node.get("restart"), self.report),
            consumes: if consumes { Consumes::AsWritten } else { Consumes::No },
        }
    }

    #[allow(clippy::cast_possible_truncation, reason = "it is from 0 to 1")]
    fn chance(&mut self, node: &Node<'a>) -> f32 {
        self.require_random(node, "`chance`");
        let chance = node.kind.number().filter(|it| (0.0..=1.0).contains(it));
        let message = "a chance is a number from 0 to 1: for 30%, write `0.3`";
        chance.or_else(|| self.report.refuse(&node.span, message)).unwrap_or(1.0) as f32
    }
}

/// Why `key` cannot stand in a transition that `has` those others.
fn misplaced<'k>(key: &str, has: impl Fn(&'k str) -> bool) -> Option<&'static str> {
    let is_tick = !has("on") && !has("after");
    Some(match key {
        "for" if !is_tick => "goes with a `when` that has no `on` or `after`",
        "for" if has("else") => "takes no `else`: write a second transition",
        "chance" if is_tick => {
            "beside a `when` would be drawn on every frame, so it would depend on the frame rate: put it beside an `after` or an `on`"
        }
        "consume" | "restart" if !has("on") => "goes only with `on`",
        "restart" if !["to", "push", "reset", "choose"].into_iter().any(&has) => {
            "needs a state to enter: add `to = \"state\"`"
        }
        "no_repeat" if !has("choose") => "goes only with `choose`",
        _ => return None,
    })
}
