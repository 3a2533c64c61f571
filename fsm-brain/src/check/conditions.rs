//! Decisions and message tests: by name, joined by `not`, `all` and `any`, or written as a condition.

use std::ops::Range;

use super::Checker;
use super::calls::Call;
use super::keys::needs_newer;
use super::warnings::doubt;
use crate::expand::{Node, Span};
use crate::formula::{Formula, Number};
use crate::key::{BrainKey, BrainTypes};
use crate::syntax::condition::{self, Expr, Form, MAX_TERMS};
use crate::syntax::{Kind, MAX_NESTING, time};

const JOINS: [&str; 3] = ["not", "all", "any"];
const IN: &str = "in";

/// One condition, as it is read through the vars that it names.
#[derive(Default)]
struct Reading<'a> {
    terms: usize,
    signs: usize,
    /// It has been found too long.
    is_refused: bool,
    depth: usize,
    /// The values of the vars on the way here.
    vars: Vec<&'a Kind>,
}

/// The part of a condition that is being read, and the text that it is in.
#[derive(Clone, Copy)]
struct Piece<'p, 'a> {
    expr: &'p Expr<'a>,
    text: &'p Node<'a>,
}

impl<'p, 'a> Piece<'p, 'a> {
    fn with(self, expr: &'p Expr<'a>) -> Self {
        Self { expr, ..self }
    }

    fn span(self) -> Span<'a> {
        self.text.span_in_text(self.expr.range.clone())
    }

    fn call(self, name: &'a str) -> Call<'a> {
        Call { name, span: self.span(), parameters: None, node: self.text.clone() }
    }
}

impl<'a, G: BrainTypes> Checker<'_, 'a, G> {
    pub(super) fn message(&mut self, node: &Node<'a>) -> Option<Formula<G>> {
        let (call, catalog) = (self.call(node)?, &self.registry.messages);
        if JOINS.contains(&call.name) && !catalog.entries.contains_key(call.name) {
            return self.joined(&call, Self::message);
        }
        Some(Formula::Message { test: self.build(&call, catalog)?, label: call.to_string() })
    }

    pub(super) fn decision(&mut self, node: &Node<'a>) -> Option<Formula<G>> {
        self.decision_within(node, &mut Reading::default())
    }

    /// What `set` or `add` is given for one memory.
    pub(super) fn calculation(&mut self, node: &Node<'a>) -> Option<Number<G>> {
        if node.kind.number().is_none() && node.text().is_none() {
            let message =
                "expected a number, or a calculation in quotes. For yes and no, use 1 and 0";
            return self.report.refuse(&node.span, message);
        }
        self.number_in_var(node, &mut Reading::default())
    }

    fn decision_within(
        &mut self,
        node: &Node<'a>,
        reading: &mut Reading<'a>,
    ) -> Option<Formula<G>> {
        if let (&Kind::Boolean(holds), true) = (node.kind, node.is_modern()) {
            return Some(Formula::Fixed(holds));
        }
        let call = self.call(node)?;
        if self.registry.decisions.entries.contains_key(call.name) {
            return self.registered(&call);
        }
        match (&call.parameters, call.name) {
            (_, name) if JOINS.contains(&name) => self.joined(&call, |checker, part| {
                if reading.vars.is_empty() {
                    return checker.decision(part);
                }
                checker.deeper(&part.span, reading, |checker, reading| {
                    checker.decision_within(part, reading)
                })
            }),
            (Some(_), IN) if !node.is_modern() => {
                self.report.refuse(&call.span, needs_newer("`in`"))
            }
            (Some(state), IN) => {
                let state = self.outline.find(state, self.report)?;
                let (name, owner) = (self.outline.entries[state].name, self.outline.owner(state));
                Some(Formula::In {
                    state: BrainKey::new(self.brain, name, owner),
                    label: format!("in {name}"),
                })
            }
            (None, _) if node.is_modern() => {
                let expr = self.parse(node)?;
                self.truth(Piece { expr: &expr, text: node }, reading)
            }
            (None, text) if condition::parse(text).is_ok_and(|it| is_plainly_a_condition(&it)) => {
                self.report.refuse(&call.span, needs_newer("a condition"))
            }
            _ => self.registered(&call),
        }
    }

    fn registered(&mut self, call: &Call<'a>) -> Option<Formula<G>> {
        let test = self.build(call, &self.registry.decisions)?;
        if self.names_a_memory.take() {
            let message =
                "the game's `MemoryRef` works only in an action: compare the memory in a condition";
            return self.report.refuse(&call.span, message);
        }
        Some(Formula::Test { test, label: call.to_string(), compares: None })
    }

    fn joined(
        &mut self,
        call: &Call<'a>,
        mut read: impl FnMut(&mut Self, &Node<'a>) -> Option<Formula<G>>,
    ) -> Option<Formula<G>> {
        let items = call.parameters.as_ref().map(Node::items).unwrap_or_default();
        let mut parts = all_or_none(items.iter().map(|part| read(self, part)))?;
        Some(match (call.name, parts.len()) {
            ("not", 1) => parts.pop()?.negated(),
            ("all", 1..) => Formula::All(parts),
            ("any", 1..) => Formula::Any(parts),
            ("not", _) => {
                return self
                    .report
                    .refuse(&call.span, "`not` takes one name: `{ not = \"name\" }`");
            }
            (name, _) => {
                let message = format!("`{name}` takes a list: `{{ {name} = [\"one\", \"two\"] }}`");
                return self.report.refuse(&call.span, message);
            }
        })
    }

    fn parse(&mut self, text: &Node<'a>) -> Option<Expr<'a>> {
        let refuse =
            |(at, message): (Range<usize>, _)| self.report.error(&text.span_in_text(at), message);
        condition::parse(text.text()?).map_err(refuse).ok()
    }

    /// Reads a piece that is true or false.
    fn truth(&mut self, piece: Piece<'_, 'a>, reading: &mut Reading<'a>) -> Option<Formula<G>> {
        self.step(piece, reading, |checker, reading| match &piece.expr.form {
            Form::Not(inner) => Some(checker.truth(piece.with(inner), reading)?.negated()),
            Form::All(parts) | Form::Any(parts) => {
                let parts =
                    all_or_none(parts.iter().map(|it| checker.truth(piece.with(it), reading)))?;
                Some(if matches!(piece.expr.form, Form::All(_)) {
                    Formula::All(parts)
                } else {
                    Formula::Any(parts)
                })
            }
            Form::Compare(comparison, sides) => {
                let [left, right] =
                    sides.each_ref().map(|it| checker.number(piece.with(it), reading));
                let (left, right) = (left?, right?);
                if let Some(doubt) = doubt(*comparison, [&left, &right]) {
                    checker.report.warn(&piece.span(), doubt);
                }
                Some(Formula::comparing(*comparison, left, right))
            }
            Form::Var(name) => {
                checker.through_var(piece, name, reading, |checker, value, reading| {
                    match value.kind.number() {
                        Some(_) => checker.refuse_number(piece),
                        None => checker.decision_within(value, reading),
                    }
                })
            }
            Form::Name(name)
                if checker.registry.decisions.entries.contains_key(*name)
                    || !checker.is_value(piece.text, name) =>
            {
                checker.registered(&piece.call(name))
            }
            _ => checker.refuse_number(piece),
        })
    }

    fn refuse_number<T>(&mut self, piece: Piece<'_, 'a>) -> Option<T> {
        self.report.refuse(
            &piece.span(),
            "this is a number, which is neither true nor false: compare it, as with `> 0`",
        )
    }

    fn number(&mut self, piece: Piece<'_, 'a>, reading: &mut Reading<'a>) -> Option<Number<G>> {
        self.step(piece, reading, |checker, reading| match &piece.expr.form {
            Form::Number(number) => Some(Number::Fixed(*number)),
            Form::Name(name) => checker.value(&piece.call(name)),
            Form::Var(name) => checker.through_var(piece, name, reading, Self::number_in_var),
            Form::Negative(inner) => {
                Some(Number::Negative(checker.number(piece.with(inner), reading)?.into()))
            }
            Form::Calculate(sign, sides) => {
                let [left, right] =
                    sides.each_ref().map(|it| checker.number(piece.with(it), reading));
                Some(Number::Calculate(*sign, [left?, right?].into()))
            }
            _ => {
                checker.report.refuse(&piece.span(), "expected a number, and this is true or false")
            }
        })
    }

    fn is_value(&self, text: &Node<'a>, name: &str) -> bool {
        matches!(name, "time" | "visits" | "dt")
            || self.registry.values.entries.contains_key(name)
            || self.memories.find(text, name).is_some()
    }

    fn value(&mut self, call: &Call<'a>) -> Option<Number<G>> {
        let (catalog, name) = (&self.registry.values, call.name);
        if catalog.entries.contains_key(name) || !self.is_value(&call.node, name) {
            return Some(Number::Value { gauge: self.build(call, catalog)?, name: name.into() });
        } else if let Some(slot) = self.memories.find(&call.node, name) {
            return Some(Number::Memory { slot, name: name.into() });
        } else if name == "dt" && call.node.version() < 3 {
            return self.report.refuse(&call.span, needs_newer("`dt`"));
        } else if name == "dt" && !self.is_in_update {
            let message = "`dt` is the length of an update: use it in an update's list, or in a `when` that has no `on` or `after`";
            return self.report.refuse(&call.span, message);
        } else if name == "dt" {
            return Some(Number::Dt);
        } else if self.is_in_no_state() {
            return self.report.refuse(
                &call.span,
                format_args!("`{name}` is that of a state: move this to one, or to a parent"),
            );
        }
        self.counts_visits |= name == "visits";
        Some(if name == "time" { Number::Time } else { Number::Visits })
    }

    /// A number, a time in seconds, or a calculation.
    #[allow(clippy::cast_possible_truncation, reason = "conditions count in `f32`")]
    fn number_in_var(&mut self, value: &Node<'a>, reading: &mut Reading<'a>) -> Option<Number<G>> {
        match (value.kind.number().map(|it| it as f32), value.text()) {
            (Some(number), _) if number.is_finite() => Some(Number::Fixed(number)),
            (Some(_), _) => self.report.refuse(&value.span, "expected an ordinary number"),
            (_, Some(text)) if time::parse(text, Some(1.0)).is_ok() => {
                Some(Number::Fixed(self.time(value)?.as_secs_f32()))
            }
            (_, Some(_)) => {
                let expr = self.parse(value)?;
                self.number(Piece { expr: &expr, text: value }, reading)
            }
            _ => self
                .report
                .refuse(&value.span, "expected a number, since a condition compares this var"),
        }
    }

    fn through_var<T>(
        &mut self,
        piece: Piece<'_, 'a>,
        name: &str,
        reading: &mut Reading<'a>,
        read: impl FnOnce(&mut Self, &Node<'a>, &mut Reading<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = self.budget.use_var(piece.text, name, &piece.span(), self.report)?;
        if reading.vars.iter().any(|&it| std::ptr::eq(it, value.kind)) {
            return self.report.refuse(
                &piece.span(),
                format_args!("a var cannot hold itself, as `${name}` does"),
            );
        }
        reading.vars.push(value.kind);
        let read = read(self, &value, reading);
        reading.vars.pop();
        read
    }

    /// The parser has held each text to the limits. This holds the whole to them, with its vars.
    fn step<T>(
        &mut self,
        piece: Piece<'_, 'a>,
        reading: &mut Reading<'a>,
        read: impl FnOnce(&mut Self, &mut Reading<'a>) -> Option<T>,
    ) -> Option<T> {
        let is_term = matches!(piece.expr.form, Form::Number(_) | Form::Name(_) | Form::Var(_));
        // A long sum is deep, and is met from the top, before any of its terms.
        let is_sign = matches!(piece.expr.form, Form::Calculate(..));
        (reading.terms, reading.signs) =
            (reading.terms + usize::from(is_term), reading.signs + usize::from(is_sign));
        if reading.terms.max(reading.signs) > MAX_TERMS {
            if !std::mem::replace(&mut reading.is_refused, true) {
                self.report.error(&piece.span(), condition::too_many_terms());
            }
            return None;
        } else if is_sign || reading.vars.is_empty() {
            return read(self, reading);
        }
        self.deeper(&piece.span(), reading, read)
    }

    fn deeper<T>(
        &mut self,
        span: &Span<'a>,
        reading: &mut Reading<'a>,
        read: impl FnOnce(&mut Self, &mut Reading<'a>) -> Option<T>,
    ) -> Option<T> {
        if reading.depth == MAX_NESTING {
            return self.report.refuse(
                span,
                format_args!("the vars of a condition nest at most {MAX_NESTING} deep"),
            );
        }
        reading.depth += 1;
        let read = read(self, reading);
        reading.depth -= 1;
        read
    }
}

/// All are read before any failure counts, so that each reports its own mistakes.
pub(super) fn all_or_none<T>(parts: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    parts.collect::<Vec<_>>().into_iter().collect()
}

/// A name with a dash in it parses too.
fn is_plainly_a_condition(expr: &Expr<'_>) -> bool {
    matches!(expr.form, Form::Compare(..) | Form::Not(_) | Form::All(_) | Form::Any(_))
}
