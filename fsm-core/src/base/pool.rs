//! A list that keeps what is taken out of it, so that its items' own buffers are used again.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use super::tuning::out_of_line;

pub(crate) struct Pool<T> {
    /// The items, and then the spares.
    all: Vec<T>,
    len: usize,
}

impl<T> Pool<T> {
    /// Adds an item, for the caller to overwrite. `make` is called only if there is no spare.
    #[inline]
    pub(crate) fn add(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let index = self.len;
        if index >= self.all.len() {
            out_of_line(&mut self.all, |all| all.push(make()));
        }
        self.len = index + 1;
        &mut self.all[index]
    }

    /// The item stays readable until the next is added.
    #[inline]
    pub(crate) fn remove(&mut self, index: usize) -> &mut T {
        if index + 1 < self.len {
            self.all[index..self.len].rotate_left(1);
        }
        self.len -= 1;
        &mut self.all[self.len]
    }

    /// The last item. There must be one.
    #[inline(always)]
    pub(crate) fn latest_mut(&mut self) -> &mut T {
        &mut self.all[self.len - 1]
    }

    /// The item that has just been removed.
    pub(crate) fn removed(&self) -> &T {
        &self.all[self.len]
    }

    /// That of the slice would check its bounds.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T: Clone> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self { all: self.to_vec(), len: self.len }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.len = 0;
        for item in source.iter() {
            self.add(|| item.clone()).clone_from(item);
        }
    }
}

impl<T> Deref for Pool<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.all[..self.len]
    }
}

impl<T> DerefMut for Pool<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.all[..self.len]
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { all: Vec::new(), len: 0 }
    }
}

/// Implements `Clone` with a `clone_from` that uses each field's space again, as a derived one does not.
macro_rules! clone_in_place {
    ($type:ident { $($field:ident),* }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;
