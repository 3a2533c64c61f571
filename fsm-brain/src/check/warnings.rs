//! What is allowed but probably not meant: a state that nothing leads to, a transition that never fires.

use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::time::Duration;

use fsm_core::__private::{Owner, StateId, Target};

use super::model::{Cause, Conduct, Outcome, State, Transition};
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
    report: &mut Report,
) {
    warn_of_unreachable(states, places, outline, report);
    // For each state, the time by which a timer of its own or of a parent has surely ended it.
    let mut deadlines = Vec::<Option<Duration>>::with_capacity(states.len());
    for ((state, places), number) in states.iter().zip(places).zip(0..) {
        let judge = Judge { states, owner: Owner::new(number) };
        let own = || with_places(&state.own, &places.own);
        let part = || state.part.iter().flat_map(|part| with_places(part, &places.part));
        judge.warn_of_whens(own(), report);
        judge.warn_of_whens(part(), report);
        judge.warn_of_ons(part().chain(own()), report);
        let above = deadlines.get(state.nesting.parent.index()).copied().flatten();
        deadlines.push(judge.warn_of_afters(
            &own().chain(part()).collect::<Vec<_>>(),
            above,
            report,
        ));
    }
}

type Placed<'p, 'a, G> = (&'p Transition<G>, &'p Span<'a>);

fn with_places<'p, 'a, G: BrainTypes>(
    conduct: &'p Conduct<G>,
    spans: &'p [Span<'a>],
) -> impl Iterator<Item = Placed<'p, 'a, G>> {
    conduct.transitions.iter().zip(spans)
}

/// Warns of the outermost states that only the game's code could enter.
fn warn_of_unreachable<G: BrainTypes>(
    states: &[State<G>],
    places: &[Places<'_>],
    outline: &Outline<'_, '_>,
    report: &mut Report,
) {
    let targets = |from: fsm_check::StateId| {
        let at = outline.owner(from.index()).index();
        let transitions = states[at].transitions();
        let declared = transitions
            .flat_map(Transition::targets)
            .filter_map(Target::state)
            .chain(states[at].done);
        declared
            .map(|it| outline.index(it))
            .chain(places[at].named.iter().copied())
            .map(fsm_check::StateId::new)
    };
    for state in outline.tree.unreachable(targets) {
        let entry = &outline.entries[state.index()];
        let written = entry.section.get("name").and_then(|it| it.text()).unwrap_or_default();
        let advice = format!("add a transition with `to = \"{written}\"`, or remove it");
        report.warn(&entry.span, format_args!("nothing leads to `{}`: {advice}", entry.name));
    }
}

/// Judges the transitions of one state. It errs towards silence.
struct Judge<'s, G: BrainTypes> {
    states: &'s [State<G>],
    owner: Owner,
}

impl<G: BrainTypes> Judge<'_, G> {
    fn warn_of_whens<'p, 'a: 'p>(
        &self,
        transitions: impl Iterator<Item = Placed<'p, 'a, G>>,
        report: &mut Report,
    ) {
        let (mut is_settled, mut taken) = (false, HashSet::new());
        for (transition, span) in transitions.filter(|it| matches!(it.0.cause, Cause::Tick)) {
            let Some(when) = &transition.when else { continue };
            let labels: Vec<_> = when.alternatives().iter().map(ToString::to_string).collect();
            if is_settled {
                report.warn(span, "this is never tried, since an earlier transition has both `to` and `else`: move that one last");
            } else if transition.otherwise.is_none() && labels.iter().all(|it| taken.contains(it)) {
                report.warn(
                    span,
                    "this can never fire, since an earlier transition has the same `when`",
                );
            }
            if self.sure_target(transition).is_some_and(|it| it != Target::Stay) {
                is_settled |=
                    transition.otherwise.is_some_and(|it| self.is_always_ready(Target::State(it)));
                taken.extend(labels);
            }
        }
    }

    fn warn_of_ons<'p, 'a: 'p>(
        &self,
        transitions: impl Iterator<Item = Placed<'p, 'a, G>>,
        report: &mut Report,
    ) {
        let mut taken = HashSet::new();
        for (transition, span) in transitions {
            let Cause::Message(message) = &transition.cause else { continue };
            let when = transition.when.as_ref().map(ToString::to_string);
            let labels: Vec<_> = message.alternatives().iter().map(ToString::to_string).collect();
            let is_taken = |it: &String| {
                [None, when.clone()].into_iter().any(|when| taken.contains(&(it.clone(), when)))
            };
            if labels.iter().all(is_taken) {
                report.warn(
                    span,
                    "this can never fire, since an earlier transition takes the same message",
                );
            } else if self.sure_target(transition).is_some() {
                taken.extend(labels.into_iter().map(|it| (it, when.clone())));
            }
        }
    }

    /// Returns the state's deadline. `above` is its parent's.
    fn warn_of_afters(
        &self,
        transitions: &[Placed<'_, '_, G>],
        above: Option<Duration>,
        report: &mut Report,
    ) -> Option<Duration> {
        let timed = transitions
            .iter()
            .enumerate()
            .filter_map(|(at, &(it, span))| Some((at, it, span, it.times()?)));
        let ending = timed.clone().filter(|it| self.surely_ends_visit(it.1));
        // Of two with one time, the first that is written fires.
        let first = ending.map(|(at, _, _, [_, most])| (most, at)).min();
        let mut soonest = HashMap::new();
        for (at, transition, _, [_, most]) in timed.clone() {
            soonest
                .entry(transition.plain_target())
                .and_modify(|it| *it = (most, at).min(*it))
                .or_insert((most, at));
        }
        for (at, transition, span, [least, _]) in timed {
            let target = transition.plain_target();
            let own = first
                .filter(|&first| first < (least, at))
                .map(|it| ("another `after` leaves this state", it.0));
            let parents = above
                .filter(|&time| time < least)
                .map(|time| ("an `after` of a parent leaves it", time));
            if let Some((reason, time)) = own.or(parents) {
                report.warn(
                    span,
                    format_args!("this can never fire, since {reason} within {time:?}"),
                );
            } else if target.is_some() && soonest[&target] < (least, at) {
                report.warn(span, "this can never fire, since only the soonest `after` to one target does: give it a `do`, or a state of its own");
            } else if let Outcome::One(Target::State(target)) = transition.outcome
                && !self.is_always_ready(Target::State(target))
                && self.lineage(self.owner).any(|it| it == target.owner())
            {
                report.warn(span, "this can never go there, since a state with a `cooldown` is not entered again while it is active");
            }
        }
        above.into_iter().chain(first.map(|it| it.0)).min()
    }

    /// Its one target, if nothing can hold that back.
    fn sure_target(&self, transition: &Transition<G>) -> Option<Target<StateId>> {
        let Outcome::One(target) = transition.outcome else { return None };
        self.is_always_ready(target).then_some(target)
    }

    fn is_always_ready(&self, target: Target<StateId>) -> bool {
        target != Target::Pop
            && target.state().is_none_or(|it| self.states[it.index()].cooldown.is_none())
    }

    fn surely_ends_visit(&self, transition: &Transition<G>) -> bool {
        let leaves = |target| {
            let (Target::State(state) | Target::Reset(state)) = target else { return false };
            self.is_always_ready(target) && self.is_left_for(state)
        };
        let is_decided = transition.when.is_none() || transition.otherwise.is_some();
        let is_open = match &transition.outcome {
            Outcome::None => true,
            Outcome::One(_) => false,
            Outcome::Choice(choices) => {
                choices.iter().all(|it| it.when.is_some() || it.weight <= 0.0)
            }
        };
        is_decided && !is_open && transition.targets().all(leaves)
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
}
