//! Storage that is inline for an enum and on the heap for a chart built at run time.

use alloc::boxed::Box;

/// A fixed number of entries.
pub trait Table<T>: AsRef<[T]> + AsMut<[T]> {
    /// `len` default entries. An array knows its own length.
    fn with_len(len: usize) -> Self;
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
