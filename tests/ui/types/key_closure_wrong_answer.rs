use fsm_core::prelude::*;

struct Hero {
    stamina: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Hero, message = u32)]
enum Move {
    #[fsm(when(|hero, _| hero.stamina => Dash))]
    Run,
    Dash,
}

fn main() {
    let mut hero = Hero { stamina: 1 };
    FsmManager::<Move>::new().send(&mut hero, 1).unwrap();
    println!("{}", hero.stamina);
}
