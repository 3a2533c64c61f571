use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm]
enum Door {
    Shut,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
