use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(message = u8)]
enum Move {
    #[fsm(on(1 => Jab))]
    Idle,
    Attack { combo: u8 },
    #[fsm(parent = Attack)]
    Jab,
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
