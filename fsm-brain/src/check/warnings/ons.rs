//! An `on` that can never fire, or that loses a message on its way.

use std::collections::{HashMap, HashSet};

use fsm_core::__private::{Owner, StateId, Target};

use super::super::model::{Cause, Consumes, Deed, Transition, Use};
use super::{Judge, Placed};
use crate::expand::Report;
use crate::key::BrainTypes;
use crate::problem::Printable;

/// By state and message: the first reaction that does something.
pub(super) type Reactions<'p, G> = HashMap<(Owner, String), &'p Transition<G>>;

impl<G: BrainTypes> Judge<'_, G> {
    /// `reactions` has those of the states before this one, and gets its own.
    pub(super) fn warn_of_ons<'p, 'a: 'p>(
        &self,
        transitions: impl Iterator<Item = Placed<'p, 'a, G>>,
        reactions: &mut Reactions<'p, G>,
        report: &mut Report,
    ) {
        // Each has a message, a condition, and whether it is kept from reactions too.
        let mut taken = HashSet::new();
        for (transition, span) in transitions {
            let Cause::Message(message) = &transition.cause else { continue };
            let when = transition.when.as_ref().map(ToString::to_string);
            let labels: Vec<_> = message.alternatives().iter().map(ToString::to_string).collect();
            let is_reaction = transition.is_reaction();
            let is_taken = |it: &String| {
                let mut whens = [None, when.clone()].into_iter();
                whens.any(|when| taken.contains(&(it.clone(), when, is_reaction)))
            };
            let warning = if labels.iter().all(is_taken) {
                Some(
                    "this can never fire, since an earlier transition takes the same message"
                        .into(),
                )
            } else {
                let lost =
                    labels.iter().find_map(|it| self.lost_reaction(transition, it, reactions));
                lost.or_else(|| self.lost_to_cooldown(transition))
            };
            if let Some(warning) = warning {
                report.warn(span, warning);
            }
            let consumes = transition.options.consumes != Consumes::No;
            for label in labels {
                if self.sure_target(transition).is_some() {
                    let kept_from = [(consumes, true), (consumes || !is_reaction, false)];
                    let kept_from = kept_from.into_iter().filter(|it| it.0);
                    taken.extend(kept_from.map(|it| (label.clone(), when.clone(), it.1)));
                }
                if is_reaction && !transition.actions.is_empty() {
                    reactions.entry((self.owner, label)).or_insert(transition);
                }
            }
        }
    }

    /// Tells of a reaction further out that does not run once `transition` has taken `message`.
    fn lost_reaction(
        &self,
        transition: &Transition<G>,
        message: &str,
        reactions: &Reactions<'_, G>,
    ) -> Option<String> {
        if reactions.is_empty() || self.owner == Owner::Root {
            return None;
        }
        let mut above = self.lineage(self.owner).skip(1).chain([Owner::Root]);
        let (owner, reaction) =
            above.find_map(|owner| Some((owner, *reactions.get(&(owner, message.into()))?)))?;
        // One that does the same by itself is meant to take its place.
        let first = reaction.actions.first().map(name_of);
        if transition.actions.iter().any(|it| Some(name_of(it)) == first) {
            return None;
        }
        let place = format!("{}:{}", Printable(reaction.source.0.as_bytes()), reaction.source.1);
        let leaves = |to| owner != Owner::Root && Judge { owner, ..*self }.is_left_for(to);
        match transition.options.consumes {
            Consumes::ByVersion if transition.plain_target() != Some(Target::Stay) => {
                Some(format!(
                    "this keeps `{message}` from the reaction at {place}: with `version = 3` both run, unless you write `consume = true`"
                ))
            }
            Consumes::No if transition.targets().filter_map(Target::state).any(leaves) => {
                Some(format!(
                    "this leaves `{}`, so its reaction to `{message}` at {place} does not run: move that further out, or write \
                 `consume = true` here",
                    self.states[owner.index()].name
                ))
            }
            _ => None,
        }
    }

    fn lost_to_cooldown(&self, transition: &Transition<G>) -> Option<String> {
        // A `set` is how a count starts again, which should wait with the transition.
        let is_set = |it: &Use<G>| matches!(&it.deed, Deed::Change(change) if !change.adds);
        let cooling = |to: Target<StateId>| {
            let state = &self.states[to.state()?.index()];
            state.cooldown.map(|_| &state.name)
        };
        if transition.actions.iter().all(is_set)
            || !transition.targets().all(|it| cooling(it).is_some())
        {
            return None;
        }
        let name = transition.targets().find_map(cooling)?;
        Some(format!(
            "while `{name}` cools down, this is passed over with its `do`: put what must always happen in an `on` of its \
             own, and the rest in `enter`"
        ))
    }
}

fn name_of<G: BrainTypes>(action: &Use<G>) -> &str {
    action.label.split('(').next().unwrap_or_default()
}
