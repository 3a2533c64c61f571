//! A manager that is run by a state of another machine, or by the inspector's sandbox.

use core::mem::take;

use super::FsmManager;
use crate::base::hook::Hook;
use crate::base::id::Owner;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::{FsmObserver, FsmView, Relay};
use crate::run::Run;
use crate::run::request::{Origin, Request};
use crate::run::waiting::Waiting;
use crate::state::FsmControl;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Starts, suspends, resumes or stops, as the state that runs it has its `hook`. The hooks that this
    /// runs see `message`.
    pub(crate) fn follow(
        &mut self,
        hook: Hook,
        ctx: &mut E::Context<'_>,
        message: Option<&E::Message>,
    ) -> Result<(), FsmError<E>> {
        self.machine.call_as_is(ctx, message, |call| match hook {
            Hook::Enter => {
                call.stop_for_outside();
                call.perform(Request::Start, Origin::OUTSIDE);
            }
            Hook::Pause => call.suspend(),
            Hook::Resume => call.run_any_owed(),
            _ => call.stop_for_outside(),
        })
    }

    /// Does what a `finish` in the `on_update` of the active `state` would.
    #[doc(hidden)]
    pub fn __finish(&mut self, ctx: &mut E::Context<'_>, state: E::Key) -> Result<(), FsmError<E>> {
        let owner = Owner::from(self.chart().id(state));
        let request = self.machine.run.finish_request(owner);
        self.machine.call(ctx, |call| call.perform(request, Origin::hook(owner, Hook::Update)))
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O> FsmManager<E, S, O> {
    /// This new manager, on the chart of one that was made alike, and may have been reloaded since.
    pub(crate) fn following<P>(mut self, other: &FsmManager<E, S, P>) -> Self {
        self.machine.states.__follow(other.states());
        if !self.machine.states.__are_of(self.chart()) {
            self.machine.run = Run::new(self.machine.states.__chart());
        }
        self
    }
}

impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// The state in which it has come to its end and still runs: its top-level final state, or the current
    /// one if its layers are over.
    pub(crate) fn last_state(&self) -> Option<E> {
        let (run, chart) = (&self.machine.run, self.chart());
        let top = run.first_active().filter(|_| chart.uses().finals && run.is_over(Owner::Root))?;
        if chart.is_final_state(top) { run.value(top) } else { self.current_state() }
    }
}

impl<E: FsmEnum> FsmControl<'_, E> {
    /// Shows this machine's view and observer a machine that this state runs, as a
    /// [`SubMachine`](crate::SubMachine) does. Call it after each call of that machine, the stop included.
    #[inline]
    pub(crate) fn relay<I: FsmEnum, S, O>(&mut self, inner: &mut FsmManager<I, S, (O, Relay)>) {
        let (run, (_, relay)) = (&inner.machine.run, &mut inner.machine.observer);
        if take(&mut relay.has_news) {
            let (holder, visit) = (self.owner, self.visit_depth());
            let shown = self.run.shown_mut();
            shown.retain(|it| (it.holder, it.visit) != (holder, visit));
            run.show(holder, visit, shown);
            self.run.relayed_mut().append(&mut relay.events);
            // The engine looks for these only once something waits.
            self.requests.note_more();
            Waiting::open(self.waiting, self.run);
        }
        if relay.is_inspected {
            self.keep_facts(FsmView::new(run));
        }
    }

    #[cold]
    fn keep_facts<I: FsmEnum>(&mut self, inner: FsmView<'_, I>) {
        let (holder, visit) = (self.owner, self.visit_depth());
        let facts = self.run.inner_facts_mut(holder, visit);
        facts.clear();
        inner.__facts(&mut |it| facts.push(it));
    }
}
