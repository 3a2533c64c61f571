//! The markers of all of an app's plugins. A component stays while any marker that has it is active.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::Edit;

/// A bundle, as a plugin is given it.
#[derive(Clone)]
pub(crate) struct Marker {
    components: fn(&mut World) -> Vec<ComponentId>,
    insert: Edit,
    remove: fn(&mut EntityWorldMut),
}

type IsActive = Arc<dyn Fn(EntityRef) -> bool + Send + Sync>;

#[derive(Clone)]
struct Entry {
    marker: Marker,
    is_active: IsActive,
    components: Vec<ComponentId>,
    /// The other markers that have any of those.
    rivals: Vec<Rival>,
}

#[derive(Clone, Copy)]
struct Rival {
    number: usize,
    /// A component that they share holds data, so it matters which of them gives it.
    shares_data: bool,
}

/// In the order in which they were named. Of two that are active, the later gives the value.
#[derive(Resource, Default)]
pub(super) struct Markers(Arc<Vec<Entry>>);

type Numbers = SmallVec<[usize; 4]>;

impl Marker {
    pub fn of<B: Bundle + Clone>(bundle: B) -> Self {
        Self {
            components: |world| world.register_bundle::<B>().explicit_components().to_vec(),
            insert: Arc::new(move |entity| _ = entity.insert(bundle.clone())),
            remove: |entity| _ = entity.remove::<B>(),
        }
    }
}

impl Markers {
    /// Gives the marker's number.
    pub fn add(world: &mut World, marker: &Marker, is_active: IsActive) -> usize {
        let components = (marker.components)(world);
        let has_data =
            |id| world.components().get_info(id).is_some_and(|it| it.layout().size() > 0);
        let with_data: Vec<_> = components.iter().copied().filter(|&id| has_data(id)).collect();
        let mut markers = world.get_resource_or_init::<Self>();
        let entries = Arc::make_mut(&mut markers.0);
        let (own, mut rivals) = (entries.len(), Vec::new());
        for (number, other) in entries.iter_mut().enumerate() {
            let shares = |ids: &[ComponentId]| ids.iter().any(|id| other.components.contains(id));
            if let (true, shares_data) = (shares(&components), shares(&with_data)) {
                rivals.push(Rival { number, shares_data });
                other.rivals.push(Rival { number: own, shares_data });
            }
        }
        entries.push(Entry { marker: marker.clone(), is_active, components, rivals });
        own
    }

    /// Brings up to date those whose states have changed.
    pub fn update(world: &mut World, entity: Entity, changed: Numbers) {
        if changed.is_empty() {
            return;
        }
        let (entries, mut due) = (Arc::clone(&world.resource::<Self>().0), Numbers::new());
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
        for number in changed {
            let entry = &entries[number];
            if entry.is_on(&entity) {
                due.push(number);
            } else if !entity.is_despawned() {
                entry.take_off(&mut entity, &entries);
                due.extend(entry.data_rivals());
            }
        }
        while let Some(first) = due.iter().copied().min() {
            due.retain(|it| *it != first);
            let entry = &entries[first];
            if entry.is_on(&entity) {
                (entry.marker.insert)(&mut entity);
                due.extend(entry.data_rivals().filter(|&it| it > first));
            }
        }
    }
}

impl Entry {
    fn is_on(&self, entity: &EntityWorldMut) -> bool {
        !entity.is_despawned() && (self.is_active)(entity.as_readonly())
    }

    fn data_rivals(&self) -> impl Iterator<Item = usize> {
        self.rivals.iter().filter(|it| it.shares_data).map(|it| it.number)
    }

    fn take_off(&self, entity: &mut EntityWorldMut, entries: &[Self]) {
        let rivals = self.rivals.iter().map(|it| &entries[it.number]);
        let active: SmallVec<[_; 2]> = rivals.filter(|it| it.is_on(entity)).collect();
        if active.is_empty() {
            return (self.marker.remove)(entity);
        }
        let is_unwanted = |id: &ComponentId| active.iter().all(|it| !it.components.contains(id));
        let unwanted: SmallVec<[_; 4]> =
            self.components.iter().copied().filter(is_unwanted).collect();
        if !unwanted.is_empty() {
            entity.remove_by_ids(&unwanted);
        }
    }
}
