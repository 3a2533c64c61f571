//! What a front end says about its states.

/// A state's position among the declarations, of which the root's is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(usize);

impl StateId {
    /// The parent of the top-level states.
    pub const ROOT: Self = Self(0);

    /// The state declared at `index`.
    #[must_use]
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    /// Where it was declared, for a front end's own tables.
    #[must_use]
    pub const fn index(self) -> usize {
        self.0
    }
}

/// A state or the root, as written, with its names resolved.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// `None` at the top level. The root's is ignored.
    pub parent: Option<StateId>,
    /// Every state that was given as its initial child. More than one is a fault.
    pub initial: Vec<StateId>,
    /// All its children are active at once.
    pub parallel: bool,
    /// Its parent is over while it is active.
    pub is_final: bool,
    /// What it resumes.
    pub history: Option<History>,
}

/// How much a state remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    /// Its last active child.
    Shallow,
    /// All that was active below it.
    Deep,
}
