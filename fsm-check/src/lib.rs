//! The checks of a chart that `fsm-derive` and `fsm-brain` share. Any release may change this API.
//!
//! A front end resolves names, describes its states, and words the faults that come back at its
//! user's own text. Each check of a [`Tree`] takes time linear in the size of the chart.
//!
//! ```
//! use fsm_check::{Declared, OptionFault, StateId, Tree};
//!
//! let [shut, open] = [1, 2].map(StateId::new);
//! let tree = Tree::new(vec![
//!     Declared::default(),
//!     Declared { parallel: true, ..Declared::default() },
//!     Declared::default(),
//! ]);
//! assert_eq!(tree.parent_faults(), []);
//! assert_eq!(tree.option_faults(), [OptionFault::ParallelLeaf { state: shut }]);
//! assert_eq!(tree.unreachable(|_| []), [open]);
//! ```

#![forbid(unsafe_code)]

mod declared;
mod number;
mod options;
mod reach;
mod suggest;
mod tree;

pub use crate::declared::{Declared, History, StateId};
pub use crate::number::stable_number;
pub use crate::options::OptionFault;
pub use crate::suggest::{MOST_SUGGESTIONS, nearest};
pub use crate::tree::{MAX_DEPTH, ParentFault, Tree};
