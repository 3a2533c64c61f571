//! What `fsm-check` finds, in words and at the user's tokens.

use fsm_check::{MAX_DEPTH, OptionFault, ParentFault, StateId};

use super::{Key, Node};
use crate::errors::Errors;

pub fn report_parent_fault(key: &Key, fault: &ParentFault, errors: &mut Errors) {
    match fault {
        ParentFault::TooDeep { state } => errors.at(
            &key.node(*state).parent,
            format!("states nest at most {MAX_DEPTH} deep: move this one further out"),
        ),
        ParentFault::Cycle { states } => {
            let around = states.iter().chain(&states[..1]);
            let names: Vec<_> = around.map(|&it| key.node(it).name.to_string()).collect();
            let names = names.join("` in `");
            errors.at(
                &key.node(states[0]).parent,
                format!("the parents form a cycle, `{names}`: remove one `parent`"),
            );
        }
    }
}

pub fn report_option_fault(key: &Key, fault: OptionFault, errors: &mut Errors) {
    let needs_children = |state, keyword| {
        let name = key.node(state).name;
        let advice = format!("give a variant `parent = {name}`, or remove `{keyword}`");
        format!("`{name}` has no children for `{keyword}`: {advice}")
    };
    match fault {
        OptionFault::ParallelLeaf { state } => {
            errors.at(&key.node(state).parallel, needs_children(state, "parallel"));
        }
        OptionFault::HistoryOnLeaf { state } => {
            errors.at(&key.node(state).history, needs_children(state, "history"));
        }
        OptionFault::ShallowHistoryOnParallel { state } => {
            let Node { name, history, .. } = key.node(state);
            let advice = "write `history = deep`, or put `history` on its layers";
            errors.at(
                history,
                format!("`{name}` is parallel and always resumes all its children: {advice}"),
            );
        }
        OptionFault::FinalLayer { state } => {
            let Node { name, is_final, .. } = key.node(state);
            let advice = format!("put `final` on a variant with `parent = {name}`");
            errors.at(is_final, format!("`{name}` is a layer, and so is always active: {advice}"));
        }
        OptionFault::InitialOfParallel { state, initial } => {
            let name = key.node(state).name;
            errors.at(
                &key.node(initial).initial,
                format!("`{name}` is parallel and enters all its children: remove `initial`"),
            );
        }
        OptionFault::SecondInitial { state, first, second } => errors.duplicate(
            &key.node(first).initial,
            &key.node(second).initial,
            format!("`{}` has two `initial` states: keep one", key.node(state).name),
        ),
        OptionFault::InitialNotAChild { .. } => unreachable!("`initial` goes on the child itself"),
    }
}

pub fn report_unreachable(key: &Key, state: StateId, errors: &mut Errors) {
    let name = key.node(state).name;
    let advice = format!("add it to a `to(..)`, as in `#[fsm(to({name}))]`, or remove it");
    errors.at(name, format!("`{name}` cannot be reached from the initial state: {advice}"));
}
