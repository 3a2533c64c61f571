//! Puts a view and the events of a sub-machine into plain data, for the inspector.

use alloc::format;
use alloc::string::ToString;
use alloc::vec;
use core::time::Duration;

use super::{Cause, FsmEvent, FsmView};
use crate::base::id::{Owner, StateId};
use crate::chart::facts::{Deed, Fact, InnerEvent};
use crate::chart::key::FsmEnum;
use crate::chart::{Chart, Target};
use crate::error::FsmError;
use crate::run::{RunningTimer, to_come};

fn position(state: StateId) -> usize {
    state.index() - 1
}

impl<E: FsmEnum> FsmView<'_, E> {
    /// Tells all that is so of the machine. From the first time that it is asked, its sub-machines keep their
    /// facts for it, and tell their events.
    #[doc(hidden)]
    pub fn __facts(self, tell: &mut impl FnMut(Fact)) {
        let (run, chart) = (self.run, self.chart());
        run.want_inner_facts();
        for owner in run.active_owners() {
            if let Owner::State(state) = owner {
                let fields = run.fields(state).map(|it| format!("{it:?}"));
                let time = Some(run.time(owner));
                tell(Fact::Visit { state: position(state), time, is_paused: false, fields });
            }
            if chart.uses().finals && chart.node_of(owner).parallel {
                run.awaited_layers(owner)
                    .for_each(|it| tell(Fact::Awaited { layer: position(it) }));
            }
            self.tell_inner(owner, run.paused_visits(owner), false, tell);
        }
        run.timers().into_iter().for_each(|it| tell(self.timer_fact(it, false)));
        for (state, queued) in run.queued(0) {
            let Some(info) = self.queued_info(state, queued) else { continue };
            let (state, to) = (position(state), position(queued.target));
            tell(Fact::Queued { state, to, left: info.left, rule: info.rule });
        }
        for (state, left) in run.cooldowns() {
            tell(Fact::Cooling { state: position(state), left: Duration::from_nanos(left) });
        }
        for (index, push) in run.pushes().iter().enumerate() {
            for paused in push.iter() {
                let (state, time) = (paused.state, Some(Duration::from_nanos(paused.visit.nanos)));
                tell(Fact::Visit { state: position(state), time, is_paused: true, fields: None });
                to_come(paused.timers()).into_iter().for_each(|it| tell(self.timer_fact(it, true)));
                if run.has_inner_machine(state.owner()) {
                    let visit = run.pushes()[..index].iter().filter(|it| it.holds(state)).count();
                    self.tell_inner(state.owner(), visit, true, tell);
                }
            }
        }
    }

    fn timer_fact(self, it: RunningTimer, is_paused: bool) -> Fact {
        let to = self.chart().timer_outcome(it.owner, it.timer.target).map(position);
        let left = Duration::from_nanos(it.nanos_left());
        Fact::Timer { state: it.owner.state().map(position), to, left, is_paused }
    }

    fn tell_inner(self, host: Owner, visit: usize, is_paused: bool, tell: &mut impl FnMut(Fact)) {
        let Some(first) = self.run.shown_in(host, visit).next() else { return };
        let chart = Chart::__from_handle(Some(first.chart.clone()));
        tell(Fact::Machine { host: host.state().map(position), chart: chart.clone(), is_paused });
        if let Some(facts) = self.run.inner_facts(host, visit) {
            facts.iter().cloned().for_each(&mut *tell);
        } else {
            // Only the active states are always kept. Those of machines further in lie deeper than their charts say.
            for it in self.run.shown_in(host, visit) {
                let is_own = core::ptr::eq(it.chart.data(), first.chart.data());
                if is_own && it.depth + 1 == chart.lineage(it.state.owner()).count() {
                    let state = position(it.state);
                    tell(Fact::Visit { state, time: None, is_paused: false, fields: None });
                }
            }
        }
        tell(Fact::End);
    }
}

/// An event of a machine, as the machine around it is told. That one fills in the first host.
pub(super) fn as_inner<E: FsmEnum>(
    event: &FsmEvent<'_, E>,
    chart: &Chart<E>,
) -> Option<InnerEvent> {
    let index = |state: E::Key| chart.__index(state);
    let shown = |state: E| chart.display(state).to_string();
    let (state, deed) = match *event {
        // The host's own transition says why its machine stops.
        FsmEvent::Transition { to: None, cause: Cause::Outside, .. } => return None,
        FsmEvent::Transition { from, to, resumed, cause, rule } => {
            let destination = match (to, resumed) {
                (_, Some(resumed)) => format!("pop() to {}", shown(resumed)),
                (Some(to), None) => to.map(|it| chart.display(it)).to_string(),
                (None, None) => "(stop)".into(),
            };
            let text = format!("{} -> {destination}", from.map_or("(start)".into(), shown));
            let asked = from.and_then(|leaf| cause.__source(leaf.to_key()));
            let to = rule.map(|it| it.to).or(from.and(to).map(|it| it.map(E::to_key)));
            let deed = Deed::Took {
                to: to.and_then(|it| it.try_map(index)),
                rule: rule.map(|it| it.index),
                text,
                cause: from.map(|_| cause.display(chart).to_string()),
            };
            (rule.map_or(asked, |it| it.from), deed)
        }
        FsmEvent::Queued { to, rule, .. } => {
            let (text, to) =
                (format!("{} is queued", shown(to)), rule.and_then(|it| it.to.try_map(index)));
            (
                rule.and_then(|it| it.from),
                Deed::Took { to, rule: rule.map(|it| it.index), text, cause: None },
            )
        }
        FsmEvent::Acted { rule } => {
            let verb = if rule.to == Target::Finish { "finishes" } else { "stays" };
            let text = format!("{} {verb}", rule.from.map_or("the machine", |it| chart.name(it)));
            let to = rule.to.try_map(index);
            (rule.from, Deed::Took { to, rule: Some(rule.index), text, cause: None })
        }
        FsmEvent::Expired { to, .. } => {
            (None, Deed::Expired { text: format!("{} is no longer queued", shown(to)) })
        }
        FsmEvent::Failed { error: &FsmError::Failed { state, .. } } => (state, Deed::Failed),
        FsmEvent::Refused { to, cause, .. } => (to.and_then(|it| cause.__source(it)), Deed::Failed),
        FsmEvent::__Inner { event } => {
            let mut event = event.clone();
            event.machines.insert(0, (None, chart.erased()));
            return Some(event);
        }
        _ => return None,
    };
    Some(InnerEvent { machines: vec![(None, chart.erased())], state: state.and_then(index), deed })
}
