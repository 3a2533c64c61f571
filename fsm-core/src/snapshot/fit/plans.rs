//! Fitting timers, queued states, the places of sequences, and cooldowns.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Fit;
use crate::chart::Chart;
use crate::chart_data::Target;
use crate::id::{DelayId, Owner, RuleId, StateId};
use crate::key::FsmKey;
use crate::record::{Plan, RecordedTimer, Setter, Source};
use crate::run::Global;
use crate::state_data::{Change, Who};
use crate::visit::Owed;

struct FittedTimer {
    /// Negative if it is overdue, so that the one that fell due first fires first.
    nanos_left: i128,
    owner: Owner,
    to: Target<StateId>,
    rule: Option<RuleId>,
    has_waited: bool,
    /// It was due in the record, and still is.
    was_due: bool,
}

impl<E: FsmKey> Fit<'_, E> {
    pub(super) fn place_timers(&mut self) {
        let (saved, mut timers) = (self.saved, Vec::new());
        for timer in &self.part.timers {
            if let Some(fitted) = self.fit_timer(timer) {
                let has_waited =
                    timer.has_waited && fitted.nanos_left <= self.run.chart.slack().into();
                let was_due = has_waited || (timer.nanos_left == 0 && fitted.nanos_left <= 0);
                timers.push(FittedTimer { has_waited, was_due, ..fitted });
            } else {
                let (owner, to) = (
                    saved.name_of(timer.owner).map(String::from),
                    timer.to.map(|to| saved.name(to)),
                );
                self.changes.push(Change::TimerDropped { owner, to: to.to_string() });
            }
        }
        // Version 1 cannot tell an `after` that is new from one that is spent.
        if saved.source != Source::Version1 {
            self.start_new_timers(&mut timers);
        }
        // Those that were due keep their order, since a record does not say for how long.
        timers.sort_by_key(|timer| (!timer.was_due).then_some(timer.nanos_left));
        for FittedTimer { nanos_left, owner, to, rule, has_waited, .. } in timers {
            self.run.resume_timer(owner, to, u64::try_from(nanos_left).unwrap_or(0), rule);
            if has_waited {
                self.run.note_waiting_timer(owner, to);
            }
        }
    }

    /// A timer keeps the time it had left, except that a reload retimes those with a fixed delay.
    fn fit_timer(&mut self, timer: &RecordedTimer) -> Option<FittedTimer> {
        let (owner, to) = (self.kept_owner(timer.owner, "a timer")?, self.find_target(timer.to)?);
        let running = FittedTimer {
            nanos_left: timer.nanos_left.into(),
            owner,
            to,
            rule: None,
            has_waited: false,
            was_due: false,
        };
        let declared = self.declared_timer(owner, to);
        let computed = computed_after(&self.run.chart, owner, to);
        let was_fixed = |rule| {
            self.old_chart.is_some_and(|old| old.fixed_delay(DelayId::After(rule)).is_some())
        };
        match timer.setter {
            // It is drawn now, as a new one would be.
            Setter::After(Some(rule)) if was_fixed(rule) && declared.is_none() => None,
            Setter::After(_) if computed.is_some() => {
                Some(FittedTimer { rule: computed, ..running })
            }
            Setter::After(_) if self.old_chart.is_some() => declared,
            Setter::After(_) => Some(FittedTimer { rule: declared?.rule, ..running }),
            Setter::Hook if matches!(to, Target::Undecided(_)) => None,
            Setter::Hook if self.saved.source == Source::Version1 => {
                let alike = declared.filter(|it| it.nanos_left.max(0) == running.nanos_left);
                Some(FittedTimer { rule: alike.and_then(|it| it.rule), ..running })
            }
            Setter::Hook => Some(running),
        }
    }

    /// Adds the timer of each `after` that the record knows nothing of.
    fn start_new_timers(&mut self, timers: &mut Vec<FittedTimer>) {
        let running = timers.iter().filter(|it| it.rule.is_some()).map(|it| (it.owner, it.to));
        let spent = self.part.plans.iter().filter_map(|&plan| self.still_spent(plan));
        let mut known: BTreeSet<_> = running.chain(spent).collect();
        let unentered = self.part.plans.iter().filter_map(|plan| match plan {
            Plan::Owed { owner, hook: Owed::Enter } => self.namesake(owner.state()?),
            _ => None,
        });
        let chart = &self.run.chart.clone();
        for &state in self.kept.difference(&unentered.collect()) {
            for (_, to) in chart.declared_timers(state.owner()) {
                if known.insert((state.owner(), to)) {
                    match computed_after(chart, state.owner(), to) {
                        Some(_) => self.run.defer_timers(state, to),
                        None => timers.extend(self.declared_timer(state.owner(), to)),
                    }
                    let (state, to) =
                        (chart.name_of(state).into(), chart.name_target(to).to_string());
                    self.changes.push(Change::TimerStarted { state, to });
                }
            }
        }
    }

    /// A spent `after` comes back only if a reload moves it into the future.
    fn still_spent(&self, plan: Plan) -> Option<(Owner, Target<StateId>)> {
        let Plan::Spent { state: old_state, to: old_to } = plan else { return None };
        let (owner, to) =
            (self.namesake(old_state)?.owner(), old_to.try_map(|to| self.namesake(to))?);
        let delay = |chart, owner, to| soonest_after(chart, owner, to).map(|(delay, _)| delay);
        let is_retimed = self.old_chart.is_some_and(|old_chart| {
            delay(old_chart, old_state.owner(), old_to) != delay(&self.run.chart, owner, to)
        });
        let is_ahead = self.declared_timer(owner, to).is_some_and(|it| it.nanos_left > 0);
        (!(is_retimed && is_ahead)).then_some((owner, to))
    }

    /// The timer with a fixed delay that `owner` declares to this target, had it run since the entry.
    fn declared_timer(&self, owner: Owner, to: Target<StateId>) -> Option<FittedTimer> {
        let (delay, rule) = soonest_after(&self.run.chart, owner, to)?;
        let nanos_left = i128::from(delay) - i128::from(self.run.visit(owner.state()?).nanos);
        Some(FittedTimer {
            nanos_left,
            owner,
            to,
            rule: Some(rule),
            has_waited: false,
            was_due: false,
        })
    }

    pub(super) fn place_plans(&mut self) {
        for &plan in &self.part.plans {
            match plan {
                Plan::Queued { to, lasts, .. } => {
                    if self.place_queued(to, lasts).is_none() {
                        self.changes.push(Change::QueuedDropped { to: self.saved.name(to).into() });
                    }
                }
                Plan::Sequence { owner, place } => {
                    if let Some(owner) = self.kept_owner(owner, "a sequence") {
                        self.run.set_place(owner, place);
                    }
                }
                Plan::Owed { owner, hook } => {
                    let what =
                        if hook == Owed::Enter { "an entry to come" } else { "a resume to come" };
                    if let Some(owner) = self.kept_owner(owner, what) {
                        self.run.owe(owner, hook);
                    }
                }
                Plan::Cooldown { state, nanos_left } => {
                    if self.place_cooldown(state, nanos_left).is_none() {
                        self.changes
                            .push(Change::CooldownDropped { state: self.saved.name(state).into() });
                    }
                }
                Plan::Spent { .. } | Plan::Unset { .. } => {}
            }
        }
    }

    /// Of two states that an alias has made one, the longer cooldown is kept.
    fn place_cooldown(&mut self, saved: StateId, nanos_left: u64) -> Option<()> {
        let (name, state) = (self.saved.name(saved), self.find(saved)?);
        self.run.chart.cooldown_cell(state)?;
        let longer = nanos_left.max(self.run.cooldown_left(state));
        self.require(
            self.run.is_running(),
            format_args!("`{name}` is cooling and nothing is active"),
        )
        .then(|| self.run.start_cooldown(state, longer))
    }

    fn place_queued(&mut self, saved: StateId, lasts: Option<u64>) -> Option<()> {
        let (name, target) = (self.saved.name(saved), self.find(saved)?);
        let route = self.run.route(target);
        self.require(route.is_some(), format_args!("`{name}` is queued and nothing is active"));
        let exited = route?.exited;
        let is_within = self.run.chart.contains(self.top, exited);
        self.require(is_within, format_args!("`{name}` is queued by no paused state"))
            .then_some(())?;
        let is_free = self.run.plans(exited.owner()).is_none_or(|plans| plans.queued.is_none());
        let chart = self.run.chart.clone();
        self.require(is_free, format_args!("`{}` has two queued states", chart.name_of(exited)))
            .then(|| self.run.queue(exited, self.run.to_queue(target, lasts, None)))
    }

    /// The owner of `what`, if its visit goes on.
    fn kept_owner(&mut self, saved: Owner, what: &str) -> Option<Owner> {
        let (who, owner) = (Who(self.saved.name_of(saved)), self.find_owner(saved)?);
        let (is_kept, needed) = match owner {
            Owner::Root => (self.run.global != Global::Off, "enabled"),
            Owner::State(state) => (self.kept.contains(&state), "active"),
        };
        self.require(is_kept, format_args!("{who} has {what} and is not {needed}")).then_some(owner)
    }
}

/// Of the `after`s of `owner` with a fixed delay, the one that reaches `to` first, and that delay.
fn soonest_after<E: FsmKey>(
    chart: &Chart<E>,
    owner: Owner,
    to: Target<StateId>,
) -> Option<(u64, RuleId)> {
    let rules = chart.declared_timers(owner).filter(|&(_, target)| target == to);
    let fixed =
        rules.filter_map(|(rule, _)| Some((chart.fixed_delay(DelayId::After(rule))?, rule)));
    fixed.min_by_key(|&(delay, _)| delay)
}

/// The first `after` from `owner` to `to` whose delay is computed.
fn computed_after<E: FsmKey>(
    chart: &Chart<E>,
    owner: Owner,
    to: Target<StateId>,
) -> Option<RuleId> {
    let mut rules = chart.declared_timers(owner).filter(|&(_, target)| target == to);
    rules.find_map(|(rule, _)| chart.fixed_delay(DelayId::After(rule)).is_none().then_some(rule))
}
