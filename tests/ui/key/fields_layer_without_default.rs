use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(parallel)]
enum Move {
    Idle,
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
