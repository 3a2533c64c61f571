//! Matches the fields of a struct of states to the variants of its key, at compile time.
//!
//! The struct's derive cannot see the enum, so these run as constants, and a panic is the user's
//! compile error.

use core::cmp::Ordering;

use crate::base::id::Owner;
use crate::chart::key::FsmEnum;

/// A field that is a state.
#[derive(Debug)]
pub struct Field {
    /// Whose state it is.
    pub owner: Owner,
    /// What serde calls it when it writes the struct.
    pub written_as: &'static str,
    /// What serde calls it when it reads the struct.
    pub read_as: &'static str,
}

/// Why a variant must have a field, if it must.
#[derive(Clone, Copy, Debug)]
pub enum Need {
    /// It is a parent, and names no state but `()`.
    None,
    /// It has no children.
    Leaf,
    /// It is a parent that names a state.
    State,
}

/// The number of the state whose name in snake case is `field`.
///
/// # Panics
///
/// If there is none, or more than one.
#[must_use]
#[track_caller]
pub const fn field_number<E: FsmEnum>(field: &str) -> u16 {
    let (mut low, mut high) = (0, E::__FIELDS.len());
    while low < high {
        let middle = low.midpoint(high);
        if compare(E::__FIELDS[middle].0, field).is_lt() { low = middle + 1 } else { high = middle }
    }
    match E::__FIELDS.split_at(low).1 {
        [_, (next, ..), ..] if compare(next, field).is_eq() => {
            fail(&["two variants are `", field, "` in snake case: add `#[fsm(variant = Name)]`"])
        }
        [(name, state, _), ..] if compare(name, field).is_eq() => state.number(),
        _ => fail(&[
            "the key has no variant for `",
            field,
            "`: name the field after a variant in snake case, or mark it \
             `#[fsm(variant = Name)]`, `#[fsm(global)]` or `#[fsm(skip)]`",
        ]),
    }
}

/// Checks that `fields`, in which 0 is the global state, has every leaf and every state that the enum
/// names. `STATES` is the number of variants.
///
/// # Panics
///
/// At the first that it lacks.
#[track_caller]
pub const fn require_states<E: FsmEnum, const STATES: usize>(mut fields: &[u16]) {
    let (mut present, mut has_global) = ([false; STATES], false);
    while let [number, rest @ ..] = fields {
        match *number as usize {
            0 => has_global = true,
            state => present[state - 1] = true,
        }
        fields = rest;
    }
    if E::__NAMES_GLOBAL && !has_global {
        fail(&[
            "the enum names a `global` state, which has no field: add `#[fsm(global)] global: YourState`",
        ]);
    }
    let mut variants = E::__FIELDS;
    while let [(name, state, need), rest @ ..] = variants {
        let lack = match need {
            Need::Leaf => Some("a leaf state has no field"),
            Need::State => Some("the enum gives a parent a `state`, which has no field"),
            Need::None => None,
        };
        if let (Some(lack), false) = (lack, present[state.index() - 1]) {
            fail(&[lack, ": add `", name, ": YourState`, or `", name, ": ()`"]);
        }
        variants = rest;
    }
}

const fn compare(a: &str, b: &str) -> Ordering {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    loop {
        match (a, b) {
            ([], []) => return Ordering::Equal,
            ([x, rest_a @ ..], [y, rest_b @ ..]) if *x == *y => (a, b) = (rest_a, rest_b),
            ([x, ..], [y, ..]) if *x < *y => return Ordering::Less,
            ([], _) => return Ordering::Less,
            _ => return Ordering::Greater,
        }
    }
}

/// Panics with `parts` joined, since a constant cannot format.
#[track_caller]
const fn fail(mut parts: &[&str]) -> ! {
    let mut buffer = [0; 1024];
    let mut len = 0;
    while let [part, rest @ ..] = parts {
        let (_, free) = buffer.split_at_mut(len);
        if let Some((place, _)) = free.split_at_mut_checked(part.len()) {
            place.copy_from_slice(part.as_bytes());
            len += part.len();
        }
        parts = rest;
    }
    match str::from_utf8(buffer.split_at(len).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
