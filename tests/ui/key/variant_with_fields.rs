use fsm_core::prelude::*;

#[derive(Clone, Debug, FsmKey)]
enum Door {
    Shut,
    Locked(String),
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
