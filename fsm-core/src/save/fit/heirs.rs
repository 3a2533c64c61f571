//! Which `after` of the chart each one of a save has become. Only a brain's can change beyond recognition by its target.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Fit;
use crate::base::id::StateId;
use crate::chart::data::{Gist, Target};
use crate::chart::key::FsmEnum;
use crate::save::record::saved::Kind;

/// By its state and its timer's target in the save: that target in the chart.
pub(super) type Heirs<'a> = BTreeMap<(StateId, Target<&'a str>), Target<StateId>>;

/// What two `after`s must have in common, the surest first. Where the targets may differ, neither can be a plain
/// one, or a new way out of the state would count as spent.
const LIKENESSES: [u64; 7] = [
    Gist::TIME | Gist::TARGETS | Gist::ACTIONS | Gist::CONDITION,
    Gist::TIME | Gist::TARGETS | Gist::ACTIONS,
    Gist::TARGETS | Gist::ACTIONS | Gist::CONDITION,
    Gist::TARGETS | Gist::ACTIONS,
    Gist::TIME | Gist::TARGETS,
    Gist::TIME | Gist::ACTIONS,
    Gist::TIME,
];

impl<'a, E: FsmEnum> Fit<'a, E> {
    pub(super) fn find_heirs(&self) -> Heirs<'a> {
        let (chart, mut saved, mut heirs) = (&self.run.chart, self.saved_afters(), Heirs::new());
        let mut free = BTreeMap::new();
        for state in saved.keys().map(|it| it.0).collect::<BTreeSet<_>>() {
            let declared = chart.declared_timers(state.owner());
            free.extend(declared.map(|(rule, to)| ((state, to), chart.gist(rule))));
        }
        saved.retain(|&(state, to), gist| {
            // Two edits can give one number to different rules, so a gist counts for more.
            let same = to.try_map(|name| self.namesake(name));
            let same = same.filter(|_| gist.is_none() || !is_undecided(to));
            let heir = same.filter(|&same| free.remove(&(state, same)).is_some());
            heirs.extend(heir.map(|heir| ((state, to), heir)));
            // In a save that has no gists, the number is the hash of the time.
            if let (None, Target::Undecided(number)) = (*gist, to) {
                *gist = Some(Gist(number.into()));
            }
            heir.is_none()
        });
        for mask in LIKENESSES {
            let likeness = |state, gist: Option<Gist>, is_undecided: bool| {
                (is_undecided || mask & Gist::TARGETS != 0).then_some((state, gist?.0 & mask))
            };
            let mut alike = BTreeMap::<_, Vec<_>>::new();
            for (&(state, to), &gist) in free.iter().rev() {
                alike.entry(likeness(state, gist, is_undecided(to))).or_default().push(to);
            }
            alike.remove(&None);
            saved.retain(|&(state, to), &mut gist| {
                let heir = alike.get_mut(&likeness(state, gist, is_undecided(to)));
                let Some(heir) = heir.and_then(Vec::pop) else { return true };
                free.remove(&(state, heir));
                heirs.insert((state, to), heir);
                false
            });
        }
        heirs
    }

    /// Those that are running or spent.
    fn saved_afters(&self) -> BTreeMap<(StateId, Target<&'a str>), Option<Gist>> {
        let mut afters = BTreeMap::new();
        for plan in self.plans {
            if let Kind::After | Kind::WaitingAfter | Kind::Spent | Kind::Gist = plan.kind
                && let Some(state) = plan.owner.as_deref().and_then(|name| self.namesake(name))
                && let Some(to) = plan.target()
            {
                let gist: &mut Option<_> = afters.entry((state, to)).or_default();
                *gist = gist.or((plan.kind == Kind::Gist).then_some(Gist(plan.nanos)));
            }
        }
        afters
    }
}

fn is_undecided<T>(target: Target<T>) -> bool {
    matches!(target.map(drop), Target::Undecided(_))
}
