use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(message = u8)]
enum Move {
    Idle,
    #[fsm(on(1 => |_| Idle))]
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
