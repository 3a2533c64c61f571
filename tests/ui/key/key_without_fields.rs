use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(key = Name)]
enum Move {
    Idle,
}

fn main() {
    FsmManager::<Move>::new().add_state(Move::Idle, ()).unwrap();
}
