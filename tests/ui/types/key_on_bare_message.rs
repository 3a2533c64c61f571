use fsm_core::prelude::*;

enum Visitor {
    Knock,
    Ring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = Visitor)]
enum Door {
    #[fsm(on(Knock => Open))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
