//! Fitting the fields of an enum's variants, by their names.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Fit;
use crate::base::id::{Holder, Owner, StateId};
use crate::chart::fields::{Codec, FieldReader, Fields, Value};
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::run::fields::Values;
use crate::save::record::saved::Saved;
use crate::save::record::{Change, NO_CODEC, Role};

/// The fields of a save that have not been read yet, by the name of their owner, its depth, and their role.
#[derive(Default)]
pub(super) struct StoredFields<'a>(BTreeMap<Label<'a>, Vec<Field<'a>>>);

type Label<'a> = (Option<&'a str>, Option<usize>, Role<'a>);

type Field<'a> = (&'a str, &'a [u8]);

impl<'a> StoredFields<'a> {
    pub(super) fn of(saved: &'a Saved) -> Self {
        let mut stored = Self::default();
        for value in &saved.data {
            if let Some((role, field)) = Role::split(&value.name) {
                let fields =
                    stored.0.entry((value.owner.as_deref(), value.visit, role)).or_default();
                fields.push((field, &value.bytes));
            }
        }
        stored
    }
}

/// Reads one value.
struct Reader<'a> {
    unread: Vec<Field<'a>>,
    /// Each field that does not fit, and why not.
    misfits: Vec<(String, String)>,
}

impl FieldReader for Reader<'_> {
    fn field<T>(&mut self, name: &str, codec: Option<Codec<T>>, default: Option<T>) -> Option<T> {
        let stored =
            self.unread.iter().position(|it| it.0 == name).map(|at| self.unread.remove(at).1);
        let why = match stored.map(|bytes| (codec.ok_or(NO_CODEC)?.read)(bytes)) {
            Some(Ok(value)) => return Some(value),
            Some(Err(error)) => format!("cannot be read: {error}"),
            None if default.is_some() => {
                "is not in the save, and only its `default` can stand in".into()
            }
            None => "is not in the save, and the variant has no `default` to stand in".into(),
        };
        self.misfits.push((name.into(), why));
        default
    }
}

impl<'a, E: FsmEnum> Fit<'a, E> {
    /// The value of `state` that a visit being fitted holds in this role. `None` if it has fields, and cannot be given them.
    #[allow(clippy::option_option, reason = "the inner one is the value's own")]
    pub(super) fn fields_of(
        &mut self,
        state: StateId,
        holder: Option<&'a str>,
        role: Role<'a>,
    ) -> Option<Fields<E>> {
        let stored = self.stored_fields.0.remove(&self.label(holder, role));
        self.read_fields(state, stored.unwrap_or_default())
    }

    /// The same for a queued state, which a save has under the target's `name`. Its plan does not say who holds it.
    #[allow(clippy::option_option, reason = "the inner one is the value's own")]
    pub(super) fn queued_fields(&mut self, state: StateId, name: &'a str) -> Option<Fields<E>> {
        let role = Role::Queued(name);
        let holds =
            |&holder: &&'a str| self.stored_fields.0.contains_key(&self.label(Some(holder), role));
        self.fields_of(state, self.visits.iter().map(|it| &*it.state).find(holds), role)
    }

    fn label(&self, holder: Option<&'a str>, role: Role<'a>) -> Label<'a> {
        (
            holder,
            Some(holder.and_then(|name| self.saved_depths.get(name).copied()).unwrap_or(0)),
            role,
        )
    }

    /// Gives `state` back the value with which it was left, and says whether it can be entered again without one.
    pub(super) fn place_left_fields(&mut self, state: StateId) -> bool {
        if self.run.fields(state).is_some() {
            return true;
        }
        let stored = self
            .stored_left(state)
            .and_then(|name| self.stored_fields.0.remove(&(Some(name), None, Role::Left)));
        let Some(fields) = self.read_fields(state, stored.unwrap_or_default()) else {
            return false;
        };
        self.run.values.put(state, fields);
        self.left_values.extend(fields.map(|_| (state, fields)));
        true
    }

    /// Deep history also brings back layers, which no parent remembers.
    pub(super) fn place_left_layers(&mut self) {
        for (&(name, ..), _) in
            self.stored_fields.0.clone().iter().filter(|it| it.0.2 == Role::Left)
        {
            if let Some(layer) =
                name.and_then(|it| self.namesake(it)).filter(|&it| self.run.chart.is_layer(it))
            {
                self.place_left_fields(layer);
            }
        }
    }

    /// Adds what `values` holds to the run, for visits that come after those which are paused there now.
    pub(super) fn take_held(&mut self, values: &mut Values<E::__Value>) {
        for (Holder { owner, purpose, .. }, fields) in values.drain_held() {
            self.run.hold(owner, purpose, fields);
        }
    }

    /// The name under which the save has the value that `state` was left with.
    fn stored_left(&self, state: StateId) -> Option<&'a str> {
        let mut names =
            self.stored_fields.0.keys().filter(|it| it.2 == Role::Left).filter_map(|it| it.0);
        names.find(|name| self.namesake(name) == Some(state))
    }

    #[allow(clippy::option_option, reason = "the inner one is the value's own")]
    fn read_fields(&mut self, state: StateId, unread: Vec<Field<'a>>) -> Option<Fields<E>> {
        let mut reader = Reader { unread, misfits: Vec::new() };
        let fields = E::__Value::read(state, &mut reader);
        let is_whole = fields.is_some() || E::__Value::cell(state).is_none();
        let removed =
            reader.unread.iter().filter(|_| is_whole).map(|it| (it.0.into(), "is gone".into()));
        for (field, why) in reader.misfits.into_iter().chain(removed) {
            self.note_misfit(state.owner(), format!("its field `{field}` {why}"));
        }
        is_whole.then_some(fields)
    }

    fn note_misfit(&mut self, owner: Owner, reason: String) {
        let chart = self.run.chart.clone();
        let change = Change::DataDropped {
            owner: Some(chart.name_of(owner).into()),
            reason: reason.clone(),
        };
        if !self.changes.contains(&change) {
            self.changes.push(change);
        }
        self.refusal.get_or_insert(FsmError::UnreadableData {
            state: chart.key_of(owner),
            reason,
            chart,
        });
    }
}
