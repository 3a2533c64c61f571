use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    WideOpen,
}

struct Creak;

fn main() {
    FsmManager::<Door>::new().add_state(Door::Shut, Creak).unwrap();
}
