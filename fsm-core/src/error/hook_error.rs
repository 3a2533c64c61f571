//! A hook's own error, in a form that can be cloned and compared.

use alloc::boxed::Box;
use alloc::string::ToString;
use core::error::Error;
use core::fmt;

/// What a hook passed to [`fail`](crate::FsmControl::fail). Two are equal if they read alike.
///
/// A target without atomics cannot share it between clones, and keeps only its text.
#[derive(Clone)]
pub struct HookError(Kept);

#[cfg(target_has_atomic = "ptr")]
mod kept {
    use alloc::sync::Arc;

    use super::{Box, Error};

    #[derive(Clone)]
    pub(super) struct Kept(Arc<dyn Error + Send + Sync>);

    impl Kept {
        pub(super) fn new(error: Box<dyn Error + Send + Sync>) -> Self {
            Self(error.into())
        }

        pub(super) fn get(&self) -> &(dyn Error + Send + Sync + 'static) {
            &*self.0
        }
    }
}

#[cfg(not(target_has_atomic = "ptr"))]
mod kept {
    use super::{Box, Error, ToString, fmt};

    #[derive(Clone, Debug)]
    pub(super) struct Kept(Box<str>);

    impl Kept {
        #[allow(clippy::boxed_local, clippy::needless_pass_by_value, reason = "as with atomics")]
        pub(super) fn new(error: Box<dyn Error + Send + Sync>) -> Self {
            Self(error.to_string().into())
        }

        pub(super) fn get(&self) -> &(dyn Error + Send + Sync + 'static) {
            self
        }
    }

    impl fmt::Display for Kept {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(&self.0)
        }
    }

    impl Error for Kept {}
}

use self::kept::Kept;

impl HookError {
    pub(crate) fn new(error: Box<dyn Error + Send + Sync>) -> Self {
        Self(Kept::new(error))
    }

    /// The error itself, which can be downcast.
    #[must_use]
    pub fn get(&self) -> &(dyn Error + Send + Sync + 'static) {
        self.0.get()
    }
}

impl PartialEq for HookError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for HookError {}

impl fmt::Display for HookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.get(), f)
    }
}

impl fmt::Debug for HookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.get(), f)
    }
}
