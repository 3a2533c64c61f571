//! Fitting timers, queued states, the places of sequences, and cooldowns.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Fit;
use super::heirs::Heirs;
use crate::base::id::{DelayId, Owner, Purpose, RuleId, StateId};
use crate::base::time::Moment;
use crate::chart::Chart;
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::run::visit::{Owed, Place, Queued, Timer};
use crate::run::{Global, RunningTimer};
use crate::save::record::saved::{Kind, SavedPlan};
use crate::save::record::{Change, Role, Who};

impl<'a, E: FsmEnum> Fit<'a, E> {
    pub(super) fn place_timers(&mut self) {
        // Those that were due keep their order, since a save does not say for how long.
        let (mut were_due, mut others, heirs) = (Vec::new(), Vec::new(), &self.find_heirs());
        for plan in self.plans.iter().filter(|plan| plan.kind.is_timer()) {
            let Some(to) = plan.target() else { continue };
            let Some(mut it) = self.fit_timer(plan, to, heirs) else {
                let owner = plan.owner.as_deref().map(String::from);
                self.changes.push(Change::TimerDropped { owner, to: to.to_string() });
                continue;
            };
            it.timer.has_waited =
                plan.kind == Kind::WaitingAfter && it.nanos_left() <= self.run.chart.slack();
            let was_due = it.timer.has_waited || (plan.nanos == 0 && it.nanos_left() == 0);
            if was_due { were_due.push(it) } else { others.push(it) }
        }
        // Version 1 cannot tell an `after` that is new from one that is spent.
        if !self.is_version_1 {
            let new = self.new_timers(were_due.iter().chain(&others), heirs);
            others.extend(new);
        }
        others.sort_by_key(|it| it.ahead);
        for it @ RunningTimer { owner, timer, .. } in were_due.into_iter().chain(others) {
            let due = self.run.now_of(owner).plus(it.nanos_left());
            self.run.set_timer(owner, Timer { due, ..timer });
        }
    }

    /// A timer keeps the time it had left, except that a reload retimes those with a fixed delay.
    fn fit_timer(
        &mut self,
        plan: &'a SavedPlan,
        saved_to: Target<&'a str>,
        heirs: &Heirs<'a>,
    ) -> Option<RunningTimer> {
        let owner = self.kept_owner(plan, "a timer")?;
        let (to, now) = (saved_to.try_map(|name| self.find(name))?, self.run.now_of(owner));
        let to = match to {
            Target::Undecided(_) if plan.kind == Kind::Timer => return None,
            Target::Undecided(_) => *heirs.get(&(owner.state()?, saved_to))?,
            _ => to,
        };
        if let (Kind::Timer, Some(state), Some(name)) = (plan.kind, to.state(), plan.to.as_deref())
        {
            let fields = self.fields_of(state, plan.owner.as_deref(), Role::Timer(name))?;
            self.run.hold(owner, Purpose::Timer(state), fields);
        }
        let running =
            |rule| RunningTimer::new(owner, Timer::new(to, now.plus(plan.nanos), rule), now);
        let (declared, computed) =
            (self.declared_timer(owner, to), computed_after(&self.run.chart, owner, to));
        let was_fixed = |old: &Chart<E>| {
            let (owner, to) =
                (old.id_named(plan.owner.as_deref()?)?, saved_to.try_map(|it| old.id_named(it))?);
            computed_after(old, owner.owner(), to).is_none().then_some(())
        };
        match plan.kind {
            Kind::Timer if self.is_version_1 => Some(running(
                declared.filter(|it| it.nanos_left() == plan.nanos).and_then(|it| it.timer.rule),
            )),
            Kind::Timer => Some(running(None)),
            // It is drawn now, as a new one would be.
            _ if self.old_chart.and_then(was_fixed).is_some() && declared.is_none() => None,
            _ if computed.is_some() => Some(running(computed)),
            _ if self.old_chart.is_some() => declared,
            _ => Some(running(declared?.timer.rule)),
        }
    }

    /// The timer of each `after` that the save knows nothing of.
    fn new_timers<'t>(
        &mut self,
        fitted: impl Iterator<Item = &'t RunningTimer>,
        heirs: &Heirs<'a>,
    ) -> Vec<RunningTimer> {
        let running =
            fitted.filter(|it| it.timer.rule.is_some()).map(|it| (it.owner, it.timer.target));
        let of_kind = |kind| self.plans.iter().filter(move |plan| plan.kind == kind);
        let spent = of_kind(Kind::Spent).filter_map(|plan| {
            let state = self.namesake(plan.owner.as_deref()?)?;
            Some((state.owner(), *heirs.get(&(state, plan.target()?))?))
        });
        let mut known: BTreeSet<_> = running.chain(spent).collect();
        let unentered =
            of_kind(Kind::Unentered).filter_map(|plan| self.namesake(plan.owner.as_deref()?));
        let (chart, mut timers) = (&self.run.chart.clone(), Vec::new());
        for &state in self.kept.difference(&unentered.collect()) {
            for (_, to) in chart.declared_timers(state.owner()) {
                if known.insert((state.owner(), to)) {
                    match computed_after(chart, state.owner(), to) {
                        Some(rule) => self.run.defer_timer(state, rule, to),
                        None => timers.extend(self.declared_timer(state.owner(), to)),
                    }
                    let (state, to) =
                        (chart.name_of(state).into(), chart.name_target(to).to_string());
                    self.changes.push(Change::TimerStarted { state, to });
                }
            }
        }
        timers
    }

    /// The timer with a fixed delay that `owner` declares to this target, had it run since the entry.
    fn declared_timer(&self, owner: Owner, to: Target<StateId>) -> Option<RunningTimer> {
        let (delay, rule) = soonest_after(&self.run.chart, owner, to)?;
        Some(RunningTimer::new(
            owner,
            Timer::new(to, Moment::ZERO.plus(delay), Some(rule)),
            self.run.now_of(owner),
        ))
    }

    pub(super) fn place_plans(&mut self) {
        for plan in self.plans {
            match (plan.kind, plan.owner.as_deref(), plan.to.as_deref()) {
                (Kind::Queued | Kind::QueuedFor, _, Some(to)) => {
                    let lasts = (plan.kind == Kind::QueuedFor).then_some(plan.nanos);
                    if self.place_queued(to, lasts).is_none() {
                        self.changes.push(Change::QueuedDropped { to: to.into() });
                    }
                }
                (Kind::Sequence | Kind::PushingSequence, ..) => {
                    if let Some(owner) = self.kept_owner(plan, "a sequence") {
                        let (since, has_pushed) = (
                            self.run.now_of(owner).minus(plan.nanos),
                            plan.kind == Kind::PushingSequence,
                        );
                        let place = Place { step: plan.number, has_pushed, ..Place::first(since) };
                        self.run.set_place(owner, place);
                    }
                }
                (Kind::Steps, ..) => {
                    if let Some(owner) = self.kept_owner(plan, "a sequence")
                        && let Some(place) = self.run.place(owner)
                    {
                        self.run.set_place(owner, Place { list: plan.number, ..place });
                    }
                }
                (Kind::Unentered, ..) => self.place_owed(plan, Owed::Enter, "an entry to come"),
                (Kind::Unresumed, ..) => self.place_owed(plan, Owed::Resume, "a resume to come"),
                (Kind::Cooldown, Some(state), _)
                    if self.place_cooldown(state, plan.nanos).is_none() =>
                {
                    self.changes.push(Change::CooldownDropped { state: state.into() });
                }
                _ => {}
            }
        }
    }

    fn place_owed(&mut self, plan: &SavedPlan, hook: Owed, what: &str) {
        if let Some(owner) = self.kept_owner(plan, what) {
            self.run.owe(owner, hook);
        }
    }

    /// Of two states that an alias has made one, the longer cooldown is kept.
    fn place_cooldown(&mut self, name: &str, nanos_left: u64) -> Option<()> {
        let state = self.find(name)?;
        self.run.chart.cooldown_cell(state)?;
        let longer = nanos_left.max(self.run.cooldown_left(state));
        self.require(
            self.run.is_running(),
            format_args!("`{name}` is cooling and nothing is active"),
        )
        .then(|| self.run.start_cooldown(state, longer))
    }

    fn place_queued(&mut self, name: &'a str, lasts: Option<u64>) -> Option<()> {
        let target = self.find(name)?;
        let route = self.run.route(target);
        self.require(route.is_some(), format_args!("`{name}` is queued and nothing is active"));
        let exited = route?.exited;
        let is_within = self.run.chart.contains(self.top, exited);
        self.require(is_within, format_args!("`{name}` is queued by no paused state"))
            .then_some(())?;
        let (is_free, chart) = (self.run.queued_on(exited, 0).is_none(), self.run.chart.clone());
        self.require(is_free, format_args!("`{}` has two queued states", chart.name_of(exited)))
            .then_some(())?;
        let fields = self.queued_fields(target, name)?;
        self.run.queue(exited, Queued::new(target, lasts, None), fields);
        Some(())
    }

    /// The owner of `plan`, which is `what`, if its visit goes on.
    fn kept_owner(&mut self, plan: &SavedPlan, what: &str) -> Option<Owner> {
        let (who, owner) = (Who(plan.owner.as_deref()), self.find_owner(plan.owner.as_deref())?);
        let (is_kept, needed) = match owner {
            Owner::Root => (self.run.global != Global::Off, "enabled"),
            Owner::State(state) => (self.kept.contains(&state), "active"),
        };
        self.require(is_kept, format_args!("{who} has {what} and is not {needed}")).then_some(owner)
    }
}

/// Of the `after`s of `owner` with a fixed delay, the one that reaches `to` first, and that delay.
fn soonest_after<E: FsmEnum>(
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
fn computed_after<E: FsmEnum>(
    chart: &Chart<E>,
    owner: Owner,
    to: Target<StateId>,
) -> Option<RuleId> {
    let mut rules = chart.declared_timers(owner).filter(|&(_, target)| target == to);
    rules.find_map(|(rule, _)| chart.fixed_delay(DelayId::After(rule)).is_none().then_some(rule))
}
