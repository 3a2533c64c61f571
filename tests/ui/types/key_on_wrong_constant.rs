use fsm_core::prelude::*;

const KNOCK: char = 'k';

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = u8)]
enum Door {
    #[fsm(on(KNOCK => Open))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
