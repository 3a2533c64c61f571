//! A real manager whose hooks panic on cue, and a ledger of the hooks that count as having run.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};

use crate::chart::{Chart, ROOT, State, States};
use crate::closures::BlownFuse;
use crate::engine::{self, Manager, Probes};
use crate::ledger::Ledger;
use crate::probe::{self, Key, Position, Watcher};
use crate::script::{Call, Event, Hook, Step, World};

#[derive(Clone, Debug)]
pub enum Seen {
    Hook { hook: Hook, state: State, depth: usize },
    Reloaded { paused: Vec<State> },
}

/// Lists the hooks, and panics in the place of one.
#[derive(Default)]
pub struct Saboteur {
    hooks_left: Option<usize>,
    seen: Vec<Seen>,
}

/// The payload of the saboteur's panic, and the way in which any is reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Panic {
    pub hook: Hook,
    pub state: State,
    pub depth: usize,
}

impl<E: Key> FsmObserver<E> for Saboteur {
    fn observe(&mut self, event: &FsmEvent<E>, view: FsmView<E>) {
        let paused = || view.paused().map(|it| it.state.state());
        if let FsmEvent::Reloaded { .. } = event {
            self.seen.push(Seen::Reloaded { paused: paused().collect() });
        }
        let FsmEvent::Hook { state, hook, .. } = *event else { return };
        let (hook, state) = (probe::hook(hook), state.map_or(ROOT, Position::state));
        let depth = paused().filter(|&it| it == state).count();
        let panics = self.hooks_left == Some(0);
        self.hooks_left = self.hooks_left.and_then(|left| left.checked_sub(1));
        if !(panics && matches!(hook, Hook::Exit | Hook::Pause)) {
            self.seen.push(Seen::Hook { hook, state, depth });
        }
        if panics {
            resume_unwind(Box::new(Panic { hook, state, depth }));
        }
    }
}

impl<E: Key> Watcher<E> for Saboteur {
    fn take(&mut self) -> Option<Vec<Event>> {
        None
    }
}

pub struct Victim<S: Probes> {
    pub fsm: Manager<S, Saboteur>,
    pub ledger: Ledger,
    has_global: bool,
}

impl<S: Probes> Victim<S> {
    pub fn new(registered: &States) -> Self {
        let has_global = S::fixed().as_ref().unwrap_or(registered).contains(&ROOT);
        let fsm = S::manager(registered).with_observer(Saboteur::default());
        Self { fsm, ledger: Ledger::default(), has_global }
    }

    /// Makes a call that panics after `hooks_left` hooks, or at the world's fuse. It leaves the
    /// ledger alone.
    pub fn attempt(
        &mut self,
        world: &mut World,
        hooks_left: Option<usize>,
        call: impl FnOnce(&mut Manager<S, Saboteur>, &mut World),
    ) -> (Vec<Seen>, Option<Panic>) {
        self.fsm.observer_mut().hooks_left = hooks_left;
        let payload = catch_unwind(AssertUnwindSafe(|| call(&mut self.fsm, world))).err();
        let mut seen = std::mem::take(self.fsm.observer_mut()).seen;
        let panic = payload.map(|payload| {
            if !payload.is::<BlownFuse>() {
                return *payload.downcast().unwrap_or_else(|other| resume_unwind(other));
            }
            // As in `on_enter` the state has been entered, and as in `on_exit` not exited.
            let closure = world.log.take().pop().unwrap();
            let (hook, state, depth) = (closure.hook, closure.own, closure.depth);
            if hook == Hook::After {
                seen.push(Seen::Hook { hook: Hook::Enter, state, depth });
            } else {
                seen.pop();
            }
            Panic { hook, state, depth }
        });
        (seen, panic)
    }

    /// Makes the call of `step`. Returns the hooks that ran, and the one that panicked.
    pub fn step(
        &mut self,
        chart: &Chart,
        step: &Step,
        hooks_left: Option<usize>,
        fuse: Option<usize>,
    ) -> (Vec<Hook>, Option<Panic>) {
        let mut world = World { fuse, ..World::new(step) };
        let (seen, panic) =
            self.attempt(&mut world, hooks_left, |fsm, it| _ = engine::call(fsm, it));
        let note = |seen| {
            let Seen::Hook { hook, state, depth } = seen else { panic!("{seen:?}") };
            self.ledger.note(hook, state, depth);
            hook
        };
        let hooks = seen.into_iter().map(note).collect();
        self.check(chart, panic, step.call.leaves_no_hook_owed());
        (hooks, panic)
    }

    /// Checks the machine against the ledger, after a call that `settles` unless it panics.
    pub fn check(&mut self, chart: &Chart, panic: Option<Panic>, settles: bool) {
        let mut active: States = self.fsm.active_states().map(Position::state).collect();
        assert!(active.is_empty() || chart.is_configuration(&active), "{active:?}");
        if active.is_empty() && panic.is_some() {
            // A start or a stop that would leave states unentered runs no further hook.
            self.ledger = Ledger::default();
        }
        active
            .extend((self.has_global && self.fsm.view().is_global_state_enabled()).then_some(ROOT));
        let paused: Vec<_> = self.fsm.paused_states().map(Position::state).collect();
        self.ledger.assert_holds(&active, &paused, settles && panic.is_none());
    }

    /// Checks that every entry then has met its exit.
    pub fn stop(mut self, chart: &Chart) {
        self.step(chart, &Call::Stop.into(), None, None);
        assert_eq!(self.ledger.entered().next(), None);
    }
}
