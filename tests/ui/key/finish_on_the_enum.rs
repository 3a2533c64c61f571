use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = char, on('e' => finish()))]
enum Move {
    Idle,
    #[fsm(done = Idle)]
    Attack,
}

fn main() {}
