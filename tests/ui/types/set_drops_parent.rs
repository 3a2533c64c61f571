use fsm_core::prelude::*;

struct Breathe;

impl FsmState<Duty> for Breathe {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Duty {
    #[fsm(state = Breathe)]
    Alive,
    #[fsm(parent = Alive, state = ())]
    Calm,
    #[fsm(parent = Calm)]
    Patrol,
}

#[derive(FsmStateSet)]
#[fsm(key = Duty)]
struct Duties {
    patrol: (),
}

fn main() {}
