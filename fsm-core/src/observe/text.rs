//! A view as an indented tree.

use core::fmt::{self, Formatter};
use core::time::Duration;

use super::{CooldownInfo, FsmView, QueuedInfo};
use crate::chart::Target;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::record::{Excerpt, RecordedVisit};

impl<E: FsmKey> fmt::Display for FsmView<'_, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.run.is_running() {
            return f.write_str("stopped");
        }
        let (run, chart, mut line_break) = (self.run, self.chart(), "");
        for state in run.active() {
            let (owner, depth) = (state.owner(), self.depth(state));
            f.write_str(core::mem::replace(&mut line_break, "\n"))?;
            self.write_visit(state, depth, run.visit(state).nanos, f)?;
            self.write_plans(owner, f)?;
            self.write_inner(owner, run.paused_visits(owner), depth + 1, f)?;
        }
        if !self.is_global_state_enabled() {
            f.write_str("\nglobal state, disabled")?;
        } else if self.timers().any(|it| it.state.is_none()) || self.inner_states(None).count() > 0
        {
            f.write_str("\nglobal state")?;
            self.write_plans(Owner::Root, f)?;
            self.write_inner(Owner::Root, 0, 1, f)?;
        }
        for (index, push) in run.pushes().iter().enumerate().rev() {
            self.write_push(push, &run.pushes()[..index], f)?;
        }
        for CooldownInfo { state, left } in self.cooldowns() {
            write!(f, "\n{} is cooling for {left:?}", chart.name(state))?;
        }
        Ok(())
    }
}

impl<E: FsmKey> FsmView<'_, E> {
    fn depth(self, state: StateId) -> usize {
        self.chart().lineage(state.owner()).count() - 1
    }

    fn write_visit(
        self,
        state: StateId,
        depth: usize,
        nanos: u64,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        let (name, time) = (self.chart().name_of(state), Duration::from_nanos(nanos));
        write!(f, "{:1$}{name} for {time:?}", "", 2 * depth)
    }

    fn write_timer(
        self,
        owner: Owner,
        to: Target<StateId>,
        nanos_left: u64,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        let to = self.chart().timer_outcome(owner, to);
        let (to, left) = (self.chart().name_target(to), Duration::from_nanos(nanos_left));
        write!(f, ", timer to {to} in {left:?}")
    }

    fn write_plans(self, owner: Owner, f: &mut Formatter<'_>) -> fmt::Result {
        for it in self.run.timers_of([owner].into_iter()) {
            self.write_timer(owner, it.timer.target, it.nanos_left, f)?;
        }
        if let Some((state, queued)) =
            owner.state().zip(self.run.plans(owner).and_then(|it| it.queued))
            && let Some(QueuedInfo { to, left, .. }) = self.queued_info(state, queued)
        {
            write!(f, ", {} queued", self.chart().name(to))?;
            left.map_or(Ok(()), |left| write!(f, " for {left:?}"))?;
        }
        Ok(())
    }

    fn write_inner(
        self,
        holder: Owner,
        visit: usize,
        depth: usize,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        self.run
            .shown_in(holder, visit)
            .try_for_each(|inner| write!(f, "\n{:1$}{inner:?}", "", 2 * (depth + inner.depth())))
    }

    fn write_push(self, push: &Excerpt, earlier: &[Excerpt], f: &mut Formatter<'_>) -> fmt::Result {
        let keeper = self.run.keeper_of(push);
        match keeper {
            Owner::Root => f.write_str("\npaused:"),
            Owner::State(keeper) => write!(f, "\npaused in {}:", self.chart().name_of(keeper)),
        }?;
        for &RecordedVisit { state, nanos, .. } in &push.visits {
            let depth = self.depth(state) + 1 - self.chart().lineage(keeper).count();
            f.write_str("\n")?;
            self.write_visit(state, depth, nanos, f)?;
            for timer in
                push.timers.iter().filter(|it| it.owner == state.owner() && !it.is_overtaken)
            {
                self.write_timer(timer.owner, timer.to, timer.nanos_left, f)?;
            }
            let visit = earlier.iter().filter(|push| push.holds(state)).count();
            self.write_inner(state.owner(), visit, depth + 1, f)?;
        }
        Ok(())
    }
}

impl<E: FsmKey> fmt::Debug for FsmView<'_, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "FsmView({self})")
    }
}
