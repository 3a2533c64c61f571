//! A tree's groups: a number for each combination of states that can be active.

use super::groups::GROUPS;
use crate::base::id::{Owner, StateId};
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::run::Run;

const MOST_STATES: usize = 64;

type ByOwner = [u8; 1 + MOST_STATES];

/// What each active state adds to the number. Layers are its digits, the first the highest.
pub(super) struct Numbering(ByOwner);

impl Numbering {
    /// `None` if there are more combinations than groups. Grouping by only some layers gains nothing.
    pub(super) fn new<E: FsmEnum>(chart: &Chart<E>) -> Option<Self> {
        let counts = combinations(chart).filter(|it| u16::from(it[0]) <= GROUPS)?;
        // A state's unit is the step from one of its combinations to the next.
        let (mut added, mut units): (ByOwner, ByOwner) =
            ([0; 1 + MOST_STATES], [1; 1 + MOST_STATES]);
        for parent in chart.owners() {
            let unit = units[parent.index()];
            let mut range = counts[parent.index()] * unit;
            for child in chart.children_of(parent).map(StateId::index) {
                if chart.node_of(parent).parallel {
                    range /= counts[child];
                    units[child] = range;
                } else {
                    range -= counts[child] * unit;
                    (added[child], units[child]) = (range, unit);
                }
            }
        }
        Some(Self(added))
    }

    #[inline(always)]
    pub(super) fn group_of<E: FsmEnum>(&self, run: &Run<E>) -> u8 {
        let owners = run.visits.as_ref().iter().map(|visit| Owner::from(visit.state));
        owners.map(|owner| self.0[owner.index().min(MOST_STATES)]).sum()
    }
}

/// How many combinations each owner's descendants have, up to 255.
fn combinations<E: FsmEnum>(chart: &Chart<E>) -> Option<ByOwner> {
    let mut counts = [1; 1 + MOST_STATES];
    if chart.owners().count() > counts.len() {
        return None;
    }
    for parent in chart.owners().rev() {
        let each = chart.children_of(parent).map(|child| counts[child.index()]);
        counts[parent.index()] = if chart.node_of(parent).parallel {
            each.fold(1, u8::saturating_mul)
        } else {
            each.fold(0, u8::saturating_add).max(1)
        };
    }
    Some(counts)
}
