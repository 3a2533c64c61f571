//! Brain files as assets, and the machines that follow them.

mod asset;
mod waits;

use std::fmt;
use std::sync::Arc;

use bevy_app::{Last, PreUpdate};
use bevy_asset::{AssetApp, AssetEvent, AssetServer, AssetTrackingSystems, Assets, Handle};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::ParamBuilder;
use bevy_ecs::world::DeferredWorld;
use fsm_brain::{Brain, BrainKey, BrainStates, BrainTypes, Registry};

pub use self::asset::BrainAsset;
use self::asset::{BrainLoader, look_for_missing_files};
use self::waits::Waits;
use crate::clocks::Loading;
use crate::context::EcsEnum;
use crate::drive::{including_disabled, lifecycle};
use crate::machine::{Job, Machine, Manager, Phase};
use crate::plugin::{FsmPlugin, WhichState};
use crate::show::Selector;

/// Makes the [`FsmPlugin`] for all the brains of one registry. That comes after Bevy's `AssetPlugin`, and needs the `brain` feature.
///
/// Its markers and children name states as text, and apply in each brain that has such a state.
// As an alias with a `new` of its own, it would make `FsmPlugin::new` ambiguous.
#[derive(Debug)]
pub enum BrainPlugin {}

/// The machine of an entity with a [`BrainOf`].
pub type BrainMachine<G> = Machine<BrainKey<G>, BrainStates<G>>;

/// The manager in a [`BrainMachine`], as [`call`](crate::FsmCommands::call) lends it.
pub type BrainManager<G> = Manager<BrainKey<G>, BrainStates<G>>;

/// Gives an entity a [`BrainMachine`] that runs this brain, once it has loaded, and follows each change to it.
///
/// Inserting another moves the machine onto that brain, as a reload would. Removing it stops the machine.
#[derive(Component, bevy_reflect::Reflect)]
#[component(immutable, on_insert = Self::on_insert, on_remove = Self::on_remove)]
#[reflect(Component, Clone, type_path = false)]
#[require(BrainMachine<G>)]
pub struct BrainOf<G: BrainTypes>(pub Handle<BrainAsset<G>>)
where
    BrainKey<G>: EcsEnum;

impl BrainPlugin {
    /// A plugin whose brain files can use what `registry` offers.
    ///
    /// # Panics
    ///
    /// When it is added to an app that has no `AssetPlugin` yet.
    #[must_use]
    #[allow(clippy::new_ret_no_self, reason = "it is only a name")]
    pub fn new<G: BrainTypes>(registry: Registry<G>) -> FsmPlugin<BrainKey<G>, BrainStates<G>>
    where
        BrainKey<G>: EcsEnum,
    {
        let (registry, mut plugin) = (Arc::new(registry), FsmPlugin::default());
        plugin.setups.push(Box::new(move |plugin, app| {
            assert!(
                app.world().contains_resource::<AssetServer>(),
                "add Bevy's `AssetPlugin` before a `BrainPlugin`"
            );
            app.init_asset::<BrainAsset<G>>()
                .register_asset_loader(BrainLoader::new(Arc::clone(&registry), plugin.extension))
                .insert_resource(Waits::<G>::new(&plugin.recipes))
                .add_observer(hold::<G>);
            if plugin.copier.is_some() {
                app.register_type::<BrainOf<G>>();
            }
            let world = app.world_mut();
            world.resource_mut::<Loading>().waits.push(Waits::<G>::has_any);
            let params = (ParamBuilder, including_disabled(world), ParamBuilder);
            let follow_changes = params.build_state(world).build_system(follow_changes::<G>);
            app.add_systems(Last, Waits::<G>::check).add_systems(
                PreUpdate,
                (follow_changes, look_for_missing_files::<G>).after(AssetTrackingSystems),
            );
        }));
        plugin
    }
}

impl<G: BrainTypes> FsmPlugin<BrainKey<G>, BrainStates<G>>
where
    BrainKey<G>: EcsEnum,
{
    /// Claims this extension in place of `brain.toml`. Bevy's `load_folder` goes by it, so each registry that is loaded
    /// that way needs its own.
    #[must_use]
    pub fn extension(mut self, extension: &'static str) -> Self {
        self.extension = extension;
        self
    }
}

impl<G: BrainTypes> WhichState<BrainKey<G>, String> for &str {
    fn __selector(self) -> Selector<BrainKey<G>> {
        Selector::Name(self.into())
    }
}

impl<G: BrainTypes> BrainOf<G>
where
    BrainKey<G>: EcsEnum,
{
    fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        world.commands().queue(move |world: &mut World| Self::follow(world, entity, true));
    }

    fn on_remove(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        world.commands().entity(entity).try_remove::<BrainMachine<G>>();
    }

    /// Puts the entity's machine on the newest good version of its brain, if there is one.
    fn follow(world: &mut World, entity: Entity, is_inserted: bool) {
        // Without the plugin, the machine's own warning says what is missing.
        let Some(mut waits) = world.get_resource_mut::<Waits<G>>() else { return };
        waits.add(entity);
        let assets = world.resource::<Assets<BrainAsset<G>>>();
        let brain = world.get::<Self>(entity).and_then(|it| assets.get(&it.0)?.brain().cloned());
        let Some((brain, mut machine)) = brain.zip(world.get_mut::<BrainMachine<G>>(entity)) else {
            return;
        };
        if machine.phase == Phase::Empty {
            let watch = std::mem::take(machine.manager.observer_mut());
            (machine.manager, machine.phase) = (brain.agent().with_observer(watch), Phase::New);
            if is_inserted {
                return lifecycle::welcome::<BrainKey<G>, BrainStates<G>>(world, entity);
            }
        } else {
            machine.set_reload(adopting(brain));
        }
        lifecycle::attend::<BrainKey<G>, BrainStates<G>>(world, entity, None);
    }
}

impl_type_path!(BrainOf<G: BrainTypes> where BrainKey<G>: EcsEnum);

fn adopting<G: BrainTypes>(brain: Brain<G>) -> Job<BrainKey<G>, BrainStates<G>> {
    Box::new(move |agent, ctx| brain.adopt(agent, ctx).map(drop))
}

/// Keeps a new machine from starting on the default brain. It may come with its `BrainOf`, or from a save, before
/// or after that.
fn hold<G: BrainTypes>(inserted: On<Insert<BrainMachine<G>>>, mut world: DeferredWorld)
where
    BrainKey<G>: EcsEnum,
{
    let entity = inserted.entity;
    let has_file = world.get::<BrainOf<G>>(entity).is_some();
    if let Some(mut machine) = world.get_mut::<BrainMachine<G>>(entity)
        && !machine.is_running()
        && (has_file || *machine.chart() == Brain::default().chart())
    {
        machine.phase = Phase::Empty;
    }
    world.commands().queue(move |world: &mut World| BrainOf::<G>::follow(world, entity, true));
}

fn follow_changes<G: BrainTypes>(
    mut events: MessageReader<AssetEvent<BrainAsset<G>>>,
    brains: Query<(Entity, &BrainOf<G>)>,
    mut commands: Commands,
) where
    BrainKey<G>: EcsEnum,
{
    for event in events.read() {
        // The first of these comes in the frame in which a file has loaded, the others a frame later.
        if let AssetEvent::LoadedWithDependencies { id }
        | AssetEvent::Added { id }
        | AssetEvent::Modified { id } = event
        {
            for (entity, _) in brains.iter().filter(|(_, brain)| brain.0.id() == *id) {
                commands.queue(move |world: &mut World| BrainOf::<G>::follow(world, entity, false));
            }
        }
    }
}

impl<G: BrainTypes> Clone for BrainOf<G>
where
    BrainKey<G>: EcsEnum,
{
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: BrainTypes> fmt::Debug for BrainOf<G>
where
    BrainKey<G>: EcsEnum,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BrainOf").field(&self.0).finish()
    }
}
