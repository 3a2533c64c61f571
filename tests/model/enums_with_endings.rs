//! Derived enums with input buffers, guarded timers and final states, each with a twin that lacks exact time.
//!
//! `written_charts` says again, without the derive, what each of them means.

use fsm_core::prelude::*;

use crate::chart::Question::{OwnerHasWaited, SubjectIsActive};
use crate::chart::{Message, ROOT, States};
use crate::closures::{asks, computes};
use crate::engine::Probes;
use crate::enums::{flag_0, flag_1, ms, probe_structs};
use crate::enums_with_cooldowns::twins;
use crate::probe::{Position, Probe};
use crate::script::{Hook, World};

twins! {
    /// Flat. The timer that it keeps inline may queue or finish.
    #[fsm(on(0 => queue(C, within = ms(2))), on(2 => restart(B)), when(flag_1 => A))]
    enum Buffered, ExactBuffered {
        #[fsm(when(flag_0 => queue(C)), when(flag_0 => B), after(ms(3) => queue(B)))]
        A,
        #[fsm(on(1 => finish()), after(ms(1) => finish()), done = A)]
        B,
        #[fsm(when(flag_0 => finish()), after(ms(2) => D), done = A, cooldown = ms(2))]
        C,
        #[fsm(final, on(1 => A), after(ms(1) => B))]
        D,
    }
}

probe_structs!(Buffered, BufferedSet, BufferedGlobal, a: A, b: B, c: C, d: D);
probe_structs!(ExactBuffered, ExactBufferedSet, ExactBufferedGlobal, a: A, b: B, c: C, d: D);

/// Two layers that are waited for, one of them by way of a parallel state of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, when(flag_1 => C))]
pub enum Endings {
    #[fsm(parallel, history = deep, done = K)]
    A,
    #[fsm(parent = A, after(ms(4) => C))]
    B,
    #[fsm(parent = B, on(0 => D), after(ms(1) if |it, fsm| asks(SubjectIsActive, it, fsm) => D))]
    C,
    #[fsm(parent = B, final, on(2 => C))]
    D,
    #[fsm(parent = A, on(2 => queue(K, within = |it, fsm| computes(Hook::Within, it, fsm))))]
    E,
    #[fsm(parent = E, parallel)]
    F,
    #[fsm(parent = F)]
    G,
    #[fsm(parent = G, on(1 => I), when(flag_0 => I))]
    H,
    #[fsm(parent = G, final)]
    I,
    #[fsm(parent = F)]
    J,
    #[fsm(history, done = A)]
    K,
    #[fsm(parent = K, after(ms(2) if |it, fsm| asks(OwnerHasWaited, it, fsm) => M), on(0 => M))]
    L,
    #[fsm(parent = K, final)]
    M,
}

probe_structs!(
    Endings, EndingsSet, EndingsGlobal,
    a: A, c: C, d: D, e: E, h: H, i: I, j: J, k: K, l: L, m: M
);
