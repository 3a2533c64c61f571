use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(to(Opne))]
    Shut,
    Open,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Door)]
struct Doors {
    shut: (),
    #[fsm(variant = Open)]
    ajar: (),
}

fn main() {
    FsmManager::from_set(Doors::default()).start(&mut ()).unwrap();
}
