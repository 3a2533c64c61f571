use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Tv,
    TV,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Door)]
struct Doors {
    tv: (),
}

fn main() {
    FsmManager::from_set(Doors::default()).start(&mut ()).unwrap();
}
