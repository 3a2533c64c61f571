use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, context = u8)]
enum Door {
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut 7_u32).unwrap();
}
