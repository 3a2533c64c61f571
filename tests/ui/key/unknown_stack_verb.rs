use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = char)]
enum Screen {
    Play,
    #[fsm(on('x' => replace(Play)))]
    Pause,
}

fn main() {}
