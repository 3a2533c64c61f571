//! A message's way up from the innermost states.

use super::Call;
use super::rules::FirstMatch;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::data::{Fate, Node, RuleKind};
use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::Global;
use crate::run::request::{Order, Origin, Via};
use crate::run::walk::{Anywhere, Walk};
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

/// What the latest owner has made of a message.
struct Answer {
    fate: Fate,
    has_asked: bool,
    origin: Origin,
}

#[inlined]
impl Answer {
    fn ends_walk(&self) -> bool {
        self.has_asked || self.fate == Fate::Consumed
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Delivers a message from outside to any machine.
    pub(super) fn send(&mut self, message: &E::Message) -> bool {
        self.run_any_owed();
        if !self.run().is_running() {
            self.refuse_if_unused(None);
            return false;
        }
        self.deliver_anywhere(message)
    }

    /// Delivers the messages that one from outside has led to, and tries the queued states.
    pub(super) fn after_send(&mut self) {
        self.run_waiting();
        if self.run().is_urgent() {
            self.retry_queued(0);
        }
    }

    #[inline(never)]
    pub(super) fn deliver_anywhere(&mut self, message: &E::Message) -> bool {
        self.with_message(Some(message), |call| call.deliver::<Anywhere>(message))
    }

    #[inline(never)]
    fn offer_to_any_layers(&mut self, parallel: Owner, message: &E::Message) -> Fate {
        self.offer_to_layers::<Anywhere>(parallel, message)
    }

    #[inline(never)]
    fn offer_up_anywhere(&mut self, first: Owner, message: &E::Message, fate: Fate) -> Fate {
        self.offer_up(Anywhere, first, message, fate)
    }
}

#[inlined(in_release)]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The control must show `message` already.
    pub(super) fn deliver<W: Walk>(&mut self, message: &E::Message) -> bool {
        if !self.count_step(Owner::Root, None, Origin::OUTSIDE) {
            return false;
        }
        self.report(|_| Some(FsmEvent::Message { message }));
        if !W::IS_FLAT {
            self.fsm.run.mark_all_old();
        }
        if self.states.__has(Owner::Root) && self.run().global == Global::New {
            self.fsm.run.global = Global::On;
        }
        let (innermost, is_parallel) = self.innermost_in::<W>(Owner::Root);
        let below = if is_parallel {
            self.offer_to_layers::<W>(innermost, message)
        } else {
            Fate::Unhandled
        };
        let handled =
            self.offer_up(W::of(Owner::Root), innermost, message, below) != Fate::Unhandled;
        if !handled {
            self.report(|_| Some(FsmEvent::Unhandled { message }));
        }
        handled
    }

    /// Offers it to each layer of `parallel`, and returns the furthest that any has taken it.
    fn offer_to_layers<W: Walk>(&mut self, parallel: Owner, message: &E::Message) -> Fate {
        let mut fate = Fate::Unhandled;
        W::across::<E>(parallel.following().owner(), |layer| {
            let Owner::State(top) = layer else { return None };
            if !self.is_eventful || self.is_still_there(top) {
                let (innermost, is_parallel) = self.innermost_in::<W>(layer);
                let below = if is_parallel {
                    self.rarely(move |call| call.offer_to_any_layers(innermost, message))
                } else {
                    Fate::Unhandled
                };
                fate = fate.max(self.offer_up(W::of(layer), innermost, message, below));
            }
            let Node { end, parent, .. } = self.chart().node(top);
            (end < self.chart().node_of(parent).end).then_some(end)
        });
        fate
    }

    /// Offers it to `first` and its ancestors within their layer, until one consumes it. The root ends its own layer.
    fn offer_up<W: Walk>(
        &mut self,
        walk: W,
        first: Owner,
        message: &E::Message,
        fate: Fate,
    ) -> Fate {
        if fate == Fate::Consumed {
            return fate;
        } else if W::IS_QUICK && self.is_eventful {
            return self.rarely(move |call| call.offer_up_anywhere(first, message, fate));
        }
        let mut answer = Answer { fate, has_asked: false, origin: Origin::OUTSIDE };
        let (mut hop, mut reaches_root) = (None, true);
        if let Owner::State(first) = first {
            walk.unrolled_if(S::__STATIC).up_with_long_step::<E>(first, |state| {
                reaches_root = W::IS_FLAT || !self.chart().is_layer(state);
                if W::IS_QUICK || self.is_still_there(state) {
                    self.offer_to::<W>(state.owner(), message, &mut answer, |call, origin| {
                        call.has_asked::<W>(state, || first, origin, &mut hop)
                    });
                }
                if W::IS_FLAT || answer.ends_walk() || !reaches_root {
                    None
                } else {
                    self.chart().node(state).parent.state()
                }
            });
        }
        if !answer.ends_walk() && reaches_root && walk.layer() == Owner::Root {
            self.offer_to::<W>(Owner::Root, message, &mut answer, |call, origin| match first {
                Owner::State(first) => call.has_asked::<W>(first, || first, origin, &mut hop),
                Owner::Root => call.fsm.requests.any(),
            });
        }
        let Answer { fate, has_asked, origin } = answer;
        if let Some(hop) = &hop
            && fate == Fate::Consumed
        {
            self.make_shared(walk, hop, origin, 0);
            if self.is_eventful {
                self.rarely(|call| call.run_waiting_requests());
            }
        } else if has_asked {
            let goes_on = reaches_root && fate != Fate::Consumed;
            return self.rarely(move |call| {
                call.serve(origin);
                let above =
                    origin.owner.state().filter(|_| goes_on).map(|it| call.chart().node(it).parent);
                above.map_or(fate, |above| call.offer_up_anywhere(above, message, fate))
            });
        }
        fate
    }

    /// The innermost state of `layer` that has been active since the delivery began, or else the layer itself.
    /// Also says whether that is parallel.
    fn innermost_in<W: Walk>(&self, layer: Owner) -> (Owner, bool) {
        let (run, top) = (self.run(), self.chart().node_of(layer));
        let mut innermost = (layer, run.chart.is_parallel_node(top));
        let child = |parent: &Node| match parent.initial {
            None => None,
            Some(_) if self.is_eventful => run.old_state_in(parent.next_slot),
            Some(_) => run.state_in(parent.next_slot),
        };
        if W::IS_FLAT {
            return (run.first_active().into(), false);
        } else if let Some(first) = child(top) {
            W::of(layer).down::<E>(first, |state| {
                let node = &run.chart.node(state);
                innermost = (state.owner(), run.chart.is_parallel_node(node));
                child(node)
            });
        }
        innermost
    }

    /// Whether `state` has been active since the delivery began.
    pub(super) fn is_still_there(&self, state: StateId) -> bool {
        state.is(self.run().old_state_in(self.chart().node(state).slot))
    }

    /// Offers it to one hook, and then to the rules of its owner. `has_asked` looks at what they have left to do.
    fn offer_to<W: Walk>(
        &mut self,
        owner: Owner,
        message: &E::Message,
        answer: &mut Answer,
        mut has_asked: impl FnMut(&Self, Origin) -> bool,
    ) {
        self.fsm.begin(owner, Hook::Message);
        answer.origin = Origin::hook(owner, Hook::Message);
        if !W::IS_QUICK && (!self.run().is_running() || self.has_given_up()) {
            return;
        }
        let has_hook =
            owner != Owner::Root || (self.has_global() && self.run().global != Global::New);
        if has_hook && self.hook::<hook_type::Message>(owner) {
            self.report(|run| Some(FsmEvent::Handled { state: run.value(owner), message }));
            (answer.fate, answer.has_asked) = (Fate::Consumed, has_asked(self, answer.origin));
            return;
        }
        answer.has_asked = self.fsm.requests.any();
        let search = &mut FirstMatch::new(self.run(), owner, RuleKind::On);
        let Some((rule, fields)) =
            self.states.__rules().on(owner, message, self.ctx, self.fsm, search)
        else {
            return;
        };
        let order = Order { request: search.request, fields };
        if S::__HAS_TERMS && (answer.fate == Fate::Answered || self.chart().terms(rule).is_some()) {
            (answer.fate, answer.origin.via) =
                self.take_on_rules(owner, rule, message, answer.fate);
            answer.has_asked = self.fsm.requests.any();
            return;
        }
        (answer.fate, answer.origin.via) = (Fate::Consumed, Via::Rule(rule));
        self.report_if_acted(owner, rule);
        // The rule counts as the hook's last request.
        if answer.has_asked {
            self.fsm.request(order);
        } else {
            self.fsm.requests.set_only(order);
            answer.has_asked = has_asked(self, answer.origin);
        }
    }
}
