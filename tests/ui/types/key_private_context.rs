use fsm_core::prelude::*;

mod house {
    use fsm_core::prelude::*;

    struct Hinge;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Hinge)]
    pub enum Door {
        Shut,
    }
}

fn main() {
    let _ = FsmManager::<house::Door>::new();
}
