//! A machine in Bevy's reflection: an opaque value, which is written as its `Save`.
//!
//! Bevy's derive would overwrite a whole machine to apply a value, and so lose its observers and its brain.

use std::any::Any;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::utility::GenericTypeInfoCell;
use bevy_reflect::{
    ApplyError, FromReflect, GetTypeRegistration, OpaqueInfo, PartialReflect, Reflect,
    ReflectCloneError, ReflectDeserialize, ReflectFromPtr, ReflectFromReflect, ReflectMut,
    ReflectOwned, ReflectRef, ReflectSerialize, TypeInfo, TypePath, TypeRegistration, Typed,
};
use fsm_core::save::SavedFields;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Copier, Gate, Machine};
use crate::context::{EcsEnum, EcsStates};
use crate::mapping::MappedEnum;
use crate::save::Save;

/// An enum whose machines can go into scenes: its fields and its message can be serialized and
/// [mapped](MappedEnum).
pub trait ReflectedEnum:
    EcsEnum<Message: Serialize + DeserializeOwned> + MappedEnum + SavedFields
{
}

impl<E: EcsEnum<Message: Serialize + DeserializeOwned> + MappedEnum + SavedFields> ReflectedEnum
    for E
{
}

impl_type_path!(Machine<E: EcsEnum, S: EcsStates<E>>);

impl<E: ReflectedEnum, S: EcsStates<E> + Default> Machine<E, S> {
    pub(crate) const MAPPING: &Copier<E, S> = &Copier {
        make: Self::blank,
        map: |machine, mut mapper| MapEntities::map_entities(machine, &mut mapper),
    };

    fn blank() -> Self {
        Self { copier: Some(Self::MAPPING), ..Self::default() }
    }

    fn copy(&self) -> Self {
        let mut copy = Self::blank();
        self.copy_onto(&mut copy);
        copy
    }
}

impl<E: ReflectedEnum, S: EcsStates<E> + Default> Serialize for Machine<E, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        // A copy also knows whether these states could be made again.
        self.copy().save().serialize(serializer)
    }
}

impl<'de, E: ReflectedEnum, S: EcsStates<E> + Default> Deserialize<'de> for Machine<E, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut machine = Self::blank();
        machine.keep(Save::deserialize(deserializer)?, true);
        Ok(machine)
    }
}

/// Methods that give `self` as another type.
macro_rules! casts {
    ($($name:ident($this:ident: $from:ty) -> $to:ty = $value:expr;)*) => {$(
        fn $name($this: $from) -> $to {
            $value
        }
    )*};
}

impl<E: ReflectedEnum, S: EcsStates<E> + Default> PartialReflect for Machine<E, S> {
    casts! {
        get_represented_type_info(self: &Self) -> Option<&'static TypeInfo> = Some(Self::type_info());
        into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> = self;
        as_partial_reflect(self: &Self) -> &dyn PartialReflect = self;
        as_partial_reflect_mut(self: &mut Self) -> &mut dyn PartialReflect = self;
        try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> = Ok(self);
        try_as_reflect(self: &Self) -> Option<&dyn Reflect> = Some(self);
        try_as_reflect_mut(self: &mut Self) -> Option<&mut dyn Reflect> = Some(self);
        reflect_ref(self: &Self) -> ReflectRef<'_> = ReflectRef::Opaque(self);
        reflect_mut(self: &mut Self) -> ReflectMut<'_> = ReflectMut::Opaque(self);
        reflect_owned(self: Box<Self>) -> ReflectOwned = ReflectOwned::Opaque(self);
    }

    fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
        Ok(Box::new(self.copy()))
    }

    /// It loads the other machine's save, and runs no hook.
    fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
        let other: &Self = value.try_downcast_ref().ok_or_else(|| ApplyError::MismatchedTypes {
            from_type: value.reflect_type_path().into(),
            to_type: Self::type_path().into(),
        })?;
        other.copy_onto(self);
        self.shut_in(Gate::Copied);
        Ok(())
    }
}

impl<E: ReflectedEnum, S: EcsStates<E> + Default> Reflect for Machine<E, S> {
    casts! {
        into_any(self: Box<Self>) -> Box<dyn Any> = self;
        as_any(self: &Self) -> &dyn Any = self;
        as_any_mut(self: &mut Self) -> &mut dyn Any = self;
        into_reflect(self: Box<Self>) -> Box<dyn Reflect> = self;
        as_reflect(self: &Self) -> &dyn Reflect = self;
        as_reflect_mut(self: &mut Self) -> &mut dyn Reflect = self;
    }

    fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> {
        self.try_apply(value.as_partial_reflect()).map_err(|_| value)
    }
}

impl<E: ReflectedEnum, S: EcsStates<E> + Default> FromReflect for Machine<E, S> {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        value.try_downcast_ref().map(Self::copy)
    }
}

impl<E: ReflectedEnum, S: EcsStates<E> + Default> Typed for Machine<E, S> {
    fn type_info() -> &'static TypeInfo {
        static INFO: GenericTypeInfoCell = GenericTypeInfoCell::new();
        INFO.get_or_insert::<Self, _>(|| TypeInfo::Opaque(OpaqueInfo::new::<Self>()))
    }
}

impl<E: ReflectedEnum, S: EcsStates<E> + Default> GetTypeRegistration for Machine<E, S> {
    fn get_type_registration() -> TypeRegistration {
        let mut registration = TypeRegistration::of::<Self>();
        registration.register_type_data::<ReflectComponent, Self>();
        registration.register_type_data::<ReflectDeserialize, Self>();
        registration.register_type_data::<ReflectFromPtr, Self>();
        registration.register_type_data::<ReflectFromReflect, Self>();
        registration.register_type_data::<ReflectSerialize, Self>();
        registration
    }
}
