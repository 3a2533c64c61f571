//! Makes the world follow what machines have done: markers, children, `ActiveStates`, and events.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use fsm_core::chart::Chart;
use fsm_core::{FsmEnum, Hook};
use smallvec::SmallVec;

use crate::active::ActiveStates;
use crate::context::{EcsEnum, EcsStates};
use crate::events::{Entered, Exited, Paused, Restored, Resumed};
use crate::machine::Machine;
use crate::watch::{Note, depth};

/// On each entity that [`child`](crate::FsmPlugin::child) has spawned. Leave those out of a save, since they come
/// back with their machine.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct VisitChild {
    machine: TypeId,
    /// Its place among the plugin's children.
    recipe: usize,
    depth: u16,
}

/// A state, by its key or, in whatever brain has it, by its name.
#[derive(Clone, Debug)]
pub enum Selector<E: FsmEnum> {
    Key(E::Key),
    Name(String),
}

pub(crate) type Edit = Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Marker<E: FsmEnum> {
    pub state: Selector<E>,
    pub component: TypeId,
    pub insert: Edit,
    pub remove: fn(&mut EntityWorldMut),
}

/// What a plugin has been asked to show.
#[derive(Clone)]
pub(crate) struct Recipes<E: FsmEnum> {
    pub markers: Vec<Marker<E>>,
    pub children: Vec<(Selector<E>, Edit)>,
    pub has_active_states: bool,
}

#[derive(Resource)]
pub(crate) struct Shown<E: EcsEnum, S: EcsStates<E>>(
    pub Arc<Recipes<E>>,
    pub PhantomData<fn() -> S>,
);

/// Those of one entity follow each other.
pub(crate) type News<E> = Vec<(Entity, Note<E>)>;

impl<E: FsmEnum> Selector<E> {
    fn key_in(&self, chart: &Chart<E>) -> Option<E::Key> {
        match self {
            Self::Key(key) => Some(*key),
            Self::Name(name) => chart.find(name),
        }
    }

    fn is_concerned(&self, note: &Note<E>) -> bool {
        match (self, note) {
            (Self::Key(key), Note::Visit { state, .. }) => *key == state.to_key(),
            (Self::Name(name), Note::Visit { state, chart, .. }) => name == chart.name(*state),
            _ => true,
        }
    }
}

pub(crate) fn queue<E: EcsEnum, S: EcsStates<E>>(commands: &mut Commands, news: News<E>) {
    if !news.is_empty() {
        commands.queue(move |world: &mut World| show::<E, S>(world, &news));
    }
}

fn show<E: EcsEnum, S: EcsStates<E>>(world: &mut World, news: &[(Entity, Note<E>)]) {
    let recipes = Arc::clone(&world.resource::<Shown<E, S>>().0);
    let Recipes { markers, children, has_active_states } = &*recipes;
    let is_heard = is_observed::<Entered<E>>(world)
        || is_observed::<Exited<E>>(world)
        || is_observed::<Paused<E>>(world)
        || is_observed::<Resumed<E>>(world)
        || is_observed::<Restored<E>>(world);
    if markers.is_empty() && children.is_empty() && !has_active_states && !is_heard {
        return;
    }
    for own in news.chunk_by(|a, b| a.0 == b.0) {
        let (entity, notes) = (own[0].0, own.iter().map(|it| &it.1));
        let mut follower = Follower::<E, S> { world, entity, machine: PhantomData };
        follower.markers(markers, &notes);
        for (recipe, (state, build)) in children.iter().enumerate() {
            notes
                .clone()
                .filter(|it| state.is_concerned(it))
                .for_each(|it| follower.children(recipe, state, build, it));
        }
        if *has_active_states {
            follower.active_states();
        }
        if is_heard {
            notes.for_each(|note| follower.trigger(note));
        }
    }
}

fn is_observed<T: Event>(world: &World) -> bool {
    world.event_key::<T>().is_some_and(|key| world.observers().try_get_observers(key).is_some())
}

/// Any step may set off an observer that despawns the entity, so each looks it up again.
struct Follower<'w, E, S> {
    world: &'w mut World,
    entity: Entity,
    machine: PhantomData<(E, S)>,
}

impl<E: EcsEnum, S: EcsStates<E>> Follower<'_, E, S> {
    fn machine(&self) -> Option<&Machine<E, S>> {
        self.world.get(self.entity)
    }

    /// Several states may have one type of marker, which stays while any of them is active.
    fn markers<'n>(
        &mut self,
        markers: &[Marker<E>],
        notes: &(impl Iterator<Item = &'n Note<E>> + Clone),
    ) {
        let mut done = SmallVec::<[TypeId; 4]>::new();
        for marker in
            markers.iter().filter(|it| notes.clone().any(|note| it.state.is_concerned(note)))
        {
            if done.contains(&marker.component) {
                continue;
            }
            done.push(marker.component);
            let machine = self.machine();
            let is_active = |it: &Marker<E>| {
                machine.is_some_and(|fsm| {
                    it.state.key_in(fsm.chart()).is_some_and(|key| fsm.is_in(key))
                })
            };
            let wanted =
                markers.iter().rfind(|it| it.component == marker.component && is_active(it));
            let Ok(mut entity) = self.world.get_entity_mut(self.entity) else { return };
            match wanted {
                Some(wanted) => (wanted.insert)(&mut entity),
                None => (marker.remove)(&mut entity),
            }
        }
    }

    fn children(&mut self, recipe: usize, state: &Selector<E>, build: &Edit, note: &Note<E>) {
        let label = |depth| VisitChild { machine: TypeId::of::<(E, S)>(), recipe, depth };
        let (ended, going_on) = match *note {
            Note::Visit { hook: Hook::Enter, depth, .. } => (0..0, depth..depth + 1),
            Note::Visit { hook: Hook::Exit, depth, .. } => (depth..depth + 1, 0..0),
            Note::Visit { .. } => return,
            Note::Restored | Note::Unsure => {
                let visits = |fsm: &Machine<E, S>| {
                    state
                        .key_in(fsm.chart())
                        .map(|key| depth(key, fsm.view()) + u16::from(fsm.is_in(key)))
                };
                let visits = self.machine().and_then(visits).unwrap_or(0);
                (visits..u16::MAX, 0..visits)
            }
        };
        let children = self.world.get::<Children>(self.entity).into_iter().flatten();
        let labelled =
            children.filter_map(|&child| Some((child, *self.world.get::<VisitChild>(child)?)));
        let own: SmallVec<[_; 2]> = labelled.filter(|(_, it)| *it == label(it.depth)).collect();
        for &(child, _) in own.iter().filter(|it| ended.contains(&it.1.depth)) {
            _ = self.world.try_despawn(child);
        }
        for depth in going_on.filter(|&depth| own.iter().all(|it| it.1.depth != depth)) {
            if self.world.get_entity(self.entity).is_ok() {
                build(&mut self.world.spawn((label(depth), ChildOf(self.entity))));
            }
        }
    }

    fn active_states(&mut self) {
        let Ok(mut entity) = self.world.get_entity_mut(self.entity) else { return };
        match entity.get_components_mut::<(&Machine<E, S>, Option<&mut ActiveStates<E>>)>() {
            Ok((machine, Some(mut states))) => states.copy_from(machine.view()),
            Ok((machine, None)) => {
                let mut states = ActiveStates::NONE;
                states.copy_from(machine.view());
                entity.insert(states);
            }
            Err(_) => _ = entity.remove::<ActiveStates<E>>(),
        }
    }

    fn trigger(&mut self, note: &Note<E>) {
        let entity = self.entity;
        match note {
            &Note::Visit { hook, state, ref chart, .. } => {
                let chart = chart.clone();
                match hook {
                    Hook::Enter => self.world.trigger(Entered { entity, state, chart }),
                    Hook::Exit => self.world.trigger(Exited { entity, state, chart }),
                    Hook::Pause => self.world.trigger(Paused { entity, state, chart }),
                    _ => self.world.trigger(Resumed { entity, state, chart }),
                }
            }
            Note::Restored => {
                let Some(machine) = self.machine() else { return };
                let (states, chart) = (machine.active_states().collect(), machine.chart().clone());
                self.world.trigger(Restored { entity, states, chart });
            }
            Note::Unsure => {}
        }
        self.world.flush();
    }
}
