use fsm_core::prelude::*;

fn is_windy(speed: &u32) -> bool {
    *speed > 9
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    #[fsm(when(is_windy => Open))]
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
