//! Shapes at a size where a quadratic check would not finish, and a recursive one would overflow.

use fsm_check::{Declared, ParentFault, StateId, Tree};

const COUNT: usize = 300_000;

fn tree(parallel: bool, parent: impl Fn(usize) -> usize) -> Tree {
    let declare =
        |at| Declared { parent: Some(StateId::new(parent(at))), parallel, ..Declared::default() };
    Tree::new((0..=COUNT).map(declare).collect())
}

#[test]
fn many_layers() {
    let mut asked = 0;
    let unreachable = tree(true, |_| 0).unreachable(|state| {
        asked += 1;
        [state]
    });
    assert_eq!((unreachable, asked), (Vec::new(), COUNT + 1));
}

#[test]
fn one_long_chain() {
    let tree = tree(false, |at| at.saturating_sub(1));
    assert_eq!(tree.parent_faults(), [ParentFault::TooDeep { state: StateId::new(101) }]);
    assert_eq!(tree.unreachable(|_| [StateId::new(COUNT)]), []);
}

#[test]
fn a_long_tail_below_a_long_cycle() {
    let tree = tree(false, |at| if at == COUNT { COUNT / 2 } else { at + 1 });
    let states = (COUNT / 2..=COUNT).map(StateId::new).collect();
    assert_eq!(tree.parent_faults(), [ParentFault::Cycle { states }]);
}

#[test]
fn many_cycles() {
    assert_eq!(tree(false, |at| at).parent_faults().len(), COUNT);
}
