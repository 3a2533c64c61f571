//! Checks a [`Key`], and puts its variants in chart order.

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Data, Fields};

use super::reach::unreachable_states;
use super::{Chart, Key, Node, ROOT, State, Trigger};
use crate::errors::{Errors, nearest};

/// Below what the engine can index: the compiler itself takes minutes over much larger enums.
const MAX_STATES: usize = 10_000;
/// The same as in `fsm-core`'s `chart/data.rs`.
const MAX_DEPTH: usize = 100;

/// Each check runs only if its errors cannot be the echo of an earlier one.
pub fn validate<'a>(key: &'a Key<'a>, errors: &mut Errors) -> Option<Chart<'a>> {
    check_item(key, errors);
    let names = Names::new(key);
    let mut resolve = |name: &Ident| names.find(name, errors);
    let parents: Vec<_> =
        key.nodes.iter().map(|it| it.parent.as_ref().map_or(Some(ROOT), &mut resolve)).collect();
    let targets =
        |node: &Node| node.rules.iter().filter_map(|rule| resolve(&rule.target)).collect();
    let targets: Vec<Vec<usize>> = key.nodes.iter().map(targets).collect();
    let parents: Vec<usize> = parents.into_iter().collect::<Option<_>>()?;

    let mut chart = arrange(key, &parents, &targets, errors)?;
    // An option that failed to parse may have been what made a state a parent.
    let is_whole = errors.is_empty();
    for state in 0..chart.0.len() {
        chart.0[state].initial = initial_child(&chart, state, errors);
        if is_whole {
            check_state(&chart.0[state], errors);
        }
    }
    if is_whole {
        check_message_type(key, errors);
    }
    if errors.is_empty() {
        for state in unreachable_states(&chart) {
            let name = chart.0[state].node.name;
            let advice = format!("add it to a `to(..)`, as in `#[fsm(to({name}))]`, or remove it");
            errors.at(name, format!("`{name}` cannot be reached from the initial state: {advice}"));
        }
    }
    Some(chart)
}

fn check_item(key: &Key, errors: &mut Errors) {
    let name = &key.input.ident;
    let Data::Enum(data) = &key.input.data else {
        let advice =
            "write an enum with a variant for each state; a struct of states derives `FsmStateSet`";
        return errors.at(name, format!("`FsmKey` goes on an enum: {advice}"));
    };
    if !key.input.generics.params.is_empty() {
        let advice = "remove the parameters; a borrowed context is written `context = Frame<'_>`";
        errors.at(&key.input.generics, format!("a key cannot be generic: {advice}"));
    }
    if data.variants.is_empty() {
        errors.at(name, "a key needs at least one variant: add one for each state");
    }
    for variant in data.variants.iter().filter(|variant| !matches!(variant.fields, Fields::Unit)) {
        let advice = "keep the data in the state, the context or a message";
        errors.at(&variant.fields, format!("a key's variants cannot have fields: {advice}"));
    }
    if let Some(extra) = data.variants.iter().nth(MAX_STATES) {
        errors
            .at(&extra.ident, format!("an enum has at most {MAX_STATES} states: split it in two"));
    }
}

/// The variants by name, as positions in `Key::nodes`.
struct Names<'a> {
    key: &'a Key<'a>,
    positions: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    fn new(key: &'a Key<'a>) -> Self {
        let named = key.nodes.iter().enumerate().skip(1);
        Self {
            key,
            positions: named.map(|(at, node)| (node.name.unraw().to_string(), at)).collect(),
        }
    }

    fn find(&self, name: &Ident, errors: &mut Errors) -> Option<usize> {
        let found = self.positions.get(&name.unraw().to_string()).copied();
        if found.is_none() {
            let variants = self.key.nodes[1..].iter().map(|node| node.name.to_string());
            let advice = nearest(&name.to_string(), variants)
                .map_or("add it, or name one that exists".into(), |it| {
                    format!("did you mean `{it}`?")
                });
            errors
                .at(name, format!("`{}` has no variant `{name}`: {advice}", self.key.input.ident));
        }
        found
    }
}

/// Walks the tree from the root. Whatever that misses hangs from a cycle.
fn arrange<'a>(
    key: &'a Key<'a>,
    parents: &[usize],
    targets: &[Vec<usize>],
    errors: &mut Errors,
) -> Option<Chart<'a>> {
    let mut children = vec![Vec::new(); parents.len()];
    for (node, &parent) in parents.iter().enumerate().skip(1) {
        children[parent].push(node);
    }
    let (mut order, mut stack) = (Vec::new(), vec![(ROOT, 0)]);
    let mut position = vec![None; parents.len()];
    while let Some((node, depth)) = stack.pop() {
        if depth > MAX_DEPTH {
            let message =
                format!("states nest at most {MAX_DEPTH} deep: move this one further out");
            errors.at(&key.nodes[node].parent, message);
            return None;
        }
        position[node] = Some(order.len());
        order.push(node);
        stack.extend(children[node].iter().rev().map(|&child| (child, depth + 1)));
    }
    if let Some(stranded) = position.iter().position(Option::is_none) {
        report_cycle(key, parents, stranded, errors);
        return None;
    }
    let place = |nodes: &[usize]| nodes.iter().filter_map(|&node| position[node]).collect();
    let state = |&node: &usize| State {
        node: &key.nodes[node],
        parent: position[parents[node]].unwrap_or(ROOT),
        children: place(&children[node]),
        initial: 0,
        targets: place(&targets[node]),
    };
    Some(Chart(order.iter().map(state).collect()))
}

fn report_cycle(key: &Key, parents: &[usize], stranded: usize, errors: &mut Errors) {
    // After as many steps as there are nodes, the walk is on the cycle itself.
    let on_cycle = (0..parents.len()).fold(stranded, |node, _| parents[node]);
    let around = |start| {
        std::iter::successors(Some(start), move |&it| Some(parents[it]).filter(|&up| up != start))
    };
    let first = around(on_cycle).min().unwrap_or(on_cycle);
    let names: Vec<_> =
        around(first).chain([first]).map(|it| key.nodes[it].name.to_string()).collect();
    let message =
        format!("the parents form a cycle, `{}`: remove one `parent`", names.join("` in `"));
    errors.at(&key.nodes[first].parent, message);
}

fn initial_child(chart: &Chart, parent: usize, errors: &mut Errors) -> usize {
    let State { node, children, .. } = &chart.0[parent];
    let mut marked =
        children.iter().filter_map(|&it| Some((it, chart.0[it].node.initial.as_ref()?)));
    if node.parallel.is_some() {
        for (_, keyword) in marked {
            let name = node.name;
            errors.at(
                keyword,
                format!("`{name}` is parallel and enters all its children: remove `initial`"),
            );
        }
        return 0;
    }
    let Some((initial, first)) = marked.next() else {
        return children.first().copied().unwrap_or(0);
    };
    for (_, second) in marked {
        errors.duplicate(
            first,
            second,
            format!("`{}` has two `initial` states: keep one", node.name),
        );
    }
    initial
}

fn check_state(state: &State, errors: &mut Errors) {
    let Node { name, parallel, history, deep, .. } = state.node;
    if state.children.is_empty() {
        for keyword in parallel.iter().chain(history) {
            let advice = format!("give a variant `parent = {name}`, or remove `{keyword}`");
            errors.at(keyword, format!("`{name}` has no children for `{keyword}`: {advice}"));
        }
    } else if let (Some(_), Some(keyword), false) = (parallel, history, deep) {
        let advice = "write `history = deep`, or put `history` on its layers";
        errors.at(
            keyword,
            format!("`{name}` is parallel and always resumes all its children: {advice}"),
        );
    }
}

fn check_message_type(key: &Key, errors: &mut Errors) {
    let mut rules = key.nodes.iter().flat_map(|node| &node.rules);
    let first_on = rules.find(|rule| matches!(rule.trigger, Trigger::On(_)));
    if let (Some(rule), None) = (first_on, &key.settings.message) {
        errors.at(
            &rule.keyword,
            "`on` needs a message type: add `#[fsm(message = Type)]` to the enum",
        );
    }
}
