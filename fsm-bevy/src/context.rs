//! What a hook borrows from the world, and which machines the plugin can drive.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{ArchetypeFilter, IterQueryData, ReleaseStateQueryData};
use bevy_ecs::system::SystemParam;
use fsm_core::{FsmEnum, FsmSendEnum, FsmSendKey, FsmStateSet};

/// The context of a machine in Bevy: `#[fsm(context = Ctx<'_, D, P, F>)]`.
///
/// `D` is query data, for the entity's own components. `P` is a system parameter, for anything else. Either
/// may be a tuple or a derived struct, and each lifetime in them is `'static`. `F` is a filter on the entity, such as
/// `With<Enemy>`, which keeps `D` apart from a query in `P`. Each of the three can be left out.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use fsm_bevy::prelude::*;
///
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Resource)] struct Score(u32);
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = Ctx<'_, &'static mut Health, ResMut<'static, Score>>, state = ())]
/// enum Life {
///     #[fsm(when(|ctx| ctx.me.0 == 0 => Dead))]
///     Alive,
///     #[fsm(state = FnState::<Life>::new().enter(|ctx, _| ctx.world.0 += 10))]
///     Dead,
/// }
/// ```
pub struct Ctx<'a, D = (), P = (), F = ()>
where
    D: IterQueryData + ReleaseStateQueryData + 'static, // Write `&'static T` and `&'static mut T` in a `Ctx`.
    P: SystemParam + 'static, // Write `Res<'static, T>` and `Query<'static, 'static, &'static T>` in a `Ctx`.
    F: ArchetypeFilter + 'static,
{
    /// The entity whose machine this is.
    pub entity: Entity,
    /// Its components. One counts as changed only when a hook writes to it.
    pub me: <F as Filtering<D::Item<'a, 'static>>>::Item,
    /// The resources and the other queries.
    pub world: P::Item<'a, 'a>,
    /// They are applied once every machine of this kind has had its turn.
    pub commands: Commands<'a, 'a>,
}

/// `Item` is `T`. It gives `F` a use in [`Ctx`] without a field, which a test would have to fill.
pub trait Filtering<T> {
    type Item;
}

impl<F, T> Filtering<T> for F {
    type Item = T;
}

/// An enum whose machines the plugin can drive: one with a [`Ctx`] or no context, and without `local`.
#[diagnostic::on_unimplemented(
    message = "Bevy cannot drive a machine of `{Self}`",
    label = "its context must be a `Ctx`",
    note = "write `#[fsm(context = Ctx<'_, D, P>)]`, where `D` is query data such as `&'static mut Health`, and `P` a \
            system parameter such as `Res<'static, Score>`",
    note = "for a brain, write the same in `type Context<'a>`",
    note = "the enum cannot be `local`, and its message must be `Send + Sync`"
)]
pub trait EcsEnum: FsmSendEnum<Message: Send + Sync> {
    /// The `D` of its context.
    type Data: IterQueryData + ReleaseStateQueryData + 'static;
    /// The `P` of its context.
    type Param: SystemParam + 'static;
    /// The `F` of its context.
    type Filter: ArchetypeFilter + 'static;

    #[doc(hidden)]
    fn __lend<'r, 'a>(ctx: &'r mut CtxOf<'a, Self>) -> &'r mut Self::Context<'a>;
}

/// Every [`EcsEnum`] that is its own key.
pub trait EcsKey:
    for<'a> FsmSendKey<
        Message: Send + Sync,
        Context<'a>: FromCtx<
            'a,
            Data = <Self as EcsKey>::Data,
            Param = <Self as EcsKey>::Param,
            Filter = <Self as EcsKey>::Filter,
        >,
    >
{
    /// The `D` of its context.
    type Data: IterQueryData + ReleaseStateQueryData + 'static;
    /// The `P` of its context.
    type Param: SystemParam + 'static;
    /// The `F` of its context.
    type Filter: ArchetypeFilter + 'static;
}

#[diagnostic::do_not_recommend]
impl<E, D, P, F> EcsKey for E
where
    E: FsmSendKey<Message: Send + Sync>,
    D: IterQueryData + ReleaseStateQueryData + 'static,
    P: SystemParam + 'static,
    F: ArchetypeFilter + 'static,
    for<'a> E::Context<'a>: FromCtx<'a, Data = D, Param = P, Filter = F>,
{
    type Data = D;
    type Param = P;
    type Filter = F;
}

/// States that a [`Machine`](crate::Machine) can hold: boxes, a struct of states, or a brain's.
pub trait EcsStates<E: FsmEnum>: FsmStateSet<Key = E> + Send + Sync + 'static {}

impl<E: FsmEnum, S: FsmStateSet<Key = E> + Send + Sync + 'static> EcsStates<E> for S {}

pub(crate) type CtxOf<'a, E> =
    Ctx<'a, <E as EcsEnum>::Data, <E as EcsEnum>::Param, <E as EcsEnum>::Filter>;

/// A context that the plugin can make.
pub trait FromCtx<'a> {
    type Data: IterQueryData + ReleaseStateQueryData + 'static;
    type Param: SystemParam + 'static;
    type Filter: ArchetypeFilter + 'static;

    fn lend<'r>(ctx: &'r mut Ctx<'a, Self::Data, Self::Param, Self::Filter>) -> &'r mut Self;
}

impl<'a, D: IterQueryData + ReleaseStateQueryData, P: SystemParam, F: ArchetypeFilter> FromCtx<'a>
    for Ctx<'a, D, P, F>
{
    type Data = D;
    type Param = P;
    type Filter = F;

    #[inline(always)]
    fn lend(ctx: &mut Self) -> &mut Self {
        ctx
    }
}

impl<'a> FromCtx<'a> for () {
    type Data = ();
    type Param = ();
    type Filter = ();

    #[inline(always)]
    fn lend<'r>(ctx: &'r mut Ctx<'a>) -> &'r mut Self {
        &mut ctx.me
    }
}

#[diagnostic::do_not_recommend]
impl<E, D, P, F> EcsEnum for E
where
    E: FsmSendEnum<Message: Send + Sync>,
    D: IterQueryData + ReleaseStateQueryData + 'static,
    P: SystemParam + 'static,
    F: ArchetypeFilter + 'static,
    for<'a> E::Context<'a>: FromCtx<'a, Data = D, Param = P, Filter = F>,
{
    type Data = D;
    type Param = P;
    type Filter = F;

    #[inline(always)]
    fn __lend<'r, 'a>(ctx: &'r mut Ctx<'a, D, P, F>) -> &'r mut Self::Context<'a> {
        FromCtx::lend(ctx)
    }
}

impl<D: IterQueryData + ReleaseStateQueryData, P: SystemParam, F: ArchetypeFilter> fmt::Debug
    for Ctx<'_, D, P, F>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ctx").field("entity", &self.entity).finish_non_exhaustive()
    }
}
