use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Spot;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
enum Move {
    Idle,
    Aim(Spot),
}

fn main() {
    serde_json::to_string(&FsmManager::<Move>::new().snapshot()).unwrap();
}
