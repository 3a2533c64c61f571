use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Move {
    #[fsm(after(std::time::Duration::ZERO if true => Roll))]
    Idle,
    Roll,
}

fn main() {}
