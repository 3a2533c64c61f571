use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
pub enum Move {
    Idle,
    Attack { combo: u8 },
}

pub struct Report(pub Option<FsmError<MoveKey>>);

fn main() {}
