//! A machine and its sub-machines as plain data, for the inspector. States and rules are known by their positions.

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::erased_key::ErasedKey;
use super::{Chart, Target};

/// One thing that is so of a machine.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are those of the view's own types")]
pub enum Fact {
    /// An active or a paused visit. A sub-machine's has no time until that machine's next call.
    Visit { state: usize, time: Option<Duration>, is_paused: bool, fields: Option<String> },
    /// A timer, which stands still if its visit is paused.
    Timer { state: Option<usize>, to: Target<usize>, left: Duration, is_paused: bool },
    /// A queued transition.
    Queued { state: usize, to: usize, left: Option<Duration>, rule: Option<usize> },
    /// A running cooldown.
    Cooling { state: usize, left: Duration },
    /// A layer whose end its parent waits for.
    Awaited { layer: usize },
    /// The facts from here to the matching `End` are those of the sub-machine that `host` runs.
    Machine { host: Option<usize>, chart: Chart<ErasedKey>, is_paused: bool },
    /// The end of a sub-machine's facts.
    End,
}

/// Something that a sub-machine has done.
#[derive(Clone, Debug)]
pub struct InnerEvent {
    /// The sub-machines on the way to it, the outermost first, each with the state that runs it.
    pub machines: Vec<(Option<usize>, Chart<ErasedKey>)>,
    /// The state that has asked, or has failed.
    pub state: Option<usize>,
    /// What it was.
    pub deed: Deed,
}

/// What an [`InnerEvent`] is about.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are those of the machine's own events")]
pub enum Deed {
    /// A transition is made or queued, or a rule is taken that has none.
    Took { to: Option<Target<usize>>, rule: Option<usize>, text: String, cause: Option<String> },
    /// A queued transition is dropped.
    Expired { text: String },
    /// A hook has failed, or a request is refused. The error follows as that of the host.
    Failed,
}
