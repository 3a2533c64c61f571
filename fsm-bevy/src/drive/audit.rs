//! The end of a frame: shows the machines that no pass has reached, and says why one does not run as it should.

use std::any::type_name;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::StaticSystemParam;
use bevy_utils::prelude::ShortName;

use super::{Passes, including_disabled, lifecycle};
use crate::context::{EcsEnum, EcsStates};
use crate::machine::{Driver, Gate, HasMachine, Machine};
use crate::report::{Named, handle};
use crate::show::Stage;
use crate::visit_child;

type Complete<E, S> = QueryState<
    <<E as EcsEnum>::Data as QueryData>::ReadOnly,
    (With<Machine<E, S>>, <E as EcsEnum>::Filter),
>;

pub(crate) struct Audit<E: EcsEnum, S: EcsStates<E>> {
    all: QueryState<(Entity, &'static Machine<E, S>)>,
    enabled: QueryState<Entity, With<Machine<E, S>>>,
    complete: Complete<E, S>,
    /// Each is warned of once, until it has had all its components again.
    incomplete: EntityHashSet,
    has_seen_a_machine: bool,
}

impl<E: EcsEnum, S: EcsStates<E>> Audit<E, S> {
    pub fn run(world: &mut World, mut audit: Local<Self>) {
        visit_child::sweep(world);
        let arrivals = std::mem::take(&mut world.resource_mut::<Driver<E, S>>().arrivals);
        for entity in arrivals {
            Self::receive(world, entity);
        }
        let has_run = std::mem::take(&mut world.resource_mut::<Passes<E, S>>().has_run);
        // Counts come from whole tables, so most frames look at no entity.
        if !has_run || audit.all.query(world).count() != audit.complete.query(world).count() {
            audit.catch_up(world);
        }
        audit.warn_of_incomplete(world);
        if !audit.has_seen_a_machine
            && let Some((entity, _)) = audit.all.iter(world).next()
        {
            audit.has_seen_a_machine = true;
            // For one that was spawned before the plugin was added.
            lifecycle::prepare::<E, S>(world);
            Self::warn_of_private_state(world, entity);
        }
    }

    fn receive(world: &mut World, entity: Entity) {
        if let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) {
            if machine.gate == Gate::Copied {
                machine.gate = Gate::Open;
                lifecycle::attend::<E, S>(world, entity, None);
            } else if machine.manager.observer().has_notes() {
                lifecycle::catch_up::<E, S>(world, entity);
            }
        } else if world.get::<HasMachine<E, S>>(entity).is_some() {
            let (kind, whose) = (ShortName::of::<Machine<E, S>>(), Named::of(world, entity));
            let text = format!(
                "{whose} has come from a scene without its {kind}: call `reflected` on the plugin, or insert a machine `from_save`"
            );
            Stage::<E, S>::clear(world, entity);
            handle(world, BevyError::error(text));
        }
    }

    /// A machine that is disabled or paused can still be loaded.
    fn catch_up(&mut self, world: &mut World) {
        let waiting = self.all.iter(world).filter(|it| it.1.may_have_news());
        for entity in waiting.map(|it| it.0).collect::<Vec<_>>() {
            if let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) {
                machine.bypass_change_detection().gate = Gate::Open;
                lifecycle::catch_up::<E, S>(world, entity);
            }
        }
    }

    fn warn_of_incomplete(&mut self, world: &mut World) {
        let (enabled, complete) = (self.enabled.query(world), self.complete.query(world));
        self.incomplete.retain(|&entity| enabled.contains(entity) && !complete.contains(entity));
        if enabled.count() == complete.count() + self.incomplete.len() {
            return;
        }
        let is_new = |&it: &Entity| !complete.contains(it) && self.incomplete.insert(it);
        for entity in enabled.iter().filter(is_new).collect::<Vec<_>>() {
            Self::name_what_is_missing(world, entity);
        }
    }

    fn name_what_is_missing(world: &mut World, entity: Entity) {
        let query = world.query_filtered::<E::Data, E::Filter>();
        let (access, present) = (query.component_access(), world.entity(entity));
        // Such a filter is a way to make a machine wait.
        if access.without_filters().any(|it| present.contains_id(it)) {
            return;
        }
        let needed = access.with_filters().filter(|&it| !present.contains_id(it));
        let mut names: Vec<_> = needed
            .filter_map(|it| Some(format!("`{}`", world.components().get_name(it)?.shortname())))
            .collect();
        names.sort_unstable();
        names.dedup();
        let names = if access.filter_sets().len() > 1 {
            format!("more of {}", names.join(", "))
        } else {
            names.join(" and ")
        };
        let (kind, whose) = (ShortName::of::<Machine<E, S>>(), Named::of(world, entity));
        log::warn!("the {kind} of {whose} waits, since its context needs {names}");
    }

    /// Each pass, and the calls between them, would have a value or a cursor of its own.
    fn warn_of_private_state(world: &mut World, entity: Entity) {
        let param = ShortName(type_name::<E::Param>()).to_string();
        let mut words = param.split(|it: char| !it.is_alphanumeric() && it != '_');
        let is_private = |word: &&str| {
            [
                "Local",
                "MessageMutator",
                "MessageReader",
                "PopulatedMessageReader",
                "RemovedComponents",
            ]
            .contains(word)
        };
        let culprit = words.find(is_private).map(|it| format!("has a `{it}`"));
        let Some(culprit) = culprit.or_else(|| Self::hidden_reader(world, &param)) else { return };
        let (kind, whose) = (ShortName::of::<Machine<E, S>>(), Named::of(world, entity));
        handle(
            world,
            BevyError::error(format!(
                "the context of the {kind} of {whose} {culprit}, which all machines would share and each of the plugin's systems \
             would have apart: use it in a system of your own, which sends the machines messages, or keep the value in a resource"
            )),
        );
    }

    /// A derived struct does not show its fields, but it does show what it reads.
    fn hidden_reader(world: &mut World, param: &str) -> Option<String> {
        let access = IntoSystem::into_system(|_: StaticSystemParam<E::Param>| {}).initialize(world);
        let access = access.to_filtered_access_set();
        let access = access.combined_access();
        let read = access.reads().as_finite_set()?.iter().filter(|&it| !access.has_write(it));
        read.filter_map(|it| Some(world.components().get_name(it)?.shortname().to_string()))
            .find(|name| name.starts_with("Messages<") && !param.contains(name))
            .map(|name| format!("has a reader of `{name}`"))
    }
}

impl<E: EcsEnum, S: EcsStates<E>> FromWorld for Audit<E, S> {
    fn from_world(world: &mut World) -> Self {
        Self {
            all: including_disabled(world),
            enabled: QueryState::new(world),
            complete: QueryState::new(world),
            incomplete: EntityHashSet::default(),
            has_seen_a_machine: false,
        }
    }
}
