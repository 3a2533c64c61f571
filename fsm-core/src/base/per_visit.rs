//! A value for each visit of a state, which has several once it is pushed over itself.

use alloc::boxed::Box;
use alloc::vec::Vec;

/// Values by the [depths](crate::FsmControl::visit_depth) of their visits. That of depth 0 is always there.
#[derive(Debug, Default)]
pub struct PerVisit<T> {
    first: T,
    /// Allocated on first use, and then kept.
    deeper: Option<Box<Deeper<T>>>,
}

#[derive(Clone, Debug)]
struct Deeper<T> {
    values: Vec<T>,
    /// The depth that was last given to [`PerVisit::at`]. Values beyond it wait for a restore to need them.
    latest: usize,
}

impl<T> PerVisit<T> {
    /// With this value at depth 0.
    pub fn new(first: T) -> Self {
        Self { first, deeper: None }
    }

    /// The value at `depth`, if there is one.
    pub fn get(&self, depth: usize) -> Option<&T> {
        depth.checked_sub(1).map_or(Some(&self.first), |at| self.deeper.as_ref()?.values.get(at))
    }

    /// The value at `depth`, which becomes the latest. `make` makes those that are missing, and is shown the first.
    #[inline(always)]
    pub fn at(&mut self, depth: usize, make: impl FnMut(&T) -> T) -> &mut T {
        if depth == 0 && self.deeper.is_none() {
            &mut self.first
        } else {
            self.among_several(depth, make)
        }
    }

    #[inline(never)]
    fn among_several(&mut self, depth: usize, mut make: impl FnMut(&T) -> T) -> &mut T {
        let deeper =
            self.deeper.get_or_insert_with(|| Deeper { values: Vec::new(), latest: 0 }.into());
        deeper.values.resize_with(depth.max(deeper.values.len()), || make(&self.first));
        deeper.latest = depth;
        self.latest_mut()
    }

    /// The value of the latest visit, or else that of depth 0.
    pub fn latest(&self) -> &T {
        self.get(self.deeper.as_ref().map_or(0, |it| it.latest)).unwrap_or(&self.first)
    }

    /// The same, to change it.
    #[inline]
    pub fn latest_mut(&mut self) -> &mut T {
        match self.deeper.as_deref_mut() {
            Some(Deeper { values, latest: depth @ 1.. }) => &mut values[*depth - 1],
            _ => &mut self.first,
        }
    }

    /// Drops the values at `depth` and beyond, other than that of depth 0.
    pub fn truncate(&mut self, depth: usize) {
        if let Some(deeper) = &mut self.deeper {
            deeper.values.truncate(depth.saturating_sub(1));
            deeper.latest = deeper.latest.min(deeper.values.len());
        }
    }

    /// Every value, by depth.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.first].into_iter().chain(self.deeper.iter_mut().flat_map(|it| &mut it.values))
    }
}

/// Spare room is not copied, and is used again, so that a rollback by clones allocates nothing.
impl<T: Clone> Clone for PerVisit<T> {
    fn clone(&self) -> Self {
        let deeper = self.deeper.as_ref().filter(|it| !it.values.is_empty());
        Self { first: self.first.clone(), deeper: deeper.cloned() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.first.clone_from(&source.first);
        match (&mut self.deeper, &source.deeper) {
            (Some(own), Some(source)) => {
                own.values.clone_from(&source.values);
                own.latest = source.latest;
            }
            (None, None) => {}
            (_, None) => self.truncate(0),
            (own, source) => own.clone_from(source),
        }
    }
}
