use fsm_core::prelude::*;

pub fn add_idle<E: FsmKey>(fsm: &mut FsmManager<E>, key: E) {
    fsm.add_state(key, ()).unwrap();
}

fn main() {}
