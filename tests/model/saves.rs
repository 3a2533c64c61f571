//! Reading a snapshot in its stored form.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::chart::Target;
use crate::edits::Named;
use crate::ledger::{Ledger, Phase};

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// `part` is a save, or one of its pushes.
pub fn has_plan(part: &Value, kind: &str, owner: &str) -> bool {
    items(&part["plans"]).any(|plan| plan["kind"] == kind && plan["owner"] == owner)
}

/// The visits that restoring `save` brings.
pub fn ledger_of(save: &Value, named: &Named) -> Ledger {
    let (mut ledger, mut earlier) = (Ledger::default(), vec![]);
    for (part, is_paused) in items(&save["paused"]).map(|push| (push, true)).chain([(save, false)])
    {
        for name in items(&part["visits"]).map(|visit| visit["state"].as_str().unwrap()) {
            let phase = if has_plan(part, "unentered", name) {
                Phase::Unentered
            } else if is_paused || has_plan(part, "unresumed", name) {
                Phase::Paused
            } else {
                Phase::Running
            };
            let depth = earlier.iter().filter(|&&it| it == name).count();
            ledger.adopt(named.find(name).unwrap(), depth, phase);
            earlier.push(name);
        }
    }
    ledger
}

/// Every state that a save names, except in entries that matter only if it still exists.
pub fn needed_names(value: &Value, names: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| needed_names(item, names)),
        Value::Object(_) if value["kind"] == "spent" => {}
        Value::Object(fields) => (fields.iter())
            .filter(|(field, _)| !["kind", "parent", "name"].contains(&field.as_str()))
            .for_each(|(_, value)| needed_names(value, names)),
        Value::String(name) => _ = names.insert(name.clone()),
        _ => {}
    }
}

/// The target of a saved timer, if the chart still has it.
pub fn saved_target(plan: &Value, new: &Named) -> Option<Target> {
    let to = plan["to"].as_str().and_then(|name| new.find(name));
    match plan["number"].as_u64().unwrap() {
        0 => to.map(Target::State),
        1 => to.map(Target::Push),
        2 => to.map(Target::Reset),
        3 => Some(Target::Pop),
        5 => to.map(Target::Queue),
        6 => Some(Target::Finish),
        other => panic!("no timer has the number {other}"),
    }
}
