//! A derived enum for each way in which the engine specialises itself, each with its structs.
//!
//! `written_charts` says again, without the derive, what each of them means.

use std::time::Duration;

use fsm_core::prelude::*;

use crate::chart::{Message, ROOT, States};
use crate::engine::Probes;
use crate::probe::{Position, Probe};
use crate::script::World;

/// Declares a struct of probes without a global state, and one with.
macro_rules! probe_structs {
    ($key:ident, $($rest:tt)*) => { probe_structs!($key as $key, $($rest)*); };
    ($key:ident as $names:ident, $plain:ident, $with_global:ident, $($field:ident: $variant:ident),*) => {
        probe_structs!(@one $key, $names, $plain, [], $($field: $variant),*);
        probe_structs!(@one $key, $names, $with_global, [global], $($field: $variant),*);
    };
    (@one $key:ident, $names:ident, $name:ident, [$($global:ident)?], $($field:ident: $variant:ident),*) => {
        #[derive(Clone, FsmStateSet)]
        #[fsm(key = $key)]
        pub struct $name {
            $($field: Probe,)*
            $(#[fsm($global)] $global: Probe,)?
        }

        impl $name {
            fn new() -> Self {
                Self { $($field: Probe($names::$variant.state()),)* $($global: Probe(ROOT),)? }
            }
        }

        impl Probes for $name {
            fn fixed() -> Option<States> {
                let probes = Self::new();
                Some([$(probes.$field.0,)* $(probes.$global.0,)?].into())
            }

            fn manager(_: &States) -> FsmManager<$key, Self> {
                FsmManager::from_set(Self::new())
            }
        }
    };
}

pub(crate) use probe_structs;

pub fn flag_0(world: &World) -> bool {
    world.flag(0)
}

pub fn flag_1(world: &World) -> bool {
    world.flag(1)
}

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false)]
pub enum Flat {
    A,
    #[fsm(initial)]
    B,
    C,
    D,
}

probe_structs!(Flat, FlatSet, FlatGlobal, a: A, b: B, c: C, d: D);

/// Flat with declared timers, which share one inline deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, on(2 => A), when(flag_1 => E))]
pub enum Timed {
    #[fsm(on(0 => C), after(ms(3) => B))]
    A,
    #[fsm(after(ms(4) => C), after(ms(2) => D), after(ms(2) => A), done = E)]
    B,
    #[fsm(after(ms(0) => D), when(flag_0 => C, flag_1 => A))]
    C,
    #[fsm(after(ms(5) => D), on(1 => D))]
    D,
    #[fsm(done = A)]
    E,
}

probe_structs!(Timed, TimedSet, TimedGlobal, a: A, b: B, c: C, d: D, e: E);

/// A flat ring of fixed timers under `exact_time`, with neither closures nor cooldowns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, clock = fixed)]
pub enum ExactRing {
    #[fsm(after(ms(1) => B))]
    A,
    #[fsm(after(ms(2) => A), after(ms(2) => C), on(0 => C))]
    B,
    #[fsm(after(ms(0) => A))]
    C,
}

probe_structs!(ExactRing, ExactRingSet, ExactRingGlobal, a: A, b: B, c: C);

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, clock = fixed, to(A))]
pub enum Closed {
    #[fsm(to(B, C))]
    A,
    #[fsm(to(B), on(0 => D), done = C)]
    B,
    #[fsm(when(flag_0 => D))]
    C,
    #[fsm(to(B))]
    D,
}

probe_structs!(Closed, ClosedSet, ClosedGlobal, a: A, b: B, c: C, d: D);

/// Nested, with neither layers nor history. Its structs have no state for `C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, on(2 => G))]
pub enum Nested {
    #[fsm(on(0 => F), done = F)]
    A,
    #[fsm(parent = A, when(flag_0 => E))]
    B,
    #[fsm(parent = A, initial, after(ms(4) => B), on(1 => C))]
    C,
    #[fsm(parent = C, done = E)]
    D,
    #[fsm(parent = C, after(ms(2) => D))]
    E,
    F,
    #[fsm(parent = F, when(flag_1 => A))]
    G,
    H,
}

probe_structs!(Nested, NestedSet, NestedGlobal, a: A, b: B, d: D, e: E, f: F, g: G, h: H);

/// Layers within layers, and both kinds of history. Its structs have no state for `B` or `H`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, when(flag_1 => M))]
pub enum Layered {
    #[fsm(parallel, history = deep, done = M)]
    A,
    #[fsm(parent = A, on(0 => D))]
    B,
    #[fsm(parent = B, after(ms(3) => D))]
    C,
    #[fsm(parent = B, done = C)]
    D,
    #[fsm(parent = A, history)]
    E,
    #[fsm(parent = E, on(0 => G), on(1 => C))]
    F,
    #[fsm(parent = E, parallel, after(ms(5) => F))]
    G,
    #[fsm(parent = G)]
    H,
    #[fsm(parent = H, when(flag_0 => J))]
    I,
    #[fsm(parent = H)]
    J,
    #[fsm(parent = G)]
    K,
    #[fsm(history, on(2 => A))]
    L,
    #[fsm(parent = L)]
    M,
    #[fsm(parent = L, initial, after(ms(2) => A))]
    N,
}

probe_structs!(
    Layered, LayeredSet, LayeredGlobal,
    a: A, c: C, d: D, e: E, f: F, g: G, i: I, j: J, k: K, l: L, m: M, n: N
);

/// Nested, with no declared timer. Its structs have no state for `B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, when(flag_1 => F))]
pub enum UntimedNested {
    #[fsm(on(0 => G), done = F)]
    A,
    #[fsm(parent = A, on(1 => E))]
    B,
    #[fsm(parent = B, when(flag_0 => D))]
    C,
    #[fsm(parent = B, initial, done = E)]
    D,
    #[fsm(parent = A, on(1 => B))]
    E,
    #[fsm(on(2 => A))]
    F,
    #[fsm(parent = F)]
    G,
}

probe_structs!(
    UntimedNested, UntimedNestedSet, UntimedNestedGlobal,
    a: A, c: C, d: D, e: E, f: F, g: G
);

/// Layers and both kinds of history, with no declared timer. Its structs have no state for `E`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, on(2 => J))]
pub enum UntimedLayered {
    #[fsm(parallel, done = J)]
    A,
    #[fsm(parent = A, history)]
    B,
    #[fsm(parent = B, on(0 => D))]
    C,
    #[fsm(parent = B, when(flag_0 => C))]
    D,
    #[fsm(parent = A, history = deep)]
    E,
    #[fsm(parent = E, on(0 => I))]
    F,
    #[fsm(parent = E, on(1 => F))]
    G,
    #[fsm(parent = G)]
    H,
    #[fsm(parent = G, done = H)]
    I,
    #[fsm(when(flag_1 => A), on(0 => A))]
    J,
}

probe_structs!(
    UntimedLayered, UntimedLayeredSet, UntimedLayeredGlobal,
    a: A, b: B, c: C, d: D, f: F, g: G, h: H, i: I, j: J
);

/// A closed tree, with no declared timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, to(A))]
pub enum UntimedClosed {
    #[fsm(to(E), done = G)]
    A,
    #[fsm(parent = A, to(C, D))]
    B,
    #[fsm(parent = A, on(0 => B))]
    C,
    #[fsm(parent = C, to(F))]
    D,
    #[fsm(when(flag_0 => C))]
    E,
    #[fsm(parent = E, to(G))]
    F,
    #[fsm(parent = E, done = B)]
    G,
}

probe_structs!(
    UntimedClosed, UntimedClosedSet, UntimedClosedGlobal,
    a: A, b: B, c: C, d: D, e: E, f: F, g: G
);

/// Neither variants, discriminants nor fields are in chart order. The enum itself is parallel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false, parallel, on(2 => Idle))]
pub enum Shuffled {
    #[fsm(parent = Air, after(ms(2) => Fall))]
    Jump = 7,
    #[fsm(parent = Arms, on(0 => Aim))]
    Rest = 3,
    #[fsm(parent = Legs, history, on(1 => Idle), done = Idle)]
    Air = 9,
    Legs = 5,
    #[fsm(parent = Arms, when(flag_0 => Rest), after(ms(3) => Jump))]
    Aim = 0,
    #[fsm(parent = Legs, initial, on(0 => Air))]
    Idle = 8,
    #[fsm(when(flag_1 => Fall))]
    Arms = 1,
    #[fsm(parent = Air)]
    Fall = 2,
}

probe_structs!(
    Shuffled, ShuffledSet, ShuffledGlobal,
    aim: Aim, air: Air, arms: Arms, fall: Fall, idle: Idle, jump: Jump, legs: Legs, rest: Rest
);

/// Flat, with more states than a crowd has loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, exact_time = false)]
#[rustfmt::skip]
pub enum Wide {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T,
}

probe_structs!(
    Wide, WideSet, WideGlobal,
    a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J,
    k: K, l: L, m: M, n: N, o: O, p: P, q: Q, r: R, s: S, t: T
);
