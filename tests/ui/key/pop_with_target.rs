use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = char)]
enum Screen {
    Play,
    #[fsm(on('x' => pop(Play)))]
    Pause,
}

fn main() {}
