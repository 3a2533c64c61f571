//! What can be asked of the engine, and by whom.

use super::{Route, Run};
use crate::base::hook::Hook;
use crate::base::id::{Owner, RuleId, StateId};
use crate::base::tuning::{inlined, keep_branch};
use crate::chart::Chart;
use crate::chart::data::{RuleKind, Target, Terms};
use crate::chart::fields::Value;
use crate::chart::key::FsmEnum;
use crate::run::visit::{FirstTurn, Queued};

/// Something for the engine to do.
#[derive(Clone, Copy, Debug)]
// The first is all zeros, which makes a control cheap to create.
#[repr(u8)]
pub(crate) enum Request {
    Stop,
    Start,
    Go(Verb, StateId),
    Push(Verb, StateId),
    Reset(Verb, StateId),
    /// Undoes the latest push in the place of this state, or else the latest within reach.
    Pop(Option<StateId>),
    Queue(StateId),
    /// Finishes whatever is over, now that the final state which asks is active.
    Conclude,
    EnableGlobal,
    DisableGlobal,
    /// Any request whose key is not in the chart.
    ForeignKey,
    /// A `finish` where no `done` applies.
    NoDone,
    /// A revert or a pop with nowhere to go. `on_exit` and `on_pause` record it, to be refused.
    Nowhere,
    /// What a rule with no target asks for.
    Stay,
    /// Stands for a hook's last request if that uses the stack, and so waits already.
    Moved,
}

/// A request, and the value of its target if that has fields. Those of a `done` are worked out when its turn comes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Order<V> {
    pub(crate) request: Request,
    pub(crate) fields: Option<V>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition<V> {
    pub(crate) verb: Verb,
    pub(crate) target: StateId,
    pub(crate) fields: Option<V>,
}

/// The method that asks for a transition, or that a rule or a timer acts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Set,
    Change,
    Revert,
    Finish,
}

/// What a request says about time. Most say nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    /// Under exact time, it was due this many nanoseconds ago.
    pub(crate) overdue: u64,
    /// A queued state waits for at most this many.
    pub(crate) within: Option<u64>,
}

/// Who made a request.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) owner: Owner,
    pub(crate) via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    Outside,
    Hook(Hook),
    /// An `on`, a `when`, or the timer of an `after`.
    Rule(RuleId),
    /// A timer that a hook set.
    Timer,
    /// A state that code has queued, and that had to wait.
    Queue,
    /// The same for a rule. An `Option` in the other would keep the compiler from following an origin.
    QueueOf(RuleId),
    /// A final state, or the last of the layers that were waited for.
    Ending,
}

/// A request that waits for its turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaitingRequest<V> {
    pub(crate) request: Request,
    pub(crate) fields: Option<V>,
    pub(crate) origin: Origin,
    pub(crate) timing: Timing,
    /// Counts hook calls, so that one hook's requests stay together.
    pub(super) batch: u32,
    /// How many hooks have a move that waits for it to be done.
    pub(super) depth: u16,
    /// An earlier request of its hook has been carried out, or it queues a state for after a move.
    pub(crate) never_lapses: bool,
}

/// What the running hook has done with its control. Most do nothing, which one byte shows.
#[derive(Clone, Copy, Debug)]
// `hook` and `flags` lie side by side, so that one store readies them.
#[repr(C)]
pub(crate) struct HookRequests<V> {
    pub(crate) hook: Hook,
    flags: u8,
    /// Means nothing without `REQUESTED`.
    last: Order<V>,
}

#[inlined]
impl Origin {
    pub(crate) const OUTSIDE: Self = Self { owner: Owner::Root, via: Via::Outside };

    pub(crate) fn hook(owner: Owner, hook: Hook) -> Self {
        Self { owner, via: Via::Hook(hook) }
    }

    /// `rule` is the `after` that set the timer, unless a hook did.
    pub(crate) fn timer(owner: Owner, rule: Option<RuleId>) -> Self {
        Self { owner, via: rule.map_or(Via::Timer, Via::Rule) }
    }

    pub(crate) fn queue(holder: StateId, queued: Queued) -> Self {
        Self { owner: holder.owner(), via: queued.rule.map_or(Via::Queue, Via::QueueOf) }
    }

    /// The rule that asks, or that queued the state.
    pub(crate) fn rule(self) -> Option<RuleId> {
        match self.via {
            Via::Rule(rule) | Via::QueueOf(rule) => Some(rule),
            _ => None,
        }
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// What a rule of `owner` asks for.
    pub(crate) fn rule_request(&self, owner: Owner, kind: RuleKind, rule: RuleId) -> Request {
        let to = self.chart.rule_data(rule).to;
        let brings_fields = E::__Value::EXISTS && to.state().and_then(E::__Value::cell).is_some();
        let terms =
            if E::__CONSTANT || kind != RuleKind::On { None } else { self.chart.terms(rule) };
        let restarts = match terms {
            Some(&Terms { restarts: Some(restarts), .. }) => restarts,
            _ => kind != RuleKind::When && (owner != Owner::Root || brings_fields),
        };
        let verb = if restarts { Verb::Set } else { Verb::Change };
        match to {
            Target::State(target) => Request::Go(verb, target),
            Target::Queue(target) if kind == RuleKind::When && self.is_active(target) => {
                Request::Go(Verb::Change, target)
            }
            other => self.rare_request(owner, verb, other),
        }
    }

    /// The same for an enum's many rules. Left to the compiler, it is inlined only once it has been simplified.
    #[inline]
    pub(crate) fn constant_request(&self, owner: Owner, kind: RuleKind, rule: RuleId) -> Request {
        self.rule_request(owner, kind, rule)
    }

    pub(crate) fn request_for(&self, asker: Owner, verb: Verb, to: Target<StateId>) -> Request {
        match to {
            Target::State(target) => Request::Go(verb, target),
            _ => self.rare_request(asker, verb, to),
        }
    }
}

impl<E: FsmEnum> Run<E> {
    #[cold]
    #[inline(never)]
    fn rare_request(&self, asker: Owner, verb: Verb, to: Target<StateId>) -> Request {
        match to {
            Target::State(target) => Request::Go(verb, target),
            Target::Push(target) => Request::Push(verb, target),
            Target::Reset(target) => Request::Reset(verb, target),
            Target::Restart(target) => Request::Go(Verb::Set, target),
            Target::Queue(target) => Request::Queue(target),
            Target::Pop => {
                self.top_to_pop(asker).map_or(Request::Nowhere, |it| Request::Pop(Some(it)))
            }
            Target::Finish => self.finish_request(asker),
            Target::Stay | Target::Undecided(_) => Request::Stay,
        }
    }

    /// What a revert by `asker` asks for, if there is a previous state.
    #[inline]
    pub(crate) fn revert_order(&self, asker: Owner) -> Option<Order<E::__Value>> {
        let previous = self.previous(asker)?;
        Some(Order { request: Request::Go(Verb::Revert, previous), fields: self.fields(previous) })
    }

    #[inline]
    pub(crate) fn finish_request(&self, asker: Owner) -> Request {
        let done = self.chart.done_of(asker);
        done.map_or(Request::NoDone, |(_, (_, to))| Request::Go(Verb::Finish, to))
    }

    /// The outermost states that `request` would leave, and enter or resume.
    pub(crate) fn route_of(&self, request: Request) -> Option<Route> {
        match request {
            Request::Reset(_, target) => self.reset_route(target),
            _ => self.route(request.target()?),
        }
    }

    /// The first visit that a timer has begun, and that `request` would leave before its first turn.
    pub(crate) fn owed_a_turn_before(&self, request: Request) -> Option<StateId> {
        let mut left = self.within(self.route_of(request)?.exited.owner());
        left.find(|&state| self.visit(state).first_turn == FirstTurn::Owed)
    }

    /// Whether a request would do nothing, since its target is active.
    #[inline(always)]
    pub(crate) fn is_idle(&self, request: Request) -> bool {
        use Request::{Go, Push, Reset};

        matches!(request, Go(Verb::Change, to) | Push(Verb::Change, to) | Reset(Verb::Change, to) if self.is_active(to))
    }
}

#[inlined]
impl<V> Order<V> {
    /// What `request` makes of the state of `value`.
    pub(crate) fn to<E: FsmEnum<__Value = V>>(
        value: E,
        chart: &Chart<E>,
        request: impl FnOnce(StateId) -> Request,
    ) -> Self {
        let request =
            if let Some(target) = chart.id(value) { request(target) } else { Request::ForeignKey };
        Self { request, fields: E::__fields(value) }
    }

    pub(crate) fn go<E: FsmEnum<__Value = V>>(verb: Verb, value: E, chart: &Chart<E>) -> Self {
        Self::to(value, chart, |target| Request::Go(verb, target))
    }
}

#[inlined]
impl<V> From<Request> for Order<V> {
    fn from(request: Request) -> Self {
        Self { request, fields: None }
    }
}

#[inlined]
impl Request {
    pub(crate) fn push(target: StateId) -> Self {
        Self::Push(Verb::Set, target)
    }

    pub(crate) fn reset(target: StateId) -> Self {
        Self::Reset(Verb::Set, target)
    }

    pub(crate) fn target(self) -> Option<StateId> {
        match self {
            Self::Go(_, target)
            | Self::Push(_, target)
            | Self::Reset(_, target)
            | Self::Pop(Some(target))
            | Self::Queue(target) => Some(target),
            _ => None,
        }
    }

    /// Whether it uses the stack.
    pub(crate) fn is_move(self) -> bool {
        matches!(self, Self::Push(..) | Self::Reset(..) | Self::Pop(_))
    }

    pub(crate) fn switches_global(self) -> bool {
        matches!(self, Self::EnableGlobal | Self::DisableGlobal)
    }
}

#[inlined]
#[allow(clippy::trivially_copy_pass_by_ref, reason = "a copy would load every field")]
impl<V: Value> HookRequests<V> {
    const REQUESTED: u8 = 1;
    /// The hook has added to what waits, or to its visit's plans.
    const MORE: u8 = 2;
    const PUSHED: u8 = 4;

    pub(crate) const NONE: Self =
        Self { hook: Hook::Enter, flags: 0, last: Order { request: Request::Stop, fields: None } };

    pub(crate) fn begin(&mut self, hook: Hook) {
        (self.hook, self.flags) = (hook, 0);
    }

    /// Whether the engine has anything to attend to.
    pub(crate) fn any(&self) -> bool {
        self.flags != 0
    }

    pub(crate) fn has_last(&self) -> bool {
        self.flags & Self::REQUESTED != 0
    }

    /// The last request for a transition or a stop.
    pub(crate) fn last(&self) -> Option<Request> {
        self.has_last().then_some(self.last.request)
    }

    /// The same, unless it waits already.
    pub(crate) fn last_to_wait(&self) -> Option<Order<V>> {
        self.has_last().then_some(self.last).filter(|it| !matches!(it.request, Request::Moved))
    }

    /// The transition that the hook requested, if it did nothing else, and its fields are known.
    pub(crate) fn lone_transition(&self) -> Option<Transition<V>> {
        match self.last {
            Order { request: Request::Go(Verb::Finish, to), fields: None }
                if V::cell(to).is_some() =>
            {
                None
            }
            Order { request: Request::Go(verb, target), fields }
                if self.flags == Self::REQUESTED =>
            {
                Some(Transition { verb, target, fields })
            }
            _ => None,
        }
    }

    pub(crate) fn set_last(&mut self, order: Order<V>) {
        keep_branch();
        (self.flags, self.last) = (self.flags | Self::REQUESTED, order);
    }

    /// The same, where the hook has done nothing. The compiler then knows all that there is to do.
    pub(crate) fn set_only(&mut self, order: Order<V>) {
        debug_assert!(!self.any());
        (self.flags, self.last) = (Self::REQUESTED, order);
    }

    pub(crate) fn has_pushed(&self) -> bool {
        self.flags & Self::PUSHED != 0
    }

    pub(crate) fn note_push(&mut self) {
        self.flags |= Self::PUSHED;
    }

    pub(crate) fn note_more(&mut self) {
        self.flags |= Self::MORE;
    }
}
