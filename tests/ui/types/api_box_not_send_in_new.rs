use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
}

fn main() {
    let state: Box<dyn FsmState<Door>> = Box::new(());
    let _ = BoxedState::<Door>::new(state);
}
