//! A transition as it is written: a condition, and the rule that each answer takes.

use std::ops::Range;
use std::time::Duration;

use fsm_core::__private::{NoteClause, RuleId, RuleSearch};

use super::{Action, List};
use crate::formula::{Formula, Scene};
use crate::key::BrainTypes;
use crate::memory::{Room, Slot};

pub(crate) struct Branch<G: BrainTypes> {
    pub condition: Formula<G>,
    /// With none, a true answer leads to the choices.
    pub if_true: Option<RuleId>,
    pub if_false: Option<RuleId>,
    pub choices: Box<[Choice<G>]>,
    /// What an `on` tests before its condition.
    pub message: Option<Formula<G>>,
    pub actions: List<Action<G>>,
    /// The least and the most time of an `after` that draws its own.
    pub times: Option<[Duration; 2]>,
    pub chance: f32,
    /// Where an `after` that has an `else` notes that it has lost its chance.
    pub lost: Option<Room>,
    pub rules: Range<u32>,
}

pub(crate) struct Choice<G: BrainTypes> {
    pub rule: RuleId,
    pub weight: f32,
    /// Under `no_repeat`, how lately it was drawn.
    pub rank: Option<Slot>,
    pub condition: Formula<G>,
}

impl<G: BrainTypes> Branch<G> {
    /// The rule that it would take, if it has no choices.
    #[inline(always)]
    fn plainly_taken(
        &self,
        scene: Scene<'_, '_, '_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        let rule = if self.condition.holds(scene) { self.if_true } else { self.if_false }?;
        search.takes(rule, true).then_some(rule)
    }

    /// The same for any; of several choices, the first.
    pub fn taken(
        &self,
        scene: Scene<'_, '_, '_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        if self.choices.is_empty() {
            self.plainly_taken(scene, search)
        } else if self.condition.holds(scene) {
            self.first_choice(scene, search)
        } else {
            self.if_false.filter(|&rule| search.takes(rule, true))
        }
    }

    /// The same for an `on`.
    #[inline]
    pub fn taken_on(
        &self,
        scene: Scene<'_, '_, '_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        if search.is_past(RuleId(self.rules.start)) || !self.message.as_ref()?.holds(scene) {
            return None;
        }
        // For `explain`, which tells a false `when` from another message.
        self.rules.clone().for_each(|rule| _ = search.takes(RuleId(rule), false));
        self.taken(scene, search)
    }

    fn first_choice(
        &self,
        scene: Scene<'_, '_, '_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        let (mut first, repeat) = (None, self.repeat(scene, search));
        for choice in &self.choices {
            if search.is_idle(choice.rule) {
                return Some(choice.rule);
            } else if (repeat.is_none() || choice.rank != repeat) && choice.is_ready(scene, search)
            {
                first = first.or(Some(choice.rule));
            }
        }
        first
    }

    /// The ready choice that lies at `share` of all their weight.
    pub fn choice_at(
        &self,
        share: f32,
        scene: Scene<'_, '_, '_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<&Choice<G>> {
        let repeat = self.repeat(scene, search);
        let open = || self.choices.iter().filter(|it| repeat.is_none() || it.rank != repeat);
        let ready = open().filter(|it| it.is_ready(scene, search));
        let mut left = f64::from(share) * ready.map(|it| f64::from(it.weight)).sum::<f64>();
        let mut chosen = None;
        for choice in open().filter(|it| it.is_ready(scene, search)) {
            (chosen, left) = (Some(choice), left - f64::from(choice.weight));
            if left < 0.0 {
                break;
            }
        }
        chosen
    }

    /// Under `no_repeat`, the rank of the choice that was drawn most lately.
    fn latest(&self, scene: Scene<'_, '_, '_, G>) -> Option<Slot> {
        let rank = |slot: &Slot| slot.get(&scene.memories.numbers);
        let drawn = self.choices.iter().map_while(|it| it.rank).filter(|it| rank(it) > 0.0);
        drawn.min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// The same, if it is left out since another is ready.
    fn repeat(&self, scene: Scene<'_, '_, '_, G>, search: &mut impl RuleSearch) -> Option<Slot> {
        let latest = self.latest(scene)?;
        let mut others = self.choices.iter().filter(|it| it.rank != Some(latest));
        others.any(|it| it.is_ready(scene, search)).then_some(latest)
    }

    /// Tells `note` the clauses of all that `rule` depends on, unless that is one simple test.
    pub fn explain(&self, rule: RuleId, scene: Scene<'_, '_, '_, G>, note: &mut NoteClause<'_>) {
        let own = self.choices.iter().find(|it| it.rule == rule).map(|it| &it.condition);
        let tests = self.message.iter().chain([&self.condition]).chain(own);
        let tests: Vec<_> = tests.filter(|it| !matches!(it, Formula::Fixed(true))).collect();
        if !matches!(tests[..], [only] if only.is_simple()) {
            let mut scene = Some(scene);
            for test in tests {
                let holds = test.explain(scene, note);
                scene = scene.filter(|_| holds == Some(true));
            }
        }
        let rank = self.choices.iter().find(|it| it.rule == rule).and_then(|it| it.rank);
        if rank.is_some() && rank == self.latest(scene) {
            note("drawn last", Some(true), &[]);
        }
    }
}

impl<G: BrainTypes> Choice<G> {
    fn is_ready(&self, scene: Scene<'_, '_, '_, G>, search: &mut impl RuleSearch) -> bool {
        search.takes(self.rule, self.weight > 0.0 && self.condition.holds(scene))
    }
}

impl<G: BrainTypes> List<Branch<G>> {
    /// For `when` rules that have no terms.
    #[inline(always)]
    pub fn first_taken(
        &self,
        scene: Scene<'_, '_, '_, G>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        match self {
            Self::One(only) => only.plainly_taken(scene, search),
            Self::Other(branches) => {
                for branch in branches {
                    if let Some(rule) = branch.plainly_taken(scene, search) {
                        return Some(rule);
                    }
                }
                None
            }
        }
    }
}
