//! A transition: its cause, its targets and its actions.

use fsm_core::__private::{StateId, Target};

use super::conditions::all_or_none;
use super::keys::{self, Table, needs_newer};
use super::model::{Cause, Choice, Consumes, Outcome, Transition};
use super::{Checker, plain};
use crate::expand::{Node, Span};
use crate::format;
use crate::key::BrainTypes;
use crate::syntax::Kind;

const A_TRANSITION: &str = "a transition, such as `{ when = \"decision\", to = \"state\" }`";
const A_CHOICE: &str = "a choice, such as `{ to = \"state\", weight = 2 }`";
const TARGETS: [&str; 5] = ["to", "push", "pop", "reset", "choose"];

impl<'a, G: BrainTypes> Checker<'_, 'a, G> {
    /// It comes with the place of its cause.
    pub(super) fn transition(&mut self, node: &Node<'a>) -> Option<(Transition<G>, Span<'a>)> {
        let table = keys::check(node, format::TRANSITION, A_TRANSITION, self.report);
        if table == Table::Absent {
            return None;
        }
        let [when, on, after, otherwise] = ["when", "on", "after", "else"].map(|key| node.get(key));
        let actions = node.get("do").filter(|_| node.is_modern()).map(|it| it.items());
        let (target, options) = (self.target_key(node), self.options(node));
        // With no action, an `on` that consumes still keeps the message from the states around it.
        let ignores = options.consumes == Consumes::AsWritten
            || (options.consumes == Consumes::ByVersion && actions.is_some());
        let acts = ignores || actions.as_ref().is_some_and(|it| !it.is_empty());
        let has_else = otherwise.is_some() && options.chance.is_none();
        self.check_causes(node, table);
        if target.is_none() && !has_else && !acts && table == Table::Sound {
            let advice = match (&on, &actions) {
                (Some(_), Some(_)) => {
                    "this does nothing: to ignore the message, write `consume = true`"
                }
                _ => "this transition leads nowhere: add `to = \"state\"`",
            };
            self.report.error(&node.span, advice);
        }
        self.is_in_update = on.is_none() && after.is_none();

        // Each is read even if another has failed, so that all their mistakes are told.
        let condition = when.as_ref().map(|it| self.decision(it));
        let message = on.as_ref().map(|it| self.message(it).map(Cause::Message));
        let time = after.as_ref().map(|it| self.after(it));
        let outcome = match target {
            Some(("choose", choices)) => {
                let no_repeat = plain(node.get("no_repeat"), self.report).unwrap_or(false);
                self.choices(&choices, no_repeat).map(Outcome::Choice)
            }
            Some((key, value)) => self.target(key, &value).map(Outcome::One),
            None if acts => Some(Outcome::One(Target::Stay)),
            None => Some(Outcome::None),
        };
        let otherwise = otherwise.map(|it| self.outline.find_id(&it, self.report));
        let transition = Transition {
            actions: self.actions("do", &actions.unwrap_or_default()),
            cause: message.or(time).unwrap_or(Some(Cause::Tick))?,
            when: if_sound(condition)?,
            outcome: outcome?,
            otherwise: if_sound(otherwise)?,
            options,
            source: node.span.document.source(node.span.range.start),
        };
        Some((transition, on.or(after).or(when)?.span))
    }

    fn check_causes(&mut self, node: &Node<'a>, table: Table) {
        let [when, on, after, otherwise] = ["when", "on", "after", "else"].map(|key| node.get(key));
        let mut refuse = |node: &Node<'_>, message: &str| self.report.error(&node.span, message);
        match (&when, &on, &after) {
            (None, None, None) if table == Table::Sound => {
                refuse(node, "this transition has no cause: add `when`, `on` or `after`");
            }
            (_, Some(_), Some(after)) => {
                refuse(after, "a transition has only one of `on` and `after`: make it two");
            }
            (Some(_), Some(on), _) if !node.is_modern() => {
                refuse(on, &needs_newer("`on` with `when`"));
            }
            (Some(_), _, Some(after)) if !node.is_modern() => {
                refuse(after, &needs_newer("`after` with `when`"));
            }
            _ => {}
        }
        match (&otherwise, &when, on.as_ref().or(after.as_ref())) {
            (Some(otherwise), None, Some(_)) if node.get("chance").is_none() => {
                refuse(otherwise, "`else` goes only with `when`: use `to`");
            }
            (Some(otherwise), ..) if on.is_some() => {
                refuse(
                    otherwise,
                    "`on` takes no `else`: add a transition below, with the same `on` and no `when`",
                );
            }
            _ => {}
        }
        if let Some(after) = after.filter(|_| self.is_in_no_state()) {
            self.report.error(
                &after.span,
                "`after` counts the time in a state: move it to one, or to a parent",
            );
        }
    }

    /// The one key of a transition or a choice that says where it leads, with its value.
    fn target_key(&mut self, node: &Node<'a>) -> Option<(&'static str, Node<'a>)> {
        let keys = if node.is_modern() { &TARGETS[..] } else { &TARGETS[..1] };
        let mut present = keys.iter().filter_map(|&key| Some((key, node.get(key)?)));
        let (first, value) = present.next()?;
        if let Some((second, _)) = present.next() {
            self.report.error(
                &node.key_span(second)?,
                format_args!("`{second}` goes in place of `{first}`: keep one of them"),
            );
        }
        Some((first, value))
    }

    fn target(&mut self, key: &str, value: &Node<'a>) -> Option<Target<StateId>> {
        let how = match (key, value.kind) {
            ("pop", Kind::Boolean(true)) => return Some(Target::Pop),
            ("pop", _) => {
                return self.report.refuse(&value.span, "a pop names no state: write `pop = true`");
            }
            ("push", _) => Target::Push,
            ("reset", _) => Target::Reset,
            _ => Target::State,
        };
        self.outline.find_id(value, self.report).map(how)
    }

    fn choices(&mut self, list: &Node<'a>, no_repeat: bool) -> Option<Vec<Choice<G>>> {
        self.require_random(list, "`choose`");
        let choices = all_or_none(list.items().iter().map(|it| self.choice(it, no_repeat)))?;
        if choices.is_empty() {
            return self.report.refuse(&list.span, format_args!("`choose` needs {A_CHOICE}"));
        }
        Some(choices)
    }

    fn choice(&mut self, node: &Node<'a>, no_repeat: bool) -> Option<Choice<G>> {
        if keys::check(node, format::CHOICE, A_CHOICE, self.report) != Table::Sound {
            return None;
        }
        let (written, mut rank) = (self.target_key(node), None);
        let target = match written {
            Some((key, value)) => {
                let name = value.text().unwrap_or("(pop)");
                rank = no_repeat.then(|| self.memories.rank(name, &value.span, self.report));
                self.target(key, &value)
            }
            None => {
                self.report.refuse(&node.span, "this choice leads nowhere: add `to = \"state\"`")
            }
        };
        let weight =
            node.get("weight").map(|it| match plain::<f32>(Some(it.clone()), self.report)? {
                weight @ 0.0.. => Some(weight),
                _ => self.report.refuse(&it.span, "a weight is a number from 0 up"),
            });
        let when = node.get("when").map(|it| self.decision(&it));
        Some(Choice {
            target: target?,
            weight: weight.unwrap_or(Some(1.0))?,
            rank: if_sound(rank)?,
            when: if_sound(when)?,
        })
    }

    fn after(&mut self, node: &Node<'a>) -> Option<Cause<G>> {
        if !matches!(node.kind, Kind::List(_)) {
            return self.time(node).map(Cause::Time);
        } else if !node.is_modern() {
            return self.report.refuse(&node.span, needs_newer("a random time"));
        }
        self.require_random(node, "a random time");
        match all_or_none(node.elements().map(|it| self.time(&it)))?[..] {
            [least, most] if least <= most => Some(Cause::DrawnTime([least, most])),
            _ => self.report.refuse(
                &node.span,
                "expected the least time and then the most, as `[\"2s\", \"4s\"]`",
            ),
        }
    }

    pub(super) fn require_random(&mut self, node: &Node<'a>, what: &str) {
        if self.registry.random.is_none() {
            self.report.error(
                &node.span,
                format_args!("{what} needs randomness, and the game has registered no `random`"),
            );
        }
    }
}

/// A key that may be left out, unless it is there and at fault.
#[allow(clippy::option_option, reason = "left out, or at fault")]
fn if_sound<T>(read: Option<Option<T>>) -> Option<Option<T>> {
    read.map_or(Some(None), |it| it.map(Some))
}
