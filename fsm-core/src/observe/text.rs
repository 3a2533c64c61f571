//! A view as an indented tree.

use core::fmt::{self, Formatter};
use core::time::Duration;

use super::{CooldownInfo, FsmView, QueuedInfo};
use crate::base::id::{Owner, StateId};
use crate::chart::Shown;
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;
use crate::run::paused::Push;
use crate::run::{RunningTimer, to_come};

impl<E: FsmEnum> fmt::Display for FsmView<'_, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.run.is_running() {
            return f.write_str("stopped");
        }
        let (run, chart, mut line_break) = (self.run, self.chart(), "");
        for state in run.active() {
            let (owner, depth) = (state.owner(), self.depth(state));
            f.write_str(core::mem::replace(&mut line_break, "\n"))?;
            self.write_visit((state, run.fields(state)), depth, run.visit(state).nanos, f)?;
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

impl<E: FsmEnum> FsmView<'_, E> {
    fn depth(self, state: StateId) -> usize {
        self.chart().lineage(state.owner()).count() - 1
    }

    fn write_visit(
        self,
        (state, fields): (StateId, Fields<E>),
        depth: usize,
        nanos: u64,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        let (name, time) =
            (Shown(self.chart().name_of(state), fields), Duration::from_nanos(nanos));
        write!(f, "{:1$}{name} for {time:?}", "", 2 * depth)
    }

    fn write_timers(
        self,
        timers: impl Iterator<Item = RunningTimer>,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        to_come(timers).into_iter().try_for_each(|it| {
            let to =
                self.chart().name_target(self.chart().timer_outcome(it.owner, it.timer.target));
            write!(f, ", timer to {to} in {:?}", Duration::from_nanos(it.nanos_left()))
        })
    }

    fn write_plans(self, owner: Owner, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_timers(self.run.timers_of(owner), f)?;
        if let Owner::State(state) = owner
            && let Some(queued) = self.run.queued_on(state, 0)
            && let Some(QueuedInfo { to, left, .. }) = self.queued_info(state, queued)
        {
            write!(f, ", {} queued", self.chart().display(to))?;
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

    fn write_push(self, push: &Push, earlier: &[Push], f: &mut Formatter<'_>) -> fmt::Result {
        let keeper = self.run.keeper_of(push);
        match keeper {
            Owner::Root => f.write_str("\npaused:"),
            Owner::State(keeper) => write!(f, "\npaused in {}:", self.chart().name_of(keeper)),
        }?;
        for paused in push.iter() {
            let (state, nanos) = (paused.state, paused.visit.nanos);
            let depth = self.depth(state) + 1 - self.chart().lineage(keeper).count();
            f.write_str("\n")?;
            let visit = earlier.iter().filter(|push| push.holds(state)).count();
            self.write_visit((state, self.run.paused_fields(state, visit)), depth, nanos, f)?;
            self.write_timers(paused.timers(), f)?;
            self.write_inner(state.owner(), visit, depth + 1, f)?;
        }
        Ok(())
    }
}

impl<E: FsmEnum> fmt::Debug for FsmView<'_, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "FsmView({self})")
    }
}
