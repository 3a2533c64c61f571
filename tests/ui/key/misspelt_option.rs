use fsm_core::prelude::*;

struct Creak;

impl FsmState<Door> for Creak {
    fn on_enter(&mut self, _: &mut u32, _: &mut FsmControl<Door>) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(contxt = u32)]
enum Door {
    Shut,
    Open,
}

fn main() {
    FsmManager::<Door>::new().start(&mut 7).unwrap();
}
