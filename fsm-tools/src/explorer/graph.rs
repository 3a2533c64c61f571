//! The situations found so far, by number, and the steps between them.

use std::iter::successors;

/// Situations are numbered in the order found, so a lower number is never further from the start.
pub(super) type Id = usize;

#[derive(Default)]
pub(super) struct Graph {
    /// For each situation, the one it was first reached from and the step; `None` for the start.
    origins: Vec<Option<(Id, usize)>>,
    /// As (to, from).
    links: Vec<(Id, Id)>,
}

impl Graph {
    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }

    pub(super) fn add(&mut self, origin: Option<(Id, usize)>) -> Id {
        self.origins.push(origin);
        self.len() - 1
    }

    pub(super) fn link(&mut self, from: Id, to: Id) {
        if from != to {
            self.links.push((to, from));
        }
    }

    /// The shortest list of steps that ends with this one.
    pub(super) fn path_through(&self, last: Option<(Id, usize)>) -> Vec<usize> {
        let origins = successors(last, |&(from, _)| self.origins[from]);
        let mut path: Vec<_> = origins.map(|(_, step)| step).collect();
        path.reverse();
        path
    }

    pub(super) fn path_to(&self, id: Id) -> Vec<usize> {
        self.path_through(self.origins[id])
    }

    /// The situation nearest to the start from which no links lead to any of `targets`.
    pub(super) fn first_cut_off_from(&mut self, mut targets: Vec<Id>) -> Option<Id> {
        self.links.sort_unstable();
        let mut connected = vec![false; self.len()];
        while let Some(id) = targets.pop() {
            if !std::mem::replace(&mut connected[id], true) {
                let first = self.links.partition_point(|&(to, _)| to < id);
                let inward = self.links[first..].iter().take_while(|&&(to, _)| to == id);
                targets.extend(inward.map(|&(_, from)| from).filter(|&from| !connected[from]));
            }
        }
        connected.iter().position(|&connected| !connected)
    }
}
