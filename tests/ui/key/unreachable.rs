use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(to(Open))]
    Shut,
    Open,
    Broken,
    #[fsm(parent = Broken)]
    Splintered,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
