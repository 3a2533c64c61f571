//! A chart as text for a drawing program. `picture` decides what is drawn; `mermaid` and `dot` only
//! spell it.

mod dot;
mod mermaid;
mod picture;
mod wrap;

use fsm_core::chart::Chart;
use fsm_core::{FsmEnum, NamedBy};

use self::picture::Picture;
use crate::Coverage;

/// Draws a chart in Mermaid or Graphviz DOT: nesting, layers, initial states, history and declared
/// transitions.
///
/// Names and labels stay text, whatever they contain, and wrap at 200 characters. The same chart
/// always gives the same output, though its layout and colours may change between releases.
///
/// ```
/// use fsm_core::prelude::*;
/// use fsm_tools::Diagram;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(message = u8, state = ())]
/// enum Door { #[fsm(on(1 => Open))] Shut, Open }
///
/// let mut fsm = FsmManager::<Door>::new();
/// fsm.start(&mut ())?;
/// let diagram = Diagram::new(fsm.chart()).highlight(fsm.active_states());
/// assert!(diagram.to_mermaid().contains("s0 --> s1 : on 1"));
/// assert!(diagram.to_dot().starts_with("digraph"));
/// # Ok::<(), FsmError<Door>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram<'a, E: FsmEnum> {
    chart: &'a Chart<E>,
    coverage: Option<&'a Coverage<E>>,
    highlighted: Vec<usize>,
    left_to_right: bool,
}

impl<'a, E: FsmEnum> Diagram<'a, E> {
    /// A diagram of what `chart` declares.
    #[must_use]
    pub fn new(chart: &'a Chart<E>) -> Self {
        Self { chart, coverage: None, highlighted: Vec::new(), left_to_right: false }
    }

    /// A diagram of recorded runs: their chart, the transitions that code made besides, and a count
    /// on every state and transition. What was missed is faded.
    #[must_use]
    pub fn from_coverage(coverage: &'a Coverage<E>) -> Self {
        Self { coverage: Some(coverage), ..Self::new(coverage.chart()) }
    }

    /// Colours these states, such as a machine's `active_states()`.
    #[must_use]
    pub fn highlight<N>(mut self, states: impl IntoIterator<Item = N>) -> Self
    where
        E: NamedBy<N>,
    {
        self.highlighted.extend(states.into_iter().filter_map(|it| self.chart.__index(it)));
        self
    }

    /// Lays the states out across the page, where by default they run down it.
    #[must_use]
    pub fn left_to_right(mut self) -> Self {
        self.left_to_right = true;
        self
    }

    /// The source of a Mermaid state diagram, which GitHub draws in a `mermaid` code block.
    ///
    /// Mermaid draws at most 50,000 characters by default. The longest labels lose their middle if
    /// that makes the source fit.
    #[must_use]
    pub fn to_mermaid(&self) -> String {
        mermaid::source(&Picture::of(self))
    }

    /// The source of a Graphviz graph, for `dot -Tsvg`.
    ///
    /// A label of over 1,000 lines loses its middle.
    #[must_use]
    pub fn to_dot(&self) -> String {
        dot::Dot(&Picture::of(self)).to_string()
    }
}
