use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = Option<u8>, context = u8)]
enum Door {
    #[fsm(on(Some(force) if *force > 1 => Opne), when(|it| it.is_power_of_two() => Open))]
    Shut,
    #[fsm(state = Vec::new())]
    Open,
}

fn main() {
    FsmManager::<Door>::new().send(&mut 7, None).unwrap();
}
