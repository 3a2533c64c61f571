//! An agent's `[memory]`, for the game's code.

use std::fmt;

use super::BrainStates;
use crate::key::BrainTypes;
use crate::problem::unknown;

/// Why [`BrainStates::set_memory`] has changed nothing: the brain has no such memory, or the value is not finite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryError(String);

impl<G: BrainTypes> BrainStates<G> {
    /// The number of this name in the brain's `[memory]`: `agent.states().memory("suspicion")`.
    ///
    /// One that a part declares is named as the part's states are, such as `volley/shots`.
    #[must_use]
    pub fn memory(&self, name: &str) -> Option<f32> {
        Some(self.brain.0.layout.numbers.find_declared(name)?.slot.get(&self.memories.numbers))
    }

    /// Each of those with its name: the brain's own, and then those of its parts.
    pub fn memories(&self) -> impl Iterator<Item = (&str, f32)> {
        let declared = self.brain.0.layout.numbers.declared().iter();
        declared.map(|it| (&*it.name, it.slot.get(&self.memories.numbers)))
    }

    /// Changes one, within its `min` and `max`. It can be done before `start`, to give an enemy a value of its own.
    ///
    /// ```
    /// # struct Enemy;
    /// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = (); type Message = (); }
    /// # use fsm_brain::{Brain, Registry};
    /// let text = "version = 3 \n memory.ammo = { max = 6 } \n state = [{ name = 'idle' }]";
    /// let mut agent = Brain::parse(&Registry::<Enemy>::new(), "bandit.toml", text)?.agent();
    ///
    /// agent.states_mut().set_memory("ammo", 10.0)?;
    /// assert_eq!(agent.states().memory("ammo"), Some(6.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the brain has no memory of this name, or the value is not finite.
    pub fn set_memory(&mut self, name: &str, value: f32) -> Result<(), MemoryError> {
        let Some(number) = self.brain.0.layout.numbers.find_declared(name) else {
            let message = unknown("memory", name, self.memories().map(|it| it.0));
            return Err(MemoryError(format!("in the brain `{}`, {message}", self.brain.name())));
        };
        if !value.is_finite() {
            return Err(MemoryError(format!("the memory `{name}` cannot hold {value}")));
        }
        number.slot.set(&mut self.memories.numbers, value);
        Ok(())
    }
}

impl fmt::Display for MemoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MemoryError {}
