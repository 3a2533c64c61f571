use fsm_core::prelude::*;

enum Door {
    Shut,
}

struct Creak;

impl FsmState<Door> for Creak {}

fn main() {
    let _ = (Door::Shut, Creak);
}
