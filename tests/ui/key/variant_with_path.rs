use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(to(Door::Open))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
