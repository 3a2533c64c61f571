use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(parallel)]
    Shut,
    #[fsm(parent = Shut, initial)]
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
