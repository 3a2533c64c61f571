//! What is allowed but probably not meant: a state that nothing leads to, a transition that cannot do what it says.

mod afters;
mod claim;
mod comparisons;
mod ons;
mod ways;
mod whens;

use std::iter::successors;
use std::time::Duration;

use fsm_core::__private::{Owner, StateId, Target};

pub(super) use self::comparisons::doubt;
use super::model::{Cause, Conduct, Options, Outcome, State, Transition};
use super::outline::Outline;
use crate::expand::{Report, Span};
use crate::key::BrainTypes;

/// What the warnings need of a state beside its model.
#[derive(Default)]
pub(super) struct Places<'a> {
    /// Where the cause of each of its own transitions is.
    pub own: Vec<Span<'a>>,
    /// The same for those of its part.
    pub part: Vec<Span<'a>>,
    /// The states that its parameters name, as the outline numbers them.
    pub named: Vec<usize>,
}

/// Both lists are in chart order.
pub(super) fn warn<G: BrainTypes>(
    states: &[State<G>],
    places: &[Places<'_>],
    outline: &Outline<'_, '_>,
    has_exact_time: bool,
    report: &mut Report,
) {
    let ways = ways::Ways { states, places, outline };
    let unreachable = ways.warn_of_unreachable(report);
    ways.warn_of_pops(&unreachable, report);
    if has_exact_time {
        ways.warn_of_rings(report);
    }
    // For each state, the time by which a timer of its own or of a parent has surely ended it.
    let mut deadlines = Vec::<Option<Duration>>::with_capacity(states.len());
    let mut reactions = ons::Reactions::new();
    for ((state, places), number) in states.iter().zip(places).zip(0..) {
        let judge = Judge { states, owner: Owner::new(number) };
        let (own, part) = (|| places.of_own(state), || places.of_part(state));
        judge.warn_of_whens(own(), report);
        judge.warn_of_whens(part(), report);
        let ons = || part().chain(own()).filter(|it| matches!(it.0.cause, Cause::Message(_)));
        // A lone one with no actions can go wrong only by hiding a reaction.
        if !reactions.is_empty()
            || ons().enumerate().any(|(at, it)| at > 0 || !it.0.actions.is_empty())
        {
            judge.warn_of_ons(ons(), &mut reactions, report);
        }
        let above = deadlines.get(state.nesting.parent.index()).copied().flatten();
        deadlines.push(judge.warn_of_afters(
            &own().chain(part()).collect::<Vec<_>>(),
            above,
            report,
        ));
    }
}

type Placed<'p, 'a, G> = (&'p Transition<G>, &'p Span<'a>);

impl<'a> Places<'a> {
    fn of_own<'p, G: BrainTypes>(
        &'p self,
        state: &'p State<G>,
    ) -> impl Iterator<Item = Placed<'p, 'a, G>> + Clone {
        state.own.transitions.iter().zip(&self.own)
    }

    fn of_part<'p, G: BrainTypes>(
        &'p self,
        state: &'p State<G>,
    ) -> impl Iterator<Item = Placed<'p, 'a, G>> + Clone {
        state.part.iter().flat_map(|it: &Conduct<G>| &it.transitions).zip(&self.part)
    }
}

/// Judges the transitions of one state. It errs towards silence.
struct Judge<'s, G: BrainTypes> {
    states: &'s [State<G>],
    owner: Owner,
}

impl<G: BrainTypes> Judge<'_, G> {
    /// Its one target, if nothing can hold that back.
    fn sure_target(&self, transition: &Transition<G>) -> Option<Target<StateId>> {
        let Outcome::One(target) = transition.outcome else { return None };
        let Options { lasts, chance, .. } = transition.options;
        (lasts.is_none() && chance.is_none() && self.is_always_ready(target)).then_some(target)
    }

    fn is_always_ready(&self, target: Target<StateId>) -> bool {
        target != Target::Pop
            && target.state().is_none_or(|it| self.states[it.index()].cooldown.is_none())
    }

    /// Whether going to `target` exits the state: it lies neither inside, nor in another layer.
    fn is_left_for(&self, target: StateId) -> bool {
        let own: Vec<_> = self.lineage(self.owner).collect();
        let shared =
            self.lineage(target.owner()).find(|it| own.contains(it)).unwrap_or(Owner::Root);
        shared == target.owner()
            || (shared != self.owner && !self.states[shared.index()].nesting.parallel)
    }

    /// `owner` and its ancestors, without the root.
    fn lineage(&self, owner: Owner) -> impl Iterator<Item = Owner> {
        successors(Some(owner), |it| Some(self.states[it.index()].nesting.parent))
            .take_while(|&it| it != Owner::Root)
    }

    /// Its name, if `target` is the state or one of its parents, and so is active whenever the state is.
    fn active_name(&self, target: Target<StateId>) -> Option<&str> {
        let target =
            target.state().filter(|it| self.lineage(self.owner).any(|own| own == it.owner()));
        Some(&self.states[target?.index()].name)
    }
}
