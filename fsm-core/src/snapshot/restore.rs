//! Builds a run from a snapshot, which may come from anywhere, and checks that it is possible.

use alloc::format;
use alloc::string::ToString;
use core::time::Duration;

use super::{Saved, VERSION};
use crate::chart::Chart;
use crate::chart::node::{Index, NONE, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::run::agenda::{Bookmark, Queued};
use crate::run::{Global, Run, Visit};
use crate::set::FsmStateSet;

macro_rules! require {
    ($holds:expr, $($reason:tt)*) => {
        if !$holds {
            return Err(FsmError::ImpossibleSnapshot { reason: format!($($reason)*) });
        }
    };
}

pub(super) fn load<E: FsmKey>(
    saved: &Saved,
    chart: &Chart<E>,
    states: &impl FsmStateSet,
) -> Result<Run<E>, FsmError<E>> {
    if saved.version != VERSION {
        return Err(FsmError::SnapshotVersion { version: saved.version });
    }
    let mut run = Run::new(chart.clone());
    place_active(&mut run, saved)?;
    check_configuration(&run, saved, states)?;
    place_history(&mut run, saved)?;
    place_agenda(&mut run, saved)?;
    Ok(run)
}

fn find<E: FsmKey>(chart: &Chart<E>, name: &str) -> Result<Index, FsmError<E>> {
    let unknown = || FsmError::UnknownState { name: name.to_string(), chart: chart.clone() };
    chart.index_named(name).ok_or_else(unknown)
}

fn place_active<E: FsmKey>(run: &mut Run<E>, saved: &Saved) -> Result<(), FsmError<E>> {
    for visit in &saved.active {
        let (name, state) = (&visit.state, find(&run.chart, &visit.state)?);
        let previous = visit.previous.as_ref().map_or(Ok(NONE), |name| find(&run.chart, name))?;
        let rival = run.visit(state).state;
        require!(rival != state, "`{name}` is active twice");
        require!(
            rival == NONE,
            "`{}` and `{name}` cannot both be active",
            run.chart.name_at(rival)
        );
        require!(!run.chart.contains(state, previous), "`{name}` comes after itself");
        *run.visit_mut(state) = Visit { nanos: visit.nanos, state, previous, is_new: false };
        run.remember(state);
    }
    if saved.global_enabled {
        require!(!saved.active.is_empty(), "the global state is enabled and nothing is active");
        run.global = Global::On;
    }
    Ok(())
}

fn check_configuration<E: FsmKey>(
    run: &Run<E>,
    saved: &Saved,
    states: &impl FsmStateSet,
) -> Result<(), FsmError<E>> {
    let chart = &run.chart;
    let placed = run.visits.as_ref().iter().map(|visit| visit.state).filter(|&state| state != NONE);
    for state in placed.clone() {
        let (name, parent) = (chart.name_at(state), chart.node(state).parent);
        let has_parent = parent == ROOT || run.is_active(parent);
        require!(has_parent, "`{name}` is active without its parent `{}`", chart.name_at(parent));
    }
    for owner in (!saved.active.is_empty()).then_some(ROOT).into_iter().chain(placed) {
        let (name, node) = (chart.name_at(owner), chart.node_or_root(owner));
        if node.parallel {
            for layer in chart.child_indices(owner) {
                require!(
                    run.is_active(layer),
                    "`{name}` lacks its layer `{}`",
                    chart.name_at(layer)
                );
            }
        } else if !node.is_leaf() {
            require!(run.state_in(node.next_slot) != NONE, "`{name}` has no active child");
        } else if let Some(state) = chart.key(owner).filter(|_| !states.__has(owner)) {
            return Err(FsmError::NotRegistered { state, chart: chart.clone() });
        }
    }
    Ok(())
}

/// History that the chart no longer asks for has nowhere to go, and nothing would read it.
fn place_history<E: FsmKey>(run: &mut Run<E>, saved: &Saved) -> Result<(), FsmError<E>> {
    for name in &saved.history {
        let child = find(&run.chart, name)?;
        let rival = run.remembered(run.chart.node_or_root(run.chart.node(child).parent));
        require!(run.is_running(), "`{name}` is remembered and nothing is active");
        require!(rival == NONE, "`{name}` is remembered beside `{}`", run.chart.name_at(rival));
        run.remember(child);
    }
    Ok(())
}

fn place_agenda<E: FsmKey>(run: &mut Run<E>, saved: &Saved) -> Result<(), FsmError<E>> {
    for timer in &saved.timers {
        let owner = active_owner(run, timer.owner.as_deref(), "a timer")?;
        run.set_timer(owner, find(&run.chart, &timer.to)?, Duration::from_nanos(timer.nanos_left));
    }
    for name in &saved.queued {
        let target = find(&run.chart, name)?;
        require!(run.is_running(), "`{name}` is queued and nothing is active");
        let owner = run.outermost_exited(target);
        let is_free = run.queued().iter().all(|queued| queued.owner != owner);
        require!(is_free, "`{}` has two queued states", run.chart.name_at(owner));
        run.queue(Queued { owner, target });
    }
    for bookmark in &saved.bookmarks {
        let owner = active_owner(run, bookmark.owner.as_deref(), "a sequence")?;
        run.set_bookmark(owner, Bookmark { step: bookmark.step, nanos: bookmark.nanos });
    }
    Ok(())
}

fn active_owner<E: FsmKey>(
    run: &Run<E>,
    name: Option<&str>,
    what: &str,
) -> Result<Index, FsmError<E>> {
    let Some(name) = name else {
        require!(run.global != Global::Off, "the global state has {what} and is not enabled");
        return Ok(ROOT);
    };
    let owner = find(&run.chart, name)?;
    require!(run.is_active(owner), "`{name}` has {what} and is not active");
    Ok(owner)
}
