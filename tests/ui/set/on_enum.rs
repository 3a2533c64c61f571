use fsm_core::prelude::*;

#[derive(Default, FsmStateSet)]
enum Doors {
    #[default]
    Shut,
}

fn main() {
    FsmManager::from_set(Doors::default()).start(&mut ()).unwrap();
}
