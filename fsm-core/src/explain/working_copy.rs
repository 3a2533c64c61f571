//! The states as a rehearsal reads them. A brain's actions change what its later rules read, so it gets a copy.

use core::cell::RefCell;

use crate::chart::key::FsmEnum;
use crate::chart::rules::{ActionList, Rules};
use crate::state::FsmControl;
use crate::state_set::FsmStateSet;

pub(super) struct WorkingCopy<'a, S> {
    real: &'a S,
    copy: Option<RefCell<S>>,
}

impl<'a, E: FsmEnum, S: FsmStateSet<Key = E>> WorkingCopy<'a, S> {
    pub(super) fn of(real: &'a S) -> Self {
        Self { real, copy: real.__copy_to_rehearse().map(RefCell::new) }
    }

    pub(super) fn is_copy(&self) -> bool {
        self.copy.is_some()
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&S) -> T) -> T {
        match &self.copy {
            Some(copy) => read(&copy.borrow()),
            None => read(self.real),
        }
    }

    /// Runs what can be run of a list of the state to which the control is lent.
    pub(super) fn rehearse(&self, list: ActionList, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) {
        if let Some(copy) = &self.copy
            && let Some(rules) = copy.borrow_mut().__rules_mut()
        {
            rules.rehearse(fsm.owner, list, ctx, fsm);
        }
    }
}
