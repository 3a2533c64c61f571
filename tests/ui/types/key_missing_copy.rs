use fsm_core::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
