use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door<const WIDTH: u8> {
    Shut,
}

fn main() {
    FsmManager::<Door<2>>::new().start(&mut ()).unwrap();
}
