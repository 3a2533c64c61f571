//! A key for charts that are made at run time. This is the only use of the library's hidden items.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{
    ChartData, InlineTimer, Node, Owner, RuleData, RuleId, RuleKind, StateId, ThreadSafe, Visit,
};
use fsm_core::{BoxedState, FsmKey};

use crate::chart::{Chart, History, Message, State, Trigger};
use crate::probe::Key;
use crate::script::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuntimeKey(StateId);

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
        Node::new(
            owner_of(node.parent),
            owner_of(node.initial).state(),
            node.parallel,
            history,
            rules,
        )
    });
    let (mut rules, mut triggers) = (vec![], vec![]);
    for (owner, node) in chart.nodes.iter().enumerate() {
        for &(trigger, to) in &node.rules {
            let kind = match trigger {
                Trigger::To => RuleKind::To,
                Trigger::On(_) => RuleKind::On,
                Trigger::When(_) => RuleKind::When,
                Trigger::After(_) => RuleKind::After,
                Trigger::Done => RuleKind::Done,
            };
            rules.push(RuleData {
                kind,
                to: owner_of(Some(to)).state().unwrap(),
                label: "".into(),
            });
            triggers.push((owner_of(Some(owner)), trigger));
        }
    }
    let data = Arc::new(ChartData::build(nodes.collect(), names, rules, chart.fixed_clock));
    INSTALLED.set(Some(Handle { data, triggers: triggers.into() }));
}

#[derive(Clone)]
pub struct Handle {
    data: Arc<ChartData>,
    /// The owner and the trigger of each rule.
    triggers: Arc<[(Owner, Trigger)]>,
}

impl Default for Handle {
    fn default() -> Self {
        INSTALLED.with_borrow(Clone::clone).expect("a chart is installed")
    }
}

impl Handle {
    fn first_rule(&self, owner: Owner, matches: impl Fn(Trigger) -> bool) -> Option<RuleId> {
        let rule = self.triggers.iter().position(|it| it.0 == owner && matches(it.1))?;
        rule.try_into().ok().map(RuleId)
    }
}

impl Key for RuntimeKey {
    fn state(self) -> State {
        self.0.number().into()
    }
}

impl FsmKey for RuntimeKey {
    type Context<'a> = World;
    type Message = Message;
    type __Handle = Handle;
    type __Threading = ThreadSafe;
    type __Boxes = Box<[Option<BoxedState<Self>>]>;
    type __Visits = Box<[Visit]>;
    type __History = Box<[Option<StateId>]>;
    type __InlineTimer = [InlineTimer; 0];

    fn __chart(handle: &Handle) -> &ChartData {
        &handle.data
    }

    fn __id(_: &Handle, key: Self) -> Option<StateId> {
        Some(key.0)
    }

    fn __key(_: &Handle, owner: Owner) -> Option<Self> {
        owner.state().map(Self)
    }

    fn __on(handle: &Handle, owner: Owner, message: &Message) -> Option<RuleId> {
        handle.first_rule(owner, |trigger| trigger == Trigger::On(*message))
    }

    fn __when(handle: &Handle, owner: Owner, world: &World) -> Option<RuleId> {
        handle.first_rule(owner, |it| matches!(it, Trigger::When(flag) if world.step.flags[flag]))
    }

    fn __delay(handle: &Handle, rule: RuleId) -> Duration {
        let Trigger::After(delay) = handle.triggers[rule.index()].1 else {
            panic!("rule {rule:?} is not a timer");
        };
        delay
    }
}
