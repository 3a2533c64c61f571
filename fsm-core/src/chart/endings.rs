//! Where finishing leads, and which layers can come to an end.

use super::Chart;
use crate::base::id::{Owner, RuleId, StateId};
use crate::chart::data::RuleKind;
use crate::chart::key::FsmEnum;

impl<E: FsmEnum> Chart<E> {
    #[inline(always)]
    pub(crate) fn is_final_state(&self, state: StateId) -> bool {
        self.uses().finals && self.node_of(state.owner()).is_final
    }

    /// `state`, unless history may not resume it.
    #[inline(always)]
    pub(crate) fn resumable(&self, state: StateId) -> Option<StateId> {
        if self.is_final_state(state) { None } else { Some(state) }
    }

    pub(crate) fn is_final_child_of(&self, parent: Owner, state: StateId) -> bool {
        self.is_final_state(state) && self.node(state).parent == parent
    }

    /// The `done` that `state` declares, with its target.
    pub(crate) fn own_done(&self, state: StateId) -> Option<(RuleId, StateId)> {
        let (rule, to) = self.declared(state.owner(), RuleKind::Done).next()?;
        Some((rule, to.state()?))
    }

    /// The `done` that applies to `owner`: the state that declares it, the rule and its target.
    pub(crate) fn done_of(&self, owner: Owner) -> Option<(StateId, (RuleId, StateId))> {
        self.lineage(owner).find_map(|state| Some((state, self.own_done(state)?)))
    }

    /// The target of that `done`, unless it is declared outside the layer of `state`.
    pub(crate) fn done_within_layer(&self, state: StateId) -> Option<StateId> {
        let (declarer, (_, to)) = self.done_of(state.owner())?;
        self.contains(self.layer_of(state), declarer).then_some(to)
    }

    /// Whether a layer can be over, so that its parallel state waits for it.
    pub(crate) fn can_end(&self, layer: Owner) -> bool {
        let node = self.node_of(layer);
        if node.parallel {
            return layer.state().is_none_or(|state| self.ends_its_layer(state))
                && self.has_a_layer_that_can_end(layer);
        }
        let below = (layer.following().number()..node.end.number()).filter_map(StateId::new);
        below.filter(|&state| self.layer_of(state) == layer).any(|state| self.ends_its_layer(state))
    }

    /// Whether `state` is a final child of its layer, or a parallel state that can be over and has
    /// nowhere to go then.
    pub(crate) fn ends_its_layer(&self, state: StateId) -> bool {
        self.is_final_child_of(self.layer_of(state), state)
            || (self.node_of(state.owner()).parallel
                && self.done_within_layer(state).is_none()
                && self.has_a_layer_that_can_end(state.owner()))
    }

    fn has_a_layer_that_can_end(&self, parallel: Owner) -> bool {
        self.children_of(parallel).any(|layer| self.can_end(layer.owner()))
    }
}
