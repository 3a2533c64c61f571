//! The example that introduces the library.

use fsm_core::prelude::*;
use std::time::Duration;

#[derive(Default)]
struct Miner { carried: u32, banked: u32 }

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Miner)]
enum Job {
    #[fsm(state = Dig)] // registered by the derive
    Mine,
    Bank, // registered at start-up, below
}

struct Dig;

impl FsmState<Job> for Dig {
    fn on_update(&mut self, miner: &mut Miner, fsm: &mut FsmControl<Job>) {
        miner.carried += 1;
        if miner.carried == 2 {
            fsm.set_current_state(Job::Bank);
        }
    }
}

#[test]
fn main() -> Result<(), FsmError<Job>> {
    let mut miner = Miner::default();
    let mut fsm = FsmManager::<Job>::new();
    fsm.add_state(Job::Bank, FnState::<Job>::new().update(|miner, fsm| {
        miner.banked += std::mem::take(&mut miner.carried);
        fsm.revert_to_previous_state();
    }))?;

    fsm.start(&mut miner)?;
    for _ in 0..3 {
        fsm.update(&mut miner, Duration::from_millis(16))?;
    }
    assert_eq!((fsm.current_state(), miner.banked), (Some(Job::Mine), 2));
    Ok(())
}
