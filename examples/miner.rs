//! The smallest useful machine: a miner digs one nugget an update, takes two to the bank, and
//! returns. Two miners share the state types, and each keeps its own data.

use fsm_core::prelude::*;
use std::mem::take;
use std::time::Duration;

/// The context: what every hook borrows.
struct Miner {
    name: &'static str,
    carried: u32,
    banked: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Miner)]
enum Job {
    #[fsm(state = Dig)]
    Mine,
    #[fsm(state = Deposit)]
    Bank,
}

struct Dig;

impl FsmState<Job> for Dig {
    fn on_enter(&mut self, miner: &mut Miner, _: &mut FsmControl<Job>) {
        println!("  {} walks to the mine", miner.name);
    }

    fn on_update(&mut self, miner: &mut Miner, fsm: &mut FsmControl<Job>) {
        miner.carried += 1;
        println!("  {} digs, and carries {}", miner.name, miner.carried);
        if miner.carried >= 2 {
            fsm.set_current_state(Job::Bank);
        }
    }
}

struct Deposit;

impl FsmState<Job> for Deposit {
    fn on_enter(&mut self, miner: &mut Miner, _: &mut FsmControl<Job>) {
        println!("  {} walks to the bank", miner.name);
    }

    fn on_update(&mut self, miner: &mut Miner, fsm: &mut FsmControl<Job>) {
        miner.banked += take(&mut miner.carried);
        println!("  {} deposits, and has {} in the bank", miner.name, miner.banked);
        fsm.revert_to_previous_state();
    }
}

fn main() -> Result<(), FsmError<Job>> {
    let mut crew = [
        (FsmManager::<Job>::new(), Miner { name: "the novice", carried: 0, banked: 0 }),
        (FsmManager::<Job>::new(), Miner { name: "the veteran", carried: 1, banked: 10 }),
    ];

    println!("start");
    for (fsm, miner) in &mut crew {
        fsm.start(miner)?;
    }
    for update in 1..=6 {
        println!("update {update}");
        for (fsm, miner) in &mut crew {
            fsm.update(miner, Duration::from_secs(1))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Job::*, *};
    use fsm_core::testing::{FsmTest, Logged::*};

    fn miner(carried: u32, banked: u32) -> FsmTest<'static, Job> {
        FsmTest::new(FsmManager::new(), Miner { name: "the miner", carried, banked })
    }

    #[test]
    fn digs_twice_deposits_and_returns() {
        let mut test = miner(0, 0);
        test.start().assert_log([Enter(Mine)]);
        test.tick().assert_log([Update(Mine)]);
        test.tick().assert_log([Update(Mine), Exit(Mine), Enter(Bank)]);
        test.tick().assert_log([Update(Bank), Exit(Bank), Enter(Mine)]);
        assert_eq!((test.context().carried, test.context().banked), (0, 2));
    }

    #[test]
    fn each_miner_keeps_its_own_data() {
        let mut crew = [miner(0, 0), miner(1, 10)];
        for test in &mut crew {
            test.start().ticks(6).assert_state(Mine);
        }
        // A round trip takes three updates, and the second miner is one update ahead.
        let gold = crew.map(|test| (test.context().carried, test.context().banked));
        assert_eq!(gold, [(0, 4), (1, 14)]);
    }
}
