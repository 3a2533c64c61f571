//! Which states no transition leads to.

use std::mem::replace;

use super::Report;
use super::outline::{ROOT, State};

/// Warns of the outermost states that only the game's code could enter.
pub(super) fn warn_of_unreachable(
    states: &[State<'_>],
    targets: &[Vec<usize>],
    report: &mut Report<'_>,
) {
    // Being a target and being active differ: the way to a child skips its parent's initial state.
    let (mut entered, mut active) = (vec![false; states.len()], vec![false; states.len()]);
    // How many layers of each parallel state have been the way into it.
    let mut ways_in = vec![0; states.len()];
    let mut pending = vec![ROOT];
    while let Some(target) = pending.pop() {
        if replace(&mut entered[target], true) {
            continue;
        }
        match states[target].initial {
            Some(initial) => pending.push(initial),
            None => pending.extend(&states[target].children),
        }
        let mut state = target;
        while !replace(&mut active[state], true) {
            pending.extend(&targets[state]);
            let parent = states[state].parent;
            // Two ways in have entered every layer between them, so the work stays linear.
            if states[parent].parallel && state != ROOT && ways_in[parent] < 2 {
                ways_in[parent] += 1;
                pending.extend(states[parent].children.iter().filter(|&&layer| layer != state));
            }
            state = parent;
        }
    }
    for (state, is_active) in states.iter().zip(&active) {
        if !is_active && active[state.parent] {
            let name = state.name;
            let advice = format!("add a transition with `to = \"{name}\"`, or remove it");
            report.warn(state.span.clone(), format!("nothing leads to `{name}`: {advice}"));
        }
    }
}
