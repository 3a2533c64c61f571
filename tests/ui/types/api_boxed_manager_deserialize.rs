use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
}

fn main() {
    let _ = serde_json::from_str::<FsmManager<Door>>("{}");
}
