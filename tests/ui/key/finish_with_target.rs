use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = char)]
enum Move {
    Idle,
    #[fsm(on('e' => finish(Idle)), done = Idle)]
    Attack,
}

fn main() {}
