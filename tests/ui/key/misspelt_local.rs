use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(locl)]
enum Door {
    Shut,
    Open,
}

fn main() {
    let shared = std::rc::Rc::new(1);
    let _ = FnState::<Door>::new().update(move |_, _| drop(shared.clone()));
}
