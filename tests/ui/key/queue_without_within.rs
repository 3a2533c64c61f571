use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = char, on('r' => queue(Roll, std::time::Duration::from_millis(300))))]
enum Move {
    Idle,
    Roll,
}

fn main() {}
