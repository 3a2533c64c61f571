//! The checks on random charts, against versions that follow the definitions at any cost.

use std::collections::{BTreeSet, HashSet};
use std::iter::successors;
use std::mem::discriminant;

use fastrand::Rng;
use fsm_check::{Declared, History, MAX_DEPTH, OptionFault, ParentFault, StateId, Tree};

const ROOT: StateId = StateId::ROOT;

#[derive(Debug)]
struct Case {
    declared: Vec<Declared>,
    targets: Vec<Vec<StateId>>,
}

impl Case {
    /// `parent` gives the index of each state's parent, where 0 is the top level.
    fn random(rng: &mut Rng, count: usize, parent: impl Fn(&mut Rng, usize) -> usize) -> Self {
        let some_states = |rng: &mut Rng| -> Vec<_> {
            (0..rng.usize(..4).saturating_sub(1))
                .map(|_| StateId::new(rng.usize(1..count)))
                .collect()
        };
        let declared = (0..count).map(|index| Declared {
            parent: (index > 0).then(|| StateId::new(parent(rng, index))).filter(|&it| it != ROOT),
            initial: some_states(rng),
            parallel: rng.u8(..4) == 0,
            is_final: false,
            history: [None, None, Some(History::Shallow), Some(History::Deep)][rng.usize(..4)],
        });
        Self {
            declared: declared.collect(),
            targets: (0..count).map(|_| some_states(rng)).collect(),
        }
    }

    fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.declared.len()).map(StateId::new)
    }

    fn parent(&self, state: StateId) -> Option<StateId> {
        (state != ROOT).then(|| self.declared[state.index()].parent.unwrap_or(ROOT))
    }

    fn children(&self, state: StateId) -> Vec<StateId> {
        self.states().filter(|&it| self.parent(it) == Some(state)).collect()
    }

    /// From the state up to the root, or else more than once around a cycle.
    fn climb(&self, state: StateId) -> Vec<StateId> {
        successors(Some(state), |&it| self.parent(it)).take(self.declared.len() + 1).collect()
    }

    fn depth(&self, state: StateId) -> Option<usize> {
        self.climb(state).iter().position(|&it| it == ROOT)
    }

    /// Chart order is the order of the paths down from the root.
    fn order(&self) -> Vec<StateId> {
        let mut order: Vec<_> = self.states().collect();
        order.sort_by_cached_key(|&it| match self.depth(it) {
            Some(_) => Ok(self.climb(it).into_iter().rev().collect::<Vec<_>>()),
            None => Err(it),
        });
        order
    }

    fn parent_faults(&self) -> Vec<ParentFault> {
        let mut faults = Vec::new();
        for state in self.states() {
            let climb = self.climb(state);
            if self.depth(state) == Some(MAX_DEPTH + 1) && self.children(climb[1])[0] == state {
                faults.push(ParentFault::TooDeep { state });
            }
            if let Some(last) = climb[1..].iter().position(|&it| it == state)
                && climb.iter().all(|&it| it >= state)
            {
                faults.push(ParentFault::Cycle { states: climb[..=last].to_vec() });
            }
        }
        faults
    }

    fn option_faults(&self, state: StateId) -> Vec<OptionFault> {
        let Declared { initial: given, parallel, history, .. } =
            self.declared[state.index()].clone();
        let children = self.children(state);
        let mut faults = match (children.is_empty(), parallel, history) {
            (true, true, Some(_)) => {
                vec![OptionFault::ParallelLeaf { state }, OptionFault::HistoryOnLeaf { state }]
            }
            (true, true, None) => vec![OptionFault::ParallelLeaf { state }],
            (true, false, Some(_)) => vec![OptionFault::HistoryOnLeaf { state }],
            (false, true, Some(History::Shallow)) => {
                vec![OptionFault::ShallowHistoryOnParallel { state }]
            }
            _ => Vec::new(),
        };
        for (at, &initial) in given.iter().enumerate() {
            let earlier = given[..at].iter().find(|it| children.contains(it));
            faults.extend(match (parallel, children.contains(&initial)) {
                (true, _) => Some(OptionFault::InitialOfParallel { state, initial }),
                (false, false) => Some(OptionFault::InitialNotAChild { state, initial }),
                (false, true) => earlier.map(|&first| OptionFault::SecondInitial {
                    state,
                    first,
                    second: initial,
                }),
            });
        }
        faults
    }

    fn is_parallel(&self, state: StateId) -> bool {
        self.declared[state.index()].parallel
    }

    fn initial(&self, state: StateId) -> Option<StateId> {
        let (children, given) = (self.children(state), &self.declared[state.index()].initial);
        let mut choices = given.iter().take(1).chain(&children).copied();
        choices.find(|it| children.contains(it) && !self.is_parallel(state))
    }

    /// Adds the targets that any rule below gives, until there are no more.
    fn unreachable(&self) -> Vec<StateId> {
        let mut targets = BTreeSet::from([ROOT]);
        loop {
            let before = targets.clone();
            let active: BTreeSet<_> = before.iter().flat_map(|&it| self.climb(it)).collect();
            for &state in &active {
                let (is_target, children) = (before.contains(&state), self.children(state));
                targets.extend(&self.targets[state.index()]);
                targets.extend(self.initial(state).filter(|_| is_target));
                if self.is_parallel(state) && (is_target || children.len() > 1) {
                    targets.extend(&children);
                }
                if is_target && self.declared[state.index()].history == Some(History::Shallow) {
                    targets.extend(children.iter().filter(|it| active.contains(it)));
                }
            }
            if targets == before {
                let outside = self.states().filter(|it| !active.contains(it));
                return outside.filter(|&it| active.contains(&self.parent(it).unwrap())).collect();
            }
        }
    }

    fn tree_with_the_right_shape(&self) -> Tree {
        let tree = Tree::new(self.declared.clone());
        assert_eq!(tree.order(), self.order(), "{self:?}");
        for state in self.states() {
            assert_eq!(tree.order()[tree.position(state)], state, "{self:?}");
            assert_eq!(
                (tree.parent(state), tree.children(state), tree.depth(state), tree.initial(state)),
                (
                    self.parent(state),
                    &*self.children(state),
                    self.depth(state),
                    self.initial(state)
                ),
                "{self:?}"
            );
        }
        let mut faults = tree.parent_faults().to_vec();
        faults.sort_by_key(|fault| match fault {
            ParentFault::TooDeep { state } => *state,
            ParentFault::Cycle { states } => states[0],
        });
        assert_eq!(faults, self.parent_faults(), "{self:?}");
        tree
    }
}

#[test]
fn small_charts_agree() {
    let mut rng = Rng::with_seed(1);
    let (mut with_cycles, mut with_unreachable, mut kinds) = (0, 0, HashSet::new());
    for _ in 0..10_000 {
        let count = rng.usize(2..12);
        let case = Case::random(&mut rng, count, |rng, index| {
            if rng.u8(..4) == 0 { rng.usize(..count) } else { rng.usize(..index) }
        });
        let tree = case.tree_with_the_right_shape();
        if case.states().any(|it| case.depth(it).is_none()) {
            assert_eq!(tree.option_faults(), [], "{case:?}");
            with_cycles += 1;
            continue;
        }
        let faults: Vec<_> = case.states().flat_map(|it| case.option_faults(it)).collect();
        assert_eq!(tree.option_faults(), faults, "{case:?}");
        kinds.extend(faults.iter().map(discriminant));

        let unreachable = tree.unreachable(|it| case.targets[it.index()].clone());
        assert_eq!(unreachable, case.unreachable(), "{case:?}");
        with_unreachable += usize::from(!unreachable.is_empty());
    }
    assert!(with_cycles > 300 && with_unreachable > 300, "{with_cycles}, {with_unreachable}");
    assert_eq!(kinds.len(), 6);
}

#[test]
fn charts_near_the_depth_limit_agree() {
    let mut rng = Rng::with_seed(2);
    let mut fault_counts = BTreeSet::new();
    for _ in 0..40 {
        let count = MAX_DEPTH + rng.usize(..12);
        let case = Case::random(&mut rng, count, |rng, index| {
            if index < MAX_DEPTH { index - 1 } else { rng.usize(MAX_DEPTH - 1..index) }
        });
        fault_counts.insert(case.tree_with_the_right_shape().parent_faults().len());
    }
    assert!(fault_counts.is_superset(&[0, 1, 2].into()), "{fault_counts:?}");
}
