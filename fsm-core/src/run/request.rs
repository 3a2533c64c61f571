//! What can be asked of the engine, and by whom.

use crate::chart::Chart;
use crate::chart::data::EdgeId;
use crate::chart::node::{Index, NONE};
use crate::key::FsmKey;
use crate::state::Hook;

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

/// What one hook did with its control. One byte tells the engine whether to look any further.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Asked {
    // These two lie side by side, so that one store readies them for a hook.
    pub(crate) hook: Hook,
    bits: u8,
    /// Its last request, under `REQUEST`.
    last: Request,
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

#[allow(clippy::trivially_copy_pass_by_ref, reason = "a copy would load every field")]
impl Asked {
    const REQUEST: u8 = 1;
    /// Anything beyond one ordinary transition.
    const MORE: u8 = 2;

    pub(crate) const NOTHING: Self =
        Self { hook: Hook::Enter, bits: 0, last: Request { verb: Verb::Set, target: NONE } };

    #[inline(always)]
    pub(crate) fn begin(&mut self, hook: Hook) {
        (self.hook, self.bits) = (hook, 0);
    }

    #[inline(always)]
    pub(crate) fn is_nothing(&self) -> bool {
        self.bits == 0
    }

    #[inline(always)]
    pub(crate) fn request(&self) -> Option<Request> {
        (self.bits & Self::REQUEST != 0).then_some(self.last)
    }

    /// Whether the hook requested an ordinary transition, [`last`](Self::last), and nothing else.
    #[inline(always)]
    pub(crate) fn is_lone_transition(&self) -> bool {
        self.bits == Self::REQUEST
    }

    #[inline(always)]
    pub(crate) fn last(&self) -> Request {
        self.last
    }

    /// Records a request, and returns the one before it.
    #[inline(always)]
    pub(crate) fn replace(&mut self, request: Request) -> Option<Request> {
        // No instruction, but it keeps the hook's `if` a branch that most updates skip, where the
        // compiler would work out the request on every one.
        core::hint::black_box(());
        let earlier = self.request();
        let is_ordinary = matches!(request.verb, Verb::Set | Verb::Change | Verb::Revert);
        self.bits |= if is_ordinary { Self::REQUEST } else { Self::REQUEST | Self::MORE };
        self.last = request;
        earlier
    }

    /// Records that the hook added to the backlog or the agenda.
    #[inline(always)]
    pub(crate) fn note_more(&mut self) {
        self.bits |= Self::MORE;
    }
}
