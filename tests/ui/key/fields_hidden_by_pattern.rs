use fsm_core::prelude::*;

struct Hit {
    combo: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(message = Hit)]
enum Move {
    Idle,
    #[fsm(on(Hit { combo } => Attack { combo: *combo }))]
    Attack { combo: u8 },
}

fn main() {
    FsmManager::<Move>::new().add_state(MoveKey::Idle, ()).unwrap();
}
