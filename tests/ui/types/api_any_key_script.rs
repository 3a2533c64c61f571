use fsm_core::prelude::*;

pub fn add_script<E: FsmKey>(fsm: &mut FsmManager<E>, key: E) {
    fsm.add_state(key, Script::<E>::new(async |_| {})).unwrap();
}

fn main() {}
