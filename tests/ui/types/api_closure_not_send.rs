use fsm_core::prelude::*;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Door {
    Shut,
    WideOpen,
}

fn main() {
    let shared = Rc::new(1);
    let _ = FnState::<Door>::new().update(move |_, _| println!("{shared}"));
}
