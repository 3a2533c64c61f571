//! Shows machines in the browser.

use std::fmt::Debug;

use bevy_app::{App, Last, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use fsm_core::BoxedStates;
use fsm_inspector::{Inspector, Tap};
#[cfg(feature = "brain")]
use {
    crate::brain::BrainAsset,
    bevy_asset::{AssetEvent, AssetId, Assets},
    fsm_brain::{BrainKey, BrainStates, BrainTypes, LoadError, Reload},
    std::collections::HashMap,
};

use crate::context::{Ctx, EcsEnum, EcsStates};
use crate::drive::{Machines, Param, own};
use crate::machine::Machine;
use crate::watch::Seat;

/// Attaches each machine of the kinds that you name to an [`Inspector`], and lends it their contexts.
///
/// An agent goes by the `Name` that its entity has when the machine is inserted. Messages must be `Debug`. To save
/// a page from code, keep a clone of the inspector.
///
/// ```no_run
/// use fsm_bevy::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(state = ())]
/// enum Door { Shut, Open }
///
/// bevy_app::App::new().add_plugins((
///     FsmPlugin::<Door>::new(),
///     InspectorPlugin::new(Inspector::serve(7878)?).machines::<Door>(),
/// ));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct InspectorPlugin {
    inspector: Inspector,
    kinds: Vec<fn(&mut App, Inspector)>,
}

impl InspectorPlugin {
    /// A plugin that shows nothing yet.
    #[must_use]
    pub fn new(inspector: Inspector) -> Self {
        Self { inspector, kinds: Vec::new() }
    }

    /// Shows each `Machine<E>`.
    #[must_use]
    pub fn machines<E: EcsEnum<Message: Debug>>(self) -> Self {
        self.machines_with::<E, BoxedStates<E>>()
    }

    /// Shows each `Machine<E, S>`, for a struct of states.
    #[must_use]
    pub fn machines_with<E: EcsEnum<Message: Debug>, S: EcsStates<E>>(mut self) -> Self {
        self.kinds.push(show::<E, S>);
        self
    }

    /// Shows each [`BrainMachine<G>`](crate::BrainMachine), and the mistakes and warnings of its files.
    #[cfg(feature = "brain")]
    #[must_use]
    pub fn brains<G: BrainTypes>(mut self) -> Self
    where
        BrainKey<G>: EcsEnum<Message: Debug>,
    {
        self.kinds.push(report_loads::<G>);
        self.machines_with::<BrainKey<G>, BrainStates<G>>()
    }
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        self.kinds.iter().for_each(|show| show(app, self.inspector.clone()));
    }

    /// Each part of a game may add its own, with a clone of one inspector.
    fn is_unique(&self) -> bool {
        false
    }
}

fn show<E: EcsEnum<Message: Debug>, S: EcsStates<E>>(app: &mut App, inspector: Inspector) {
    // An observer comes before the command that starts the machine.
    let attach = move |inserted: On<Insert<Machine<E, S>>>, mut world: DeferredWorld| {
        let entity = inserted.entity;
        let name = world.get::<Name>(entity).map_or_else(|| entity.to_string(), Name::to_string);
        if let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) {
            machine.manager.observer_mut().seat(Seat::Inspector, inspector.attach(name));
        }
    };
    app.add_observer(attach).add_systems(Last, explain::<E, S>);
}

#[cfg(feature = "brain")]
fn report_loads<G: BrainTypes>(app: &mut App, inspector: Inspector) {
    // A brain that lacks a file is loaded again every second, and its error is news only once.
    let mut errors = HashMap::<AssetId<BrainAsset<G>>, LoadError>::new();
    let report = move |mut events: MessageReader<AssetEvent<BrainAsset<G>>>,
                       assets: Res<Assets<BrainAsset<G>>>| {
        for event in events.read() {
            let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = *event else { continue };
            let Some(asset) = assets.get(id) else { continue };
            let before = errors.remove(&id);
            if let Some(error) = asset.error() {
                errors.insert(id, error.clone());
                if before.as_ref() != Some(error) {
                    inspector.report::<G>(&Reload::Failed(error.clone()));
                }
            } else if let Some(brain) = asset.brain() {
                inspector.report(&Reload::Loaded(brain.clone()));
            }
        }
    };
    app.add_systems(Last, report.run_if(resource_exists::<Assets<BrainAsset<G>>>));
}

fn explain<E: EcsEnum, S: EcsStates<E>>(
    mut machines: Machines<E, S>,
    mut param: Param<E>,
    mut commands: Commands,
) {
    for (entity, machine, me) in &mut machines {
        let tap = machine.manager.observer().guest::<Tap>(Seat::Inspector);
        if let Some(tap) = tap.filter(|it| it.is_explanation_due()) {
            let Ok(world) = param.p0() else { return };
            let mut ctx = Ctx { entity, me: own::<E>(me), world, commands: commands.reborrow() };
            tap.explain(&machine.manager, E::__lend(&mut ctx));
        }
    }
}
