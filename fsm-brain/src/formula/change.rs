//! The built-in actions `set` and `add`.

use super::{Number, Scene};
use crate::key::{BrainControl, BrainTypes};
use crate::memory::{Memories, Room, Slot};

pub(crate) struct Change<G: BrainTypes> {
    pub adds: bool,
    pub values: Box<[(Slot, Number<G>)]>,
}

impl<G: BrainTypes> Change<G> {
    /// All the values are calculated before any is changed. `visits` is where its state's entries are counted.
    pub fn apply(
        &self,
        memories: &mut Memories,
        visits: Option<Room>,
        ctx: &G::Context<'_>,
        fsm: &BrainControl<'_, G>,
    ) {
        let result = |memories: &Memories, (slot, value): &(Slot, Number<G>)| {
            let value = value.value(&Scene::new(ctx, fsm, memories, visits));
            if self.adds { slot.get(&memories.numbers) + value } else { value }
        };
        let Some((last, earlier)) = self.values.split_last() else { return };
        let spare = memories.numbers.len() - earlier.len();
        for (at, value) in (spare..).zip(earlier) {
            memories.numbers[at] = result(memories, value);
        }
        let value = result(memories, last);
        last.0.set(&mut memories.numbers, value);
        for (at, (slot, _)) in (spare..).zip(earlier) {
            let value = memories.numbers[at];
            slot.set(&mut memories.numbers, value);
        }
    }
}
