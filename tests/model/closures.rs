//! The bodies of the real closures in rules. Each logs what it sees, as a hook does.

use std::panic::resume_unwind;
use std::time::Duration;

use fsm_core::FsmControl;

use crate::chart::Question;
use crate::probe::{Key, sight};
use crate::script::{Hook, World};

/// The payload of a panic that the world's fuse sets off.
pub struct BlownFuse;

pub fn asks<E: Key>(question: Question, world: &World, fsm: &FsmControl<E>) -> bool {
    world.answer(question, sight(Hook::Condition, fsm))
}

pub fn computes<E: Key>(closure: Hook, world: &World, fsm: &FsmControl<E>) -> Duration {
    let delay = world.react(sight(closure, fsm)).delay;
    if world.fuse.is_some_and(|fuse| world.log.borrow().len() > fuse) {
        resume_unwind(Box::new(BlownFuse));
    }
    delay
}
