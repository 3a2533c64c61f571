use fsm_core::prelude::*;

struct Creak;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(state = Creak initial)]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
