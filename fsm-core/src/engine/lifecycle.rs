//! Starting, stopping, and the global state.

use alloc::boxed::Box;

use super::Call;
use super::admission::Refusal;
use super::transition::Departure;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::data::Target;
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::{Cause, FsmEvent, FsmObserver, FsmView, RegistryEdit};
use crate::run::request::{Origin, Request, Transition, Verb};
use crate::run::waiting::Waiting;
use crate::run::walk::Anywhere;
use crate::run::{Global, Run, Usage};
use crate::state_set::{FsmStateSet, toward};

/// For a call that finds the machine stopped. It takes no `Call`, which every update would have to get ready.
#[cold]
#[inline(never)]
pub(super) fn refuse_if_unused<E: FsmEnum>(
    run: &Run<E>,
    observer: &mut impl FsmObserver<E>,
    to: Option<StateId>,
) -> Option<Box<FsmError<E>>> {
    let error = FsmError::NotStarted { chart: run.chart.clone() };
    let (error, to) = ((run.usage == Usage::Unused).then_some(error)?, run.chart.key_of(to));
    if observer.is_listening() {
        observer.observe(
            &FsmEvent::Refused { to, cause: Cause::Outside, error: &error },
            FsmView::new(run),
        );
    }
    Some(Box::new(error))
}

#[inlined(in_release)]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Starts a stopped machine at `target`, or in its initial states if that is the root.
    pub(super) fn start_at(&mut self, target: Owner, fields: Fields<E>) {
        let (run, to) = (self.run(), target.state());
        let missing =
            if S::__COMPLETE { None } else { run.missing_at_start(toward(target, &*self.states)) };
        let fieldless =
            to.and_then(|target| run.lacks_fields(Transition { verb: Verb::Set, target, fields }));
        if let Some(refusal) = missing.map(Refusal::Missing).or(fieldless.map(Refusal::Fieldless)) {
            return self
                .rarely(move |call| call.refuse_transition(refusal, None, to, Origin::OUTSIDE));
        } else if let Some(target) = to {
            self.fsm.run.values.put(target, fields);
        }
        self.steps += 1;
        self.fsm.run.switch_on(toward(target, &*self.states));
        let Some(first) = self.run().first_active() else { return };
        let to = if self.observer.is_listening() {
            to.or(self.run().current(Owner::Root))
        } else {
            None
        };
        let transition = to.map(|target| Transition {
            verb: Verb::Set,
            target,
            fields: self.run().fields(target),
        });

        let mut call = self.on_panic(Run::reset);
        call.report_transition(None, transition, Target::State, Origin::OUTSIDE);
        call.enter_global();
        call.disarm();

        let mut call = self.on_panic(Run::reset_if_stranded);
        call.enter_states(Anywhere, Owner::Root, first, |_, _| {});
        call.disarm();
    }

    fn enter_global(&mut self) {
        self.fsm.run.global = Global::New;
        if self.has_global() {
            self.enter(Owner::Root);
        }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// A paused machine stops as it is. Its resumes stay owed, in case an exit panics.
    pub(crate) fn stop_for_outside(&mut self) {
        self.fsm.run.note_use();
        let run = self.run();
        if run.is_urgent() && run.active_owners().any(|owner| run.is_unentered(owner)) {
            self.run_owed();
        }
        self.perform(Request::Stop, Origin::OUTSIDE);
    }

    pub(super) fn refuse_if_unused(&mut self, to: Option<StateId>) {
        if let Some(error) = refuse_if_unused(self.fsm.run, self.observer, to) {
            Waiting::open(self.fsm.waiting, self.fsm.run).fail(*error);
        }
    }

    pub(super) fn stop(&mut self, origin: Origin) {
        self.report_transition(Some(Owner::Root), None, Target::State, origin);
        let mut call = self.on_panic(Run::reset_if_stranded);
        call.exit_all(Owner::Root, Departure::STOP);
        call.disarm();
        let mut call = self.on_panic(Run::reset);
        call.exit_global();
        call.disarm();
        self.fsm.run.reset();
        self.drop_waiting();
    }

    pub(super) fn switch_global(&mut self, enable: bool, origin: Origin) {
        // It counts as a step, since its own hooks could switch it for ever.
        if enable == (self.run().global == Global::Off)
            && self.count_step(Owner::Root, None, origin)
        {
            if enable { self.enter_global() } else { self.exit_global() }
        }
    }

    /// Exits the global state, lets `replace` change it, and enters the new one.
    pub(crate) fn replace_global(&mut self, replace: impl FnOnce(&mut S)) {
        self.exit_global();
        replace(self.states);
        self.report(|_| Some(FsmEvent::Registry { state: None, edit: RegistryEdit::Put }));
        if self.run().is_running() {
            self.enter_global();
            self.run_waiting();
        }
    }

    /// Whether there is a global state to call.
    #[inline(always)]
    pub(super) fn has_global(&self) -> bool {
        self.states.__has(Owner::Root) && self.run().global != Global::Off
    }

    fn exit_global(&mut self) {
        if self.has_global() {
            self.exit(Owner::Root, Departure::STOP);
        } else {
            self.fsm.begin(Owner::Root, Hook::Exit);
            self.after_exit(Owner::Root);
        }
        self.fsm.run.global = Global::Off;
    }
}
