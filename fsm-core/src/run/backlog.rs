//! What waits within one call of the manager. Most calls never create it.

use core::mem::take;

use smallvec::SmallVec;

use super::Run;
use crate::chart::Chart;
use crate::chart::data::EdgeId;
use crate::chart::node::{Index, NONE};
use crate::error::{FsmError, STEP_LIMIT};
use crate::key::FsmKey;
use crate::state::Hook;

/// How many requests, and how many messages, can wait without an allocation.
const INLINE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Set,
    Change,
    Revert,
    /// Has no target if no `done` applies.
    Finish,
    Stop,
    /// Any request whose key is not in the chart.
    Foreign,
    EnableGlobal,
    DisableGlobal,
    Queue,
}

/// Something for the engine to do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub(crate) verb: Verb,
    pub(crate) target: Index,
}

/// Who made a request.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) owner: Index,
    pub(crate) via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    Outside,
    Hook(Hook),
    Rule(EdgeId),
    Timer,
    Queue,
}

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
    error: Option<FsmError<E>>,
    open_batch: u32,
    running_batch: Option<u32>,
}

impl Request {
    #[inline(always)]
    pub(crate) fn new(verb: Verb) -> Self {
        Self { verb, target: NONE }
    }

    #[inline(always)]
    pub(crate) fn to_key<E: FsmKey>(verb: Verb, key: E, chart: &Chart<E>) -> Self {
        chart.index(key).map_or(Self::new(Verb::Foreign), |target| Self { verb, target })
    }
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
                running_batch: None,
            }
        })
    }

    /// Ends the call, with its first error.
    #[cold]
    pub(crate) fn close(place: &mut Option<Self>, run: &mut Run<E>) -> Option<FsmError<E>> {
        let backlog = place.as_mut()?;
        if backlog.asks.spilled() {
            run.agenda_mut().spare_asks = take(&mut backlog.asks).into_vec();
        }
        let error = backlog.error.take();
        *place = None;
        error
    }

    pub(crate) fn fail(&mut self, error: FsmError<E>) {
        self.error.get_or_insert(error);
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
        self.running_batch = ask.map(|ask| ask.batch);
        ask
    }

    /// Drops the requests of a visit that has ended, unless they have begun to run together.
    #[cold]
    pub(crate) fn lapse(&mut self, owner: Index) {
        let running = self.running_batch;
        self.asks.retain(|ask| {
            ask.origin.owner != owner
                || match ask.place() {
                    (batch, Stage::Transition) => running == Some(batch),
                    (_, Stage::Global) => true,
                    (_, Stage::Queue) => false,
                }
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
