use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(context = u32)]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut 7).unwrap();
}
