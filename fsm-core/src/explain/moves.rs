//! Has the engine carry out a rule's request, with no hook.
//!
//! The engine needs a context that it may change, which `explain` does not have. So it runs on a copy of the
//! run whose key is erased, and whose context is `()`. The questions that need the real one are passed back.

use alloc::vec::Vec;
use core::time::Duration;

use super::Verdict;
use super::rehearsal::Rehearsal;
use crate::base::hook::Hook;
use crate::base::id::{DelayId, Owner, RuleId, StateId};
use crate::chart::Chart;
use crate::chart::erased_key::ErasedKey;
use crate::chart::fields::Value;
use crate::chart::key::FsmEnum;
use crate::chart::rules::{ActionList, Rules};
use crate::engine::{Call, Machine};
use crate::error::FsmError;
use crate::run::Run;
use crate::run::request::{Order, Origin, Request};
use crate::state::{FsmControl, HookType};
use crate::state_set::FsmStateSet;

type Control<'a, V> = FsmControl<'a, ErasedKey<V>>;

/// Stands in for the states. It knows only the fields, so that the engine is compiled once for all enums that have none.
struct StandIn<'a, V: Value> {
    is_registered: &'a dyn Fn(Owner) -> bool,
    can_exit: &'a dyn Fn(&Control<'_, V>) -> bool,
    /// Is told of each other hook.
    rehearse: &'a dyn Fn(Hook, &Control<'_, V>),
    cooldown: &'a dyn Fn(DelayId, &Control<'_, V>) -> Duration,
    target: &'a dyn Fn(RuleId, &Control<'_, V>) -> Option<V>,
}

impl<V: Value> FsmStateSet for StandIn<'_, V> {
    type Key = ErasedKey<V>;

    const __COMPLETE: bool = false;

    fn __has(&self, owner: Owner) -> bool {
        (self.is_registered)(owner)
    }

    fn __call<H: HookType>(&mut self, _: Owner, (): &mut (), fsm: &mut Control<'_, V>) -> bool {
        if H::HOOK == Hook::CanExit {
            return (self.can_exit)(fsm);
        }
        (self.rehearse)(H::HOOK, fsm);
        false
    }

    fn __rules(&self) -> &impl Rules<ErasedKey<V>> {
        self
    }
}

impl<V: Value> Rules<ErasedKey<V>> for StandIn<'_, V> {
    fn target(&self, rule: RuleId, (): &(), fsm: &Control<'_, V>) -> Option<V> {
        (self.target)(rule, fsm)
    }

    fn delay(&self, id: DelayId, (): &(), fsm: &Control<'_, V>) -> Duration {
        if let DelayId::Cooldown(_) = id { (self.cooldown)(id, fsm) } else { Duration::MAX }
    }
}

type Outcome<V> = Result<(), FsmError<ErasedKey<V>>>;

/// Asks a question of the control as it is, with its real key and message.
fn ask<E: FsmEnum, T>(
    erased: &Control<'_, E::__Value>,
    chart: &Chart<E>,
    message: Option<&E::Message>,
    question: impl FnOnce(&FsmControl<'_, E>) -> T,
) -> T {
    let (run, waiting) = (&mut Run::new(chart.clone()), &mut None);
    run.copy_from(erased.run);
    let FsmControl { owner, target, target_fields, requests, .. } = *erased;
    question(&FsmControl {
        owner,
        target,
        requests,
        target_fields,
        ..FsmControl::new(run, waiting, 0, erased.message.and(message))
    })
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>> Rehearsal<'_, '_, '_, '_, E, S> {
    /// Carries out the request of a rule, and all that follows from it.
    pub(super) fn make(&mut self, order: Order<E::__Value>, origin: Origin) -> Verdict<E::Key> {
        let request = order.request;
        let is_queued = matches!(request, Request::Queue(_));
        let (has_moved, result) =
            self.in_the_engine(!is_queued, |call| call.perform(order, origin));
        match result {
            _ if has_moved => Verdict::Fires,
            Err(FsmError::NotRegistered { state, .. }) => {
                self.chart.key_of(state.0).map_or(Verdict::Fires, Verdict::NotRegistered)
            }
            Err(FsmError::NeedsFields { state, .. }) => {
                self.chart.key_of(state.0).map_or(Verdict::Fires, Verdict::NeedsFields)
            }
            Err(FsmError::StackFull { .. }) => Verdict::StackFull,
            _ if is_queued => Verdict::Queues,
            _ if self.fsm.run.is_idle(request) => Verdict::TargetActive,
            _ => Verdict::NothingToPop,
        }
    }

    pub(super) fn retry_queued(&mut self) {
        _ = self.in_the_engine(false, |call| call.retry_queued(0));
    }

    /// Says whether `work` made a transition, and gives its first error.
    fn in_the_engine(
        &mut self,
        shows_message: bool,
        work: impl FnOnce(&mut Call<'_, '_, '_, ErasedKey<E::__Value>, StandIn<'_, E::__Value>, ()>),
    ) -> (bool, Outcome<E::__Value>) {
        let (chart, states, ctx, message) = (self.chart, self.states, self.ctx, self.fsm.message);
        let states = StandIn {
            is_registered: &|owner| S::__COMPLETE || states.read(|it| it.__has(owner)),
            can_exit: &|it| {
                ask(it, chart, message, |fsm| {
                    states.read(|all| all.__state(fsm.owner).is_none_or(|it| it.can_exit(ctx, fsm)))
                })
            },
            rehearse: &|hook, it| {
                if states.is_copy() {
                    ask(it, chart, message, |fsm| {
                        states.rehearse(ActionList::Hook(hook), ctx, fsm);
                    });
                }
            },
            cooldown: &|id, it| {
                ask(it, chart, message, |fsm| states.read(|it| it.__rules().delay(id, ctx, fsm)))
            },
            target: &|id, it| {
                ask(it, chart, message, |fsm| states.read(|it| it.__rules().target(id, ctx, fsm)))
            },
        };
        let mut machine = Machine { run: Run::new(chart.erased()), states, observer: () };
        machine.run.copy_from(self.fsm.run);
        machine.run.visits.iter_mut().for_each(|visit| visit.is_new = false);
        let (before, mut has_moved): (Vec<StateId>, _) = (machine.run.active().collect(), false);
        let result =
            machine.call_as_is(&mut (), message.and(shows_message.then_some(&())), |call| {
                work(call);
                has_moved = call.has_moved;
            });
        let run = &machine.run;
        self.exited.extend(
            before.into_iter().rev().filter(|&it| !run.is_active(it) || run.visit(it).is_new),
        );
        self.fsm.run.copy_from(run);
        (has_moved, result)
    }
}
