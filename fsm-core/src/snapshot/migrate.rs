//! Moves a running machine onto another chart, matching states by name. Brains reload with it.

use alloc::vec::Vec;
use core::time::Duration;

use crate::chart::Chart;
use crate::chart::data::EdgeKind;
use crate::chart::node::{Index, NONE, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::observe::FsmObserver;
use crate::run::{Run, Visit, nanos};
use crate::set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Moves onto `chart`, and says whether the machine had to start again for want of any of its
    /// leaves. Otherwise only the states that it loses are exited, and only those it gains entered.
    ///
    /// `replace` runs between the exits and the entries. It must leave a state set of `chart` with
    /// every leaf registered. Queued states and the places of sequences are not carried over.
    #[doc(hidden)]
    pub fn __migrate(
        &mut self,
        ctx: &mut E::Context<'_>,
        chart: Chart<E>,
        replace: impl FnOnce(&mut S),
    ) -> Result<bool, FsmError<E>> {
        let mut new = Run::new(chart);
        place_states(&self.machine.run, &mut new);
        if !new.is_running() {
            let was_running = self.is_running();
            let stopped = self.stop(ctx);
            replace(&mut self.machine.states);
            self.machine.run = new;
            let started = if was_running { self.start(ctx) } else { Ok(()) };
            return stopped.and(started).map(|()| was_running);
        }

        let (lost, gained) = (only_in(&self.machine.run, &new), only_in(&new, &self.machine.run));
        let exited = self.machine.call(ctx, |call| {
            lost.iter().rev().for_each(|&state| call.exit(state, NONE));
        });
        carry_visits(&self.machine.run, &mut new);
        carry_timers(&self.machine.run, &mut new);
        for &state in &gained {
            new.set_declared_timers(state);
        }
        replace(&mut self.machine.states);
        self.machine.run = new;
        let entered = self.machine.call(ctx, |call| {
            for &state in &gained {
                call.enter(state);
            }
            call.catch_up();
        });
        exited.and(entered).map(|()| false)
    }
}

/// The state of `to` with the same name. The root, which is also no state, is its own namesake.
fn namesake<E: FsmKey>(from: &Run<E>, state: Index, to: &Run<E>) -> Option<Index> {
    if state == ROOT { Some(ROOT) } else { to.chart.index_named(from.chart.name_at(state)) }
}

fn active_namesake<E: FsmKey>(from: &Run<E>, state: Index, to: &Run<E>) -> Option<Index> {
    namesake(from, state, to).filter(|&state| state == ROOT || to.is_active(state))
}

fn only_in<E: FsmKey>(run: &Run<E>, other: &Run<E>) -> Vec<Index> {
    run.active().filter(|&state| active_namesake(run, state, other).is_none()).collect()
}

/// Activates what can be kept of `old`, and whatever that needs. With no leaf to keep, nothing.
fn place_states<E: FsmKey>(old: &Run<E>, new: &mut Run<E>) {
    let (leaves, parents): (Vec<_>, Vec<_>) =
        old.active().partition(|&state| old.chart.node(state).is_leaf());
    if leaves.iter().all(|&leaf| namesake(old, leaf, new).is_none()) {
        return;
    }
    for &child in old.memory.as_ref().iter().filter(|&&child| child != NONE) {
        let parent = namesake(old, old.chart.node(child).parent, new);
        let child = namesake(old, child, new);
        if let Some(child) = child.filter(|&child| Some(new.chart.node(child).parent) == parent) {
            new.remember(child);
        }
    }
    // Where two can no longer be active together, leaves come first, and then chart order.
    for state in leaves.into_iter().chain(parents) {
        let Some(state) = namesake(old, state, new) else { continue };
        let lineage: Vec<_> = new.chart.lineage(state).collect();
        if lineage.iter().all(|&it| [NONE, it].contains(&new.visit(it).state)) {
            for state in lineage {
                activate(new, state);
            }
        }
    }
    complete(new, ROOT);
}

fn activate<E: FsmKey>(run: &mut Run<E>, state: Index) {
    *run.visit_mut(state) = Visit { state, ..Visit::default() };
    run.remember(state);
}

/// Activates initial states and layers wherever they are missing below `parent`.
fn complete<E: FsmKey>(run: &mut Run<E>, parent: Index) {
    let node = *run.chart.node_or_root(parent);
    let children = match run.state_in(node.next_slot) {
        _ if node.is_leaf() || node.parallel => run.chart.child_indices(parent).collect(),
        NONE => Vec::from([node.initial]),
        child => Vec::from([child]),
    };
    for child in children {
        activate(run, child);
        complete(run, child);
    }
}

fn carry_visits<E: FsmKey>(old: &Run<E>, new: &mut Run<E>) {
    new.global = old.global;
    for visit in old.active().map(|state| old.visit(state)) {
        let Some(state) = active_namesake(old, visit.state, new) else { continue };
        let previous = namesake(old, visit.previous, new).filter(|&previous| {
            !new.chart.contains(state, previous) && !new.chart.in_different_layers(state, previous)
        });
        *new.visit_mut(state) = Visit { state, previous: previous.unwrap_or(NONE), ..visit };
    }
}

/// Timers that hooks set run on. Declared ones count the new delay from when the visit began.
fn carry_timers<E: FsmKey>(old: &Run<E>, new: &mut Run<E>) {
    for owner in [ROOT].into_iter().chain(old.active()) {
        let Some(state) = active_namesake(old, owner, new) else { continue };
        let (elapsed, before) = (old.time(owner), declared_timers(old, owner));
        let delay_before = |target| before.iter().find(|it| it.1 == target).map(|it| it.0);
        let pending = || old.timers().filter(|timer| timer.owner == owner);

        for (delay, target) in declared_timers(new, state) {
            let old_target = namesake(new, target, old);
            // One that has fired or been cancelled comes back only if it is moved into the future.
            let is_spent = old_target.and_then(delay_before).is_some_and(|before| {
                pending().all(|timer| Some(timer.target) != old_target)
                    && (delay == before || delay <= elapsed)
            });
            if !is_spent {
                new.set_timer(state, target, delay.saturating_sub(elapsed));
            }
        }
        for timer in pending() {
            let declared = delay_before(timer.target).map(|it| nanos(it.saturating_sub(elapsed)));
            if declared != Some(timer.nanos_left)
                && let Some(target) = namesake(old, timer.target, new)
            {
                new.set_timer(state, target, Duration::from_nanos(timer.nanos_left));
            }
        }
    }
}

/// The delays and targets of the `after` rules of `owner`, soonest first and one for each target.
fn declared_timers<E: FsmKey>(run: &Run<E>, owner: Index) -> Vec<(Duration, Index)> {
    let chart = &run.chart;
    let edges = chart.edges(owner).filter(|&id| chart.edge(id).kind == EdgeKind::After);
    let mut timers: Vec<_> =
        edges.map(|id| (E::__delay(&chart.handle, id), chart.edge(id).to)).collect();
    timers.sort_by_key(|&(delay, _)| delay);
    let mut targets = alloc::collections::BTreeSet::new();
    timers.retain(|&(_, target)| targets.insert(target));
    timers
}
