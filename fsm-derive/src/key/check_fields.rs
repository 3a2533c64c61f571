//! The mistakes that only an enum with fields can have.

use std::iter::successors;

use fsm_check::{StateId, Tree};
use proc_macro2::Ident;
use quote::ToTokens;

use super::{Destination, Key, Node, Rule, Trigger};
use crate::errors::Errors;
use crate::tokens::{closure_parameters, split_pattern, without_type};

/// Those that need no more than the variant itself.
pub fn check_variants(key: &Key, errors: &mut Errors) {
    if let Some(keyword) = key.settings.key_option.as_ref().filter(|_| !key.has_fields()) {
        let name = &key.input.ident;
        errors.at(
            keyword,
            format!("`{name}` has no fields, and so is its own key: remove `{keyword}`"),
        );
    }
    for node in &key.nodes {
        let name = node.name;
        if let [first, second, ..] = node.fields[..]
            && first.ident.is_none()
        {
            errors.at(second, format!("a variant with several fields must name them, for rules and saves: write `{name} {{ a: A, b: B }}`"));
        }
        match &node.default {
            Some(default) if !node.has_fields() => {
                errors.at(
                    &default.name,
                    format!("`{name}` has no fields, and so needs no value: remove `default`"),
                );
            }
            Some(default) if default.name != *name || default.fields.is_none() => {
                errors.at(
                    &default.name,
                    format!("expected a value of `{name}`: write `default = {}`", example(node)),
                );
            }
            _ => {}
        }
        check_bindings(node, errors);
    }
}

/// A name that hid a field would be a silent mistake.
fn check_bindings(node: &Node, errors: &mut Errors) {
    let patterns = node.rules.iter().filter_map(|rule| match &rule.trigger {
        Trigger::On(pattern) => Some(split_pattern(pattern).0.into_iter().flatten().collect()),
        _ => None,
    });
    let of_cooldown = node.cooldown.iter().filter_map(closure_parameters);
    let parameters = node.rules.iter().flat_map(Rule::parameters).chain(of_cooldown).flatten();
    for binding in patterns.chain(parameters.map(|it| without_type(&it))) {
        for (_, name) in node.fields_in(&binding) {
            let advice =
                format!("bind another name, as in `{{ {name}: new_{name} }}` or `|context|`");
            errors.at(&name, format!("`{name}` would hide the field of `{}`: {advice}", node.name));
        }
    }
}

/// Those that need the tree, and the state of each target.
pub fn check_targets(key: &Key, tree: &Tree, targets: &[Vec<StateId>], errors: &mut Errors) {
    for &state in tree.order() {
        let node = key.node(state);
        let entered_by_default = tree
            .parent(state)
            .is_some_and(|parent| tree.initial(parent).is_none_or(|it| it == state));
        if entered_by_default && node.has_fields() && node.default.is_none() {
            let (name, example) = (node.name, example(node));
            errors.at(name, format!("`{name}` is entered by default, and nothing gives its fields: add `#[fsm(default = {example})]`"));
        }
        let aimed = node.rules.iter().filter_map(|rule| Some((rule, rule.target.destination()?)));
        for ((rule, to), &target) in aimed.zip(&targets[state.index()]) {
            if !matches!(rule.trigger, Trigger::To) {
                check_value(rule, to, key.node(target), errors);
                check_ancestors(key, tree, [state, target], &to.name, errors);
            }
        }
        check_timers(node, errors);
    }
}

fn check_value(rule: &Rule, to: &Destination, target: &Node, errors: &mut Errors) {
    let name = &to.name;
    match (&to.fields, &rule.target_closure) {
        (None, _) if target.has_fields() => {
            errors.at(
                name,
                format!(
                    "`{name}` has fields, which a target must give: write `{}`",
                    example(target)
                ),
            );
        }
        (Some(fields), _) if !target.has_fields() => {
            errors.at(fields, format!("`{name}` has no fields: write `{name}` alone"));
        }
        (None, Some(closure)) => {
            errors.at(closure, format!("`{name}` has no fields to work out: write `{name}` alone"));
        }
        _ => {}
    }
}

/// An ancestor with fields has to be active already, which it cannot be if it takes turns with the rule's state.
fn check_ancestors(
    key: &Key,
    tree: &Tree,
    [owner, target]: [StateId; 2],
    to: &Ident,
    errors: &mut Errors,
) {
    let lineage = |state| successors(Some(state), |&it| tree.parent(it));
    let takes_turns = |&state: &StateId| {
        let shared = lineage(state).find(|&it| lineage(owner).any(|own| own == it));
        shared.is_some_and(|it| it != state && it != owner && key.node(it).parallel.is_none())
    };
    let mut with_fields = lineage(target).skip(1).filter(|&it| key.node(it).has_fields());
    if let Some(ancestor) = with_fields.find(takes_turns).map(|it| key.node(it)) {
        let (name, example) = (ancestor.name, example(ancestor));
        errors.at(to, format!("`{to}` lies inside `{name}`, whose fields nothing gives from here: go to `{example}`"));
    }
}

/// A visit keeps one timer for each target, so the value of another would be lost.
fn check_timers(node: &Node, errors: &mut Errors) {
    let text = |to: &Destination| to.fields.to_token_stream().to_string();
    let timers =
        node.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::After { guard: None, .. }));
    let timers: Vec<_> = timers
        .filter_map(|rule| Some((rule.target.timer_kind(), rule.target.destination()?)))
        .collect();
    for (at, &(kind, second)) in timers.iter().enumerate() {
        let first = timers[..at].iter().find(|it| it.0 == kind && it.1.name == second.name);
        if let Some((_, first)) = first.filter(|it| text(it.1) != text(second)) {
            let advice = "keep one, or give this one a guard";
            errors.duplicate(
                &first.name,
                &second.name,
                format!("two timers lead to `{}` with different fields: {advice}", second.name),
            );
        }
    }
}

/// How a value of the variant is written.
fn example(node: &Node) -> String {
    let named: Vec<_> =
        node.fields.iter().filter_map(|it| Some(format!("{}: ..", it.ident.as_ref()?))).collect();
    if named.is_empty() {
        format!("{}(..)", node.name)
    } else {
        format!("{} {{ {} }}", node.name, named.join(", "))
    }
}
