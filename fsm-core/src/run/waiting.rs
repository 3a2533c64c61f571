//! What waits within one call of the manager: requests, messages and the first error.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::take;

use smallvec::SmallVec;

use super::Run;
use super::request::{Origin, Request, Timing, WaitingRequest};
use crate::chart::Chart;
use crate::error::{FsmError, HookError, STEP_LIMIT};
use crate::id::{Owner, StateId};
use crate::key::FsmKey;

/// How many requests, and how many messages, can wait without an allocation.
const INLINE: usize = 8;

/// One hook's requests run in this order, and only those of one stage override each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Transition,
    Global,
    Queue,
}

/// A batch, and a stage within it. Requests with the same one run together.
type Group = (u32, Stage);

/// Most calls never create it.
pub(crate) struct Waiting<E: FsmKey> {
    /// Sorted by group.
    requests: SmallVec<[WaitingRequest; INLINE]>,
    messages: SmallVec<[E::Message; INLINE]>,
    /// Boxed, so that the outcome of an update fits in a register.
    error: Option<Box<FsmError<E>>>,
    /// What the running hook has passed to `fail`.
    pub(crate) failures: Vec<HookError>,
    /// That of the running hook.
    open_batch: u32,
    /// How overdue the transitions of the running hook are, in nanoseconds.
    open_overdue: u64,
    /// That of the request that is being carried out.
    running: Option<Group>,
}

impl WaitingRequest {
    fn group(&self) -> Group {
        let stage = match self.request {
            request if request.switches_global() => Stage::Global,
            Request::Queue(_) => Stage::Queue,
            _ => Stage::Transition,
        };
        (self.batch, stage)
    }
}

impl<E: FsmKey> Waiting<E> {
    /// What is in `holder`, created if need be.
    #[cold]
    pub(crate) fn open<'a>(holder: &'a mut Option<Self>, run: &mut Run<E>) -> &'a mut Self {
        holder.get_or_insert_with(|| {
            let spare = run.schedule.as_mut().map(|schedule| take(&mut schedule.spare_requests));
            Self {
                requests: SmallVec::from_vec(spare.unwrap_or_default()),
                messages: SmallVec::new(),
                error: None,
                failures: Vec::new(),
                open_batch: 0,
                open_overdue: 0,
                running: None,
            }
        })
    }

    /// Empties `holder`, and returns the first error. A buffer that has grown is left for the next
    /// call.
    #[cold]
    pub(crate) fn close(holder: &mut Option<Self>, run: &mut Run<E>) -> Option<Box<FsmError<E>>> {
        let Self { requests, messages, error, .. } = holder.as_mut()?;
        debug_assert!(requests.is_empty() && messages.is_empty(), "nothing outlasts a call");
        if requests.spilled() {
            run.schedule_mut().spare_requests = take(requests).into_vec();
        }
        let error = error.take();
        *holder = None;
        error
    }

    pub(crate) fn fail(&mut self, error: FsmError<E>) {
        self.error.get_or_insert_with(|| Box::new(error));
    }

    /// Drops the requests and the messages.
    pub(crate) fn clear(&mut self) {
        self.requests.clear();
        self.messages.clear();
    }

    pub(crate) fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    /// Adds a request of the running hook. The last wins, except across layers.
    pub(crate) fn add(
        &mut self,
        request: Request,
        origin: Origin,
        timing: Timing,
        chart: &Chart<E>,
    ) {
        let new = WaitingRequest { request, origin, timing, batch: self.open_batch };
        self.requests.retain(|old| {
            let targets = old.request.target().zip(request.target());
            old.group() != new.group()
                || targets.is_some_and(|(a, b)| chart.in_different_layers(a, b))
        });
        self.requests.insert(self.requests.partition_point(|old| old.group() <= new.group()), new);
        debug_assert!(self.requests.is_sorted_by_key(WaitingRequest::group));
    }

    /// Takes back the running hook's own `queue_state` calls.
    pub(crate) fn withdraw_queued(&mut self, is_withdrawn: impl Fn(StateId) -> bool) {
        self.requests.retain(|it| match it.request {
            Request::Queue(target) => it.batch != self.open_batch || !is_withdrawn(target),
            _ => true,
        });
    }

    /// Says that the transitions of the running hook were due `nanos` ago.
    pub(crate) fn set_overdue(&mut self, nanos: u64) {
        self.open_overdue = nanos;
    }

    pub(crate) fn end_batch(&mut self) {
        if let overdue @ 1.. = take(&mut self.open_overdue) {
            let group = (self.open_batch, Stage::Transition);
            let transitions = self.requests.iter_mut().filter(|it| it.group() == group);
            transitions.for_each(|it| it.timing = Timing::Overdue(overdue));
        }
        self.open_batch += 1;
    }

    pub(crate) fn next_request(&mut self) -> Option<WaitingRequest> {
        let next = self.has_requests().then(|| self.requests.remove(0));
        self.running = next.map(|it| it.group());
        next
    }

    /// Drops the requests of a visit that has ended, unless they have begun to run together. A
    /// switch of the global state never lapses.
    #[cold]
    pub(crate) fn lapse(&mut self, owner: Owner) {
        self.requests.retain(|it| {
            it.origin.owner != owner
                || it.request.switches_global()
                || self.running == Some(it.group())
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
