use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
enum Move {
    Attack { combo: u8 },
    Idle,
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
