//! The calls that a game makes all the time, inlined into it.
//!
//! In most of them nobody asks for anything, or one state asks for a hop. They take the engine's own
//! steps with a quick [`Walk`], in a call that is known to be uneventful. Whatever else happens goes on
//! from the same point, out of line.

use alloc::boxed::Box;

use super::lifecycle::refuse_if_unused;
use super::{Call, Machine};
use crate::base::id::{Owner, StateId};
use crate::base::tuning::{apart, inlined, out_of_line};
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{Order, Origin, Request, Transition, Verb};
use crate::run::walk::{Quick, Walk};
use crate::state::{FsmControl, HookType};
use crate::state_set::FsmStateSet;

/// The first error of a call. Boxed, it fits in a register.
pub(super) type Failure<E> = Option<Box<FsmError<E>>>;

/// Makes a call of the machine with `$body`, in which `$walk` is the quick walk for its chart.
macro_rules! call_with_walk {
    ($this:expr => $machine:ident, $walk:ident => $body:expr) => {{
        if !$this.prepare() {
            return Err($this.foreign_states());
        }
        let $machine = &mut *$this;
        // Only now does a chart that was built at run time turn out to be flat.
        if E::__FLAT || (!E::__CONSTANT && $machine.run.has_one_slot()) {
            type $walk = Quick<true>;
            $body
        } else {
            type $walk = Quick<false>;
            if E::__CONSTANT { $body } else { apart(move || $body) }
        }
    }};
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// `dt` is in nanoseconds. `known` is the active state, where a crowd's loop has it as a
    /// constant.
    // A debug build would only grow by a copy for each caller.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn update<H: HookType>(
        &mut self,
        known: Option<StateId>,
        ctx: &mut E::Context<'_>,
        dt: u64,
    ) -> Result<(), FsmError<E>> {
        let tells_turns = self.observer.__hears_turns();
        let failure = call_with_walk!(self => machine, W => machine.update_with::<H, W>(known, ctx, dt, tells_turns));
        if tells_turns { self.end_call(failure) } else { outcome(failure) }
    }
}

#[inlined(in_release)]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// Says whether the message was handled.
    pub(crate) fn send(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
    ) -> Result<bool, FsmError<E>> {
        let mut is_handled = false;
        let handled = &mut is_handled;
        let failure = call_with_walk!(self => machine, W => {
            machine.uneventful_call(ctx, 0, Some(message), |call| {
                call.quick_send::<W>(message, handled)
            })
        });
        self.end_call(failure)?;
        Ok(is_handled)
    }

    /// A plain transition from outside.
    pub(crate) fn go(
        &mut self,
        ctx: &mut E::Context<'_>,
        verb: Verb,
        to: E,
    ) -> Result<(), FsmError<E>> {
        let failure = call_with_walk!(self => machine, W => machine.uneventful_call(ctx, 0, None, |call| {
            call.quick_perform(
                move |chart| Order::go(verb, to, chart),
                |call, order| call.hop_for_outside::<W>(order),
            )
        }));
        self.end_call(failure)
    }

    pub(crate) fn start(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.perform_by(
            ctx,
            |_| Request::Start.into(),
            |call, _| (!call.run().is_running()).then(|| call.start_at(Owner::Root, None)),
        )
    }

    pub(crate) fn push(&mut self, ctx: &mut E::Context<'_>, to: E) -> Result<(), FsmError<E>> {
        self.perform_by(
            ctx,
            move |chart| Order::to(to, chart, Request::push),
            |call, Order { request, fields }| {
                let transition = Transition { verb: Verb::Set, target: request.target()?, fields };
                call.run().is_running().then(|| call.push(transition, Origin::OUTSIDE, 0, 0))
            },
        )
    }

    pub(crate) fn pop(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.perform_by(
            ctx,
            |_| Request::Pop(None).into(),
            |call, _| call.run().is_running().then(|| call.pop(None, Origin::OUTSIDE, 0)),
        )
    }

    fn perform_by<'c>(
        &mut self,
        ctx: &mut E::Context<'c>,
        order: impl Fn(&Chart<E>) -> Order<E::__Value>,
        step: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>, Order<E::__Value>) -> Option<()>,
    ) -> Result<(), FsmError<E>> {
        if !self.prepare() {
            return Err(self.foreign_states());
        }
        let failure = self.uneventful_call(ctx, 0, None, |call| call.quick_perform(order, step));
        self.end_call(failure)
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    fn update_with<H: HookType, W: Walk>(
        &mut self,
        known: Option<StateId>,
        ctx: &mut E::Context<'_>,
        dt: u64,
        tells_turns: bool,
    ) -> Failure<E> {
        let elapsed = self.advance_visits::<H>(dt);
        let known = if E::__FLAT { known } else { None };
        self.uneventful_call(ctx, dt, None, |call| {
            call.tells_turns = tells_turns;
            let is_plain = !call.has_terms_in_passes();
            // A flat pass is short enough to be compiled again for a machine that has no schedule.
            if W::IS_FLAT
                && is_plain
                && let None = call.fsm.run.schedule
            {
                (call.may_have_plans, call.may_have_pushes) = (false, false);
                call.quick_update::<H, W>(known)
            } else if is_plain && call.fsm.run.sleep_through(elapsed) {
                call.quick_update::<H, W>(known)
            } else {
                call.hand_over(move |call| call.update::<H>(elapsed))
            }
        })
    }

    fn uneventful_call<'c>(
        &mut self,
        ctx: &mut E::Context<'c>,
        dt: u64,
        message: Option<&E::Message>,
        body: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> Failure<E>,
    ) -> Failure<E> {
        let Self { run, states, observer } = self;
        let mut waiting = None;
        let fsm = &mut FsmControl::new(run, &mut waiting, dt, message);
        let failure =
            body(&mut Call { is_eventful: false, ..Call::new(fsm, states, observer, ctx) });
        // Nothing waits by now, which the compiler would check. A debug build copies what it forgets.
        if !cfg!(debug_assertions) {
            core::mem::forget(waiting);
        } else if let Some(_waiting) = waiting {
            unreachable!("something waits in a call that seems uneventful");
        }
        failure
    }

    fn end_call(&mut self, failure: Failure<E>) -> Result<(), FsmError<E>> {
        self.report(&FsmEvent::CallEnded);
        outcome(failure)
    }
}

#[inline(always)]
fn outcome<E: FsmEnum>(failure: Failure<E>) -> Result<(), FsmError<E>> {
    match failure {
        Some(error) => Err(*error),
        None => Ok(()),
    }
}

#[inlined]
impl<'c, E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, 'c, E, S, O> {
    fn quick_update<H: HookType, W: Walk>(&mut self, known: Option<StateId>) -> Failure<E> {
        let ((Some(first), _) | (None, Some(first))) = (known, self.run().first_active()) else {
            return refuse_if_unused(self.fsm.run, self.observer, None);
        };
        self.report_tick::<H>();
        if self.states.__has_root_turn() {
            let origin = self.take_turn::<H, W>(Owner::Root);
            if self.has_asked::<W>(first, || first, origin, &mut None) {
                return self.hand_over(move |call| call.after_global_turn::<H>(origin));
            }
        }
        let is_layer = !W::IS_FLAT && self.chart().node_of(Owner::Root).parallel;
        W::across::<E>(if is_layer { first.owner() } else { Owner::Root }, |layer| {
            self.turns_from::<H, W>(
                W::of(layer),
                if let Owner::State(top) = layer { top } else { first },
            )
        });
        if self.is_eventful {
            self.hand_over(|call| call.after_pass(H::HOOK))
        } else if const { size_of::<E::__InlineTimers>() == 0 } || !self.run().is_inline_timer_due()
        {
            None
        } else if E::__CONSTANT {
            self.fire_lone_timer::<W>(H::HOOK)
        } else {
            // With no constants to gain from, it would only crowd the registers of every update.
            self.rarely(|call| {
                call.is_eventful = false;
                call.fire_lone_timer::<W>(H::HOOK)
            })
        }
    }

    fn quick_send<W: Walk>(&mut self, message: &E::Message, handled: &mut bool) -> Failure<E> {
        if !self.is_at_rest() || !self.run().is_running() {
            *handled = self.rarely(|call| call.with_message(None, |call| call.send(message)));
        } else {
            *handled = self.deliver::<W>(message);
        }
        if !self.is_eventful {
            return None;
        }
        self.hand_over(|call| call.with_message(None, |call| call.after_send()))
    }

    /// Whether nothing is urgent or paused. One test of the schedule then serves the whole call.
    fn is_at_rest(&mut self) -> bool {
        let is_at_rest = !self.run().is_urgent() && !self.run().has_pushes();
        self.may_have_pushes = !is_at_rest;
        is_at_rest
    }

    /// Carries out a request from outside by `step`, unless that declines it.
    fn quick_perform(
        &mut self,
        order: impl Fn(&Chart<E>) -> Order<E::__Value>,
        step: impl FnOnce(&mut Self, Order<E::__Value>) -> Option<()>,
    ) -> Failure<E> {
        if self.run().is_urgent() || step(self, order(self.chart())).is_none() {
            self.hand_over(move |call| {
                call.run_any_owed();
                call.perform(order(call.chart()), Origin::OUTSIDE);
            })
        } else if self.is_eventful {
            self.hand_over(|call| call.run_waiting())
        } else {
            None
        }
    }

    fn hop_for_outside<W: Walk>(&mut self, order: Order<E::__Value>) -> Option<()> {
        let Order { request: Request::Go(verb, target), fields } = order else { return None };
        let exited =
            if W::IS_FLAT { self.run().first_active()? } else { self.run().route(target)?.exited };
        if verb == Verb::Set || exited != target {
            let (last, mut hop) =
                (if W::IS_FLAT { exited } else { self.run().last_leaf(exited) }, None);
            self.find_hop::<W>(
                exited,
                last,
                Transition { verb, target, fields },
                Origin::OUTSIDE,
                &mut hop,
            );
            self.make_shared(
                W::of(self.chart().layer_of(target)),
                hop.as_ref()?,
                Origin::OUTSIDE,
                0,
            );
        }
        Some(())
    }

    /// Leaves the rest of the call to `rest`.
    pub(super) fn hand_over(
        &mut self,
        rest: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>),
    ) -> Failure<E> {
        self.rarely(|call| {
            rest(call);
            call.close()
        })
    }

    /// Runs `work` now, out of line. Since it gets a copy, the call can stay in registers. The call
    /// counts as eventful afterwards.
    pub(super) fn rarely<T>(
        &mut self,
        work: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> T {
        self.with_message(self.fsm.message, |call| out_of_line(call, work))
    }
}

// The compiler can follow the call's flags through an inlined call, as it cannot what waits and the
// plans themselves, and so it drops the tests of both.
#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Whether anything waits.
    pub(super) fn has_waiting(&self) -> bool {
        debug_assert!(self.is_eventful || self.fsm.waiting.is_none());
        self.is_eventful && self.fsm.waiting.is_some()
    }

    /// Whether a visit that ends may have plans to drop.
    pub(super) fn may_have_plans(&self) -> bool {
        self.is_eventful || self.may_have_plans
    }

    /// Whether a transition may have a paused visit to end.
    pub(super) fn may_end_paused(&self) -> bool {
        self.may_have_pushes && self.run().has_pushes()
    }

    /// Follows plans that no hook has made.
    pub(super) fn note_plans(&mut self) {
        self.is_eventful |= self.run().is_awake();
    }
}
