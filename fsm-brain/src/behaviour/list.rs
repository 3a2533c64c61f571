//! A list that is quick when it has one item.

/// Most lists have one item, and a loop around it would cost as much as a small action.
pub(crate) enum List<T> {
    One(T),
    Other(Box<[T]>),
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        match <[T; 1]>::try_from(items) {
            Ok([only]) => Self::One(only),
            Err(items) => Self::Other(items.into()),
        }
    }
}

impl<T> List<T> {
    pub fn items(&self) -> &[T] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Other(items) => items,
        }
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&T)) {
        match self {
            Self::One(only) => visit(only),
            Self::Other(items) => items.iter().for_each(visit),
        }
    }
}
