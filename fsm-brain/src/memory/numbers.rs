//! The numbers of a `[memory]`, and those by which `no_repeat` knows what it has drawn.

use std::collections::HashMap;
use std::ops::Range;

use fsm_core::__private::Owner;

use super::names::{self, DRAWN, MEMORY};

/// Where an agent keeps a number, and what that stays within.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot {
    pub index: usize,
    pub least: f32,
    pub most: f32,
}

pub(crate) struct NamedNumber {
    /// In full, as `volley/shots`.
    pub name: String,
    /// The state that includes the part which declares it, or the root.
    pub(super) owner: Owner,
    /// Stands for it within its owner, in a snapshot.
    pub(crate) saved_as: String,
    pub start: f32,
    pub slot: Slot,
}

/// The numbers that each agent of one brain has: the declared ones, then the ranks of the choices, then spare room.
#[derive(Default)]
pub(crate) struct Numbers {
    pub(super) all: Vec<NamedNumber>,
    declared: usize,
    /// The ranks go by the names under which they are saved, which no memory can have.
    by_name: HashMap<String, usize>,
    spare: usize,
}

impl Slot {
    #[inline]
    pub fn get(self, numbers: &[f32]) -> f32 {
        numbers.get(self.index).copied().unwrap_or(f32::NAN)
    }

    /// A value that is not finite changes nothing.
    #[inline]
    pub fn set(self, numbers: &mut [f32], value: f32) {
        if let Some(number) = numbers.get_mut(self.index).filter(|_| value.is_finite()) {
            // Adding zero makes minus zero plain, so that equal numbers give equal snapshots.
            *number = value.max(self.least).min(self.most) + 0.0;
        }
    }
}

impl Numbers {
    /// `prefix` is that of the part's states. All are declared before any rank is asked for.
    pub fn declare(
        &mut self,
        (owner, prefix): (Owner, &str),
        name: &str,
        start: f32,
        [least, most]: [f32; 2],
    ) -> Slot {
        let slot = Slot { index: self.all.len(), least, most };
        let (name, saved_as) = ([prefix, name].concat(), names::of(MEMORY, name));
        self.declared += 1;
        self.add(NamedNumber { name, owner, saved_as, start: start + 0.0, slot })
    }

    /// Where the rank of a choice is kept: 1 if it was drawn last, 2 if before that, and 0 if never.
    pub fn rank(&mut self, choice: &str) -> Slot {
        let name = names::of(DRAWN, choice);
        if let Some(known) = self.find(&name) {
            return known.slot;
        }
        let slot = Slot { index: self.all.len(), least: 0.0, most: f32::MAX };
        let (owner, saved_as) = (Owner::Root, name.clone());
        self.add(NamedNumber { name, owner, saved_as, start: 0.0, slot })
    }

    /// Makes room for this many results, which wait there until all are calculated.
    pub fn reserve(&mut self, results: usize) {
        self.spare = self.spare.max(results);
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn declared(&self) -> &[NamedNumber] {
        &self.all[..self.declared]
    }

    pub fn ranks(&self) -> Range<usize> {
        self.declared..self.all.len()
    }

    pub fn find_declared(&self, name: &str) -> Option<&NamedNumber> {
        self.find(name).filter(|it| it.slot.index < self.declared)
    }

    /// An agent's numbers at its start.
    #[inline]
    pub(super) fn blank(&self) -> Box<[f32]> {
        if self.all.is_empty() {
            return Box::default();
        }
        self.all.iter().map(|it| it.start).chain(std::iter::repeat_n(0.0, self.spare)).collect()
    }

    pub fn reset(&self, numbers: &mut [f32]) {
        self.all.iter().for_each(|it| it.slot.set(numbers, it.start));
    }

    /// Takes over those of `old` that have the same names.
    pub(super) fn inherit(&self, numbers: &mut [f32], (old, old_numbers): (&Self, &[f32])) {
        for number in &self.all {
            if let Some(same) = old.find(&number.name) {
                number.slot.set(numbers, same.slot.get(old_numbers));
            }
        }
    }

    fn find(&self, name: &str) -> Option<&NamedNumber> {
        Some(&self.all[*self.by_name.get(name)?])
    }

    fn add(&mut self, number: NamedNumber) -> Slot {
        let slot = number.slot;
        self.by_name.insert(number.name.clone(), slot.index);
        self.all.push(number);
        slot
    }
}

/// Makes `drawn` the first of `ranks`.
pub(crate) fn note_drawn(numbers: &mut [f32], ranks: Range<usize>, drawn: Slot) {
    let before = drawn.get(numbers);
    for rank in numbers.get_mut(ranks).into_iter().flatten() {
        if *rank > 0.0 && (*rank < before || before == 0.0) {
            *rank += 1.0;
        }
    }
    drawn.set(numbers, 1.0);
}
