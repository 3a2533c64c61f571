//! Which states of a closed chart no declared transition leads to.

use super::{Chart, ROOT, Trigger};

/// The outermost states that can never be active; none if the chart is open.
pub fn unreachable_states(Chart(states): &Chart) -> Vec<usize> {
    let mut rules = states.iter().flat_map(|state| &state.node.rules);
    if !rules.any(|rule| matches!(rule.trigger, Trigger::To)) {
        return Vec::new();
    }
    // Being a target and being active differ: the way to a child skips its parent's initial state.
    let (mut entered, mut active) = (vec![false; states.len()], vec![false; states.len()]);
    let mut targets = vec![ROOT];
    while let Some(target) = targets.pop() {
        if std::mem::replace(&mut entered[target], true) {
            continue;
        }
        match states[target].initial {
            0 => targets.extend(&states[target].children),
            initial => targets.push(initial),
        }
        let mut state = target;
        while !std::mem::replace(&mut active[state], true) {
            targets.extend(&states[state].targets);
            let parent = &states[states[state].parent];
            if parent.node.parallel.is_some() && state != ROOT {
                targets.extend(parent.children.iter().filter(|&&layer| layer != state));
            }
            state = states[state].parent;
        }
    }
    (1..states.len()).filter(|&state| !active[state] && active[states[state].parent]).collect()
}
