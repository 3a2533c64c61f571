//! A key for charts that are made at run time. This is the only use of the library's hidden items.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{
    ChartData, CooldownData, Declared, DelayId, FieldReader, FieldType, FieldWriter, HeldValues,
    InlineTimer, Match, Node, Owner, RuleData, RuleId, RuleKind, RuleSearch, Rules, StateId, Terms,
    ThreadSafe, TimeOptions, Turn, Value, Visit,
};
use fsm_core::observe::FsmObserver;
use fsm_core::{BoxedState, BoxedStates, FsmControl, FsmError, FsmKey, FsmManager};

use crate::chart::{Chart, DEFAULT, Delay, History, Message, State, Trigger};
use crate::closures::{asks, computes};
use crate::probe::{Key, Position, real_target};
use crate::script::{Hook, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuntimeKey(StateId, Option<Field>);

/// That of a state which has fields in the installed chart. A key without one asks for any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(u8);

impl Value for Field {
    type Cells = [Option<Self>; 18];
    type Held = [HeldValues<Self>; 1];

    fn cell(state: StateId) -> Option<usize> {
        let has_fields =
            |it: &Option<Handle>| Some(it.as_ref()?.chart.nodes.get(state.index())?.has_fields);
        INSTALLED.with_borrow(has_fields)?.then_some(state.index())
    }

    fn default_of(_: StateId) -> Option<Self> {
        Some(Self(DEFAULT))
    }

    fn write(self, writer: &mut impl FieldWriter) {
        writer.field("n", FieldType::<u8>::CODEC, &self.0);
    }

    fn read(state: StateId, reader: &mut impl FieldReader) -> Option<Self> {
        Self::cell(state)?;
        reader.field("n", FieldType::<u8>::CODEC, None).map(Self)
    }
}

thread_local! {
    static INSTALLED: RefCell<Option<Handle>> = const { RefCell::new(None) };
}

/// Makes `chart` that of the managers that this thread creates from now on.
pub fn install(chart: &Chart) {
    install_named(chart, (0..chart.nodes.len()).map(|state| format!("S{state}")).collect());
}

pub fn install_named(chart: &Chart, names: Vec<String>) {
    let owner_of = |state: Option<State>| Owner::new(state.unwrap_or(0).try_into().unwrap());
    let nodes = chart.nodes.iter().map(|node| {
        let history = node.history.map(|history| match history {
            History::Shallow => fsm_core::chart::History::Shallow,
            History::Deep => fsm_core::chart::History::Deep,
        });
        let rules = node.rules.len().try_into().unwrap();
        let initial = owner_of(node.initial).state();
        let plain =
            Node::new(owner_of(node.parent), initial, node.parallel, history, rules).made_unsaved();
        if node.is_final { plain.made_final() } else { plain }
    });
    let (mut rules, mut triggers) = (vec![], vec![]);
    for (owner, node) in chart.nodes.iter().enumerate() {
        for (&(trigger, to), position) in node.rules.iter().zip(0..) {
            let kind = match trigger {
                Trigger::To => RuleKind::To,
                Trigger::On(_) | Trigger::OnIf(..) => RuleKind::On,
                Trigger::When(_) | Trigger::WhenAsked(_) => RuleKind::When,
                Trigger::After(_) | Trigger::AfterIf(..) => RuleKind::After,
                Trigger::Done => RuleKind::Done,
            };
            let to = real_target(to).map(|to| owner_of(Some(to)).state().unwrap());
            let id = RuleId(rules.len().try_into().unwrap());
            let terms = matches!(trigger, Trigger::AfterIf(..))
                .then(|| Terms::of_guarded_after(id, position));
            rules.push(RuleData { kind, to, label: "".into(), detail: "".into(), terms });
            triggers.push((owner_of(Some(owner)), trigger));
        }
    }
    let cooling = (chart.states().filter(|&state| chart.nodes[state].cooldown.is_some()))
        .map(|it| CooldownData { state: owner_of(Some(it)).state().unwrap(), label: "".into() });
    let time = TimeOptions { fixed_clock: chart.fixed_clock, exact_time: chart.exact_time };
    let data = Arc::new(ChartData::build(nodes.collect(), names, rules, cooling.collect(), time));
    INSTALLED.set(Some(Handle { data, triggers: triggers.into(), chart: Arc::new(chart.clone()) }));
}

/// Moves `fsm` onto the chart and the states of `fresh`, and says whether it had to start again.
/// `depths` gets the new depth of each visit that goes on, by its old state and depth.
pub fn reload(
    fsm: &mut FsmManager<RuntimeKey, BoxedStates<RuntimeKey>, impl FsmObserver<RuntimeKey>>,
    world: &mut World,
    mut fresh: FsmManager<RuntimeKey>,
    depths: &mut BTreeMap<(State, usize), usize>,
) -> Result<bool, FsmError<RuntimeKey>> {
    let (last, deepest) = (fsm.chart().states().count(), fsm.paused_states().count());
    fsm.__reload(world, &fresh.chart().clone(), |states, new_depth| {
        std::mem::swap(states, fresh.states_mut());
        for state in 0..=last {
            let owner = Owner::new(state.try_into().unwrap());
            depths
                .extend((0..=deepest).filter_map(|it| Some(((state, it), new_depth(owner, it)?))));
        }
    })
}

#[derive(Clone)]
pub struct Handle {
    data: Arc<ChartData>,
    /// The owner and the trigger of each rule.
    triggers: Arc<[(Owner, Trigger)]>,
    chart: Arc<Chart>,
}

impl Default for Handle {
    fn default() -> Self {
        INSTALLED.with_borrow(Clone::clone).expect("a chart is installed")
    }
}

impl Handle {
    /// `holds` is `None` for a rule that does not apply.
    fn first_taken(
        &self,
        owner: Owner,
        search: &mut impl RuleSearch,
        holds: impl Fn(Trigger) -> Option<bool>,
    ) -> Option<RuleId> {
        let mut own = (0..).map(RuleId).zip(&*self.triggers).filter(|(_, it)| it.0 == owner);
        let taken = own.find(|&(rule, it)| {
            !search.is_past(rule) && holds(it.1).is_some_and(|holds| search.takes(rule, holds))
        });
        taken.map(|(rule, _)| rule)
    }

    fn delay(&self, id: DelayId) -> Delay {
        match id {
            DelayId::After(rule) => match self.triggers[rule.index()].1 {
                Trigger::After(delay) | Trigger::AfterIf(delay, _) => delay,
                other => panic!("{other:?} is not a timer"),
            },
            DelayId::Cooldown(state) => {
                self.chart.nodes[state.index()].cooldown.expect("the state has a cooldown")
            }
            DelayId::Within(rule) => {
                let within = self.chart.nodes[self.triggers[rule.index()].0.index()].within;
                within.unwrap_or(Delay::Fixed(Duration::MAX))
            }
        }
    }
}

impl Key for RuntimeKey {
    fn with(Self(state, _): Self, value: u8) -> Self {
        Self(state, Field::cell(state).map(|_| Field(value)))
    }

    fn value(self) -> Option<u8> {
        self.1.map(|it| it.0)
    }
}

impl Position for RuntimeKey {
    fn state(self) -> State {
        self.0.number().into()
    }
}

impl FsmKey for RuntimeKey {
    type Context<'a> = World;
    type Message = Message;
}

#[doc(hidden)]
impl Declared for RuntimeKey {
    type __Value = Field;
    type __Handle = Handle;
    type __Threading = ThreadSafe;
    type __Boxes = Box<[Option<BoxedState<Self>>]>;
    type __Visits = Box<[Visit]>;
    type __History = Box<[Option<StateId>]>;
    type __InlineTimers = Box<[InlineTimer]>;
    type __Lent = ();

    fn __chart(handle: &Handle) -> &ChartData {
        &handle.data
    }

    fn __id(_: &Handle, key: &Self) -> Option<StateId> {
        Some(key.0)
    }

    fn __value(_: &Handle, owner: Owner, field: Option<Field>) -> Option<Self> {
        Some(Self(owner.state()?, field))
    }

    fn __fields(value: Self) -> Option<Field> {
        value.1
    }

    fn __rules() -> &'static impl Rules<Self> {
        &Triggers
    }

    fn __fixed_delay(handle: &Handle, id: DelayId) -> Option<Duration> {
        match handle.delay(id) {
            Delay::Fixed(length) => Some(length),
            Delay::Computed => None,
        }
    }
}

/// Those of the control's chart.
struct Triggers;

impl Rules<RuntimeKey> for Triggers {
    fn on(
        &self,
        owner: Owner,
        message: &Message,
        world: &World,
        fsm: &FsmControl<'_, RuntimeKey>,
        search: &mut impl RuleSearch,
    ) -> Option<Match<RuntimeKey>> {
        let rule = fsm.chart().__handle().first_taken(owner, search, |trigger| match trigger {
            Trigger::On(pattern) if pattern == *message => Some(true),
            Trigger::OnIf(pattern, guard) if pattern == *message => Some(asks(guard, world, fsm)),
            _ => None,
        })?;
        Some((rule, self.target(rule, world, fsm)))
    }

    fn when(
        &self,
        owner: Owner,
        _: Turn,
        world: &World,
        fsm: &FsmControl<'_, RuntimeKey>,
        search: &mut impl RuleSearch,
    ) -> Option<Match<RuntimeKey>> {
        let rule = fsm.chart().__handle().first_taken(owner, search, |trigger| match trigger {
            Trigger::When(flag) => Some(world.flag(flag)),
            Trigger::WhenAsked(question) => Some(asks(question, world, fsm)),
            _ => None,
        })?;
        Some((rule, self.target(rule, world, fsm)))
    }

    fn after(
        &self,
        _: Owner,
        rule: RuleId,
        world: &World,
        fsm: &FsmControl<'_, RuntimeKey>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        match fsm.chart().__handle().triggers[rule.index()].1 {
            Trigger::AfterIf(_, guard) => {
                search.takes(rule, asks(guard, world, fsm)).then_some(rule)
            }
            other => panic!("{other:?} is no guarded timer"),
        }
    }

    fn target(
        &self,
        rule: RuleId,
        world: &World,
        fsm: &FsmControl<'_, RuntimeKey>,
    ) -> Option<Field> {
        RuntimeKey::with(fsm.chart().rules().nth(rule.index())?.to.state()?, world.stamp(0)).1
    }

    fn delay(&self, id: DelayId, world: &World, fsm: &FsmControl<'_, RuntimeKey>) -> Duration {
        assert_eq!(fsm.chart().__handle().delay(id), Delay::Computed);
        match id {
            DelayId::After(_) => computes(Hook::After, world, fsm),
            DelayId::Within(_) => computes(Hook::Within, world, fsm),
            DelayId::Cooldown(_) => computes(Hook::Cooldown, world, fsm),
        }
    }
}
