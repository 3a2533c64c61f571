use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
enum Move {
    Idle,
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().set_current_state(&mut (), MoveKey::Attack).unwrap();
}
