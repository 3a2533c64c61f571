//! Watching a machine: what it does, through an [`FsmObserver`], and how it stands, through an
//! [`FsmView`].

mod facts;
mod relay;
mod text;
#[cfg(all(feature = "tracing", target_has_atomic = "ptr"))]
mod tracer;
mod view;

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

pub(crate) use self::relay::Relay;
#[cfg(all(feature = "tracing", target_has_atomic = "ptr"))]
pub use self::tracer::Tracer;
pub use self::view::{CooldownInfo, FsmView, PausedInfo, QueuedInfo, TimerInfo};
use crate::base::hook::Hook;
use crate::chart::facts::InnerEvent;
pub use crate::chart::inner::InnerState;
use crate::chart::key::FsmEnum;
use crate::chart::{Chart, Rule, Target};
use crate::error::FsmError;

/// Sees everything that a machine does, in order.
///
/// The observer is part of the manager's type, so the default, `()`, costs nothing. An `Option` of
/// an observer can be switched while the game runs, and a pair feeds two.
///
/// ```
/// use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
/// use fsm_core::prelude::*;
///
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # #[fsm(state = ())]
/// # enum Door { Shut, Open }
/// struct Count(u32);
///
/// impl<E: FsmKey> FsmObserver<E> for Count {
///     fn observe(&mut self, event: &FsmEvent<'_, E>, _: FsmView<'_, E>) {
///         self.0 += u32::from(matches!(event, FsmEvent::Transition { .. }));
///     }
/// }
///
/// let mut fsm = FsmManager::<Door>::new().with_observer(Count(0));
/// fsm.start(&mut ())?;
/// fsm.set_current_state(&mut (), Door::Open)?;
/// assert_eq!(fsm.observer().0, 2);
/// # Ok::<(), FsmError<Door>>(())
/// ```
pub trait FsmObserver<E: FsmEnum> {
    /// Is told of one event, with the machine as it stands at that moment.
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>);

    /// While this is false, the engine need not put events together.
    #[inline(always)]
    fn is_listening(&self) -> bool {
        true
    }

    /// While this is false, an update may leave out the events that every update has: its tick, its hooks and its end.
    #[doc(hidden)]
    #[inline(always)]
    fn __hears_turns(&self) -> bool {
        true
    }
}

/// What has happened to the state of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegistryEdit {
    /// It has a new one: `add_state`, `replace_state` or `set_global_state`.
    Put,
    /// It has none: `remove_state`.
    Removed,
}

/// Something that a machine does. A state of `None` is the global state, unless it says otherwise.
#[derive(Debug)]
#[non_exhaustive]
pub enum FsmEvent<'a, E: FsmEnum> {
    /// The clock has advanced.
    #[non_exhaustive]
    Tick {
        /// By how much.
        dt: Duration,
    },
    /// A state is about to be entered, updated, offered a message, paused, resumed or exited. A parent
    /// counts even if nothing is registered for it; `can_exit` is not reported.
    #[non_exhaustive]
    Hook {
        /// Whose hook it is.
        state: Option<E>,
        /// Which hook.
        hook: Hook,
    },
    /// A transition begins. Its exits and entries follow.
    #[non_exhaustive]
    Transition {
        /// The first leaf that it exits; `None` for a start.
        from: Option<E>,
        /// Where it leads, and whether it is a push, a pop or a reset; `None` for a stop.
        to: Option<Target<E>>,
        /// For a pop, which names no state, the first leaf that it resumes.
        resumed: Option<E>,
        /// Who asked for it.
        cause: Cause<E::Key>,
        /// The declared transition that it takes, if any. For a state that had to wait, it is the rule that
        /// queued it.
        rule: Option<Rule<'a, E::Key>>,
    },
    /// A queued transition has to wait, for `can_exit` or for its target's cooldown.
    #[non_exhaustive]
    Queued {
        /// The outermost state that it would exit.
        state: E,
        /// Its target.
        to: E,
        /// The rule that has queued it, if one has.
        rule: Option<Rule<'a, E::Key>>,
    },
    /// A request is refused. The call returns only its first error; the observer sees them all.
    #[non_exhaustive]
    Refused {
        /// The target, if the request has one.
        to: Option<E::Key>,
        /// Who asked for it.
        cause: Cause<E::Key>,
        /// Why it is refused.
        error: &'a FsmError<E>,
    },
    /// The delivery of a message begins.
    #[non_exhaustive]
    Message {
        /// The message.
        message: &'a E::Message,
    },
    /// A state's `on_message` has handled a message. An `on` rule shows in its transition instead.
    #[non_exhaustive]
    Handled {
        /// Whose hook it is.
        state: Option<E>,
        /// The message.
        message: &'a E::Message,
    },
    /// The delivery of a message ends with nobody having handled it.
    #[non_exhaustive]
    Unhandled {
        /// The message.
        message: &'a E::Message,
    },
    /// The machine has been restored from a snapshot. It comes first in the next call.
    #[non_exhaustive]
    Restored,
    /// The machine has moved onto another chart, as when a brain is reloaded. It comes after the
    /// exits under the old chart, and before the entries under the new.
    #[non_exhaustive]
    Reloaded,
    /// A queued transition is dropped, since the time that `queue_state_for` gave it has passed. So is one that
    /// would replace another, if its target's cooldown will outlast that time.
    #[non_exhaustive]
    Expired {
        /// The outermost state that it waited for.
        state: E,
        /// Its target.
        to: E,
    },
    /// A hook has called `fail`. The call returns only its first error; the observer sees them all.
    #[non_exhaustive]
    Failed {
        /// An [`FsmError::Failed`], which says whose hook it was.
        error: &'a FsmError<E>,
    },
    /// A state of a [`SubMachine`](crate::SubMachine) has been entered, paused, resumed or exited. It
    /// comes after the hook in which that happened.
    #[non_exhaustive]
    Inner {
        /// The state that runs the machine.
        state: Option<E>,
        /// The inner state.
        inner: &'a InnerState,
        /// Which of the four.
        hook: Hook,
    },
    /// A rule is taken that has no transition of its own: one that leads to `finish()`, or a brain's that
    /// only runs actions.
    #[non_exhaustive]
    Acted {
        /// The rule.
        rule: Rule<'a, E::Key>,
    },
    /// A boxed state has been put under a key, or taken out.
    #[non_exhaustive]
    Registry {
        /// The key.
        state: Option<E::Key>,
        /// What has happened to its state.
        edit: RegistryEdit,
    },
    /// A call of the manager has ended. The view shows the machine as the call has left it, with what
    /// has no event of its own, such as a timer that a hook has set.
    #[non_exhaustive]
    CallEnded,
    /// A sub-machine has done something. It is told only once the view has been asked for its facts.
    #[doc(hidden)]
    __Inner { event: &'a InnerEvent },
}

#[allow(clippy::expl_impl_clone_on_copy, reason = "a derive would ask it of the message")]
impl<E: FsmEnum> Clone for FsmEvent<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: FsmEnum> Copy for FsmEvent<'_, E> {}

/// Who asked for a transition. A state of `None` is the global state, or a rule from anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause<E> {
    /// A call of the manager.
    Outside,
    /// The code of a hook.
    #[non_exhaustive]
    Hook {
        /// Whose hook it is.
        state: Option<E>,
        /// Which hook.
        hook: Hook,
    },
    /// An `on` rule.
    #[non_exhaustive]
    MessageRule {
        /// Whose rule it is.
        state: Option<E>,
    },
    /// A `when` rule.
    #[non_exhaustive]
    WhenRule {
        /// Whose rule it is.
        state: Option<E>,
    },
    /// A timer, declared or set by a hook.
    #[non_exhaustive]
    Timer {
        /// Whose timer it is.
        state: Option<E>,
    },
    /// A queued transition that had to wait.
    #[non_exhaustive]
    Queue {
        /// The outermost state that it waited for.
        state: Option<E>,
    },
    /// A state that is over, since a final child of it is active or its layers are over.
    #[non_exhaustive]
    Ending {
        /// The state that is over.
        state: Option<E>,
    },
}

impl<K> Cause<K> {
    /// The cause in words, such as `on_update of Chase`.
    pub fn display<E: FsmEnum<Key = K>>(self, chart: &Chart<E>) -> impl fmt::Display {
        CauseDisplay(self, chart)
    }

    /// Where a tool draws a transition from: the state that asked for it, or else the `leaf` that it exits.
    #[doc(hidden)]
    pub fn __source(self, leaf: K) -> Option<K> {
        match self {
            Self::Outside => Some(leaf),
            Self::Hook { state, .. }
            | Self::MessageRule { state }
            | Self::WhenRule { state }
            | Self::Timer { state }
            | Self::Queue { state }
            | Self::Ending { state } => state,
        }
    }
}

struct CauseDisplay<'a, E: FsmEnum>(Cause<E::Key>, &'a Chart<E>);

impl<E: FsmEnum> fmt::Display for CauseDisplay<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |state: Option<E::Key>| state.map_or("the global state", |it| self.1.name(it));
        match self.0 {
            Cause::Outside => f.write_str("a call from outside"),
            Cause::Hook { state, hook } => write!(f, "{hook} of {}", name(state)),
            Cause::MessageRule { state: None } | Cause::WhenRule { state: None } => {
                f.write_str("a rule from anywhere")
            }
            Cause::MessageRule { state } | Cause::WhenRule { state } => {
                write!(f, "a rule of {}", name(state))
            }
            Cause::Timer { state } => write!(f, "a timer of {}", name(state)),
            Cause::Queue { state } => write!(f, "the queue of {}", name(state)),
            Cause::Ending { state } => write!(f, "the end of {}", name(state)),
        }
    }
}

impl<E: FsmEnum> FsmObserver<E> for () {
    #[inline(always)]
    fn observe(&mut self, _: &FsmEvent<'_, E>, _: FsmView<'_, E>) {}

    #[inline(always)]
    fn is_listening(&self) -> bool {
        false
    }
}

impl<E: FsmEnum, O: FsmObserver<E>> FsmObserver<E> for Option<O> {
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        if let Some(observer) = self {
            observer.observe(event, machine);
        }
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.as_ref().is_some_and(O::is_listening)
    }
}

impl<E: FsmEnum, A: FsmObserver<E>, B: FsmObserver<E>> FsmObserver<E> for (A, B) {
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        if self.0.is_listening() {
            self.0.observe(event, machine);
        }
        if self.1.is_listening() {
            self.1.observe(event, machine);
        }
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.0.is_listening() || self.1.is_listening()
    }
}

macro_rules! impl_for_pointers {
    ($($pointer:ty),*) => {$(
        impl<E: FsmEnum, O: FsmObserver<E> + ?Sized> FsmObserver<E> for $pointer {
            fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
                O::observe(self, event, machine);
            }

            #[inline]
            fn is_listening(&self) -> bool {
                O::is_listening(self)
            }
        }
    )*};
}

impl_for_pointers!(&mut O, Box<O>);
