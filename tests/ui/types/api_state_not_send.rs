use fsm_core::prelude::*;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    WideOpen,
}

struct Creak(Rc<u8>);

impl FsmState<Door> for Creak {}

fn main() {
    FsmManager::<Door>::new().add_state(Door::Shut, Creak(Rc::new(1))).unwrap();
}
