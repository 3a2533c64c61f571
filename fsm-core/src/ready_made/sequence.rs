//! A state written as a list of steps.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::overlay::{Role, StateClosure};
use super::{FnState, forward_hooks};
use crate::base::hook::Handled;
use crate::base::time::nanos;
use crate::chart::key::FsmEnum;
use crate::run::visit::Place;
use crate::save::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};

/// The most laps that a loop makes up for in one tick. Time beyond them is dropped.
const LAP_LIMIT: u32 = 10_000;

/// A state written as a list of steps, whose place a snapshot can hold. For branches, nested loops and
/// locals there is `Script`.
///
/// It starts over on each entry, and goes as far as it can at once and on each tick of the clock.
/// Time left over from one wait counts toward the next, so its length does not drift with the frame
/// rate. A step that requests a transition is the last of its tick. After the last step it goes to its
/// state's own `done`. If the state has none, it stays.
///
/// A [queued](FsmControl::queue_state) exit waits for the sequence to end, and makes it leave its
/// loop at the next `repeat` or `each_tick`, so the steps after a loop are how it winds down. It cuts
/// no wait short, and one that a step has queued shows from the next tick.
///
/// Its place is kept in the visit, where snapshots find it; one state can therefore run only one
/// sequence. If a patch adds, removes or reorders steps, `restore` refuses a save that was made in mid-sequence.
/// `restore_fitted` reports it, and the sequence starts over.
///
/// ```
/// use fsm_core::prelude::*;
/// use std::time::Duration;
///
/// # struct Turret { shots: u32, deployed: bool }
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # #[fsm(context = Turret)]
/// # enum Mode { Firing }
/// let firing = Sequence::<Mode>::new()
///     .run(|turret, _| turret.deployed = true)
///     .wait(Duration::from_millis(500))
///     .begin_loop()
///     .run(|turret, _| turret.shots += 1)
///     .wait(Duration::from_millis(100))
///     .repeat()
///     // Only once an exit is queued:
///     .run(|turret, _| turret.deployed = false)
///     .wait(Duration::from_millis(300));
/// ```
#[must_use = "register it with `add_state`"]
pub struct Sequence<E: FsmEnum> {
    steps: Vec<Step<E>>,
    /// Where the next `repeat` goes back to.
    loop_start: u32,
    /// Of the kinds of its steps, in their order. Saves hold it. It is never zero.
    fingerprint: u32,
}

/// Each closure is kept as the one hook of a state that has its signature.
enum Step<E: FsmEnum> {
    Run(FnState<E>),
    EachTick(FnState<E>),
    Wait(u64),
    Until(FnState<E>),
    UntilMessage(FnState<E>),
    Repeat {
        start: u32,
        /// Whether a lap waits for time or for a message.
        waits: bool,
    },
    /// To this state, or else to `done`.
    Leave(Option<E>),
}

impl<E: FsmEnum> Sequence<E> {
    /// A sequence with no steps.
    pub fn new() -> Self {
        Self { steps: Vec::new(), loop_start: 0, fingerprint: 1 }
    }

    /// Runs a closure once.
    pub fn run<F>(self, action: F) -> Self
    where
        F: FnMut(&mut E::Context<'_>, &mut FsmControl<'_, E>) + StateClosure<E>,
    {
        self.then(Step::Run(FnState::new().replace_update(action)))
    }

    /// Runs a closure on every tick of the clock, until an exit is queued: a state's work, after a
    /// pause or before winding down.
    pub fn each_tick<F>(self, action: F) -> Self
    where
        F: FnMut(&mut E::Context<'_>, &mut FsmControl<'_, E>) + StateClosure<E>,
    {
        self.then(Step::EachTick(FnState::new().replace_update(action)))
    }

    /// Waits for this much game time.
    pub fn wait(self, time: Duration) -> Self {
        self.then(Step::Wait(nanos(time)))
    }

    /// Waits until a condition holds. It is asked at once, and then on each tick.
    pub fn wait_until<F>(self, condition: F) -> Self
    where
        F: Fn(&E::Context<'_>, &FsmControl<'_, E>) -> bool + StateClosure<E>,
    {
        self.then(Step::Until(FnState::new().replace_exit_guard(condition)))
    }

    /// Waits for a message that passes the test, and handles it. The steps that follow at once can
    /// read it through [`FsmControl::message`].
    ///
    /// After a step that pushes, it is offered the message that causes the pop: a dialog's answer.
    pub fn wait_for_message<F>(self, test: F) -> Self
    where
        F: Fn(&E::Message) -> bool + StateClosure<E>,
    {
        let role = Role::<E, F>::Message(|test, _, message, _, _| test(message).into());
        self.then(Step::UntilMessage(FnState::new().overlay(test, role)))
    }

    /// Marks where the next [`repeat`](Self::repeat) goes back to.
    pub fn begin_loop(mut self) -> Self {
        self.loop_start = u32::try_from(self.steps.len()).unwrap_or(u32::MAX);
        self
    }

    /// Goes back to the last [`begin_loop`](Self::begin_loop), or to the start; if an exit is
    /// queued, it goes on instead. A lap that waits for no time and no message ends the tick.
    ///
    /// For a fixed number of laps, add the steps that many times:
    /// `(0..3).fold(sequence, |it, _| it.run(fire).wait(pause))`.
    pub fn repeat(self) -> Self {
        let start = self.loop_start;
        let mut lap = self.steps.iter().skip(start as usize);
        let waits = lap.any(|step| matches!(step, Step::Wait(1..) | Step::UntilMessage(_)));
        self.then(Step::Repeat { start, waits })
    }

    /// As [`finish`](Self::finish), with `key` in place of the `done`.
    pub fn go_to(self, key: E) -> Self {
        self.then(Step::Leave(Some(key)))
    }

    /// Calls [`FsmControl::finish`], so a queued state is not lost.
    pub fn finish(self) -> Self {
        self.then(Step::Leave(None))
    }

    fn then(mut self, step: Step<E>) -> Self {
        let kind = match step {
            Step::Run(_) => 1,
            Step::EachTick(_) => 2,
            Step::Wait(_) => 3,
            Step::Until(_) => 4,
            Step::UntilMessage(_) => 5,
            Step::Repeat { .. } => 6,
            Step::Leave(_) => 7,
        };
        self.fingerprint = self.fingerprint.wrapping_mul(31).wrapping_add(kind).max(1);
        self.steps.push(step);
        self
    }

    /// The visit's place, unless that is in another list of steps.
    fn kept_place(&self, fsm: &FsmControl<'_, E>) -> Option<Place> {
        fsm.place().filter(|it| it.list == self.fingerprint || it.list == 0)
    }

    fn place(&self, fsm: &FsmControl<'_, E>) -> Place {
        self.kept_place(fsm).unwrap_or_else(|| Place::first(fsm.now()))
    }

    fn tick<H: HookType>(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if !fsm.chart().is_clock(H::HOOK) {
            return;
        }
        if let Some(place @ Place { has_pushed: false, .. }) = self.kept_place(fsm)
            && let Some(&Step::Wait(time)) = self.step(place)
            && fsm.now() < place.since.plus(time - fsm.chart().slack_of_wait(time))
        {
            // Most ticks end here.
            return;
        }
        let mut place = self.place(fsm);
        // Time passes only for a sequence that was not held up by something other than a wait.
        if let None | Some(Step::EachTick(_) | Step::Until(_) | Step::UntilMessage(_)) =
            self.step(place)
        {
            place.since = fsm.now();
        }
        self.advance(place, Wake::Tick, ctx, fsm);
    }

    fn step(&self, place: Place) -> Option<&Step<E>> {
        self.steps.get(place.step as usize)
    }

    /// Takes steps from `place`, each from the moment at which the one before it ended.
    #[inline(never)]
    fn advance(
        &mut self,
        mut place: Place,
        wake: Wake,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) {
        let (resumed_at, now, mut laps) = (place.step, fsm.now(), 0);
        let keeps_time = loop {
            let is_leaving = fsm.queued_state().is_some();
            let is_over = place.step as usize == self.steps.len()
                && !matches!(self.steps.last(), Some(Step::Leave(_)));
            match self.steps.get_mut(place.step as usize) {
                None if is_over && fsm.has_own_done() => fsm.finish(),
                None | Some(Step::UntilMessage(_)) => break false,
                Some(Step::Wait(time))
                    if now.minus(fsm.overrun()).since(place.since)
                        < *time - fsm.chart().slack_of_wait(*time) =>
                {
                    break true;
                }
                Some(Step::Wait(time)) => place.since = place.since.plus(*time).min(now),
                Some(Step::Run(action)) => action.on_update(ctx, fsm),
                Some(Step::EachTick(action)) if !is_leaving => {
                    if wake == Wake::Tick {
                        action.on_update(ctx, fsm);
                    }
                    break false;
                }
                Some(Step::Until(condition)) if !condition.can_exit(ctx, fsm) => break false,
                Some(Step::Repeat { start, waits }) => {
                    if !*waits {
                        place.since = now;
                    }
                    if !is_leaving {
                        // A lap that ended in a request belongs to an earlier tick.
                        let is_old = laps == 0 && place.step == resumed_at && wake == Wake::Tick;
                        (place.step, laps) = (*start, laps + 1);
                        if !(*waits || is_old) || laps == LAP_LIMIT {
                            break false;
                        }
                        continue;
                    }
                }
                Some(Step::Leave(Some(key))) => fsm.finish_to(*key),
                Some(Step::Leave(None)) => fsm.finish(),
                Some(Step::EachTick(_) | Step::Until(_)) => {}
            }
            place.step += 1;
            if fsm.has_requested() {
                fsm.carry_time(Duration::from_nanos(now.since(place.since)));
                break true;
            }
        };
        let since = if keeps_time { place.since } else { now };
        fsm.set_place(Place {
            since,
            has_pushed: fsm.has_pushed(),
            list: self.fingerprint,
            ..place
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wake {
    Entry,
    Tick,
    Message,
}

impl<E: FsmEnum> FsmState<E> for Sequence<E> {
    forward_hooks!(tick: on_update Update, on_fixed_update FixedUpdate);

    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let place = Place::first(fsm.now().minus(fsm.head_start()));
        self.advance(place, Wake::Entry, ctx, fsm);
    }

    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let place = self.place(fsm);
        let next_wait =
            self.steps.iter().skip(place.step as usize).find(|it| !matches!(it, Step::Run(_)));
        if let (true, Some(answer), Some(Step::UntilMessage(_))) =
            (place.has_pushed, fsm.message(), next_wait)
        {
            self.advance(place, Wake::Message, ctx, fsm);
            if !fsm.has_requested() {
                self.on_message(ctx, answer, fsm);
            }
        }
    }

    fn on_message(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        let place @ Place { step, .. } = self.place(fsm);
        let Some(Step::UntilMessage(test)) = self.steps.get_mut(step as usize) else {
            return Handled::No;
        };
        let handled = test.on_message(ctx, message, fsm);
        if handled == Handled::Yes {
            self.advance(
                Place { step: step + 1, since: fsm.now(), ..place },
                Wake::Message,
                ctx,
                fsm,
            );
        }
        handled
    }

    fn can_exit(&self, _: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        matches!(self.step(self.place(fsm)), None | Some(Step::Leave(_)))
    }

    fn waits_for(&self, _: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        let place = self.place(fsm);
        let what = match self.step(place)? {
            Step::Wait(time) => &format!(
                "{:?} more",
                Duration::from_nanos(place.since.plus(*time).since(fsm.now()))
            ),
            Step::Until(_) => "its condition",
            Step::UntilMessage(_) => "a message",
            Step::EachTick(_) if fsm.queued_state().is_none() => "an exit to be queued",
            _ => "the next tick",
        };
        Some(format!("{what}, at step {} of {}", place.step + 1, self.steps.len()))
    }

    /// Its place is part of its visit, so only its closures can hold more.
    fn on_save(&self, save: &mut Saver<'_>) {
        for step in &self.steps {
            if let Step::Run(it) | Step::EachTick(it) | Step::Until(it) | Step::UntilMessage(it) =
                step
            {
                it.on_save(save);
            }
        }
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        for depth in save.visits() {
            save.of_visit(depth).get_bytes(Place::LIST, |saved| {
                let is_same = saved == self.fingerprint.to_le_bytes();
                is_same
                    .then_some(())
                    .ok_or("the sequence has other steps now, and has to start over")
            });
        }
    }
}

impl<E: FsmEnum> Default for Sequence<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: FsmEnum> fmt::Debug for Sequence<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Sequence(..)")
    }
}
