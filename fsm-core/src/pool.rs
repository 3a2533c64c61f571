//! A list that keeps what is taken out of it, so that its items' own buffers are used again.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

pub(crate) struct Pool<T> {
    items: Vec<T>,
    spares: Vec<T>,
}

impl<T> Pool<T> {
    pub(crate) const fn new() -> Self {
        Self { items: Vec::new(), spares: Vec::new() }
    }

    /// An item to overwrite, and then to [`push`](Self::push).
    pub(crate) fn take_spare(&mut self) -> Option<T> {
        self.spares.pop()
    }

    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// The caller gives it back with [`recycle`](Self::recycle).
    pub(crate) fn remove(&mut self, index: usize) -> T {
        self.items.remove(index)
    }

    pub(crate) fn recycle(&mut self, item: T) {
        self.spares.push(item);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.items.is_empty() {
            self.recycle_all();
        }
    }

    /// In reverse, so that each item's space is used again in the same position.
    #[cold]
    fn recycle_all(&mut self) {
        self.spares.extend(self.items.drain(..).rev());
    }
}

impl<T: Clone> Pool<T> {
    #[cold]
    fn replace_all(&mut self, items: &[T]) {
        self.clear();
        for item in items {
            let copy = self.take_spare().map(|mut spare| {
                spare.clone_from(item);
                spare
            });
            self.push(copy.unwrap_or_else(|| item.clone()));
        }
    }

    #[inline]
    pub(crate) fn overwrite(&mut self, items: &[T]) {
        if !(self.is_empty() && items.is_empty()) {
            self.replace_all(items);
        }
    }
}

impl<T> Deref for Pool<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Pool<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}
