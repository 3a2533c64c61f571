//! One item of a list of actions.

use std::mem::swap;
use std::sync::Arc;

use crate::key::{BrainControl, BrainTypes};
use crate::memory::Memories;

/// An action with its parameters and the room for its memory.
pub(crate) struct Action<G: BrainTypes> {
    pub run: Run<G>,
    /// The same, if it changes nothing but the memories, so that `explain` may run it on a copy of those.
    pub rehearse: Option<Arc<Rehearse<G>>>,
}

pub(crate) type Run<G> = Box<
    dyn Fn(&mut Memories, &mut <G as BrainTypes>::Context<'_>, &mut BrainControl<'_, G>)
        + Send
        + Sync,
>;

type Rehearse<G> =
    dyn Fn(&mut Memories, &<G as BrainTypes>::Context<'_>, &BrainControl<'_, G>) + Send + Sync;

impl<G: BrainTypes> Action<G> {
    pub fn new(run: Run<G>) -> Self {
        Self { run, rehearse: None }
    }

    /// One that changes nothing but the memories.
    pub fn inner(
        run: impl Fn(&mut Memories, &G::Context<'_>, &BrainControl<'_, G>) + Send + Sync + 'static,
    ) -> Self {
        let run = Arc::new(run);
        Self {
            rehearse: Some(Arc::clone(&run) as _),
            run: Box::new(move |memories, ctx, fsm| run(memories, ctx, fsm)),
        }
    }

    /// One whose parameters name a memory. While it runs, the control has the numbers.
    pub fn with_numbers(run: Run<G>) -> Self {
        Self::new(Box::new(move |memories, ctx, fsm| {
            let mut loan = Loan { memories, fsm };
            loan.hand_over();
            run(loan.memories, ctx, loan.fsm);
        }))
    }
}

/// Takes the numbers back even if the action panics.
struct Loan<'l, 'm, G: BrainTypes> {
    memories: &'l mut Memories,
    fsm: &'l mut BrainControl<'m, G>,
}

impl<G: BrainTypes> Loan<'_, '_, G> {
    fn hand_over(&mut self) {
        swap(&mut self.memories.numbers, self.fsm.__lent_mut());
    }
}

impl<G: BrainTypes> Drop for Loan<'_, '_, G> {
    fn drop(&mut self) {
        self.hand_over();
    }
}
