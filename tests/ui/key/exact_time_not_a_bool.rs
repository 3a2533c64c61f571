use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(exact_time = off)]
enum Move {
    Idle,
}

fn main() {}
