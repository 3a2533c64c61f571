use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(message = u8)]
enum Move {
    #[fsm(on(1 => Attack { combo: 1 }))]
    Idle,
    Attack { combo: u8, is_heavy: bool },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
