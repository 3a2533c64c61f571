use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    #[fsm(parent = Open)]
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
