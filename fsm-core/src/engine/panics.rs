//! What a hook's panic leaves: states that are active and are owed a hook, until the next call.

use core::ops::{Deref, DerefMut};

use super::Call;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::{inlined, out_of_line};
use crate::chart::key::FsmEnum;
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::run::visit::Owed;
use crate::state_set::FsmStateSet;

pub(super) trait Repair<E: FsmEnum>: Fn(&mut Run<E>) + Copy {}

impl<E: FsmEnum, F: Fn(&mut Run<E>) + Copy> Repair<E> for F {}

/// A call that repairs its run if it is dropped before [`disarm`](Self::disarm).
pub(super) struct Armed<'r, 'a, 'm, 'c, E: FsmEnum, S, O, F: Repair<E>> {
    call: &'r mut Call<'a, 'm, 'c, E, S, O>,
    repair: F,
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    #[inline]
    pub(crate) fn run_any_owed(&mut self) {
        if self.run().is_urgent() {
            self.run_owed();
        }
    }

    /// Runs the owed hooks, and all that follows.
    #[cold]
    pub(super) fn run_owed(&mut self) {
        self.run_owed_hooks();
        self.run_waiting();
    }

    /// Enters the unentered states and resumes the paused ones, in chart order.
    pub(super) fn run_owed_hooks(&mut self) {
        if self.chart().uses().timers {
            self.set_unset_timers();
        }
        let mut next = Some(Owner::Root);
        while let Some(owner) = next {
            match self.fsm.run.take_owed(owner) {
                Some(_) if owner == Owner::Root && !self.has_global() => {}
                Some(Owed::Enter) => self.enter(owner),
                Some(Owed::Resume) => self.resume(owner),
                None => {}
            }
            next = self.run().owner_after(owner);
        }
    }
}

#[inlined]
impl<'a, 'm, 'c, E: FsmEnum, S, O> Call<'a, 'm, 'c, E, S, O> {
    pub(super) fn on_panic<F: Repair<E>>(
        &mut self,
        repair: F,
    ) -> Armed<'_, 'a, 'm, 'c, E, S, O, F> {
        Armed { call: self, repair }
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// After a panic in the entry or the exit of `state`. Those that follow it within `top` are
    /// active, and have either not been entered yet or been exited already.
    pub(super) fn strand_after(
        &mut self,
        state: StateId,
        top: Owner,
        moves: impl Fn(StateId) -> bool,
    ) {
        let mut next = self.next_within(top, state);
        while let Some(state) = next {
            if moves(state) {
                self.strand(state);
            }
            next = self.next_within(top, state);
        }
    }

    /// After a panic in the exit of a paused visit, which is now active at or below `paused`.
    pub(super) fn strand_beyond(&mut self, paused: StateId, top: Owner) {
        let last = self.last_leaf(paused);
        self.change_within(paused.owner(), Self::remember);
        self.owe_resumes(paused.owner(), Some(paused));
        self.strand_after(last, top, |_| true);
    }

    /// Owes a resume to the active states from `first` on within `top`, unless they are owed an entry.
    pub(super) fn owe_resumes(&mut self, top: Owner, first: Option<StateId>) {
        let mut next = first;
        while let Some(state) = next {
            self.owe(state.owner(), self.owed(state.owner()).unwrap_or(Owed::Resume));
            next = self.next_within(top, state);
        }
    }

    pub(super) fn strand(&mut self, state: StateId) {
        self.owe(state.owner(), Owed::Enter);
    }

    /// After a panic in a start or a stop, which no later call takes up again.
    pub(super) fn reset_if_stranded(&mut self) {
        if self.active().any(|state| self.is_unentered(state.owner())) {
            self.reset();
        }
    }
}

#[inlined]
impl<E: FsmEnum, S, O, F: Repair<E>> Armed<'_, '_, '_, '_, E, S, O, F> {
    pub(super) fn disarm(self) {
        core::mem::forget(self);
    }
}

#[inlined]
impl<E: FsmEnum, S, O, F: Repair<E>> Drop for Armed<'_, '_, '_, '_, E, S, O, F> {
    fn drop(&mut self) {
        out_of_line(self.call.fsm.run, self.repair);
    }
}

#[inlined]
impl<'a, 'm, 'c, E: FsmEnum, S, O, F: Repair<E>> Deref for Armed<'_, 'a, 'm, 'c, E, S, O, F> {
    type Target = Call<'a, 'm, 'c, E, S, O>;

    fn deref(&self) -> &Self::Target {
        self.call
    }
}

#[inlined]
impl<E: FsmEnum, S, O, F: Repair<E>> DerefMut for Armed<'_, '_, '_, '_, E, S, O, F> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.call
    }
}
