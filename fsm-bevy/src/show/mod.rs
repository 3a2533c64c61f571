//! Makes the world follow what machines have done: markers, children, `ActiveStates`, and then events.
//!
//! Any step may set off an observer that changes the machine or despawns it, so each looks it up again.

mod children;
pub(crate) mod markers;

use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::component::Components;
use bevy_ecs::prelude::*;
use fsm_core::FsmEnum;
use fsm_core::chart::Chart;

use self::markers::{Marker, Markers};
use crate::active::ActiveStates;
use crate::context::{EcsEnum, EcsStates};
use crate::events::Audience;
use crate::machine::{Gate, HasMachine, Machine};
use crate::watch::{Note, Watch};

/// A state, by its key or, in whatever brain has it, by its name.
#[derive(Clone, Debug)]
pub enum Selector<E: FsmEnum> {
    Key(E::Key),
    Name(String),
}

pub(crate) type Edit = Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>;

/// What a plugin has been asked to show.
pub(crate) struct Recipes<E: FsmEnum> {
    pub markers: Vec<(Selector<E>, Marker)>,
    pub children: Vec<(Selector<E>, Edit)>,
    pub has_active_states: bool,
}

/// The same, once the plugin is part of an app.
struct Installed<E: FsmEnum> {
    /// Each with its number among all the app's markers.
    markers: Vec<(Selector<E>, usize)>,
    children: Vec<(Selector<E>, Edit)>,
    has_active_states: bool,
}

/// Shows the machines of one plugin.
#[derive(Resource)]
pub(crate) struct Stage<E: EcsEnum, S: EcsStates<E>> {
    /// `None` if there is nothing to show.
    recipes: Option<Arc<Installed<E>>>,
    audience: Audience,
    /// How many components the world had when `audience` was found.
    components: usize,
    states: PhantomData<fn() -> S>,
}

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
            (_, note) => !matches!(note, Note::Found(_)),
        }
    }
}

impl<E: EcsEnum> Recipes<E> {
    pub fn install<S: EcsStates<E>>(&self, world: &mut World) {
        let Self { markers, children, has_active_states } = self;
        let install = |(state, marker): &(Selector<E>, Marker)| {
            let own = state.clone();
            let is_active = move |entity: EntityRef| {
                let machine = entity.get::<Machine<E, S>>();
                machine.is_some_and(|it| own.key_in(it.chart()).is_some_and(|key| it.is_in(key)))
            };
            (state.clone(), Markers::add(world, marker, Arc::new(is_active)))
        };
        let installed = Installed {
            markers: markers.iter().map(install).collect(),
            children: children.clone(),
            has_active_states: *has_active_states,
        };
        let has_any = !markers.is_empty() || !children.is_empty() || *has_active_states;
        world.insert_resource(Stage::<E, S> {
            recipes: has_any.then(|| Arc::new(installed)),
            audience: Audience::of::<E>(world),
            components: world.components().num_registered(),
            states: PhantomData,
        });
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Stage<E, S> {
    /// A copy that is up to date.
    pub fn of(world: &mut World) -> Self {
        let (stage, components) = (world.resource::<Self>(), world.components().num_registered());
        if stage.components == components {
            return Self { recipes: stage.recipes.clone(), ..*stage };
        }
        let audience = Audience::of::<E>(world);
        let mut stage = world.resource_mut::<Self>();
        (stage.audience, stage.components) = (audience, components);
        Self::of(world)
    }

    /// Whether a machine's notes may be of use to anyone.
    pub fn is_watched(&self, components: &Components) -> bool {
        self.recipes.is_some()
            || !self.audience.is_empty()
            || self.components != components.num_registered()
    }

    /// Works through the notes in a machine. A call that adds more shows it again, from within this one.
    pub fn show(&self, world: &mut World, entity: Entity) {
        while let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) {
            let machine = machine.bypass_change_detection();
            if machine.is_shut_in() {
                return;
            }
            let (is_starting, watch) =
                (machine.gate == Gate::Starting, machine.manager.observer_mut());
            let changes = self.recipes.as_ref().and_then(|it| Some((it, watch.take_changes()?)));
            let has_its_turn = !is_starting && (changes.is_none() || self.audience.is_empty());
            let tidings = has_its_turn.then(|| watch.take_tidings(self.audience)).flatten();
            let is_done = is_starting || !watch.has_notes();
            if let Some((recipes, changes)) = changes {
                Self::follow(recipes, world, entity, &changes);
            } else if let Some(tidings) = tidings {
                self.audience.tell(world, entity, tidings);
                world.flush();
            }
            if is_done {
                return;
            }
        }
    }

    /// Shows the last notes of a machine that has been removed, replaced or despawned.
    pub fn see_off(&self, world: &mut World, entity: Entity, mut watch: Watch<E>) {
        let mut changes = watch.take_changes().unwrap_or_default();
        // No command comes in between, or the next machine's events could overtake these.
        while let Some(tidings) = watch.take_tidings(self.audience) {
            self.audience.tell(world, entity, tidings);
        }
        changes.push(Note::Unsure);
        self.tidy(world, entity, &changes);
    }

    /// Takes away what showed a machine that is not there.
    pub fn clear(world: &mut World, entity: Entity) {
        Self::of(world).tidy(world, entity, &[Note::Unsure]);
    }

    fn tidy(&self, world: &mut World, entity: Entity, changes: &[Note<E>]) {
        if let Some(recipes) = &self.recipes
            && world.get_entity(entity).is_ok()
        {
            Self::follow(recipes, world, entity, changes);
        }
        if let Ok(mut entity) = world.get_entity_mut(entity)
            && !entity.contains::<Machine<E, S>>()
        {
            entity.remove::<HasMachine<E, S>>();
        }
    }

    fn follow(recipes: &Installed<E>, world: &mut World, entity: Entity, changes: &[Note<E>]) {
        let is_concerned = |state: &Selector<E>| changes.iter().any(|it| state.is_concerned(it));
        let ended = children::ended::<E, S>(&recipes.children, world, entity, changes);
        if recipes.has_active_states {
            Self::copy_states(world, entity);
        }
        let markers = recipes.markers.iter().filter(|it| is_concerned(&it.0));
        Markers::update(world, entity, markers.map(|it| it.1).collect());
        for child in ended {
            _ = world.try_despawn(child);
        }
        children::spawn_missing::<E, S>(&recipes.children, world, entity, changes);
    }

    fn copy_states(world: &mut World, entity: Entity) {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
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
}
