use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {}

fn main() {
    FsmManager::<Door>::new().start(&mut ()).unwrap();
}
