use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
enum Move {
    Idle,
    #[fsm(default = Idle)]
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
