use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    WideOpen,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Door)]
struct Doors {
    shut: (),
    #[fsm(variant = Ajar)]
    open: (),
}

fn main() {
    FsmManager::from_set(Doors::default()).start(&mut ()).unwrap();
}
