use fsm_core::prelude::*;

enum Visitor {
    Knock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = Visitor)]
enum Door {
    #[fsm(on(Some(_) => Open))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
