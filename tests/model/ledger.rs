//! Follows the visits of each state by their hooks alone, to show that entries meet their exits.

use std::collections::BTreeMap;

use crate::chart::{State, States};
use crate::script::Hook;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Running,
    Paused,
    /// It counts towards the depth of later visits, and may end without a hook.
    Unentered,
}

/// The visits of each state that have not ended, the earliest first.
#[derive(Clone, Debug, Default)]
pub struct Ledger(BTreeMap<State, Vec<Phase>>);

impl Ledger {
    /// Notes a visit that no hook has announced. Any below it that are unknown are unentered.
    pub fn adopt(&mut self, state: State, depth: usize, phase: Phase) {
        let visits = self.0.entry(state).or_default();
        visits.resize(visits.len().max(depth + 1), Phase::Unentered);
        assert_eq!(visits[depth], Phase::Unentered, "two visits of {state} at depth {depth}");
        visits[depth] = phase;
    }

    /// Checks that a hook is due to the latest visit of `state`, and that this lies at `depth`.
    #[track_caller]
    pub fn note(&mut self, hook: Hook, state: State, depth: usize) {
        let earlier = self.visits_below(state, depth + usize::from(hook != Hook::Enter));
        let before = earlier.clone();
        let latest = if hook == Hook::Enter { None } else { earlier.pop() };
        let is_due = match hook {
            Hook::Enter => true,
            Hook::Exit => matches!(latest, Some(Phase::Running | Phase::Paused)),
            Hook::Resume => latest == Some(Phase::Paused),
            _ => latest == Some(Phase::Running),
        };
        assert!(
            is_due && earlier.len() == depth && !earlier.contains(&Phase::Running),
            "{hook:?} of {state} at depth {depth}, whose visits are {before:?}"
        );
        earlier.extend(match hook {
            Hook::Exit => None,
            Hook::Pause => Some(Phase::Paused),
            _ => Some(Phase::Running),
        });
    }

    /// Notes an exit in a reload, which may end a visit and keep a later one.
    #[track_caller]
    pub fn lose(&mut self, state: State, depth: usize) {
        let visit = self.0.get_mut(&state).and_then(|visits| visits.get_mut(depth));
        let visit = visit.filter(|it| **it != Phase::Unentered);
        *visit.unwrap_or_else(|| panic!("{state} has no visit at depth {depth}")) =
            Phase::Unentered;
    }

    pub fn is_paused(&self, state: State, depth: usize) -> bool {
        self.0.get(&state).and_then(|visits| visits.get(depth)) == Some(&Phase::Paused)
    }

    /// The state, the depth and the phase of each visit whose `on_enter` has yet to meet its `on_exit`.
    pub fn entered(&self) -> impl Iterator<Item = (State, usize, Phase)> {
        let all = self.0.iter().flat_map(|(&state, visits)| {
            visits.iter().enumerate().map(move |(depth, &phase)| (state, depth, phase))
        });
        all.filter(|visit| visit.2 != Phase::Unentered)
    }

    /// Checks that these are all the visits. Unless `is_settled`, the active ones may be owed a hook.
    #[track_caller]
    pub fn assert_holds(&mut self, active: &States, paused: &[State], is_settled: bool) {
        let states: States = self.0.keys().chain(active).chain(paused).copied().collect();
        for state in states {
            let depth = paused.iter().filter(|&&it| it == state).count();
            let count = depth + usize::from(active.contains(&state));
            let visits = self.visits_below(state, count);
            assert!(
                (visits.len() == count || !is_settled && visits.len() == depth)
                    && !visits[..depth].contains(&Phase::Running)
                    && (!is_settled || visits[depth..].iter().all(|&it| it == Phase::Running)),
                "{state} has {visits:?}, while {active:?} are active and {paused:?} paused"
            );
        }
    }

    /// The visits of `state`, once unentered ones beyond the first `count` have ended.
    fn visits_below(&mut self, state: State, count: usize) -> &mut Vec<Phase> {
        let visits = self.0.entry(state).or_default();
        while visits.len() > count && visits.last() == Some(&Phase::Unentered) {
            visits.pop();
        }
        visits
    }
}
