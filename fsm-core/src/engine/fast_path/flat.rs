//! The pass over a flat chart: one turn, and at most one transition.

use super::Failure;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::{both, inlined};
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::engine::Call;
use crate::engine::transition::Departure;
use crate::observe::FsmObserver;
use crate::run::Route;
use crate::run::request::Verb;
use crate::state::HookType;
use crate::state_set::FsmStateSet;

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    pub(super) fn flat_pass<H: HookType>(&mut self, state: StateId) -> Failure<E> {
        if !S::__STATIC || cfg!(debug_assertions) {
            return self.flat_turn::<H>(state, |call, to| call.enter_and_end::<H>(to));
        }
        // Each state gets a copy of its turn and its exit. The entries stay outside, in one place.
        let (mut failure, mut entered) = (None, None);
        E::__down(Owner::Root, state, |state| {
            failure = self.flat_turn::<H>(state, |_, to| {
                entered = Some(to);
                None
            });
            None
        });
        match entered {
            Some(state) => self.enter_and_end::<H>(state),
            None => failure,
        }
    }

    /// The rest of the update. If that makes a transition, `arrive` takes over after the switch.
    fn flat_turn<H: HookType>(
        &mut self,
        from: StateId,
        arrive: impl FnOnce(&mut Self, StateId) -> Failure<E>,
    ) -> Failure<E> {
        let origin = self.take_turn::<H>(from.owner());
        if !self.fsm.requests.any() {
            return self.end_pass::<H>();
        }
        let (Some(transition), false) =
            (self.fsm.requests.lone_transition(), self.may_end_paused())
        else {
            return self.hand_over(move |call| {
                call.serve_turn(origin);
                call.after_pass(H::HOOK);
            });
        };
        let to = transition.target;
        if both(to == from, transition.verb == Verb::Change)
            || !self.admits(Route { exited: from, entered: to }, transition, origin)
            || !self.begin(from, transition, Target::State, origin)
        {
            return self.end_pass::<H>();
        }
        self.exit(from.owner(), Departure::to(transition, 0));
        self.fsm.run.swap(from, to);
        self.fsm.run.values.put(to, transition.fields);
        arrive(self, to)
    }

    fn enter_and_end<H: HookType>(&mut self, state: StateId) -> Failure<E> {
        self.enter(state.owner());
        self.end_pass::<H>()
    }
}
