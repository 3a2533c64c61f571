//! The wife's rules.
//!
//! - She does one chore an hour. Before each she rolls a die: on a six the hens are out, and she
//!   spends that hour catching them.
//! - When the miner comes home she cooks. The stew takes two hours, and then she calls him.

use crate::{HOUR, News, Town, Who};
use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Town, message = News, global = Hens, on(News::BackHome => Cook))]
pub(crate) enum Task {
    #[fsm(state = Chores)]
    Chores,
    #[fsm(state = CatchHens)]
    CatchHens,
    #[fsm(state = Cook)]
    Cook,
}

/// The global state runs first, so the state that it switches to has the hour.
struct Hens;

impl FsmState<Task> for Hens {
    fn on_update(&mut self, town: &mut Town, fsm: &mut FsmControl<Task>) {
        if fsm.is_in(Task::Chores) && town.dice.u32(1..=6) == 6 {
            fsm.set_current_state(Task::CatchHens);
        }
    }
}

struct Chores;

impl FsmState<Task> for Chores {
    fn on_update(&mut self, town: &mut Town, _: &mut FsmControl<Task>) {
        town.chores_done += 1;
    }
}

struct CatchHens;

impl FsmState<Task> for CatchHens {
    fn on_update(&mut self, town: &mut Town, fsm: &mut FsmControl<Task>) {
        town.note("she leaves her chores to catch the hens");
        fsm.revert_to_previous_state();
    }
}

struct Cook;

impl FsmState<Task> for Cook {
    fn on_enter(&mut self, town: &mut Town, _: &mut FsmControl<Task>) {
        town.note("she puts the stew on");
        town.post.send_after(Who::Wife, Who::Wife, News::StewIsDone, 2 * HOUR);
    }

    fn on_message(&mut self, town: &mut Town, news: &News, fsm: &mut FsmControl<Task>) -> Handled {
        let News::StewIsDone = news else { return Handled::No };
        town.note("she calls him to supper");
        town.post.send(Who::Wife, Who::Miner, News::SupperIsServed);
        fsm.set_current_state(Task::Chores);
        Handled::Yes
    }
}
