//! A key for any chart, where the real one cannot be named.

use alloc::boxed::Box;
use core::marker::PhantomData;
use core::time::Duration;

use crate::base::id::{DelayId, Owner, RuleId, StateId};
use crate::chart::Chart;
use crate::chart::data::{ChartData, ErasedChart, Node, TimeOptions, link};
use crate::chart::declared::Declared;
use crate::chart::fields::{NoFields, Value};
use crate::chart::key::{FsmEnum, FsmKey};
use crate::run::visit::{InlineTimer, Visit};
use crate::state_set::{BoxedState, ThreadSafe};

/// A state of an inner machine, of a snapshot, or of a run that `explain` tries out. It
/// stands for a position, and so means something only in that chart. A run of it keeps fields of the type `V`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErasedKey<V = NoFields>(pub(crate) StateId, PhantomData<V>);

impl<V: PartialEq> Eq for ErasedKey<V> {}

impl<E: FsmEnum> Chart<E> {
    pub(crate) fn erased<V: Value>(&self) -> Chart<ErasedKey<V>> {
        Chart::__from_handle(Some(E::__erase(&self.handle)))
    }
}

/// Stands in for a chart that comes from no state.
static LONE: ChartData = {
    const TIME: TimeOptions = TimeOptions { fixed_clock: false, exact_time: false };
    const STATE: StateId = StateId::new(1).unwrap();
    const NODES: [Node; 2] = {
        let mut nodes = [
            Node::new(Owner::Root, Some(STATE), false, None, 0),
            Node::new(Owner::Root, None, false, None, 0),
        ];
        link(&mut nodes, &[], &[]);
        nodes
    };
    ChartData::constant(&NODES, &["default", "idle"], &[STATE], &[], &[], &[], TIME)
};

#[diagnostic::do_not_recommend]
impl<V: Value> FsmKey for ErasedKey<V> {
    type Context<'a> = ();
    type Message = ();
}

#[diagnostic::do_not_recommend]
impl<V: Value> Declared for ErasedKey<V> {
    type __Value = V;

    type __Handle = Option<ErasedChart>;
    type __Threading = ThreadSafe;
    type __Boxes = Box<[Option<BoxedState<Self>>]>;
    type __Visits = Box<[Visit]>;
    type __History = Box<[Option<StateId>]>;
    type __InlineTimers = Box<[InlineTimer]>;
    type __Lent = ();

    fn __chart(handle: &Self::__Handle) -> &ChartData {
        handle.as_ref().map_or(&LONE, |chart| chart.data())
    }

    fn __id(handle: &Self::__Handle, key: &Self) -> Option<StateId> {
        (key.0.index() < Self::__chart(handle).nodes.len()).then_some(key.0)
    }

    fn __value(_: &Self::__Handle, owner: Owner, _: Option<V>) -> Option<Self> {
        Some(Self(owner.state()?, PhantomData))
    }

    fn __fixed_delay(handle: &Self::__Handle, delay: DelayId) -> Option<Duration> {
        handle.as_ref()?.fixed_delay(delay)
    }

    fn __source(handle: &Self::__Handle, rule: RuleId) -> Option<(&str, usize)> {
        handle.as_ref()?.source(rule)
    }
}
