use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = u8)]
enum Door {
    #[fsm(on("knock" => Open))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
