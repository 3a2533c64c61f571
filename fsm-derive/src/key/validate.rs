//! Checks a [`Key`], and puts its variants in chart order.

use std::collections::HashMap;
use std::iter::successors;

use fsm_check::{Declared, History, MOST_SUGGESTIONS, StateId, Tree, nearest};
use proc_macro2::Ident;
use syn::Data;
use syn::ext::IdentExt;

use super::check_fields::{check_targets, check_variants};
use super::faults::{report_option_fault, report_parent_fault, report_unreachable};
use super::{Chart, Key, Node, ROOT, State, Target, Trigger};
use crate::errors::Errors;
use crate::tokens::closure_parameters;

/// Below what the engine can index: the compiler itself takes minutes over much larger enums.
const MAX_STATES: usize = 10_000;

/// `None` if there is any error. Each check runs only if its errors cannot be the echo of an
/// earlier one.
pub fn validate<'a>(key: &'a Key<'a>, errors: &mut Errors) -> Option<Chart<'a>> {
    check_item(key, errors);
    check_closures(key, errors);
    if errors.is_empty() {
        check_variants(key, errors);
    }
    let mut names = Names::new(key);
    let tree = Tree::new(declare(key, &mut names, errors));
    // An option that failed to parse may have been what made a state a parent.
    let is_whole = errors.is_empty();
    let targets = |node: &Node| {
        node.rules.iter().filter_map(|rule| names.find(rule.target.state()?, errors)).collect()
    };
    let targets: Vec<Vec<StateId>> = key.nodes.iter().map(targets).collect();

    for fault in tree.parent_faults() {
        report_parent_fault(key, fault, errors);
    }
    if is_whole {
        for fault in tree.option_faults() {
            report_option_fault(key, fault, errors);
        }
        check_message_type(key, errors);
        check_aliases(key, &names, errors);
    }
    if errors.is_empty() {
        check_finishes(key, &tree, errors);
        check_targets(key, &tree, &targets, errors);
    }
    if errors.is_empty() && is_closed(key) {
        for state in tree.unreachable(|state| targets[state.index()].iter().copied()) {
            report_unreachable(key, state, errors);
        }
    }
    errors.is_empty().then(|| arrange(key, &tree, &targets))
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
    if let Some(extra) = data.variants.iter().nth(MAX_STATES) {
        errors
            .at(&extra.ident, format!("an enum has at most {MAX_STATES} states: split it in two"));
    }
}

fn check_closures(key: &Key, errors: &mut Errors) {
    let rules = key
        .nodes
        .iter()
        .flat_map(|node| &node.rules)
        .flat_map(|it| it.expressions().chain(it.target_closure.clone()));
    let advice = "write `|context|`, or `|context, fsm|` to read the machine too";
    for value in rules.chain(key.nodes.iter().filter_map(|node| node.cooldown.clone())) {
        match closure_parameters(&value).as_deref() {
            Some([]) => errors.at(value, format!("this closure takes the context: {advice}")),
            Some([_, _, third, ..]) => {
                errors.at(third, format!("this closure takes at most two parameters: {advice}"));
            }
            _ => {}
        }
    }
}

/// A rule that finishes needs a `done`, on its variant or an ancestor.
fn check_finishes(key: &Key, tree: &Tree, errors: &mut Errors) {
    let has_done =
        |state| key.node(state).rules.iter().any(|it| matches!(it.trigger, Trigger::Done));
    for &state in tree.order() {
        for rule in &key.node(state).rules {
            let Target::Finish(keyword) = &rule.target else { continue };
            let name = key.node(state).name;
            if state == StateId::ROOT {
                errors.at(keyword, "a rule of the enum has no state to finish: put it on a variant that has a `done`");
            } else if !successors(Some(state), |&it| tree.parent(it)).any(has_done) {
                errors.at(keyword, format!("`{name}` has nowhere to go when it finishes: give it or a parent `done = Variant`"));
            }
        }
    }
}

/// The variants by name, without any `r#`.
struct Names<'a> {
    key: &'a Key<'a>,
    states: HashMap<String, StateId>,
    misses: usize,
}

impl<'a> Names<'a> {
    fn new(key: &'a Key<'a>) -> Self {
        let variants = key.nodes.iter().enumerate().skip(1);
        let states = variants.map(|(at, node)| (node.name.unraw().to_string(), StateId::new(at)));
        Self { key, states: states.collect(), misses: 0 }
    }

    fn find(&mut self, name: &Ident, errors: &mut Errors) -> Option<StateId> {
        let plain = name.unraw().to_string();
        let found = self.states.get(&plain).copied();
        if found.is_none() {
            self.misses += 1;
            let known = self.states.keys().map(String::as_str);
            let meant = (self.misses <= MOST_SUGGESTIONS).then(|| nearest(&plain, known)).flatten();
            let advice = match meant {
                _ if plain == "pop" || plain == "finish" => {
                    format!("for a {plain}, write `{plain}()`")
                }
                Some(it) => format!("did you mean `{}`?", self.key.node(self.states[it]).name),
                None => "add it, or name one that exists".into(),
            };
            errors
                .at(name, format!("`{}` has no variant `{name}`: {advice}", self.key.input.ident));
        }
        found
    }
}

/// A variant whose parent is unknown goes to the top level.
fn declare(key: &Key, names: &mut Names, errors: &mut Errors) -> Vec<Declared> {
    let declare = |node: &Node| Declared {
        parent: node.parent.as_ref().and_then(|name| names.find(name, errors)),
        initial: Vec::new(),
        parallel: node.parallel.is_some(),
        is_final: node.is_final.is_some(),
        history: node
            .history
            .as_ref()
            .map(|_| if node.deep { History::Deep } else { History::Shallow }),
    };
    let mut declared: Vec<_> = key.nodes.iter().map(declare).collect();
    for child in (0..key.nodes.len()).filter(|&at| key.nodes[at].initial.is_some()) {
        let parent = declared[child].parent.unwrap_or(StateId::ROOT);
        declared[parent.index()].initial.push(StateId::new(child));
    }
    declared
}

fn arrange<'a>(key: &'a Key<'a>, tree: &Tree, targets: &[Vec<StateId>]) -> Chart<'a> {
    let positions = |states: &[StateId]| states.iter().map(|&it| tree.position(it)).collect();
    let state = |&state: &StateId| State {
        node: key.node(state),
        parent: tree.parent(state).map_or(ROOT, |it| tree.position(it)),
        children: positions(tree.children(state)),
        initial: tree.initial(state).map_or(0, |it| tree.position(it)),
        targets: positions(&targets[state.index()]),
    };
    Chart(tree.order().iter().map(state).collect())
}

/// A name in a save must lead to one state.
fn check_aliases(key: &Key, names: &Names, errors: &mut Errors) {
    let mut seen = HashMap::new();
    for alias in key.nodes.iter().flat_map(|node| &node.aliases) {
        let plain = alias.unraw().to_string();
        if names.states.contains_key(&plain) {
            let advice = "a save that names it means that variant, so remove the alias";
            errors.at(alias, format!("`{alias}` is still a variant: {advice}"));
        } else if let Some(first) = seen.insert(plain, alias) {
            errors.duplicate(first, alias, format!("`{alias}` is an alias twice: keep one"));
        }
    }
}

fn is_closed(key: &Key) -> bool {
    key.nodes.iter().flat_map(|node| &node.rules).any(|rule| matches!(rule.trigger, Trigger::To))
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
