use fsm_core::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().is_running();
}
