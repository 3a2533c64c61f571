//! Turns each state's lists and transitions into code to call and rules of the chart.

use std::time::Duration;

use fsm_core::__private::{
    ChartData, Node, Owner, RuleData, RuleId, RuleKind, StateId, Target, TimeOptions,
};

use super::call::Call;
use super::document::{Table, items};
use super::outline::{LISTS, Outline, ROOT, State};
use super::{Report, Value, deserialize};
use crate::behaviour::{Action, Behaviour, Branch};
use crate::brain::Loaded;
use crate::formula::Formula;
use crate::key::BrainTypes;
use crate::memory::{Planner, Room, Usage};
use crate::registry::{Messages, Registry};

const TRIGGERS: [&str; 3] = ["when", "on", "after"];
const A_TRANSITION: &str = "a transition, such as `{ when = \"decision\", to = \"state\" }`";
const FINISH: &str = "finish";

/// States are numbered as in the outline, and `owners` gives their places in the chart.
struct Compiler<'a, 'r, G: BrainTypes> {
    registry: &'a Registry<G>,
    outline: &'a Outline<'a>,
    report: &'a mut Report<'r>,
    owners: Vec<Owner>,
    /// The innermost layer at or above each state.
    layers: Vec<Owner>,
    /// Whether each state or one above it has a `done`.
    can_finish: Vec<bool>,
    /// Where each state's transitions lead.
    targets: Vec<Vec<usize>>,
    rules: Vec<RuleData>,
    delays: Vec<Duration>,
    planner: Planner,
}

/// One state's transitions so far.
struct Branches<G: BrainTypes> {
    when: Vec<Branch<G>>,
    on: Vec<Branch<Messages<G>>>,
    /// Some `when` leads somewhere on either answer.
    is_settled: bool,
}

/// `None` if the file has any mistake, here or earlier.
pub(super) fn compile<G: BrainTypes>(
    registry: &Registry<G>,
    name: &str,
    outline: &Outline<'_>,
    report: &mut Report<'_>,
) -> Option<Loaded<G>> {
    let count = outline.states.len();
    let mut owners = vec![Owner::Root; count];
    for (&state, number) in outline.order.iter().zip(0..) {
        owners[state] = Owner::new(number);
    }
    let mut compiler = Compiler {
        registry,
        outline,
        report,
        owners,
        layers: vec![Owner::Root; count],
        can_finish: vec![false; count],
        targets: vec![Vec::new(); count],
        rules: Vec::new(),
        delays: Vec::new(),
        planner: Planner::new(registry.codecs.clone()),
    };
    let (nodes, behaviours): (Vec<_>, Vec<_>) =
        outline.order.iter().map(|&state| compiler.state(state)).unzip();
    let Compiler { targets, rules, delays, planner, .. } = compiler;
    if report.has_errors() {
        return None;
    }
    outline.warn_of_unreachable(&targets, report);

    let names = outline.order[1..].iter().map(|&state| outline.states[state].name);
    let names: Vec<_> = [name].into_iter().chain(names).map(String::from).collect();
    let time = TimeOptions { fixed_clock: outline.fixed_clock, exact_time: false };
    Some(Loaded {
        has_global: behaviours[ROOT].has_actions(),
        decides_anywhere: !behaviours[ROOT].when.is_empty(),
        behaviours: behaviours.into(),
        delays: delays.into(),
        layout: planner.layout,
        ..Loaded::new(&names, |names| ChartData::build(nodes, names, rules, Vec::new(), time))
    })
}

impl<G: BrainTypes> Compiler<'_, '_, G> {
    fn state(&mut self, state: usize) -> (Node, Behaviour<G>) {
        let State { table, parent, depth, initial, parallel, history, .. } =
            self.outline.states[state];
        let done = table.get("done").filter(|_| state != ROOT);
        let is_layer = self.outline.states[parent].parallel;
        self.layers[state] = if is_layer { self.owners[state] } else { self.layers[parent] };
        self.can_finish[state] = done.is_some() || self.can_finish[parent];

        self.planner.begin_state(self.owners[state], (self.layers[state], depth));
        let [mut enter, update, fixed_update, late_update, mut exit] =
            LISTS.map(|list| self.actions(state, list));
        forget_between_visits::<G>(self.planner.end_state(), &mut enter, &mut exit);

        let first_rule = self.next_rule();
        let mut branches = Branches { when: Vec::new(), on: Vec::new(), is_settled: false };
        for transition in items(table.get("transitions")) {
            self.transition(state, transition, &mut branches);
        }
        let done = done.and_then(|name| self.outline.find(name, self.report));
        self.rule(state, done, RuleKind::Done, String::new());

        let behaviour = Behaviour {
            enter: enter.into(),
            update: update.into(),
            fixed_update: fixed_update.into(),
            late_update: late_update.into(),
            exit: exit.into(),
            when: branches.when.into(),
            on: branches.on.into(),
        };
        let initial = initial.and_then(|child| self.owners[child].state());
        let rule_count = self.next_rule().0 - first_rule.0;
        (Node::new(self.owners[parent], initial, parallel, history, rule_count), behaviour)
    }

    fn actions(&mut self, state: usize, list: &str) -> Vec<Action<G>> {
        let values = items(self.outline.states[state].table.get(list));
        values.iter().filter_map(|value| self.action(state, list, value)).collect()
    }

    fn action(&mut self, state: usize, list: &str, value: &Value<'_>) -> Option<Action<G>> {
        let (call, catalog) = (Call::read(value, self.report)?, &self.registry.actions);
        if call.name != FINISH || catalog.entries.contains_key(FINISH) {
            let unplaced = call.build(catalog, &[FINISH], self.registry, self.report)?;
            let name = self.outline.states[state].name;
            return Some(unplaced(&mut self.planner, Usage { state: name, list, call: &call }));
        }
        let mistake = if call.parameters.is_some() {
            "takes no parameters: write `\"finish\"`"
        } else if state == ROOT {
            "belongs in a state: here, use a transition"
        } else if list == "exit" {
            "cannot be in `exit`, where the state is already being left"
        } else if !self.can_finish[state] && self.outline.is_whole {
            "has nowhere to go: give this state or a parent `done = \"state\"`"
        } else {
            return Some(Box::new(|_, _, fsm| fsm.finish()));
        };
        self.report.refuse(call.span, format_args!("`{FINISH}` {mistake}"))
    }

    fn transition(&mut self, state: usize, value: &Value<'_>, branches: &mut Branches<G>) {
        let (registry, keys) = (self.registry, [&TRIGGERS[..], &["to", "else"]]);
        let Some(table) = Table::open(value, &keys, A_TRANSITION, self.report) else { return };
        self.check_transition(state, value, table);
        let targets = ["to", "else"].map(|key| self.outline.find(table.get(key)?, self.report));

        if let Some(when) = table.get("when") {
            if branches.is_settled {
                let reason = "an earlier transition has both `to` and `else`: move that one last";
                self.report.warn(when.span(), format_args!("this is never tried, since {reason}"));
            }
            branches.is_settled |= targets.iter().all(Option::is_some);
            let condition = Formula::read(when, &registry.decisions, registry, self.report);
            branches
                .when
                .extend(condition.map(|it| self.branch(state, RuleKind::When, it, targets)));
        }
        if let Some(on) = table.get("on") {
            let condition =
                Formula::<Messages<G>>::read(on, &registry.messages, registry, self.report);
            branches.on.extend(condition.map(|it| self.branch(state, RuleKind::On, it, targets)));
        }
        if let Some(after) = table.get("after")
            && let Some(delay) = deserialize(after, "give it a value", self.report)
            && let Some(rule) = self.rule(state, targets[0], RuleKind::After, String::new())
        {
            self.delays[rule.index()] = delay;
        }
    }

    fn check_transition(&mut self, state: usize, value: &Value<'_>, table: Table<'_>) {
        let mut triggers = TRIGGERS.iter().filter_map(|key| table.get(key));
        let (first, second) = (triggers.next(), triggers.next());
        let has_target = table.get("to").or(table.get("else")).is_some();
        let mut refuse = |value: &Value<'_>, message| self.report.error(value.span(), message);
        if let Some(second) = second {
            refuse(second, "a transition has only one of `when`, `on` and `after`: make it two");
        }
        if first.is_none() && !table.has_stray_key {
            refuse(value, "this transition has no cause: add `when`, `on` or `after`");
        }
        if !has_target && !table.has_stray_key {
            refuse(value, "this transition leads nowhere: add `to = \"state\"`");
        }
        if let (Some(otherwise), Some(_), None) = (table.get("else"), first, table.get("when")) {
            refuse(otherwise, "`else` goes only with `when`: use `to`");
        }
        if let Some(after) = table.get("after").filter(|_| state == ROOT) {
            refuse(after, "`after` counts the time in a state: move it to one, or to a parent");
        }
    }

    fn branch<S: BrainTypes>(
        &mut self,
        state: usize,
        kind: RuleKind,
        formula: Formula<S>,
        [if_true, if_false]: [Option<usize>; 2],
    ) -> Branch<S> {
        let if_true = self.rule(state, if_true, kind, formula.to_string());
        let if_false = self.rule(state, if_false, kind, formula.negated_label());
        Branch::new(formula, if_true, if_false)
    }

    fn rule(
        &mut self,
        state: usize,
        target: Option<usize>,
        kind: RuleKind,
        label: String,
    ) -> Option<RuleId> {
        let (target, id) = (target?, self.next_rule());
        self.targets[state].push(target);
        self.rules.push(RuleData {
            kind,
            to: Target::State(StateId::of(self.owners[target].number())),
            label: label.into(),
        });
        self.delays.push(Duration::MAX);
        Some(id)
    }

    #[allow(clippy::cast_possible_truncation, reason = "a file has more bytes than rules")]
    fn next_rule(&self) -> RuleId {
        RuleId(self.rules.len() as u32)
    }
}

/// On entry as well as on exit, because one that is not saved outlives a restore that ends its visit.
fn forget_between_visits<G: BrainTypes>(
    rooms: Vec<Room>,
    enter: &mut Vec<Action<G>>,
    exit: &mut Vec<Action<G>>,
) {
    if !rooms.is_empty() {
        let same = rooms.clone();
        enter.insert(0, Box::new(move |memories, _, _| memories.forget(&same)));
        exit.push(Box::new(move |memories, _, _| memories.forget(&rooms)));
    }
}
