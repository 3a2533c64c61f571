use fsm_core::prelude::*;

pub fn boxed<E: FsmKey>(state: FnState<E>) -> BoxedState<E> {
    BoxedState::new(state)
}

fn main() {}
