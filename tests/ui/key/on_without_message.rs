use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(on(1 => Open))]
    Shut,
    #[fsm(on(2 => Shut))]
    Open,
}

fn main() {
    FsmManager::<Door>::new().send(&mut (), 1).unwrap();
}
