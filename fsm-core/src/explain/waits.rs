//! What the states, the queued transitions and the timers of a run are waiting for.

use alloc::vec::Vec;

use super::Wait;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::observe::{FsmView, QueuedInfo};
use crate::state::FsmControl;
use crate::state_set::FsmStateSet;

pub(super) fn list<'a, E: FsmEnum>(
    chart: &'a Chart<E>,
    states: &impl FsmStateSet<Key = E>,
    ctx: &E::Context<'_>,
    fsm: &mut FsmControl<'_, E>,
) -> Vec<Wait<'a, E::Key>> {
    let mut waits = Vec::new();
    let has_begun = |&owner: &Owner| fsm.run.has_visit(owner) && !fsm.run.is_unentered(owner);
    for owner in fsm.run.active_owners().filter(has_begun).collect::<Vec<_>>() {
        fsm.begin(owner, chart.clock());
        let what = states.__state(owner).and_then(|state| state.waits_for(ctx, fsm));
        waits.extend(what.map(|what| Wait::State { state: chart.key_of(owner), what }));
    }
    for owner in fsm.run.active_owners().filter(|&owner| chart.node_of(owner).parallel) {
        let layers: Vec<_> =
            fsm.run.awaited_layers(owner).filter_map(|it| chart.key_of(it)).collect();
        if !layers.is_empty() {
            waits.push(Wait::Layers { state: chart.key_of(owner), layers });
        }
    }
    for (state, queued) in fsm.run.queued(0).collect::<Vec<_>>() {
        (fsm.target, fsm.target_fields) = (Some(queued.target), fsm.run.queued_fields(state));
        let held_by = chart.key_of(objector(state, states, ctx, fsm));
        let waits_for_cooldown = fsm.run.waits_for_cooldown(queued.target);
        let queued = FsmView::new(fsm.run).queued_info(state, queued);
        waits.extend(queued.map(|QueuedInfo { state, to, left, rule }| {
            let queued = QueuedInfo { state: state.to_key(), to: to.to_key(), left, rule };
            Wait::Queued { queued, held_by, waits_for_cooldown }
        }));
    }
    let run = &*fsm.run;
    let outcomes =
        |owner, first| chart.outcomes(owner, first).filter_map(move |it| chart.rule(owner, it));
    for it in run.timers() {
        let Some(timer) = FsmView::new(run).timer_info(it) else { continue };
        match it.timer.rule {
            Some(first) => waits.extend(
                outcomes(it.owner, first).map(|rule| Wait::Timer { timer, rule: Some(rule) }),
            ),
            None => waits.push(Wait::Timer { timer, rule: None }),
        }
    }
    for state in run.active().filter(|state| !run.is_unentered(state.owner())) {
        let is_spent = |to| {
            !run.timers_of(state.owner()).any(|it| it.timer.target == to && it.timer.rule.is_some())
        };
        let spent = chart.declared_timers(state.owner()).filter(|&(_, to)| is_spent(to));
        let spent = spent.flat_map(|(first, _)| outcomes(state.owner(), first));
        waits.extend(spent.map(|rule| Wait::Spent { rule }));
    }
    let paused = run.pushes().iter().rev().filter_map(|push| chart.key_of(push.top()));
    waits.extend(paused.map(|state| Wait::Paused { state }));
    waits
}

/// The innermost state at or below `top` that cannot exit.
fn objector<E: FsmEnum>(
    top: StateId,
    states: &impl FsmStateSet<Key = E>,
    ctx: &E::Context<'_>,
    fsm: &mut FsmControl<'_, E>,
) -> Option<StateId> {
    let asked: Vec<_> = fsm.run.active().filter(|&it| fsm.chart().contains(top, it)).collect();
    asked.into_iter().rev().find(|state| {
        fsm.begin(state.owner(), Hook::CanExit);
        states.__state(state.owner()).is_some_and(|state| !state.can_exit(ctx, fsm))
    })
}
