use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(context = u8)]
enum Move {
    Idle,
    #[fsm(when(|combo: &u8| *combo > 0 => Idle))]
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
