//! A chart without the type of its key.

#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use core::ops::Deref;
use core::time::Duration;

use super::ChartData;
use crate::base::id::{DelayId, RuleId};

/// All that a key says of its chart.
pub trait Describe: Send + Sync + 'static {
    /// Its states and rules.
    fn data(&self) -> &ChartData;
    /// `None` for a delay that is computed.
    fn fixed_delay(&self, delay: DelayId) -> Option<Duration>;
    /// The file and the line of a rule.
    fn source(&self, rule: RuleId) -> Option<(&str, usize)>;
}

/// Cheap to make and to clone.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "it is hidden")]
pub enum ErasedChart {
    /// An enum's.
    Constant(&'static dyn Describe),
    /// One that is built at run time.
    #[cfg(target_has_atomic = "ptr")]
    Built(Arc<dyn Describe>),
}

impl ErasedChart {
    pub(crate) fn new<D: Describe>(chart: D) -> Self {
        #[cfg(target_has_atomic = "ptr")]
        if size_of::<D>() > 0 {
            return Self::Built(Arc::new(chart));
        }
        // It has no size, so nothing is allocated or leaked.
        Self::Constant(alloc::boxed::Box::leak(alloc::boxed::Box::new(chart)))
    }
}

impl Deref for ErasedChart {
    type Target = dyn Describe;

    fn deref(&self) -> &dyn Describe {
        match self {
            Self::Constant(chart) => *chart,
            #[cfg(target_has_atomic = "ptr")]
            Self::Built(chart) => &**chart,
        }
    }
}
