use fsm_core::prelude::*;

pub fn quit<E: FsmKey>() -> FnState<E> {
    FnState::<E>::new().update(|_, fsm| fsm.stop())
}

fn main() {}
