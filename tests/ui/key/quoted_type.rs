use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = "u32")]
enum Door {
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut 7).unwrap();
}
