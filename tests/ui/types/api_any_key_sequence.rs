use fsm_core::prelude::*;

pub fn quit<E: FsmKey>() -> Sequence<E> {
    Sequence::<E>::new().run(|_, fsm| fsm.stop())
}

fn main() {}
