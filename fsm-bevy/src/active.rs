//! A machine's states as a plain component.

use bevy_ecs::prelude::*;
use fsm_core::FsmEnum;
use fsm_core::observe::FsmView;

/// The active states of an entity's machine, for a plugin with [`active_states`](crate::FsmPlugin::active_states).
///
/// Inspectors see it through reflection. Hooks can query it for other entities, as they cannot their
/// [`Machine`](crate::Machine). It is a copy, so changing it changes no machine.
#[derive(Component, Clone, Debug)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, type_path = false)
)]
pub struct ActiveStates<E: FsmEnum> {
    names: Vec<String>,
    #[cfg_attr(feature = "reflect", reflect(ignore, clone))]
    keys: Vec<E::Key>,
}

#[cfg(feature = "reflect")]
impl_type_path!(ActiveStates<E: FsmEnum>);

impl<E: FsmEnum> ActiveStates<E> {
    pub(crate) const NONE: Self = Self { names: Vec::new(), keys: Vec::new() };

    /// Whether `key` is active, as a leaf or as a parent.
    #[must_use]
    pub fn is_in(&self, key: E::Key) -> bool {
        if self.keys.len() == self.names.len() {
            return self.keys.contains(&key);
        }
        // One that has come from a scene has only the names. A key's `Debug` is its name.
        self.names.contains(&format!("{key:?}"))
    }

    /// Their names, in chart order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// In the space that it has.
    pub(crate) fn copy_from(&mut self, machine: FsmView<'_, E>) {
        self.keys.clear();
        self.keys.extend(machine.active_states().map(E::to_key));
        self.names.resize_with(self.keys.len(), String::new);
        for (name, &key) in self.names.iter_mut().zip(&self.keys) {
            machine.chart().name(key).clone_into(name);
        }
    }
}
