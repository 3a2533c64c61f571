//! A `when` that can never do what it says.

use std::collections::{HashSet, VecDeque};

use fsm_core::__private::{Owner, StateId, Target};

use super::super::model::{Cause, Outcome, Transition};
use super::claim::Claim;
use super::{Judge, Placed};
use crate::expand::Report;
use crate::formula::Formula;
use crate::key::BrainTypes;

/// A condition is compared with this many above it, in at most so many steps each, so that loading stays linear.
const MOST_COMPARED: usize = 16;
const MOST_STEPS: usize = 100;

/// The conditions so far that end the search if they hold.
struct Earlier<'p, G: BrainTypes> {
    labels: HashSet<String>,
    latest: VecDeque<(Claim, &'p Formula<G>)>,
}

impl<G: BrainTypes> Judge<'_, G> {
    pub(super) fn warn_of_whens<'p, 'a: 'p>(
        &self,
        transitions: impl Iterator<Item = Placed<'p, 'a, G>> + Clone,
        report: &mut Report,
    ) {
        let pushed = transitions.clone().find_map(|it| match it.0.outcome {
            Outcome::One(Target::Push(state)) => Some(state),
            _ => None,
        });
        let mut whens = transitions.filter(|it| matches!(it.0.cause, Cause::Tick)).peekable();
        // The first target that can stay active while its `when` holds, and so ends the search on every frame.
        let mut lingering = None;
        let (mut earlier, mut is_settled) =
            (Earlier { labels: HashSet::new(), latest: VecDeque::new() }, false);
        while let Some((transition, span)) = whens.next() {
            let Some(when) = &transition.when else { continue };
            let warning = if is_settled {
                Some("this is never tried, since an earlier transition has both `to` and `else`: move that one last".into())
            } else {
                let is_hidden = || earlier.hides(when).filter(|_| transition.otherwise.is_none());
                is_hidden()
                    .or_else(|| self.does_nothing(transition))
                    .or_else(|| contradiction(when))
                    .or_else(|| self.is_starved(transition, lingering?))
                    .or_else(|| self.cuts_short(transition, pushed?))
            };
            lingering = lingering.or_else(|| self.lingering_target(transition));
            if let Some(warning) = warning {
                report.warn(span, warning);
            }
            if matches!(transition.outcome, Outcome::One(Target::Stay)) {
                // Its actions may change what the conditions above it have read.
                earlier.latest.clear();
            } else if self.sure_target(transition).is_some() && whens.peek().is_some() {
                is_settled |=
                    transition.otherwise.is_some_and(|it| self.is_always_ready(Target::State(it)));
                earlier.add(when);
            }
        }
    }

    /// Where a `when` of `[anywhere]` leads for as long as it holds, unless the enemy is over there.
    fn lingering_target(&self, transition: &Transition<G>) -> Option<StateId> {
        let Some(Target::State(target)) = self.sure_target(transition) else { return None };
        let lingers = self.owner == Owner::Root && transition.actions.is_empty();
        (lingers && !self.states[target.index()].nesting.is_final).then_some(target)
    }

    fn is_starved(&self, transition: &Transition<G>, above: StateId) -> Option<String> {
        let name = &self.states[above.index()].name;
        matches!(transition.outcome, Outcome::One(Target::Stay)).then(|| {
            format!("this is not tried while the `when` above that leads to `{name}` holds: move it above that one, or make `{name}` final")
        })
    }

    /// A `when` that still holds leads out of a state that has just been pushed.
    fn cuts_short(&self, transition: &Transition<G>, pushed: StateId) -> Option<String> {
        let [target, pushed] =
            [self.lingering_target(transition)?, pushed].map(|it| &self.states[it.index()]);
        let are_rivals = pushed.nesting.parent == Owner::Root
            && !self.states[0].nesting.parallel
            && target.name != pushed.name;
        let (target, pushed) = (&target.name, &pushed.name);
        (are_rivals && !transition.when.as_ref()?.to_string().contains(&**pushed)).then(|| {
            format!("while this holds, it ends each push of `{pushed}` after one frame: move it to a state that the push pauses, or make `{target}` final")
        })
    }

    /// A `when` neither draws nor acts while its target is active.
    fn does_nothing(&self, transition: &Transition<G>) -> Option<String> {
        match &transition.outcome {
            Outcome::Choice(choices) => {
                let name = choices.iter().find_map(|it| self.active_name(it.target))?;
                Some(format!(
                    "this never draws, since a `when` stays while one of its choices is active, as `{name}` is here: use `after`"
                ))
            }
            &Outcome::One(target)
                if !transition.actions.is_empty() || !matches!(target, Target::State(_)) =>
            {
                let name = self.active_name(target)?;
                Some(format!(
                    "this does nothing, since a `when` does not enter `{name}` while that is active, nor run its `do`"
                ))
            }
            _ => None,
        }
    }
}

impl<'p, G: BrainTypes> Earlier<'p, G> {
    fn add(&mut self, when: &'p Formula<G>) {
        self.labels.extend(when.alternatives().iter().map(ToString::to_string));
        self.latest.truncate(MOST_COMPARED - 1);
        self.latest.push_front((Claim::of(when), when));
    }

    fn hides(&self, when: &Formula<G>) -> Option<String> {
        if self.latest.is_empty() {
            return None;
        } else if when.alternatives().iter().all(|it| self.labels.contains(&it.to_string())) {
            return Some(
                "this can never fire, since an earlier transition has the same `when`".into(),
            );
        }
        let claim = Claim::of(when);
        let (_, wider) = self.latest.iter().find(|it| claim.implies(&it.0, &mut { MOST_STEPS }))?;
        Some(format!(
            "this can never fire, since `{wider}` above it holds whenever this does: move this one up"
        ))
    }
}

fn contradiction<G: BrainTypes>(when: &Formula<G>) -> Option<String> {
    let claim = matches!(when, Formula::All(_)).then(|| Claim::of(when))?;
    let subject = claim.contradiction()?;
    Some(format!("this can never fire, since `{subject}` cannot be both: did you mean `or`?"))
}
