//! The pass over a tree: a layer at a time, each with at most one hop.

use crate::base::id::{Owner, StateId};
use crate::base::tuning::{both, inlined};
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::engine::Call;
use crate::engine::transition::Departure;
use crate::error::STEP_LIMIT;
use crate::observe::FsmObserver;
use crate::run::Hop;
use crate::run::request::{Origin, Transition, Verb};
use crate::state::HookType;
use crate::state_set::FsmStateSet;

/// How the turns in a layer end. In an enum its fields would overlap, and the compiler could not follow them.
struct Turns<V> {
    /// Who has asked for something.
    asker: Option<Origin>,
    /// What they have asked for, if it is a hop.
    hop: Option<(Hop, Transition<V>)>,
    /// If nobody has asked for anything, the next layer.
    next: Option<StateId>,
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The root stands for the layer of the states that are in no other.
    pub(super) fn tree_pass<H: HookType>(&mut self, first: StateId) {
        let is_layer = self.chart().node_of(Owner::Root).parallel;
        E::__each_layer(if is_layer { first.owner() } else { Owner::Root }, |layer| {
            match self.turns_in::<H>(layer, layer.state().unwrap_or(first)) {
                Turns { asker: None, next, .. } => next,
                Turns { asker: Some(origin), hop: Some((hop, transition)), .. } => {
                    self.make_hop(layer, hop, transition, origin);
                    let next = self.chart().later_layer(layer)?;
                    if self.is_eventful {
                        self.rarely(move |call| call.after_hop::<H>(next));
                        return None;
                    }
                    Some(next)
                }
                Turns { asker: Some(origin), .. } => {
                    self.rarely(move |call| call.after_turn::<H>(origin));
                    None
                }
            }
        });
    }

    /// Gives turns from `first` down, until somebody asks for something.
    fn turns_in<H: HookType>(&mut self, layer: Owner, first: StateId) -> Turns<E::__Value> {
        let mut turns = Turns { asker: None, hop: None, next: None };
        E::__down(layer, first, |state| {
            let origin = self.take_turn::<H>(state.owner());
            if self.fsm.requests.any() && !self.has_asked_in_vain() {
                (turns.asker, turns.hop) = (Some(origin), self.as_hop(state, origin));
                return None;
            }
            if self.chart().ends_layer(state) {
                turns.next = self.run().active_after(state);
                return None;
            }
            self.run().active_after(state)
        });
        turns
    }

    /// Whether all that the turn asked for is a change to a state that is active.
    fn has_asked_in_vain(&self) -> bool {
        let lone = self.fsm.requests.lone_transition();
        lone.is_some_and(|it| both(it.verb == Verb::Change, self.run().is_active(it.target)))
    }

    /// What the turn asked for, if it is one hop that will surely be admitted, and ends nothing paused.
    fn as_hop(&self, asker: StateId, origin: Origin) -> Option<(Hop, Transition<E::__Value>)> {
        let transition @ Transition { verb, target, .. } = self.fsm.requests.lone_transition()?;
        let hop = self.run().hop(asker, target).filter(|&hop| self.ends_turns(asker, hop))?;
        let is_sure = (!self.needs_declaring(verb, origin) || self.chart().inherits(asker, target))
            && (S::__COMPLETE || self.states.__has(hop.to.owner()))
            && self.steps < STEP_LIMIT
            && !self.run().has_pushes()
            && self.run().lacks_fields(transition).is_none();
        is_sure.then_some((hop, transition))
    }

    /// Whether `hop` exits all that is below `asker`, so that no more turns are due in its layer.
    fn ends_turns(&self, asker: StateId, Hop { from, target, .. }: Hop) -> bool {
        let is_kept = |child| child != target && self.chart().contains(child, target);
        asker == from || !self.run().active_after(asker).is_some_and(is_kept)
    }

    fn make_hop(
        &mut self,
        layer: Owner,
        hop: Hop,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) {
        let Hop { from, target, .. } = hop;
        self.steps += 1;
        self.report_transition(Some(from.owner()), Some(transition), Target::State, origin);
        E::__up(layer, from, |state| {
            self.exit_within(state.owner(), state, Departure::to(transition, 0));
            self.run().parent_in(hop, state)
        });
        self.fsm.run.values.put(target, transition.fields);
        let entered = self.fsm.run.switch_leaves(layer, hop);
        E::__down(layer, entered, |state| {
            self.enter_within(state.owner(), state);
            if self.chart().ends_layer(state) { None } else { self.run().active_after(state) }
        });
    }
}
