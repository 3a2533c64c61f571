//! What waits within one call of the manager. Most calls never create it.

use alloc::boxed::Box;
use core::mem::take;

use smallvec::SmallVec;

use super::Run;
use super::request::{Origin, Request, Verb};
use crate::chart::Chart;
use crate::chart::node::Index;
use crate::error::{FsmError, STEP_LIMIT};
use crate::key::FsmKey;

/// How many requests, and how many messages, can wait without an allocation.
const INLINE: usize = 8;

/// A request that waits for its turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub(crate) request: Request,
    pub(crate) origin: Origin,
    /// Counts hook calls, so that one hook's requests stay together.
    batch: u32,
}

/// One hook's requests run in this order, and only those of one stage override each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Transition,
    Global,
    Queue,
}

pub(crate) struct Backlog<E: FsmKey> {
    asks: SmallVec<[Ask; INLINE]>,
    messages: SmallVec<[E::Message; INLINE]>,
    /// Boxed, so that the outcome of an update fits in a register.
    error: Option<Box<FsmError<E>>>,
    open_batch: u32,
    /// The place of the request that is being carried out.
    running: Option<(u32, Stage)>,
}

impl Ask {
    fn place(&self) -> (u32, Stage) {
        let stage = match self.request.verb {
            Verb::EnableGlobal | Verb::DisableGlobal => Stage::Global,
            Verb::Queue => Stage::Queue,
            _ => Stage::Transition,
        };
        (self.batch, stage)
    }
}

impl<E: FsmKey> Backlog<E> {
    /// The backlog in `place`, created if need be.
    #[cold]
    pub(crate) fn open<'a>(place: &'a mut Option<Self>, run: &mut Run<E>) -> &'a mut Self {
        place.get_or_insert_with(|| {
            let spare = run.agenda.as_mut().map(|agenda| take(&mut agenda.spare_asks));
            Self {
                asks: SmallVec::from_vec(spare.unwrap_or_default()),
                messages: SmallVec::new(),
                error: None,
                open_batch: 0,
                running: None,
            }
        })
    }

    /// Leaves a buffer that has grown for the next call, and returns the first error.
    pub(crate) fn close(&mut self, run: &mut Run<E>) -> Option<Box<FsmError<E>>> {
        if self.asks.spilled() {
            run.agenda_mut().spare_asks = take(&mut self.asks).into_vec();
        }
        self.error.take()
    }

    pub(crate) fn fail(&mut self, error: FsmError<E>) {
        self.error.get_or_insert_with(|| Box::new(error));
    }

    pub(crate) fn drop_waiting(&mut self) {
        self.asks.clear();
        self.messages.clear();
    }

    /// Adds a request of the running hook. The last wins, except across layers.
    pub(crate) fn ask(&mut self, request: Request, origin: Origin, chart: &Chart<E>) {
        let new = Ask { request, origin, batch: self.open_batch };
        self.asks.retain(|old| {
            old.place() != new.place()
                || chart.in_different_layers(old.request.target, request.target)
        });
        self.asks.insert(self.asks.partition_point(|old| old.place() <= new.place()), new);
    }

    /// Takes back the running hook's own `queue_state` calls.
    pub(crate) fn withdraw_queued(&mut self, withdrawn: impl Fn(Index) -> bool) {
        let place = (self.open_batch, Stage::Queue);
        self.asks.retain(|ask| ask.place() != place || !withdrawn(ask.request.target));
    }

    pub(crate) fn end_batch(&mut self) {
        self.open_batch += 1;
    }

    pub(crate) fn next_ask(&mut self) -> Option<Ask> {
        let ask = (!self.asks.is_empty()).then(|| self.asks.remove(0));
        self.running = ask.map(|ask| ask.place());
        ask
    }

    /// Drops the requests of a visit that has ended, unless they have begun to run together.
    #[cold]
    pub(crate) fn lapse(&mut self, owner: Index) {
        self.asks.retain(|ask| {
            ask.origin.owner != owner
                || ask.place().1 == Stage::Global
                || self.running == Some(ask.place())
        });
    }

    pub(crate) fn send(&mut self, message: E::Message) {
        // The call ends before it reaches any more than these.
        if self.messages.len() <= usize::from(STEP_LIMIT) {
            self.messages.push(message);
        }
    }

    pub(crate) fn next_message(&mut self) -> Option<E::Message> {
        (!self.messages.is_empty()).then(|| self.messages.remove(0))
    }
}
