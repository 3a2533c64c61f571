use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Hero {
    #[fsm(parallel)]
    Alive,
    #[fsm(parent = Alive, final)]
    Legs,
}

fn main() {}
