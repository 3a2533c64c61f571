//! The actions that no file writes. They keep what conditions read and draws depend on.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{Owner, SLACK};

use super::Compiler;
use crate::behaviour::Action;
use crate::formula::{Formula, Scene};
use crate::key::BrainTypes;
use crate::memory::{Held, Lasts, Memory, Outer, Room, Usage, Visits, names};

/// That of a timer, so that six frames of `1s / 60` are 100 ms here too.
const TOLERANCE: Duration = Duration::from_nanos(SLACK);

/// What a `for` needs.
pub(super) struct Stopwatch<G: BrainTypes> {
    /// In place of the rule's own.
    pub condition: Formula<G>,
    /// Runs on each tick of the clock.
    pub sample: Action<G>,
    /// Runs when the rule is taken.
    pub restart: Action<G>,
}

impl Compiler<'_> {
    /// Room in the visit of the state that is being compiled.
    pub(super) fn room<M: Memory + Default>(&mut self, list: &str, call: &str) -> Room {
        self.planner.room::<M>(Lasts::Visit, Usage { list, call })
    }

    /// A state's entries are a memory of its parent's visit, so they end, pause and are saved with that.
    pub(super) fn count_visits<G: BrainTypes>(&mut self, owner: Owner, enter: &mut Vec<Action<G>>) {
        for child in std::mem::take(&mut self.counted[owner.index()]) {
            let room = self.room::<Visits>(names::VISITS, &self.names[child.index()]);
            self.visits[child.index()] = Some(room);
        }
        if let Some(room) = self.visits[owner.index()] {
            let count = Action::inner(move |memories, _, _| {
                if let Some(Visits(count)) = memories.get(room) {
                    *count = count.saturating_add(1);
                }
            });
            enter.insert(0, count);
        }
    }

    pub(super) fn stopwatch<G: BrainTypes>(
        &mut self,
        owner: Owner,
        condition: Formula<G>,
        time: Duration,
    ) -> Stopwatch<G> {
        let room = self.room::<Held>(names::FOR, &condition.to_string());
        let (inner, visits) = (Arc::new(condition), self.visits[owner.index()]);
        let least = if self.time.exact_time && time > TOLERANCE {
            time.saturating_sub(TOLERANCE)
        } else {
            time
        };
        Stopwatch {
            condition: Formula::Held { inner: Arc::clone(&inner), room, least, time },
            sample: Action::inner(move |memories, ctx, fsm| {
                let holds = inner.holds(Scene::new(ctx, fsm, memories, visits));
                // A state can have its turn in the update that enters it. And the explorer needs an end to the counting.
                let most = if owner == Owner::Root { time } else { time.min(fsm.time_in_state()) };
                if let Some(Held(held)) = memories.get(room) {
                    *held = if holds {
                        held.saturating_add(fsm.dt()).min(most)
                    } else {
                        Duration::ZERO
                    };
                }
            }),
            restart: Action::inner(move |memories, _, _| memories.forget(&[room])),
        }
    }

    /// A part's memories start afresh with its host. A visit that is pushed over another gives them back as it ends.
    pub(super) fn renew_memories<G: BrainTypes>(
        &mut self,
        memories: Range<usize>,
        enter: &mut Vec<Action<G>>,
        exit: &mut Vec<Action<G>>,
    ) {
        if memories.is_empty() {
            return;
        }
        let numbers = &self.numbers.declared()[memories];
        let renewed: Arc<[_]> = numbers
            .iter()
            .map(|it| (it.slot, it.start, self.room::<Outer>(names::OUTER, &it.saved_as)))
            .collect();
        let same = Arc::clone(&renewed);
        let renew = Action::inner(move |memories, _, fsm| {
            for &(slot, start, room) in &*same {
                let earlier = slot.get(&memories.numbers);
                if fsm.visit_depth() > 0
                    && let Some(Outer(outer)) = memories.get(room)
                {
                    *outer = earlier;
                }
                slot.set(&mut memories.numbers, start);
            }
        });
        enter.insert(0, renew);
        exit.push(Action::inner(move |memories, _, _| {
            for &(slot, _, room) in &*renewed {
                if let Some(&Outer(outer)) = memories.peek(room) {
                    slot.set(&mut memories.numbers, outer);
                }
            }
        }));
    }
}

/// On entry as well as on exit, because one that is not saved outlives a restore that ends its visit.
pub(super) fn forget_between_visits<G: BrainTypes>(
    rooms: Vec<Room>,
    enter: &mut Vec<Action<G>>,
    exit: &mut Vec<Action<G>>,
) {
    if !rooms.is_empty() {
        let same = rooms.clone();
        enter.insert(0, Action::inner(move |memories, _, _| memories.forget(&same)));
        exit.push(Action::inner(move |memories, _, _| memories.forget(&rooms)));
    }
}
