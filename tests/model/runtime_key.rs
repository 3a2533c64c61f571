//! A key for charts that are made at run time. This is the only use of the library's hidden items.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{
    ChartData, Deadline, Edge, EdgeId, EdgeKind, Index, Node, ThreadSafe, Visit,
};
use fsm_core::{BoxedState, FsmKey};

use crate::chart::{Chart, History, Message, State, Trigger};
use crate::probe::Key;
use crate::script::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuntimeKey(Index);

thread_local! {
    static INSTALLED: RefCell<Option<Handle>> = const { RefCell::new(None) };
}

/// Makes `chart` that of the managers that this thread creates from now on.
pub fn install(chart: &Chart) {
    let index = |state: Option<State>| Index::try_from(state.unwrap_or(0)).unwrap();
    let nodes = chart.nodes.iter().map(|node| {
        let history = node.history.map(|history| match history {
            History::Shallow => fsm_core::chart::History::Shallow,
            History::Deep => fsm_core::chart::History::Deep,
        });
        let edges = node.rules.len().try_into().unwrap();
        Node::new(index(node.parent), index(node.initial), node.parallel, history, edges)
    });
    let (mut edges, mut triggers) = (vec![], vec![]);
    for (owner, node) in chart.nodes.iter().enumerate() {
        for &(trigger, to) in &node.rules {
            let kind = match trigger {
                Trigger::To => EdgeKind::To,
                Trigger::On(_) => EdgeKind::On,
                Trigger::When(_) => EdgeKind::When,
                Trigger::After(_) => EdgeKind::After,
                Trigger::Done => EdgeKind::Done,
            };
            edges.push(Edge { kind, to: index(Some(to)), label: "".into() });
            triggers.push((index(Some(owner)), trigger));
        }
    }
    let names = (0..chart.nodes.len()).map(|state| format!("S{state}")).collect();
    let data = Arc::new(ChartData::build(nodes.collect(), names, edges, chart.fixed_clock));
    INSTALLED.set(Some(Handle { data, triggers: triggers.into() }));
}

#[derive(Clone)]
pub struct Handle {
    data: Arc<ChartData>,
    /// The owner and the trigger of each edge.
    triggers: Arc<[(Index, Trigger)]>,
}

impl Default for Handle {
    fn default() -> Self {
        INSTALLED.with_borrow(Clone::clone).expect("a chart is installed")
    }
}

impl Handle {
    fn first_edge(&self, owner: Index, matches: impl Fn(Trigger) -> bool) -> Option<EdgeId> {
        let edge = self.triggers.iter().position(|it| it.0 == owner && matches(it.1))?;
        edge.try_into().ok()
    }
}

impl Key for RuntimeKey {
    fn state(self) -> State {
        self.0.into()
    }
}

impl FsmKey for RuntimeKey {
    type Context<'a> = World;
    type Message = Message;
    type __Handle = Handle;
    type __Threading = ThreadSafe;
    type __Boxes = Box<[Option<BoxedState<Self>>]>;
    type __Visits = Box<[Visit]>;
    type __Memory = Box<[Index]>;
    type __Deadline = [Deadline; 0];

    fn __chart(handle: &Handle) -> &ChartData {
        &handle.data
    }

    fn __index(_: &Handle, key: Self) -> Option<Index> {
        Some(key.0)
    }

    fn __key(_: &Handle, index: Index) -> Option<Self> {
        (index != 0).then_some(Self(index))
    }

    fn __on(handle: &Handle, owner: Index, message: &Message) -> Option<EdgeId> {
        handle.first_edge(owner, |trigger| trigger == Trigger::On(*message))
    }

    fn __when(handle: &Handle, owner: Index, world: &World) -> Option<EdgeId> {
        handle.first_edge(owner, |it| matches!(it, Trigger::When(flag) if world.step.flags[flag]))
    }

    fn __delay(handle: &Handle, edge: EdgeId) -> Duration {
        let Trigger::After(delay) = handle.triggers[edge as usize].1 else {
            panic!("edge {edge} is not a timer");
        };
        delay
    }
}
