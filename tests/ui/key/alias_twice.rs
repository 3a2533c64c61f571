use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(alias = Closed)]
    Shut,
    #[fsm(alias = Closed)]
    Open,
}

fn main() {}
