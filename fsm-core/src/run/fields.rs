//! The values of states whose variants have fields.
//!
//! Each such state has a cell. That holds the value of its active visit, or else the one with which it was left, for
//! history and reverting. Any other value is held under the visit that it belongs to. Whatever adds a plan or pauses a
//! visit overwrites the entry, so one that is out of date is never read, and need not be removed.

use super::Run;
use super::paused::PausedVisit;
use super::request::{Transition, Verb};
use crate::base::id::{Holder, Owner, Purpose, StateId};
use crate::base::table::Table;
use crate::base::tuning::inlined;
use crate::chart::fields::{Fields, Value};
use crate::chart::key::{FsmEnum, NamedBy, is_as_named};

pub(crate) struct Values<V: Value> {
    cells: V::Cells,
    held: V::Held,
}

#[inlined]
impl<V: Value> Values<V> {
    pub(crate) fn new() -> Self {
        Self { cells: Table::with_len(0), held: Table::with_len(0) }
    }

    /// A copy that holds nothing else.
    pub(crate) fn only_cells(&self) -> Self {
        Self { cells: self.cells.clone(), ..Self::new() }
    }

    pub(crate) fn cell(&self, state: StateId) -> Option<V> {
        self.cells.as_ref()[V::cell(state)?]
    }

    /// Writes `fields` in the cell of `state`, if there are any.
    pub(crate) fn put(&mut self, state: StateId, fields: Option<V>) {
        if let (Some(_), Some(cell)) = (fields, V::cell(state)) {
            self.cells.as_mut()[cell] = fields;
        }
    }

    pub(crate) fn held(&self, holder: Holder) -> Option<V> {
        let [held] = self.held.as_ref() else { return None };
        held[held.binary_search_by_key(&holder, |it| it.0).ok()?].1
    }

    pub(crate) fn hold(&mut self, holder: Holder, fields: Option<V>) {
        let [held] = self.held.as_mut() else { return };
        match held.binary_search_by_key(&holder, |it| it.0) {
            Ok(at) => held[at].1 = fields,
            Err(at) if fields.is_some() => held.insert(at, (holder, fields)),
            Err(_) => {}
        }
    }

    /// Forgets them all, and keeps its space.
    pub(crate) fn clear(&mut self) {
        self.cells.as_mut().fill(None);
        if let [held] = self.held.as_mut() {
            held.clear();
        }
    }
}

impl<V: Value> Values<V> {
    pub(crate) fn all_mut(&mut self) -> impl Iterator<Item = &mut V> {
        let held = self.held.as_mut().iter_mut().flatten().map(|it| &mut it.1);
        self.cells.as_mut().iter_mut().chain(held).flatten()
    }

    /// Takes out all that is held.
    pub(crate) fn drain_held(&mut self) -> impl Iterator<Item = (Holder, Option<V>)> {
        self.held.as_mut().iter_mut().flat_map(|held| held.drain(..))
    }
}

impl<V: Value> Clone for Values<V> {
    #[inline]
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), held: self.held.clone() }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.held.clone_from(&source.held);
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// The fields that `state` has, or had when it was left.
    pub(crate) fn fields(&self, state: StateId) -> Fields<E> {
        self.values.cell(state)
    }

    /// The same as a value of the enum; `None` for the root.
    pub(crate) fn value(&self, owner: impl Into<Owner>) -> Option<E> {
        let owner = owner.into();
        self.chart
            .value(owner, if let Owner::State(state) = owner { self.fields(state) } else { None })
    }

    /// Whether the state that `name` asks for is active, with the fields that it asks for.
    pub(crate) fn is_in<N>(&self, name: &N) -> bool
    where
        E: NamedBy<N>,
    {
        let Some(state) = E::__named(&self.chart.handle, name) else { return false };
        self.is_active(state) && is_as_named::<E, N>(self.fields(state), name)
    }

    /// What the active visit of `owner` holds for this purpose.
    pub(crate) fn held(&self, owner: Owner, purpose: Purpose) -> Fields<E> {
        if !E::__Value::EXISTS {
            return None;
        }
        self.values.held(Holder { owner, depth: self.paused_visits(owner), purpose })
    }

    pub(crate) fn hold(&mut self, owner: Owner, purpose: Purpose, fields: Fields<E>) {
        if E::__Value::EXISTS {
            self.values.hold(Holder { owner, depth: self.paused_visits(owner), purpose }, fields);
        }
    }

    /// The fields of a paused visit.
    pub(crate) fn paused_fields(&self, state: StateId, depth: usize) -> Fields<E> {
        self.values.held(Holder { owner: state.owner(), depth, purpose: Purpose::Own })
    }

    /// For a state that is entered with no value of its own. One that `keeps` its fields may not have any yet.
    pub(crate) fn give_default(&mut self, state: StateId, keeps: bool) {
        if E::__Value::cell(state).is_some() && !(keeps && self.fields(state).is_some()) {
            self.values.put(state, E::__Value::default_of(state));
        }
    }

    /// The innermost ancestor of the target that would be entered, and has no value to be entered with.
    pub(crate) fn lacks_fields(&self, transition: Transition<E::__Value>) -> Option<StateId> {
        let mut state = transition.target;
        while E::__Value::EXISTS
            && let Owner::State(parent) = self.chart.node(state).parent
            && !self.is_active(parent)
        {
            let comes_back = transition.verb == Verb::Revert && self.fields(parent).is_some();
            if E::__Value::cell(parent).is_some() && !comes_back {
                return Some(parent);
            }
            state = parent;
        }
        None
    }

    /// Fails with the key of `value`, if that is not active.
    pub(crate) fn set_fields(&mut self, value: E) -> Result<(), E::Key> {
        let Some(state) = self.chart.id(value).filter(|&it| self.is_active(it)) else {
            return Err(value.to_key());
        };
        self.values.put(state, E::__fields(value));
        Ok(())
    }

    pub(crate) fn edit_fields(&mut self, mut edit: impl FnMut(&mut E)) -> Result<(), E::Key> {
        let mut result = Ok(());
        self.change_within(Owner::Root, |run, state| {
            if let Some(mut value) = run.fields(state).and_then(|_| run.value(state)) {
                edit(&mut value);
                if let (Err(error), Ok(())) = (run.set_fields(value), &result) {
                    result = Err(error);
                }
            }
        });
        result
    }
}

impl<E: FsmEnum> Run<E> {
    /// Whether the state that `name` asks for has a paused visit, with the fields that it asks for.
    pub(crate) fn has_paused<N>(&self, name: &N) -> bool
    where
        E: NamedBy<N>,
    {
        E::__named(&self.chart.handle, name).is_some_and(|state| {
            let is_meant = |depth| is_as_named::<E, N>(self.paused_fields(state, depth), name);
            (0..self.paused_visits(state.owner())).any(is_meant)
        })
    }

    /// The fields of `state` in the push at `index`.
    pub(crate) fn fields_in_push(&self, index: usize, state: StateId) -> Fields<E> {
        E::__Value::cell(state)?;
        self.paused_fields(
            state,
            self.pushes()[..index].iter().filter(|it| it.holds(state)).count(),
        )
    }

    /// Each paused visit with the index of its push, and its value: the earliest push first, and each in chart order.
    pub(crate) fn paused_values(&self) -> impl Iterator<Item = (usize, &PausedVisit, E)> {
        self.pushes().iter().enumerate().flat_map(move |(index, push)| {
            let value = move |state| self.chart.value(state, self.fields_in_push(index, state));
            push.iter().filter_map(move |it| Some((index, it, value(it.state)?)))
        })
    }

    /// Whether a hook's timer to `target` would take the place of one with other fields. Those of an `after` are not
    /// known until it fires.
    #[inline]
    pub(crate) fn has_other_timer(&self, owner: Owner, target: StateId, fields: Fields<E>) -> bool {
        fields.is_some_and(|new| {
            let held = self.held(owner, Purpose::Timer(target));
            let mut rivals = self.timers_of(owner).filter(|it| it.timer.target == target.into());
            rivals.any(|it| it.timer.rule.is_some() || !held.is_some_and(|old| old.is_same(new)))
        })
    }
}
