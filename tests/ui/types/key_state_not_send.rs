use fsm_core::prelude::*;
use std::rc::Rc;

struct Creak(Rc<u8>);

impl FsmState<Door> for Creak {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(state = Creak(Rc::new(1)))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
