//! Which `after`s have their timers in the manager itself. States that share a slot share those places.

use super::{Node, RuleData, RuleKind, Target};
use crate::base::id::{Cell, Slot, StateId};

/// Every update looks at each of them.
pub(super) const MAX_INLINE_TIMERS: usize = 8;

/// An `after` whose timer is inline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InlineAfter {
    /// Its place among the rules of its state.
    pub(crate) nth_rule: u16,
    pub(crate) cell: Cell,
}

/// A state's `after`s are inline if it has at most two, with no terms and with different targets, while there is room.
pub(super) const fn place_timers(mut nodes: &mut [Node], rules: &[RuleData]) {
    let mut slots = [None; MAX_INLINE_TIMERS];
    while let [node, rest @ ..] = nodes {
        match inline_afters(node, rules, &mut slots) {
            Some(afters) => node.inline_timers = afters,
            None => node.plans_timers = true,
        }
        nodes = rest;
    }
}

/// `slots` says whose each cell is, and takes the cells that this state is the first to need.
#[allow(clippy::cast_possible_truncation, reason = "it is checked")]
const fn inline_afters(
    node: &Node,
    rules: &[RuleData],
    slots: &mut [Option<Slot>; MAX_INLINE_TIMERS],
) -> Option<[Option<InlineAfter>; 2]> {
    let (mut afters, mut count, mut first_target) = ([None; 2], 0, None);
    let (mut taken, mut cell, mut nth) = (*slots, Cell::FIRST, 0);
    while nth < node.rule_count {
        let rule = &rules[(node.first_rule + nth) as usize];
        if matches!(rule.kind, RuleKind::After) {
            while cell.index() < taken.len()
                && matches!(taken[cell.index()], Some(slot) if slot.0 != node.slot.0)
            {
                cell = cell.next();
            }
            let is_twin = matches!(first_target, Some(first) if first == number_of(rule.to));
            if rule.terms.is_some()
                || is_twin
                || count == afters.len()
                || cell.index() == taken.len()
                || nth > u16::MAX as u32
            {
                return None;
            }
            (afters[count], taken[cell.index()]) =
                (Some(InlineAfter { nth_rule: nth as u16, cell }), Some(node.slot));
            (count, cell, first_target) = (count + 1, cell.next(), Some(number_of(rule.to)));
        }
        nth += 1;
    }
    *slots = taken;
    Some(afters)
}

/// That of the state that it names, or zero.
const fn number_of(target: Target<StateId>) -> u16 {
    match target {
        Target::State(to)
        | Target::Push(to)
        | Target::Reset(to)
        | Target::Restart(to)
        | Target::Queue(to) => to.number(),
        _ => 0,
    }
}
