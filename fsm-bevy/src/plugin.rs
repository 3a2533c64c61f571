//! The plugin, its options and its system sets.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Last, MainScheduleOrder, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::{ReadOnlySystemParam, ScheduleSystem};
use fsm_core::chart::Chart;
use fsm_core::{BoxedStates, FsmEnum, Hook, StateOf};

use crate::context::{EcsEnum, EcsStates};
use crate::drive::{FIXED, LATE, Pass, UPDATE, incomplete, lifecycle};
use crate::machine::Driver;
use crate::post;
use crate::show::{Marker, Recipes, Selector, Shown};

/// Drives every [`Machine<E, S>`](crate::Machine): `update` in `Update`, `fixed_update` in `FixedUpdate`, and
/// `late_update` in [`LateUpdate`].
///
/// [`new`](Self::new) is for boxed states. For a struct of states write `FsmPlugin::<E, S>::default()`.
pub struct FsmPlugin<E: EcsEnum, S: EcsStates<E> = BoxedStates<E>> {
    recipes: Recipes<E>,
    skipped: Vec<Hook>,
    is_real_time: bool,
    /// What makes the system of each pass.
    systems: [fn(&mut World) -> ScheduleSystem; 3],
    pub(crate) more: Option<Setup>,
    states: PhantomData<fn() -> S>,
}

pub(crate) type Setup = Box<dyn Fn(&mut App) + Send + Sync>;

/// The systems that drive all machines, in `Update`, `FixedUpdate` and [`LateUpdate`]. A system that comes after it
/// sees the markers and children of that pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FsmSystems;

/// The part of [`FsmSystems`] that drives the machines of one key.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineSystems(&'static str, TypeId);

/// The schedule of `late_update`. It comes right after `Update`, and so before transforms are propagated.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LateUpdate;

/// What names a state: its key, or for a brain its name. `Kind` is inferred.
pub trait WhichState<E: FsmEnum, Kind> {
    #[doc(hidden)]
    fn __selector(self) -> Selector<E>;
}

impl<E: FsmEnum<Key = K>, K: StateOf<Enum = E>> WhichState<E, ()> for K {
    fn __selector(self) -> Selector<E> {
        Selector::Key(self)
    }
}

impl MachineSystems {
    /// Those of `E`.
    #[must_use]
    pub fn of<E: FsmEnum>() -> Self {
        Self(std::any::type_name::<E>(), TypeId::of::<E>())
    }
}

impl<E: EcsEnum> FsmPlugin<E> {
    /// The plugin for machines with boxed states.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }
}

impl<E: EcsEnum, S: EcsStates<E>> FsmPlugin<E, S> {
    /// Gives an entity `marker` while `state` is active, for ordinary queries.
    ///
    /// Several states may have the same type of marker, and of those that are active the last one named gives its
    /// value. One that comes and goes often is cheaper with `#[component(storage = "SparseSet")]`.
    #[must_use]
    pub fn marker<Kind, B: Bundle + Clone>(
        mut self,
        state: impl WhichState<E, Kind>,
        marker: B,
    ) -> Self {
        self.recipes.markers.push(Marker {
            state: state.__selector(),
            component: TypeId::of::<B>(),
            insert: Arc::new(move |entity| _ = entity.insert(marker.clone())),
            remove: |entity| _ = entity.remove::<B>(),
        });
        self
    }

    /// Gives an entity a child with `bundle` for as long as each visit of `state` lasts, paused or not.
    #[must_use]
    pub fn child<Kind>(self, state: impl WhichState<E, Kind>, bundle: impl Bundle + Clone) -> Self {
        self.child_with(state, move |child| _ = child.insert(bundle.clone()))
    }

    /// The same for a child that `build` fills, which may give it children of its own.
    #[must_use]
    pub fn child_with<Kind>(
        mut self,
        state: impl WhichState<E, Kind>,
        build: impl Fn(&mut EntityWorldMut) + Send + Sync + 'static,
    ) -> Self {
        self.recipes.children.push((state.__selector(), Arc::new(build)));
        self
    }

    /// Gives each entity an [`ActiveStates`](crate::ActiveStates), which inspectors see.
    #[must_use]
    pub fn active_states(mut self) -> Self {
        self.recipes.has_active_states = true;
        self
    }

    /// Runs `update` and `late_update` on `Time<Real>`, and so while the game is paused, as a menu needs.
    #[must_use]
    pub fn real_time(mut self) -> Self {
        self.is_real_time = true;
        self
    }

    /// Gives the machines their turns on several threads. Their context can then only read the rest of the world,
    /// and the commands of different entities are applied in no fixed order.
    #[must_use]
    pub fn parallel(mut self) -> Self
    where
        E::Param: ReadOnlySystemParam,
    {
        self.systems = [
            Pass::<UPDATE>::in_parallel::<E, S>,
            Pass::<FIXED>::in_parallel::<E, S>,
            Pass::<LATE>::in_parallel::<E, S>,
        ];
        self
    }

    /// Gives the machines their turns in the order of a component, such as an id of your own or `Name`. It replaces
    /// [`parallel`](Self::parallel), and costs a sort in each pass. Entities without it come first.
    ///
    /// Bevy's own order changes as markers come and go, and a load does not bring it back. So a game that must replay
    /// exactly needs this if its machines share something, such as dice. Their context may read `C`, but not write it.
    #[must_use]
    pub fn in_order_of<C: Component + Ord>(mut self) -> Self {
        self.systems = [
            Pass::<UPDATE>::in_order::<E, S, C>,
            Pass::<FIXED>::in_order::<E, S, C>,
            Pass::<LATE>::in_order::<E, S, C>,
        ];
        self
    }

    /// Spares the machines `fixed_update`, where no state has that hook and none has `clock = fixed`.
    #[must_use]
    pub fn without_fixed_update(mut self) -> Self {
        self.skipped.push(Hook::FixedUpdate);
        self
    }

    /// Spares the machines `late_update`, where no state has that hook.
    #[must_use]
    pub fn without_late_update(mut self) -> Self {
        self.skipped.push(Hook::LateUpdate);
        self
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Plugin for FsmPlugin<E, S> {
    fn build(&self, app: &mut App) {
        let chart = Chart::<E>::new();
        assert!(
            !self.skipped.contains(&chart.clock()),
            "`{}` has `clock = fixed`: remove `without_fixed_update`",
            chart.title()
        );
        let mut order =
            app.init_schedule(LateUpdate).world_mut().resource_mut::<MainScheduleOrder>();
        if !order.labels.contains(&LateUpdate.intern()) {
            order.insert_after(Update, LateUpdate);
        }

        let own = MachineSystems::of::<E>();
        let passes = [
            (Hook::Update, Update.intern()),
            (Hook::FixedUpdate, FixedUpdate.intern()),
            (Hook::LateUpdate, LateUpdate.intern()),
        ];
        for ((hook, schedule), make) in passes.into_iter().zip(self.systems) {
            if !self.skipped.contains(&hook) {
                let system = make(app.world_mut());
                app.configure_sets(schedule, own.in_set(FsmSystems))
                    .add_systems(schedule, system.in_set(own));
            }
        }
        app.add_systems(Last, incomplete::warn::<E, S>)
            .add_observer(lifecycle::stop::<E, S>)
            .insert_resource(Driver::<E, S> {
                attend: lifecycle::attend::<E, S>,
                is_real_time: self.is_real_time,
                machine: PhantomData,
            })
            .insert_resource(Shown::<E, S>(Arc::new(self.recipes.clone()), PhantomData));
        post::register::<E, S>(app.world_mut());
        #[cfg(feature = "reflect")]
        if self.recipes.has_active_states {
            app.register_type::<crate::active::ActiveStates<E>>();
        }
        self.more.iter().for_each(|more| more(app));
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Default for FsmPlugin<E, S> {
    fn default() -> Self {
        Self {
            recipes: Recipes {
                markers: Vec::new(),
                children: Vec::new(),
                has_active_states: false,
            },
            skipped: Vec::new(),
            is_real_time: false,
            systems: [
                Pass::<UPDATE>::in_turn::<E, S>,
                Pass::<FIXED>::in_turn::<E, S>,
                Pass::<LATE>::in_turn::<E, S>,
            ],
            more: None,
            states: PhantomData,
        }
    }
}

impl<E: EcsEnum, S: EcsStates<E>> fmt::Debug for FsmPlugin<E, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FsmPlugin<{}>", std::any::type_name::<E>())
    }
}
