//! The plugin, its options and its system sets.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use bevy_app::{App, First, FixedUpdate, Last, MainScheduleOrder, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::{ReadOnlySystemParam, ScheduleSystem};
use bevy_time::TimeSystems;
use fsm_core::chart::Chart;
use fsm_core::{BoxedStates, FsmEnum, Hook, StateOf};

use crate::clocks::Loading;
use crate::context::{EcsEnum, EcsStates};
use crate::drive::audit::Audit;
use crate::drive::lifecycle::{self, Caller};
use crate::drive::{FIXED, LATE, Pass, Passes, UPDATE};
use crate::machine::{Copier, Driver};
use crate::post;
use crate::show::markers::Marker;
use crate::show::{Recipes, Selector, Stage};
use crate::visit_child::Strays;

/// Drives every [`Machine<E, S>`](crate::Machine): `update` in `Update`, `fixed_update` in `FixedUpdate`, and
/// `late_update` in [`LateUpdate`].
///
/// [`new`](Self::new) is for boxed states. For a struct of states write `FsmPlugin::<E, S>::default()`.
pub struct FsmPlugin<E: EcsEnum, S: EcsStates<E> = BoxedStates<E>> {
    pub(crate) recipes: Recipes<E>,
    /// These two go by [`UpdateKind`]. A pass with no schedule is left out.
    schedules: [Option<InternedScheduleLabel>; 3],
    systems: [fn() -> ScheduleSystem; 3],
    conditions: Vec<Box<dyn Fn(Systems) -> Systems + Send + Sync>>,
    is_real_time: bool,
    /// `Some` if the machines are reflected.
    pub(crate) copier: Option<&'static Copier<E, S>>,
    /// What options that need more of `E` and `S` add to the app.
    pub(crate) setups: Vec<Setup<Self>>,
    #[cfg(feature = "brain")]
    pub(crate) extension: &'static str,
}

type Systems = ScheduleConfigs<ScheduleSystem>;

type Setup<P> = Box<dyn Fn(&P, &mut App) + Send + Sync>;

/// One of a machine's three updates, in the order in which a frame has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UpdateKind {
    /// `on_fixed_update`, by default in `FixedUpdate`.
    Fixed,
    /// `on_update`, by default in `Update`.
    Update,
    /// `on_late_update`, by default in [`LateUpdate`].
    Late,
}

/// One pass of one plugin.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PassSystem(TypeId, usize);

/// What all of this crate's plugins share.
struct CommonPlugin;

/// The systems that drive all machines, in each schedule that has a pass. A system that comes after it sees the
/// markers and children of that pass.
///
/// A run condition on it holds for one schedule. To pause all passes, use [`FsmPlugin::run_if`].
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
    /// Several states, of this machine or of others, may have a component in common. It stays while any of them is
    /// active, and the last one named gives its value. A marker that comes and goes often is cheaper with `#[component(storage = "SparseSet")]`.
    #[must_use]
    pub fn marker<Kind, B: Bundle + Clone>(
        mut self,
        state: impl WhichState<E, Kind>,
        marker: B,
    ) -> Self {
        self.recipes.markers.push((state.__selector(), Marker::of(marker)));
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

    /// Lets the machines go into scenes, and through anything else that uses Bevy's reflection. It also has the
    /// entities that they hold mapped, there and in a clone.
    ///
    /// A machine is written as its [`Save`](crate::Save). For a brain, its `BrainOf` is reflected too.
    #[cfg(all(feature = "reflect", feature = "serde"))]
    #[must_use]
    pub fn reflected(mut self) -> Self
    where
        E: crate::machine::ReflectedEnum,
        S: Default,
    {
        use crate::machine::Machine;

        self.copier = Some(Machine::MAPPING);
        self.setups.push(Box::new(|_, app| _ = app.register_type::<Machine<E, S>>()));
        self
    }

    /// Runs the machines' passes only while `condition` holds, such as `in_state(Playing)`.
    ///
    /// Otherwise no time passes for them, and they need none of their context. They still start, stop and get their
    /// messages, if their context is there. Each pass has its own copy of the condition.
    #[must_use]
    pub fn run_if<M>(
        mut self,
        condition: impl SystemCondition<M> + Clone + Send + Sync + 'static,
    ) -> Self {
        self.conditions.push(Box::new(move |system| system.run_if(condition.clone())));
        self
    }

    /// Runs one kind of update in another schedule, such as that of a physics or a rollback crate. Its `dt` is that of
    /// `Time` there.
    #[must_use]
    pub fn in_schedule(mut self, kind: UpdateKind, schedule: impl ScheduleLabel) -> Self {
        self.schedules[kind as usize] = Some(schedule.intern());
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
            Pass::<FIXED>::in_parallel::<E, S>,
            Pass::<UPDATE>::in_parallel::<E, S>,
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
            Pass::<FIXED>::in_order::<E, S, C>,
            Pass::<UPDATE>::in_order::<E, S, C>,
            Pass::<LATE>::in_order::<E, S, C>,
        ];
        self
    }

    /// Spares the machines `fixed_update`, where no state has that hook and none has `clock = fixed`.
    #[must_use]
    pub fn without_fixed_update(mut self) -> Self {
        self.schedules[UpdateKind::Fixed as usize] = None;
        self
    }

    /// Spares the machines `late_update`, where no state has that hook.
    #[must_use]
    pub fn without_late_update(mut self) -> Self {
        self.schedules[UpdateKind::Late as usize] = None;
        self
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Plugin for FsmPlugin<E, S> {
    fn build(&self, app: &mut App) {
        let chart = Chart::<E>::new();
        assert!(
            chart.clock() != Hook::FixedUpdate
                || self.schedules[UpdateKind::Fixed as usize].is_some(),
            "`{}` has `clock = fixed`: remove `without_fixed_update`",
            chart.title()
        );
        if !app.is_plugin_added::<CommonPlugin>() {
            app.add_plugins(CommonPlugin);
        }

        let (own, pass) = (MachineSystems::of::<E>(), |it| PassSystem(TypeId::of::<Self>(), it));
        for (kind, (schedule, make)) in self.schedules.into_iter().zip(self.systems).enumerate() {
            let Some(schedule) = schedule else { continue };
            let system = self.conditions.iter().fold(make().in_set(pass(kind)), |it, add| add(it));
            app.configure_sets(schedule, (own.in_set(FsmSystems), pass(kind).in_set(own)))
                .add_systems(schedule, system);
            for earlier in (0..kind).filter(|&it| self.schedules[it] == Some(schedule)) {
                app.configure_sets(schedule, pass(kind).after(pass(earlier)));
            }
        }
        app.add_systems(Last, Audit::<E, S>::run)
            .insert_resource(Passes::<E, S>::new(self.is_real_time))
            .insert_resource(Caller::<E, S>::default())
            .insert_resource(Driver::<E, S> {
                welcome: lifecycle::welcome::<E, S>,
                attend: lifecycle::attend::<E, S>,
                clear: Stage::<E, S>::clear,
                arrivals: Vec::new(),
                copier: self.copier,
                is_prepared: false,
            });
        self.recipes.install::<S>(app.world_mut());
        post::register::<E, S>(app.world_mut());
        #[cfg(feature = "reflect")]
        app.register_type::<crate::machine::HasMachine<E, S>>();
        if self.recipes.has_active_states {
            app.world_mut().register_component::<crate::active::ActiveStates<E>>();
            #[cfg(feature = "reflect")]
            app.register_type::<crate::active::ActiveStates<E>>();
        }
        self.setups.iter().for_each(|setup| setup(self, app));
    }
}

impl Plugin for CommonPlugin {
    fn build(&self, app: &mut App) {
        let is_loading = |loading: Res<Loading>| loading.is_under_way();
        app.init_resource::<Loading>()
            .init_resource::<Strays>()
            .add_systems(First, Loading::go_on.run_if(is_loading).before(TimeSystems))
            .init_schedule(LateUpdate);
        app.world_mut().resource_mut::<MainScheduleOrder>().insert_after(Update, LateUpdate);
        #[cfg(feature = "reflect")]
        app.register_type::<crate::visit_child::VisitChild>();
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
            schedules: [FixedUpdate.intern(), Update.intern(), LateUpdate.intern()].map(Some),
            conditions: Vec::new(),
            is_real_time: false,
            systems: [
                Pass::<FIXED>::in_turn::<E, S>,
                Pass::<UPDATE>::in_turn::<E, S>,
                Pass::<LATE>::in_turn::<E, S>,
            ],
            copier: None,
            setups: Vec::new(),
            #[cfg(feature = "brain")]
            extension: "brain.toml",
        }
    }
}

impl<E: EcsEnum, S: EcsStates<E>> fmt::Debug for FsmPlugin<E, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FsmPlugin<{}>", std::any::type_name::<E>())
    }
}
