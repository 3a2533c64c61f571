use fsm_core::prelude::*;

#[derive(Debug, FsmKey)]
struct Door {
    open: bool,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
