use fsm_core::prelude::*;

struct Watch;

impl FsmState<Duty> for Watch {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(global = Watch)]
enum Duty {
    Patrol,
}

#[derive(FsmStateSet)]
#[fsm(key = Duty)]
struct Duties {
    patrol: (),
}

fn main() {}
