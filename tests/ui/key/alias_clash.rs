use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(alias = Open)]
    Shut,
    Open,
}

fn main() {}
