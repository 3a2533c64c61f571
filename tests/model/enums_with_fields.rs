//! Derived enums with fields. Each rule gives its target the script's stamp of the moment.
//!
//! `written_charts` says again, without the derive, what each of them means.

use fsm_core::prelude::*;

use crate::chart::Question::SubjectIsActive;
use crate::chart::{DEFAULT, Message, ROOT, States};
use crate::closures::asks;
use crate::engine::Probes;
use crate::enums::{flag_0, flag_1, ms, probe_structs};
use crate::probe::{Position, Probe};
use crate::script::World;

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message)]
#[fsm(on(2 => |it| B { n: it.stamp(0) }), when(flag_1 => |it| D { n: it.stamp(0) }))]
pub enum Carrying {
    #[fsm(default = A { n: DEFAULT }, after(ms(2) => |it| B { n: it.stamp(0) }))]
    #[fsm(on(0 => |it| queue(D { n: it.stamp(0) })), on(1 => |it| push(A { n: it.stamp(0) })))]
    A { n: u8 },
    #[fsm(after(ms(3) => finish()), done = |it| D { n: it.stamp(0) }, on(1 => pop()))]
    B { n: u8 },
    #[fsm(when(flag_0 => |it| A { n: it.stamp(0) }), on(0 => |it| B { n: it.stamp(0) }))]
    C,
    #[fsm(cooldown = ms(2), on(0 => C), on(1 => |it| reset(A { n: it.stamp(0) })))]
    D { n: u8 },
}
probe_structs!(Carrying as CarryingKey, CarryingSet, CarryingGlobal, a: A, b: B, c: C, d: D);

/// Fields on parents and on a layer, under both kinds of history.
#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(context = World, __unrolled, unsaved, message = Message, on(2 => |it| I { n: it.stamp(0) }))]
pub enum CarryingLayers {
    #[fsm(parallel, history = deep, done = |it| I { n: it.stamp(0) })]
    A,
    #[fsm(parent = A, default = B { n: DEFAULT })]
    B { n: u8 },
    #[fsm(parent = B, on(0 => |it| D { n: it.stamp(0) }), when(flag_0 => |it| D { n: it.stamp(0) }))]
    C,
    #[fsm(parent = B, after(ms(2) => C), on(1 => |it| push(D { n: it.stamp(0) })))]
    D { n: u8 },
    #[fsm(parent = D, default = E { n: DEFAULT }, on(0 => |it| F { n: it.stamp(0) }))]
    E { n: u8 },
    #[fsm(parent = D, when(flag_1 => |it| E { n: it.stamp(0) }))]
    F { n: u8 },
    #[fsm(parent = A, when(flag_1 => |it| F { n: it.stamp(0) }))]
    G,
    #[fsm(parent = G, default = H { n: DEFAULT })]
    #[fsm(after(ms(1) if |it, fsm| asks(SubjectIsActive, it, fsm) => H { n: it.stamp(0) }))]
    H { n: u8 },
    #[fsm(history, on(1 => A))]
    I { n: u8 },
    #[fsm(parent = I, on(0 => |it| K { n: it.stamp(0) }))]
    J,
    #[fsm(parent = I, when(flag_0 => A))]
    K { n: u8 },
}
probe_structs!(
    CarryingLayers as CarryingLayersKey, CarryingLayersSet, CarryingLayersGlobal,
    a: A, b: B, c: C, d: D, e: E, f: F, h: H, i: I, j: J, k: K
);
