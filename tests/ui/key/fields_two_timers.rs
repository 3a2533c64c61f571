use fsm_core::prelude::*;

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
enum Move {
    #[fsm(after(Duration::ZERO => Attack { combo: 1 }, Duration::MAX => Attack { combo: 2 }))]
    Idle,
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
