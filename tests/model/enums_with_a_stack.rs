//! Derived enums whose rules push, pop and reset, each with a twin under `exact_time`.
//!
//! `written_charts` says again, without the derive, what each of them means.

use fsm_core::prelude::*;

use crate::chart::{Message, ROOT, States};
use crate::closures::computes;
use crate::engine::Probes;
use crate::enums::{flag_0, flag_1, ms, probe_structs};
use crate::enums_with_cooldowns::twins;
use crate::probe::{Position, Probe};
use crate::script::{Hook, World};

twins! {
    /// Flat. The timer that it keeps inline may push, pop, reset, or be paused.
    #[fsm(on(2 => push(C)))]
    enum Screens, ExactScreens {
        #[fsm(after(ms(2) => push(B)), after(ms(4) => B), on(0 => push(D)))]
        A,
        #[fsm(after(ms(1) => pop()), on(0 => push(B)), on(1 => pop()), on(1 => D))]
        B,
        #[fsm(after(ms(3) => reset(A)), when(flag_0 => pop(), flag_1 => push(D)))]
        C,
        #[fsm(after(ms(3) => A), on(0 => push(B)), on(1 => reset(D)))]
        D,
    }
}

probe_structs!(Screens, ScreensSet, ScreensGlobal, a: A, b: B, c: C, d: D);
probe_structs!(ExactScreens, ExactScreensSet, ExactScreensGlobal, a: A, b: B, c: C, d: D);

/// Pushes inside a layer, of a whole layer, and over all layers. Its structs have no state for `B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, on(2 => push(J)))]
pub enum StackedLayers {
    #[fsm(parallel, history = deep, after(ms(5) => push(J)))]
    A,
    #[fsm(parent = A, on(1 => reset(E)), when(flag_1 => pop()))]
    B,
    #[fsm(parent = B, after(ms(2) => push(D)), on(0 => push(F)))]
    C,
    #[fsm(parent = B, history, after(ms(3) => pop()))]
    D,
    #[fsm(parent = D, cooldown = ms(3), on(0 => push(F)))]
    E,
    #[fsm(parent = D, on(0 => pop()), when(flag_0 => reset(E)))]
    F,
    #[fsm(parent = A, on(1 => push(G)))]
    G,
    #[fsm(parent = G, cooldown = ms(2), when(flag_1 => push(I)), after(ms(1) => I))]
    H,
    #[fsm(parent = G, after(|it, fsm| computes(Hook::After, it, fsm) => pop()), on(0 => H))]
    I,
    #[fsm(after(ms(2) => pop()), on(0 => reset(H)), on(1 => push(A)))]
    J,
}

probe_structs!(
    StackedLayers, StackedLayersSet, StackedLayersGlobal,
    a: A, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J
);
