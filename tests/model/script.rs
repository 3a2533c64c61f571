//! What the model and the engine are both told to do, and what both must report.

use std::cell::RefCell;
use std::time::Duration;

use crate::chart::{Message, Question, ROOT, State, States, Target, Value, Values};

/// One call of the manager, with what the hooks do during it.
#[derive(Clone, Debug)]
pub struct Step {
    pub call: Call,
    /// The first hook or closure to run takes the first, and so on. Hooks past the end do nothing.
    pub reactions: Vec<Reaction>,
    /// The reactions start over when they run out.
    pub endless: bool,
    /// What `when` rules read.
    pub flags: [bool; 2],
    /// The state that a `Question` is about.
    pub subject: State,
}

impl From<Call> for Step {
    fn from(call: Call) -> Self {
        Self { call, reactions: vec![], endless: false, flags: [false; 2], subject: ROOT + 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Start,
    Stop,
    Update(Hook, Duration),
    Set(State),
    Change(State),
    Push(State),
    Pop,
    Reset(State),
    Pause,
    Resume,
    /// With the limit of a `queue_state_for`.
    Queue(State, Option<Duration>),
    CancelQueued,
    CancelTimers,
    CancelTimer(Target),
    ClearCooldown(State),
    SetFields(State),
    Settle,
    Revert,
    EnableGlobal(bool),
    Send(Message),
    Edit(Edit),
}

impl Call {
    /// Whether every active state has been entered or resumed by its end. Some have no context with
    /// which to run a hook.
    pub fn leaves_no_hook_owed(self) -> bool {
        match self {
            Self::Pause
            | Self::CancelQueued
            | Self::CancelTimers
            | Self::CancelTimer(_)
            | Self::SetFields(_)
            | Self::ClearCooldown(_) => false,
            Self::Edit(edit) => edit == Edit::SetGlobal,
            _ => true,
        }
    }
}

/// The calls that only boxed states have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Add(State),
    Replace(State),
    Remove(State),
    SetGlobal,
}

#[derive(Clone, Debug)]
pub struct Reaction {
    pub actions: Vec<Action>,
    /// The hook handles the message, or refuses to exit.
    pub objects: bool,
    /// What the closure of an `after` or a cooldown returns.
    pub delay: Duration,
}

impl Default for Reaction {
    /// The delay is well over the slack, so that a ring of timers ends with the script.
    fn default() -> Self {
        Self { actions: vec![], objects: false, delay: Duration::from_millis(2) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Set(State),
    Change(State),
    Push(State),
    Pop,
    Reset(State),
    Revert,
    Finish,
    Stop,
    SetAfter(State, Duration),
    CancelTimers,
    CancelTimer(Target),
    ClearCooldown(State),
    SetFields(State),
    Queue(State, Option<Duration>),
    CancelQueued,
    Send(Message),
    EnableGlobal(bool),
    Fail,
}

/// A method of a state, or a closure in a rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Enter,
    Update,
    FixedUpdate,
    LateUpdate,
    Exit,
    Message,
    CanExit,
    Pause,
    Resume,
    /// Of a `when`, or the guard of an `on` or an `after`.
    Condition,
    After,
    Within,
    Cooldown,
}

impl Hook {
    pub fn is_closure(self) -> bool {
        matches!(self, Self::Condition | Self::After | Self::Within | Self::Cooldown)
    }
}

/// All that one hook could read.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    pub hook: Hook,
    pub own: State,
    pub depth: usize,
    pub place: Place,
    pub next: Option<State>,
    pub queued: Option<State>,
    /// Those of `next` and of `queued`.
    pub coming_values: [Option<Value>; 2],
    pub message: Option<Message>,
    pub dt: Duration,
}

/// What both a hook and the manager can tell.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub current: Option<State>,
    pub previous: Option<State>,
    pub time: Duration,
    /// Each state for which `is_in` holds, with its `current_in`.
    pub active: Vec<(State, State)>,
    /// Each state whose `cooldown_left` is not zero.
    pub cooling: Vec<(State, Duration)>,
    pub paused: Vec<State>,
    /// Those of the active states.
    pub values: Values,
    pub paused_values: Vec<Value>,
    pub previous_value: Option<Value>,
}

/// What the manager tells between calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub place: Place,
    pub standing: Standing,
}

/// What the manager's view shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    /// Each active state with its time and its previous state.
    pub visits: Vec<(State, Duration, Option<State>)>,
    /// Owner, target and time left, in the order they would fire.
    pub timers: Vec<(State, Target, Duration)>,
    /// The state waited for, the target, and the time left.
    pub queued: Vec<(State, State, Option<Duration>)>,
    pub cooldowns: Vec<(State, Duration)>,
    /// The position of its push, the state, and its time.
    pub paused: Vec<(usize, State, Duration)>,
    pub global_enabled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    NotStarted,
    NotRegistered(State),
    AlreadyRegistered(State),
    StateActive(State),
    StatePaused(State),
    Undeclared { from: State, to: State },
    RequestInExit(State),
    RequestInPause(State),
    NoDone(State),
    StackFull(State),
    NeedsFields { state: State, to: State },
    NotActive(State),
    ConflictingTimers { state: State, to: State },
    Failed(State, Hook),
    TransitionLoop,
}

/// True for a message that was handled, or a state that was replaced.
pub type Outcome = Result<bool, Error>;

/// What an observer is told, hooks aside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Start,
    Transition {
        from: State,
        to: Option<State>,
        target: Option<Target>,
        values: [Option<Value>; 2],
    },
    Refused(Error),
    Failed(Error),
    Expired {
        state: State,
        to: State,
    },
    Message(Message),
}

/// The context of one call: it hands out the reactions and logs the hooks.
#[derive(Debug)]
pub struct World {
    pub step: Step,
    /// In a cell, because `can_exit` shares its context.
    pub log: RefCell<Vec<Sight>>,
    /// Once the log is longer than this, a closure that computes a delay panics.
    pub fuse: Option<usize>,
    /// These cannot exit, whatever the reactions say.
    pub stubborn: States,
}

impl World {
    pub fn new(step: &Step) -> Self {
        Self { step: step.clone(), log: RefCell::default(), fuse: None, stubborn: States::new() }
    }

    pub fn idle() -> Self {
        Self::new(&Call::Start.into())
    }

    pub fn react(&self, sight: Sight) -> Reaction {
        let mut log = self.log.borrow_mut();
        let Step { reactions, endless, .. } = &self.step;
        let turn = if *endless { log.len() % reactions.len() } else { log.len() };
        log.push(sight);
        reactions.get(turn).cloned().unwrap_or_default()
    }

    pub fn answer(&self, question: Question, sight: Sight) -> bool {
        let (place, subject) = (&sight.place, self.step.subject);
        let holds = match question {
            Question::SubjectIsActive => place.active.iter().any(|it| it.0 == subject),
            Question::SubjectIsReady => place.cooling.iter().all(|it| it.0 != subject),
            Question::OwnerHasWaited => place.time >= Duration::from_millis(2),
            Question::OwnerIsCurrent => place.current == Some(sight.own),
        };
        self.react(sight);
        holds && !self.has_lost_patience()
    }

    /// The value for a state with fields. It changes with each hook, so it shows when it was taken.
    pub fn stamp(&self, nth_action: usize) -> Value {
        Value::try_from((self.step.subject + nth_action * (1 + self.log.borrow().len())) % 3)
            .unwrap()
    }

    pub fn flag(&self, flag: usize) -> bool {
        self.step.flags[flag] && !self.has_lost_patience()
    }

    /// Conditions stop holding after a while, or many a `settle` would take 10,000 steps.
    fn has_lost_patience(&self) -> bool {
        self.step.call == Call::Settle && !self.step.endless && self.log.borrow().len() > 40
    }
}
