//! The miner's rules.
//!
//! - An hour of digging gives one nugget, one thirst and one fatigue. With three nuggets he goes to
//!   the bank, and otherwise with four thirst to the saloon.
//! - Banking takes an hour. With six fatigue he then goes home, and otherwise back to the mine.
//! - A drink takes an hour and one banked nugget, and ends his thirst.
//! - Coming home, he tells his wife. An hour of sleep takes away one fatigue, until none is left.
//! - Called to supper, he eats for an hour, and then goes on with whatever he was doing.

use crate::{News, Town, Who};
use fsm_core::prelude::*;
use std::mem::take;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Miner {
    pub carried: u32,
    pub banked: u32,
    pub thirst: u32,
    pub fatigue: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Town, message = News, on(News::SupperIsServed => Eat))]
pub(crate) enum Errand {
    #[fsm(state = dig(), when(is_loaded => Bank, is_thirsty => Drink))]
    Dig,
    #[fsm(state = bank())]
    Bank,
    #[fsm(state = drink())]
    Drink,
    #[fsm(state = sleep(), when(is_rested => Dig))]
    Sleep,
    #[fsm(state = eat())]
    Eat,
}

fn is_loaded(town: &Town) -> bool {
    town.miner.carried >= 3
}

fn is_thirsty(town: &Town) -> bool {
    town.miner.thirst >= 4
}

fn is_rested(town: &Town) -> bool {
    town.miner.fatigue == 0
}

fn dig() -> FnState<Errand> {
    FnState::<Errand>::new().update(|town, _| {
        town.miner.carried += 1;
        town.miner.thirst += 1;
        town.miner.fatigue += 1;
        town.note("he digs");
    })
}

fn bank() -> FnState<Errand> {
    FnState::<Errand>::new().update(|town, fsm| {
        town.miner.banked += take(&mut town.miner.carried);
        town.note(&format!("he banks his gold, and has {}", town.miner.banked));
        fsm.set_current_state(if town.miner.fatigue >= 6 { Errand::Sleep } else { Errand::Dig });
    })
}

fn drink() -> FnState<Errand> {
    FnState::<Errand>::new().update(|town, fsm| {
        town.miner.banked = town.miner.banked.saturating_sub(1);
        town.miner.thirst = 0;
        town.note("he drinks at the saloon");
        fsm.set_current_state(Errand::Dig);
    })
}

fn sleep() -> FnState<Errand> {
    FnState::<Errand>::new()
        .enter(|town, fsm| {
            // Back from the table, he has been home all along.
            if fsm.previous_state() != Some(Errand::Eat) {
                town.note("he comes home");
                town.post.send(Who::Miner, Who::Wife, News::BackHome);
            }
        })
        .update(|town, _| {
            town.miner.fatigue = town.miner.fatigue.saturating_sub(1);
            town.note("he sleeps");
        })
}

fn eat() -> FnState<Errand> {
    FnState::<Errand>::new().update(|town, fsm| {
        town.note("he eats");
        fsm.revert_to_previous_state();
    })
}
