//! Finding the entities in a snapshot, so that a load can point them at the new ones.

mod list;
#[cfg(feature = "serde")]
pub(crate) mod values;

use bevy_ecs::entity::{EntityMapper, MapEntities};
use fsm_core::__private::{HeldValues, Value};
use fsm_core::{FsmEnum, Snapshot, SubMachine};

/// An enum in whose variants and messages the entities can be mapped.
///
/// Its message implements `MapEntities` and `Clone`. If it has fields, it implements `MapEntities` too.
#[diagnostic::on_unimplemented(
    message = "the entities in a machine of `{Self}` cannot be mapped",
    note = "derive `MapEntities` and `Clone` on its message, and `MapEntities` on the enum if that has fields",
    note = "mark each field that holds an `Entity` with `#[entities]`"
)]
pub trait MappedEnum: FsmEnum<Message: MapEntities + Clone> {
    #[doc(hidden)]
    fn __map_fields(snapshot: &mut Snapshot<Self>, mapper: &mut impl EntityMapper);
}

/// Implemented for a list that has one item if the enum has fields, and otherwise none. That tells the two apart.
pub trait MapFields<V> {
    fn map(value: &mut V, mapper: &mut impl EntityMapper);
}

impl<V> MapFields<V> for [HeldValues<V>; 0] {
    fn map(_: &mut V, _: &mut impl EntityMapper) {}
}

impl<V: MapEntities> MapFields<V> for [HeldValues<V>; 1] {
    fn map(value: &mut V, mapper: &mut impl EntityMapper) {
        value.map_entities(mapper);
    }
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<Message: MapEntities + Clone>> MappedEnum for E
where
    <E::__Value as Value>::Held: MapFields<E::__Value>,
{
    fn __map_fields(snapshot: &mut Snapshot<E>, mapper: &mut impl EntityMapper) {
        snapshot.__edit_fields(|value| <E::__Value as Value>::Held::map(value, mapper));
    }
}

/// For a [`SubMachine`] whose variants hold entities.
pub trait MappedSubMachine {
    /// When a save's entities are mapped, so are those in the inner machine's fields.
    #[must_use = "register it with `add_state`"]
    fn mapped(self) -> Self;
}

impl<E: FsmEnum, I, S, O> MappedSubMachine for SubMachine<E, I, S, O>
where
    I: FsmEnum<__Value: MapEntities>,
{
    fn mapped(self) -> Self {
        const FIELDS: &str = "machine";
        self.__with_ids(
            |values, save| list::put(save, FIELDS, values),
            |values, save| {
                if let Some(mut new_ids) = list::get(save, FIELDS) {
                    for value in values {
                        value.map_entities(&mut new_ids);
                    }
                }
            },
        )
    }
}

pub(crate) fn map_snapshot<E: MappedEnum>(
    snapshot: &mut Snapshot<E>,
    mapper: &mut impl EntityMapper,
) {
    E::__map_fields(snapshot, mapper);
    snapshot.__edit_values(|name, bytes| list::map(name, bytes, mapper));
}
