//! Where the transitions of a whole brain can and cannot lead.

use std::mem::replace;
use std::time::Duration;

use fsm_core::__private::{Owner, StateId, Target};

use super::super::model::{State, Transition};
use super::super::outline::Outline;
use super::{Judge, Placed, Places};
use crate::expand::Report;
use crate::key::BrainTypes;

/// A state goes by its position in chart order, as in the first two.
pub(super) struct Ways<'w, 'a, G: BrainTypes> {
    pub states: &'w [State<G>],
    pub places: &'w [Places<'a>],
    pub outline: &'w Outline<'w, 'a>,
}

impl<'w, 'a, G: BrainTypes> Ways<'w, 'a, G> {
    /// Warns of the outermost states that only the game's code could enter, and returns them.
    pub fn warn_of_unreachable(&self, report: &mut Report) -> Vec<usize> {
        let outline = self.outline;
        let targets = |from: fsm_check::StateId| {
            let at = outline.tree.position(from);
            let declared = self.targets(at).filter_map(Target::state).map(|it| outline.index(it));
            declared.chain(self.places[at].named.iter().copied()).map(fsm_check::StateId::new)
        };
        let unreachable = outline.tree.unreachable(targets);
        for state in &unreachable {
            let entry = &outline.entries[state.index()];
            let written = entry.section.get("name").and_then(|it| it.text()).unwrap_or_default();
            let is_namesake =
                |other: &&str| *other != entry.name && other.eq_ignore_ascii_case(entry.name);
            // It is a search of all names, so only a few get it.
            let namesake = (unreachable.len() <= fsm_check::MOST_SUGGESTIONS)
                .then(|| outline.entries.iter().map(|it| it.name).find(is_namesake));
            let advice = match namesake.flatten() {
                Some(other) => format!("capitals matter, so did you mean `{other}`?"),
                None => format!("add a transition with `to = \"{written}\"`, or remove it"),
            };
            report.warn(&entry.span, format_args!("nothing leads to `{}`: {advice}", entry.name));
        }
        unreachable.into_iter().map(|it| outline.tree.position(it)).collect()
    }

    /// Warns where a pop would find nothing paused. The game's code may push the `unreachable` states.
    pub fn warn_of_pops(&self, unreachable: &[usize], report: &mut Report) {
        let all = || 0..self.states.len();
        if !all().any(|at| self.targets(at).any(|it| it == Target::Pop)) {
            return;
        }
        let is_over_a_push = self.after_pushes(unreachable);
        let needs_push: Vec<_> = all().map(|at| self.is_left_only_by_pop(at)).collect();
        let mut is_told = vec![false; self.states.len()];
        for (at, (transition, span)) in all().flat_map(|at| self.placed(at).map(move |it| (at, it)))
        {
            let unpushed = transition.targets().filter_map(|target| match target {
                Target::State(to) if at == 0 || !is_over_a_push[at] => Some(to.index()),
                Target::Reset(to) => Some(to.index()),
                _ => None,
            });
            for to in unpushed.filter(|&to| needs_push[to]) {
                let name = &self.states[to].name;
                is_told[to] = true;
                report.warn(span, format_args!(
                    "only a pop leads out of `{name}`, and this pauses nothing to go back to: use `push`"
                ));
            }
        }
        for at in all().filter(|&at| !is_over_a_push[at] && !is_told[at]) {
            for (_, span) in self.placed(at).filter(|it| it.0.targets().any(|to| to == Target::Pop))
            {
                report.warn(
                    span,
                    "this can never pop, since no `push` leads here: add one, or use `to`",
                );
            }
        }
    }

    /// Warns of states that lead to each other in no time.
    pub fn warn_of_rings(&self, report: &mut Report) {
        let at_once = |at: usize| {
            let judge = Judge { states: self.states, owner: self.owner(at) };
            self.placed(at).find_map(|(transition, span)| {
                transition
                    .times()
                    .filter(|it| it[1] == Duration::ZERO && transition.when.is_none())?;
                let to =
                    judge.sure_target(transition).filter(|_| judge.surely_ends_visit(transition));
                Some((to?.state()?, span))
            })
        };
        let next = |at| at_once(at).map(|it| it.0).or(self.states[at].nesting.initial);
        // For each state, where the walk began that first came to it.
        let mut met_from = vec![None; self.states.len()];
        for start in 1..self.states.len() {
            let mut at = Some(start);
            while let Some(state) = at.filter(|&it| met_from[it].is_none()) {
                (met_from[state], at) = (Some(start), next(state).map(StateId::index));
            }
            let mut ring =
                std::iter::successors(at.filter(|&it| met_from[it] == Some(start)), |&it| {
                    next(it).map(StateId::index)
                });
            if let Some((_, span)) = ring.find_map(at_once) {
                report.warn(span, "this begins a ring of `after`s that take no time, which would never end: give one of them a time");
            }
        }
    }

    /// Which states may be active while something is paused. It errs towards too many.
    fn after_pushes(&self, unreachable: &[usize]) -> Vec<bool> {
        let pushed = (0..self.states.len()).flat_map(|at| self.targets(at)).filter_map(|target| {
            if let Target::Push(to) = target { Some(to.index()) } else { None }
        });
        let named =
            self.places.iter().flat_map(|it| &it.named).map(|&it| self.outline.owner(it).index());
        let mut pending: Vec<_> = pushed.chain(named).chain(unreachable.iter().copied()).collect();
        let (tree, mut is_active) = (&self.outline.tree, vec![false; self.states.len()]);
        let mut is_entered = is_active.clone();
        while let Some(entered) = pending.pop() {
            if replace(&mut is_entered[entered], true) {
                continue;
            }
            pending
                .extend(tree.children(tree.order()[entered]).iter().map(|&it| tree.position(it)));
            let mut at = entered;
            while !replace(&mut is_active[at], true) {
                let nesting = self.states[at].nesting;
                pending.extend(self.targets(at).filter_map(Target::state).map(StateId::index));
                pending.extend(nesting.parallel.then_some(at));
                at = nesting.parent.index();
            }
        }
        is_active
    }

    fn is_left_only_by_pop(&self, at: usize) -> bool {
        let (tree, state) = (&self.outline.tree, &self.states[at]);
        let mut ways_out = self.targets(at).filter(|&it| it != Target::Stay).peekable();
        ways_out.peek().is_some()
            && ways_out.all(|it| it == Target::Pop)
            && tree.children(tree.order()[at]).is_empty()
            && self.places[at].named.is_empty()
            && !state.transitions().any(Transition::finishes)
    }

    fn targets(&self, at: usize) -> impl Iterator<Item = Target<StateId>> + use<'w, G> {
        let state = &self.states[at];
        state.transitions().flat_map(Transition::targets).chain(state.done.map(Target::State))
    }

    fn placed(&self, at: usize) -> impl Iterator<Item = Placed<'w, 'a, G>> + use<'w, 'a, G> {
        let (state, places) = (&self.states[at], &self.places[at]);
        places.of_own(state).chain(places.of_part(state))
    }

    fn owner(&self, at: usize) -> Owner {
        self.outline.owner(self.outline.tree.order()[at].index())
    }
}
