use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
}

struct Creak(std::rc::Rc<u8>);

impl FsmState<Door> for Creak {}

fn main() {
    FsmManager::<Door>::new().add_state(Door::Shut, Box::new(Creak(1.into()))).unwrap();
}
