//! Storage that is inline for an enum and on the heap for a chart built at run time.

use alloc::boxed::Box;

/// A fixed number of entries.
pub trait Table<T>: AsRef<[T]> + AsMut<[T]> {
    /// `len` default entries. An array knows its own length.
    fn with_len(len: usize) -> Self;

    /// Takes these entries, in the space that it has if that fits.
    #[inline(always)]
    fn overwrite(&mut self, entries: &[T])
    where
        Self: Sized,
        T: Copy,
    {
        if self.as_ref().len() != entries.len() {
            *self = Self::with_len(entries.len());
        }
        // A call of `memcpy` would cost more than the rest of a small machine's copy.
        match (self.as_mut(), entries) {
            ([], _) => {}
            ([own], [entry]) => *own = *entry,
            (own, _) => own.copy_from_slice(entries),
        }
    }
}

impl<T: Default, const N: usize> Table<T> for [T; N] {
    #[inline]
    fn with_len(_: usize) -> Self {
        core::array::from_fn(|_| T::default())
    }
}

impl<T: Default> Table<T> for Box<[T]> {
    fn with_len(len: usize) -> Self {
        core::iter::repeat_with(T::default).take(len).collect()
    }
}
