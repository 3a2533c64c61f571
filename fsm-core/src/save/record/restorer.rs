//! What `on_restore` is given.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::ops::Range;

use super::scope::Scope;
use super::{Change, Label, StateData, Value, VisitTable};
use crate::base::id::Owner;
use crate::base::time::Moment;
use crate::chart::inner::Shown;

/// Gives a state back what it saved, in [`on_restore`](crate::FsmState::on_restore).
///
/// A value that cannot be read comes back as `None`. Then [`restore`](crate::FsmManager::restore)
/// fails, and [`restore_fitted`](crate::FsmManager::restore_fitted) reports it.
pub struct Restorer<'a> {
    data: &'a StateData,
    scope: Scope<'a>,
    /// The states that are told in this round.
    is_told: &'a dyn Fn(Owner) -> bool,
    pub(crate) outcome: &'a mut Outcome,
}

/// What a restore does about a save that does not fit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Misfit {
    Refuse,
    #[default]
    Report,
}

/// How one restore is to go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Policy {
    pub(crate) misfit: Misfit,
    /// serde has loaded the states' fields already.
    pub(crate) with_fields: bool,
}

impl From<Misfit> for Policy {
    fn from(misfit: Misfit) -> Self {
        Self { misfit, with_fields: false }
    }
}

/// A restore tells the states in rounds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Round {
    /// It may yet be refused.
    Trial,
    /// It is refused, and the states are getting their own data back.
    Undo,
    #[default]
    Final,
}

/// What comes of telling the states.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) policy: Policy,
    pub(crate) round: Round,
    /// Each value that could not be read: whose it is, and why.
    pub(crate) failures: Vec<(Owner, String)>,
    /// What fitting changed in the machines that they run.
    pub(crate) changes: Vec<(Owner, Change)>,
    /// The active states of those machines.
    pub(crate) shown: Vec<Shown>,
}

impl Outcome {
    /// Whether the restore is going to be undone.
    pub(crate) fn is_refused(&self) -> bool {
        self.policy.misfit == Misfit::Refuse && !self.failures.is_empty()
    }
}

impl<'a> Restorer<'a> {
    #[inline]
    pub(crate) fn new(
        data: &'a StateData,
        table: &'a dyn VisitTable,
        is_told: &'a dyn Fn(Owner) -> bool,
        outcome: &'a mut Outcome,
    ) -> Self {
        Self { data, scope: Scope::new(table), is_told, outcome }
    }

    /// The value that [`Saver::put`](super::Saver::put) saved under this name, if the snapshot has one.
    #[cfg(feature = "serde")]
    pub fn get<T: serde::de::DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        self.get_bytes(name, super::cbor::read)
    }

    /// What `decode` makes of the bytes that were saved under this name, if the snapshot has any.
    pub fn get_bytes<T, Error: Display>(
        &mut self,
        name: &str,
        decode: impl FnOnce(&'a [u8]) -> Result<T, Error>,
    ) -> Option<T> {
        let Value::Bytes(bytes) = self.value(name)? else {
            self.refuse(name, "it is a machine");
            return None;
        };
        decode(bytes).map_err(|error| self.refuse(name, error)).ok()
    }

    /// Whether the snapshot has a value of this name.
    #[must_use]
    pub fn contains(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// Whether this state is active or paused after the restore; for the global state, enabled.
    #[must_use]
    pub fn has_visit(&self) -> bool {
        !self.visits().is_empty()
    }

    /// Whether it has a paused visit; after [`of_visit`](Self::of_visit), whether that one is.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.scope.is_paused()
    }

    /// The [depths](crate::FsmControl::visit_depth) of its visits after the restore: the paused ones,
    /// and then the active one.
    #[must_use]
    pub fn visits(&self) -> Range<usize> {
        self.scope.visits()
    }

    /// The restorer of one of those, with what [`Saver::of_visit`](super::Saver::of_visit) was given.
    pub fn of_visit(&mut self, depth: usize) -> Restorer<'_> {
        let scope = Scope { visit: Some(depth), ..self.scope };
        Restorer { data: self.data, scope, is_told: self.is_told, outcome: self.outcome }
    }

    /// The time of that visit.
    pub(crate) fn now(&self) -> Moment {
        self.scope.now()
    }

    pub(crate) fn label<'n>(&self, name: &'n str) -> Label<'n> {
        self.scope.label(name)
    }

    /// All that can be given back. A state and its latest visit find each other's values, so that data
    /// survives a patch that wraps the state in a `Fresh`, or unwraps it.
    pub(crate) fn values(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Label<'a>, Value<'a>)> + use<'a> {
        let Scope { owner, visit, .. } = self.scope;
        let latest = Scope { visit: None, ..self.scope }.visits().last();
        let (data, visit) = (self.data, visit.or(latest));
        let of_state = (visit == latest).then(|| data.values_of(owner, None));
        let all = of_state
            .into_iter()
            .flatten()
            .chain(visit.into_iter().flat_map(move |_| data.values_of(owner, visit)));
        all.filter(|(_, value)| !matches!(value, Value::Clue(_)))
    }

    pub(crate) fn value(&self, name: &str) -> Option<Value<'a>> {
        Some(self.values().rfind(|(label, _)| label.name == name)?.1)
    }

    pub(crate) fn refuse(&mut self, name: &str, reason: impl Display) {
        let reason = format!("its value {name:?} cannot be read: {reason}");
        self.outcome.failures.push((self.scope.owner, reason));
    }

    /// For a state that has fields, and no `on_restore`. The library's own names begin with a bracket.
    pub(crate) fn refuse_unread(&mut self) {
        if !self.outcome.policy.with_fields && !self.data.is_empty() {
            for (label, _) in self.values().filter(|it| !it.0.name.starts_with('(')) {
                self.refuse(label.name, "the state has no `on_restore`");
            }
        }
    }

    /// The owner and the name of each value that is to be given back now, but for the library's own.
    #[doc(hidden)]
    pub fn __names(&self) -> impl Iterator<Item = (Owner, &'a str)> + use<'a> {
        let (labels, is_told) = (self.data.values().map(|(label, _)| label), self.is_told);
        labels
            .filter(move |it| is_told(it.owner) && !it.name.starts_with('('))
            .map(|it| (it.owner, it.name))
    }

    /// Reports a value that nothing takes. If it is `missed` by what now starts blank, a strict restore refuses.
    #[doc(hidden)]
    pub fn __drop(&mut self, owner: Owner, name: &str, is_missed: bool) {
        if is_missed || self.outcome.policy.misfit == Misfit::Report {
            let cause = if is_missed { "has changed" } else { "is gone" };
            let reason = format!("its value {name:?} belongs to something that {cause}");
            self.outcome.failures.push((owner, reason));
        }
    }

    /// The restorer of another state of the machine, if that is to be told now.
    #[doc(hidden)]
    #[inline]
    pub fn __of(&mut self, owner: Owner) -> Option<&mut Self> {
        self.scope.owner = owner;
        (self.is_told)(owner).then_some(self)
    }

    /// The same for any state, once the restore can no longer be refused.
    #[doc(hidden)]
    pub fn __once_accepted(&mut self, owner: Owner) -> Option<&mut Self> {
        self.scope.owner = owner;
        (self.outcome.round == Round::Final).then_some(self)
    }
}

impl fmt::Debug for Restorer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.values().map(|(label, _)| label.name).collect();
        f.debug_struct("Restorer").field("visits", &self.scope).field("names", &names).finish()
    }
}
