//! What waits within one call of the manager: requests, messages and the first error.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem::take;

use smallvec::SmallVec;

use super::Run;
use super::request::{HookRequests, Order, Origin, Request, Timing, WaitingRequest};
use crate::base::id::{Owner, StateId};
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::{FsmError, HookError, STEP_LIMIT};

/// How many requests, and how many messages, can wait without an allocation.
const INLINE: usize = 8;

/// One hook's requests run in this order, and only those of one stage override each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Transition,
    Global,
    Queue,
}

/// A depth, a batch, and a stage within it. Requests with the same one run together.
type Group = (Reverse<u16>, u32, Stage);

/// Most calls never create it.
pub(crate) struct Waiting<E: FsmEnum> {
    /// Sorted by group.
    requests: SmallVec<[WaitingRequest<E::__Value>; INLINE]>,
    messages: SmallVec<[E::Message; INLINE]>,
    /// Boxed, so that the outcome of an update fits in a register.
    error: Option<Box<FsmError<E>>>,
    /// What has gone wrong in the running hook.
    pub(crate) failures: Vec<HookFailure<E>>,
    /// That of the running hook.
    open_batch: u32,
    /// How overdue the transitions of the running hook are, in nanoseconds.
    open_overdue: u64,
    /// That of the requests that hooks make now.
    open_depth: u16,
    /// That of the request that is being carried out.
    running_batch: Option<u32>,
}

pub(crate) enum HookFailure<E: FsmEnum> {
    /// It has called `fail`.
    Own(HookError),
    Refused(FsmError<E>),
}

impl<V> WaitingRequest<V> {
    fn group(&self) -> Group {
        let stage = match self.request {
            request if request.switches_global() => Stage::Global,
            Request::Queue(_) => Stage::Queue,
            _ => Stage::Transition,
        };
        (Reverse(self.depth), self.batch, stage)
    }
}

/// Whether a hook's request takes the place of an earlier one in its stage.
fn replaces<E: FsmEnum>(new: Request, old: Request, chart: &Chart<E>) -> bool {
    match (new, old) {
        (Request::Stop, _) | (_, Request::Stop) => true,
        _ if new.is_move() || old.is_move() => false,
        _ => !new.target().zip(old.target()).is_some_and(|(a, b)| chart.in_different_layers(a, b)),
    }
}

impl<E: FsmEnum> Waiting<E> {
    /// What is in `holder`, created if need be.
    #[cold]
    pub(crate) fn open<'a>(holder: &'a mut Option<Self>, run: &mut Run<E>) -> &'a mut Self {
        holder.get_or_insert_with(|| {
            let spare = run
                .schedule
                .as_mut()
                .and_then(|it| it.spare_requests.as_mut()?.downcast_mut())
                .map(take);
            Self {
                requests: SmallVec::from_vec(spare.unwrap_or_default()),
                messages: SmallVec::new(),
                error: None,
                failures: Vec::new(),
                open_batch: 0,
                open_overdue: 0,
                open_depth: 0,
                running_batch: None,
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
            let (buffer, spare) =
                (take(requests).into_vec(), &mut run.schedule_mut().spare_requests);
            match spare.as_mut().and_then(|it| it.downcast_mut()) {
                Some(spare) => *spare = buffer,
                None => *spare = Some(Box::new(buffer)),
            }
        }
        let error = error.take();
        *holder = None;
        error
    }

    /// Adds the last request of a hook that is about to make another. It takes no control, which has to stay
    /// in registers.
    #[cold]
    #[inline(never)]
    pub(crate) fn keep(
        holder: &mut Option<Self>,
        run: &mut Run<E>,
        mut requests: HookRequests<E::__Value>,
        owner: Owner,
    ) -> HookRequests<E::__Value> {
        if let Some(last) = requests.last_to_wait()
            && !requests.hook.is_leaving()
        {
            requests.note_more();
            let origin = Origin::hook(owner, requests.hook);
            Self::open(holder, run).add(last, origin, Timing::default(), &run.chart);
        }
        requests
    }

    /// Notes that the running hook has asked for what cannot be done.
    #[cold]
    #[inline(never)]
    pub(crate) fn refuse(
        holder: &mut Option<Self>,
        run: &mut Run<E>,
        error: impl FnOnce(&Chart<E>) -> FsmError<E>,
    ) {
        let failure = HookFailure::Refused(error(&run.chart));
        Self::open(holder, run).failures.push(failure);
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

    /// Adds a request of the running hook, in place of those since its last move that it replaces.
    pub(crate) fn add(
        &mut self,
        Order { request, fields }: Order<E::__Value>,
        origin: Origin,
        timing: Timing,
        chart: &Chart<E>,
    ) -> &mut WaitingRequest<E::__Value> {
        let (batch, depth) = (self.open_batch, self.open_depth);
        let new =
            WaitingRequest { request, fields, origin, timing, batch, depth, never_lapses: false };
        let mut end = self.requests.partition_point(|old| old.group() <= new.group());
        for at in (0..end).rev() {
            let old = self.requests[at];
            if old.group() == new.group() && replaces(request, old.request, chart) {
                self.requests.remove(at);
                end -= 1;
            } else if old.group() != new.group() || old.request.is_move() {
                break;
            }
        }
        self.requests.insert(end, new);
        debug_assert!(self.requests.is_sorted_by_key(WaitingRequest::group));
        &mut self.requests[end]
    }

    /// Takes back the running hook's own `queue_state` calls.
    pub(crate) fn withdraw_queued(&mut self, is_withdrawn: impl Fn(StateId) -> bool) {
        self.requests.retain(|it| match it.request {
            Request::Queue(target) => it.batch != self.open_batch || !is_withdrawn(target),
            _ => true,
        });
    }

    /// Takes out a `queue_state` of the hook whose request is being carried out.
    pub(crate) fn take_queued_by_running_hook(&mut self) -> Option<WaitingRequest<E::__Value>> {
        let is_its = |it: &WaitingRequest<_>| {
            Some(it.batch) == self.running_batch && matches!(it.request, Request::Queue(_))
        };
        self.requests.iter().position(is_its).map(|at| self.requests.remove(at))
    }

    /// Says that the transitions of the running hook were due `nanos` ago.
    pub(crate) fn set_overdue(&mut self, nanos: u64) {
        self.open_overdue = nanos;
    }

    pub(crate) fn end_batch(&mut self) {
        if let overdue @ 1.. = take(&mut self.open_overdue) {
            let own = self.requests.iter_mut().filter(|it| it.batch == self.open_batch);
            own.for_each(|it| it.timing.overdue = overdue);
        }
        self.open_batch += 1;
    }

    pub(crate) fn next_request(&mut self) -> Option<WaitingRequest<E::__Value>> {
        (self.running_batch, self.open_depth) = (None, 0);
        let next = self.has_requests().then(|| self.requests.remove(0))?;
        let mut rest =
            self.requests.iter_mut().take_while(|it| it.group() == next.group()).peekable();
        // Between two moves, or a move and a transition, all that the first leads to comes first.
        let is_awaited =
            rest.peek().is_some_and(|it| it.request.is_move() || next.request.is_move());
        rest.for_each(|it| it.never_lapses = true);
        (self.running_batch, self.open_depth) =
            (Some(next.batch), next.depth + u16::from(is_awaited));
        Some(next)
    }

    /// Drops the requests of a visit that has ended, unless they have begun to run together. A
    /// switch of the global state never lapses.
    #[cold]
    pub(crate) fn lapse(&mut self, owner: Owner) {
        self.requests.retain(|it| {
            it.origin.owner != owner || it.request.switches_global() || it.never_lapses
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
