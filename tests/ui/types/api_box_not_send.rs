use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
}

fn main() {
    let state: Box<dyn FsmState<Door>> = Box::new(());
    FsmManager::<Door>::new().add_state(Door::Shut, state).unwrap();
}
