//! Which rule has queued each state. The engine says so only at the moment of queueing.

use fsm_core::FsmKey;
use fsm_core::chart::{Rule, Target};
use fsm_core::observe::{FsmEvent, FsmView};

/// The last to queue each state of one chart.
#[derive(Default)]
pub(crate) struct Queuers(Vec<Queuer>);

struct Queuer {
    target: usize,
    /// `None` for code.
    rule: Option<usize>,
    /// The state was waiting as the latest transition of this call began. If that is a finish, it queues
    /// the state anew, and names no rule.
    may_be_handed_on: bool,
}

impl Queuers {
    pub fn observe<E: FsmKey>(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        let chart = machine.chart();
        match *event {
            FsmEvent::Queued { to, rule, .. } => {
                let Some(target) = chart.__index(to) else { return };
                let earlier = self.0.extract_if(.., |it| it.target == target).next();
                let handed_on = earlier.filter(|it| it.may_be_handed_on).and_then(|it| it.rule);
                let rule = rule.map(|it| it.index).or(handed_on);
                self.0.push(Queuer { target, rule, may_be_handed_on: false });
            }
            FsmEvent::Transition { .. } => {
                for queuer in &mut self.0 {
                    queuer.may_be_handed_on =
                        machine.queued().any(|it| chart.__index(it.to) == Some(queuer.target));
                }
            }
            FsmEvent::Restored { .. } => self.0.clear(),
            _ => {}
        }
    }

    pub fn end_call(&mut self) {
        self.0.iter_mut().for_each(|it| it.may_be_handed_on = false);
    }

    /// If `target` was queued unseen, as before a restore, this is a rule that could have done it.
    pub fn rule_for<'a, E: FsmKey>(
        &self,
        target: E,
        machine: FsmView<'a, E>,
    ) -> Option<Rule<'a, E>> {
        let chart = machine.chart();
        let mut rules = chart.rules().filter(|it| it.to == Target::Queue(target));
        match self.0.iter().find(|it| Some(it.target) == chart.__index(target)) {
            Some(queuer) => rules.find(|it| Some(it.index) == queuer.rule),
            None => rules.min_by_key(|it| it.from.is_some_and(|from| !machine.is_in(from))),
        }
    }
}
