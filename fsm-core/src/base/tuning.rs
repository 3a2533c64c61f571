//! The tools that exist only for the optimiser. None of them changes what a machine does.
//!
//! An enum's chart is a constant. Once an update is inlined into the game's loop, the compiler
//! therefore removes all that the chart does not use. It inlines too little by itself, so
//! `#[inlined]` on an `impl` block inlines each of its functions, and the closures that they pass.
//! A debug build removes nothing, and would only grow: so what is not on the way of every update says
//! `#[inlined(in_release)]`. `engine::fast_path` decides which work is inlined at all.
//!
//! Without optimisation `==` on an enum, `?` and `Option`'s methods are calls. So what every update
//! runs prefers patterns.

use core::hint::black_box;

pub(crate) use fsm_derive::__inlined as inlined;

/// Keeps the `if` around it a branch. It is no instruction, but without it the compiler works out
/// on every update what most updates skip.
#[inline(always)]
pub(crate) fn keep_branch() {
    black_box(());
}

/// `seldom && other`, as two branches, so that the second is seldom reached.
#[inline(always)]
pub(crate) fn both(seldom: bool, other: bool) -> bool {
    seldom && {
        keep_branch();
        other
    }
}

/// Keeps `work` out of its caller's code, and out of the way of its branches.
#[cold]
#[inline(never)]
pub(crate) fn out_of_line<S, T>(subject: &mut S, work: impl FnOnce(&mut S) -> T) -> T {
    work(subject)
}

/// Keeps `work` out of its caller's code, where it is not rare.
#[inline(never)]
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Sweeping this many slots is cheaper than finding out which of them are in use.
pub(crate) const FEW_SLOTS: usize = 12;
