//! The rules of `docs/rules.md`, written to be read: sets of states, recomputed on every question.
//!
//! Nothing in this module uses `fsm_core`.

mod calls;
mod endings;
mod fields;
mod hooks;
mod queue;
mod reading;
mod rules;
mod stack;
mod time;
mod transitions;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use self::stack::Push;
use crate::chart::{Chart, Message, Question, ROOT, State, States, Target, Value, Values};
use crate::coverage::{Case, Coverage};
use crate::script::{Error, Event, World};

pub struct Model<'a> {
    chart: &'a Chart,
    /// With the root, if there is a global state.
    pub registered: States,
    /// It has been started or stopped.
    pub is_used: bool,
    run: Run,
    call: CallState,
    /// The source of every `Id`.
    last_id: Id,
    pub coverage: Coverage,
}

/// Tells visits and timers apart. Later ones are greater.
type Id = u64;
/// Wide enough never to overflow.
type Nanos = u128;

const MOST_STEPS: u32 = 10_000;
const MOST_PUSHES: usize = 1_000;
/// When a run starts. A pop can give a visit more time than the run has had.
const EPOCH: Nanos = 1 << 80;

/// All that `stop` forgets.
#[derive(Default)]
struct Run {
    now: Nanos,
    /// The active states, and the root while the global state is enabled.
    visits: BTreeMap<State, Visit>,
    /// Those within reach, the earliest first.
    pushes: Vec<Push>,
    /// Whom the manager's `pause` has told.
    unresumed: States,
    /// For each state with history, what it remembers of its last visit.
    memories: BTreeMap<State, States>,
    /// Those of the active states.
    values: Values,
    /// That of each state when it was last exited or paused.
    left: Values,
    timers: Vec<Timer>,
    /// By the state that each waits for.
    queued: BTreeMap<State, Queued>,
    /// When the latest cooldown of each state ends, or ended.
    cooldowns: BTreeMap<State, Nanos>,
    wishes: VecDeque<Wishes>,
    messages: VecDeque<Message>,
}

/// All that ends with a call.
#[derive(Default)]
struct CallState {
    world: Option<World>,
    events: Vec<Event>,
    first_error: Option<Error>,
    steps: u32,
    transitions: u32,
    /// The visits that have begun, as against those that were resumed.
    begun: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq)]
struct Visit {
    id: Id,
    since: Nanos,
    /// The last current leaf of its layer outside it.
    previous: Option<State>,
}

#[derive(Clone, Copy, PartialEq)]
struct Timer {
    id: Id,
    owner: State,
    to: Target,
    due: Nanos,
    by_rule: bool,
    /// With the position of its rule.
    guard: Option<(usize, Question)>,
    has_waited: bool,
    /// That of the target of a hook's timer.
    value: Option<Value>,
}

#[derive(Clone, Copy)]
struct Queued {
    to: State,
    value: Option<Value>,
    /// When its limit runs out, the slack aside.
    until: Option<Nanos>,
    /// A rule is queuing it now, which a closed chart never refuses.
    by_rule: bool,
    /// Its hook's last request used the stack, so it does not lapse.
    follows_a_move: bool,
}

/// Who made a request, in answer to what, and how long ago it was due.
#[derive(Clone, Copy)]
struct Asker {
    owner: State,
    message: Option<Message>,
    overdue: Nanos,
}

impl Asker {
    const OUTSIDE: Self = Self { owner: ROOT, message: None, overdue: 0 };
}

/// What one hook asked for, to be served once it has returned.
struct Wishes {
    owner: State,
    visit: Option<Visit>,
    requests: Vec<Request>,
    enable_global: Option<bool>,
    queue: Vec<Queued>,
    /// The message that the hook was offered.
    message: Option<Message>,
    overdue: Nanos,
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    Set(Move),
    Change(Move),
    /// A revert or an `on` rule, which a closed chart never refuses.
    Permitted(Move),
    Finish {
        done: State,
        by_rule: bool,
    },
    /// Finishes what is over, now that a final state is active.
    Conclude,
    Stop,
    /// A `finish` from this state, where no `done` applies.
    FinishNowhere(State),
}

/// A transition and its target. That of a pop is a state in the place that it is for, or the root for any.
#[derive(Clone, Copy, PartialEq)]
struct Move(Way, State, Option<Value>);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Plain,
    /// A plain one that brings back the values of its target's ancestors.
    Revert,
    Push,
    Reset,
    Pop,
}

impl Move {
    fn to(state: State) -> Self {
        Self(Way::Plain, state, None)
    }
}

impl Queued {
    fn aim(self) -> Move {
        Move(Way::Plain, self.to, self.value)
    }
}

impl Request {
    fn aim(self) -> Option<Move> {
        match self {
            Self::Set(aim) | Self::Change(aim) | Self::Permitted(aim) => Some(aim),
            Self::Finish { done, .. } => Some(Move::to(done)),
            Self::Conclude | Self::Stop | Self::FinishNowhere(_) => None,
        }
    }

    fn uses_the_stack(self) -> bool {
        self.aim().is_some_and(|Move(way, ..)| !matches!(way, Way::Plain | Way::Revert))
    }
}

/// The call has used up its steps, and ends here.
struct Looped;
type Flow<T = ()> = Result<T, Looped>;

impl<'a> Model<'a> {
    pub fn new(chart: &'a Chart, registered: States) -> Self {
        let (run, call, coverage) = Default::default();
        Self { chart, registered, is_used: false, run, call, last_id: 0, coverage }
    }

    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    fn world(&self) -> &World {
        self.call.world.as_ref().expect("a call is under way")
    }

    fn refuse(&mut self, error: Error) {
        self.call.events.push(Event::Refused(error));
        self.call.first_error.get_or_insert(error);
    }

    fn fail(&mut self, error: Error) {
        self.coverage.note(Case::Failed);
        self.call.events.push(Event::Failed(error));
        self.call.first_error.get_or_insert(error);
    }

    /// Counts a transition, a message or a switch of the global state.
    fn count_step(&mut self) -> Flow {
        self.call.steps += 1;
        if self.call.steps > MOST_STEPS { Err(Looped) } else { Ok(()) }
    }
}

/// Saturates at about 584 years.
fn nanos(duration: Duration) -> Nanos {
    duration.as_nanos().min(u64::MAX.into())
}

fn duration(nanos: Nanos) -> Duration {
    Duration::from_nanos(nanos.try_into().unwrap_or(u64::MAX))
}
