use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
}

#[derive(serde::Serialize)]
struct House {
    door: FsmManager<Door>,
}

fn main() {
    let _ = House { door: FsmManager::new() }.door;
}
