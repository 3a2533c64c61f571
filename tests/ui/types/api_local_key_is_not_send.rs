use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(local)]
enum Door {
    Shut,
}

fn spawn<E: FsmSendKey>(_: E) {}

fn main() {
    spawn(Door::Shut);
}
