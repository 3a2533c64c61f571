use fsm_core::prelude::*;

enum Door {
    Shut,
    WideOpen,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Door)]
struct Doors {
    shut: (),
    wide_open: (),
}

fn main() {
    FsmManager::from_set(Doors::default()).start(&mut ()).unwrap();
}
