use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    WideOpen,
}

#[derive(Default, FsmStateSet)]
#[fsm(kye = Door)]
struct Doors {
    shut: (),
    wide_open: (),
}

fn main() {
    FsmManager::from_set(Doors::default()).start(&mut ()).unwrap();
}
