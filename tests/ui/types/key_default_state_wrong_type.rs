use fsm_core::prelude::*;

struct Creak;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(state = Creak)]
enum Door {
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
