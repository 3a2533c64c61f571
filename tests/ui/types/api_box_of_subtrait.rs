use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
}

trait Noise: FsmState<Door> + Send + Sync {}

impl Noise for () {}

fn main() {
    let state: Box<dyn Noise> = Box::new(());
    FsmManager::<Door>::new().add_state(Door::Shut, state).unwrap();
}
