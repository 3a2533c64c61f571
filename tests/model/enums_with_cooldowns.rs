//! Derived enums with closures and cooldowns, each with a twin under `exact_time`.
//!
//! `written_charts` says again, without the derive, what each of them means.

use fsm_core::prelude::*;

use crate::chart::Question::{OwnerHasWaited, OwnerIsCurrent, SubjectIsActive, SubjectIsReady};
use crate::chart::{Message, ROOT, SLACK, States};
use crate::closures::{asks, computes};
use crate::engine::Probes;
use crate::enums::{flag_0, flag_1, ms, probe_structs};
use crate::probe::{Position, Probe};
use crate::script::{Hook, World};

/// Declares an enum twice: without exact time, and with it.
macro_rules! twins {
    ($(#[$option:meta])* enum $plain:ident, $exact:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false)]
        $(#[$option])*
        pub enum $plain $variants

        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = World, __unrolled, unsaved, message = Message)]
        $(#[$option])*
        pub enum $exact $variants
    };
}

pub(crate) use twins;

twins! {
    /// Flat, with cooldowns and no declared timer.
    #[fsm(on(2 => B))]
    enum Cooling, ExactCooling {
        #[fsm(on(0 => B), on(0 => C), when(flag_0 => B, flag_1 => C))]
        A,
        #[fsm(cooldown = ms(3), on(0 => B), on(0 => A), when(flag_1 => A))]
        B,
        #[fsm(cooldown = |it, fsm| computes(Hook::Cooldown, it, fsm), on(1 => B), when(flag_0 => A))]
        C,
    }
}

probe_structs!(Cooling, CoolingSet, CoolingGlobal, a: A, b: B, c: C);
probe_structs!(ExactCooling, ExactCoolingSet, ExactCoolingGlobal, a: A, b: B, c: C);

twins! {
    /// Flat, with each kind of closure. The timer that it keeps inline may be fixed or computed.
    #[fsm(on(2 if |it, fsm| asks(SubjectIsReady, it, fsm) => B), when(flag_1 => D))]
    enum Guarded, ExactGuarded {
        #[fsm(after(|it, fsm| computes(Hook::After, it, fsm) => B))]
        #[fsm(on(0 if |it, fsm| asks(OwnerHasWaited, it, fsm) => C), on(0 => B), on(0 => E))]
        A,
        #[fsm(cooldown = ms(3), on(1 => B), on(1 => A))]
        #[fsm(after(ms(2) => C), after(|it, fsm| computes(Hook::After, it, fsm) => D))]
        B,
        #[fsm(cooldown = |it, fsm| computes(Hook::Cooldown, it, fsm), after(SLACK => A))]
        C,
        #[fsm(cooldown = ms(2), when(|it, fsm| asks(SubjectIsActive, it, fsm) => B, flag_0 => E))]
        #[fsm(after(|it, fsm| computes(Hook::After, it, fsm) => A), after(ms(1) => A))]
        D,
        #[fsm(when(|it, fsm| asks(OwnerHasWaited, it, fsm) => C), on(0 => D))]
        E,
    }
}

probe_structs!(Guarded, GuardedSet, GuardedGlobal, a: A, b: B, c: C, d: D, e: E);
probe_structs!(ExactGuarded, ExactGuardedSet, ExactGuardedGlobal, a: A, b: B, c: C, d: D, e: E);

twins! {
    /// Layers whose rules watch each other. Its structs have no state for `B`.
    #[fsm(on(2 => A), when(flag_1 => D))]
    enum GuardedLayers, ExactLayers {
        #[fsm(parallel, history = deep, cooldown = ms(3), after(ms(7) => H), on(1 => A))]
        A,
        #[fsm(parent = A, cooldown = |it, fsm| computes(Hook::Cooldown, it, fsm))]
        #[fsm(on(0 if |it, fsm| asks(SubjectIsReady, it, fsm) => G))]
        B,
        #[fsm(parent = B, after(|it, fsm| computes(Hook::After, it, fsm) => D))]
        #[fsm(on(0 => D), on(0 => F))]
        C,
        #[fsm(parent = B, cooldown = ms(2), after(ms(1) => C))]
        D,
        #[fsm(parent = A, when(|it, fsm| asks(OwnerIsCurrent, it, fsm) => H))]
        E,
        #[fsm(parent = E, after(ms(2) => G))]
        #[fsm(when(|it, fsm| asks(SubjectIsActive, it, fsm) => G, flag_0 => C))]
        F,
        #[fsm(parent = E, cooldown = |it, fsm| computes(Hook::Cooldown, it, fsm))]
        #[fsm(after(SLACK => F), on(1 if |it, fsm| asks(OwnerIsCurrent, it, fsm) => G))]
        G,
        #[fsm(after(|it, fsm| computes(Hook::After, it, fsm) => A), when(flag_0 => A), on(0 => G))]
        H,
    }
}

probe_structs!(
    GuardedLayers, GuardedLayersSet, GuardedLayersGlobal,
    a: A, c: C, d: D, e: E, f: F, g: G, h: H
);
probe_structs!(
    ExactLayers, ExactLayersSet, ExactLayersGlobal,
    a: A, c: C, d: D, e: E, f: F, g: G, h: H
);
