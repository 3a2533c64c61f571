//! A state that runs another machine.

mod runs;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::time::Duration;

use self::runs::{Ids, Inner, Phase, Runs};
use super::forward_hooks;
use crate::base::hook::{Handled, Hook};
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::observe::{FsmObserver, FsmView, Relay};
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};
use crate::state_set::{BoxedStates, FsmStateSet};

type Ctx<'a, E> = <E as FsmEnum>::Context<'a>;

/// A state of `E` that runs a machine of `I`, so that one such machine can serve many characters.
///
/// The inner machine starts on entry, gets every kind of update, is paused and resumed with its state, and
/// stops on exit. If the two have one message type, it hears all that its state does; otherwise see
/// [`messages`](Self::messages). Its errors come back as [`Failed`](FsmError::Failed).
///
/// It has ended when it stops by itself, or enters a top-level `final` state. Its state then goes where
/// [`ends`](Self::ends) says, or calls [`finish`](FsmControl::finish) if there is a `done`, or else rests.
///
/// Snapshots hold it, and the outer machine's [view](FsmView::inner_states) and
/// [observer](crate::observe::FsmEvent::Inner) see its states by name. It is made with its state, so a
/// machine cannot contain itself.
///
/// ```
/// use fsm_core::prelude::*;
///
/// struct Arms { swings: u32 }
/// struct Body { arms: Arms }
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = Arms, state = ())]
/// enum Combat { Guard, Swing }
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = Body, state = ())]
/// enum Knight {
///     #[fsm(state = SubMachine::<Knight, Combat>::new(|body| &mut body.arms), done = Patrol)]
///     Fight,
///     Patrol,
/// }
///
/// let mut fsm = FsmManager::<Knight>::new();
/// fsm.start(&mut Body { arms: Arms { swings: 0 } })?;
/// assert_eq!(fsm.view().to_string(), "Fight for 0ns\n  Combat::Guard");
/// # Ok::<(), FsmError<Knight>>(())
/// ```
#[must_use = "register it with `add_state`"]
pub struct SubMachine<E: FsmEnum, I: FsmEnum, S = BoxedStates<I>, O = ()> {
    wiring: Wiring<E, I>,
    runs: Runs<I, S, O>,
}

struct Wiring<E: FsmEnum, I: FsmEnum> {
    lend: Box<Lend<E, I>>,
    /// Without one, a message passes in as it is if it has the inner machine's type.
    convert: Option<Box<Convert<E, I>>>,
    ends: Box<dyn Fn(I) -> Option<E> + Send + Sync>,
    can_exit: Box<Guard<E, I>>,
    ids: Option<Ids<I::__Value>>,
}

type Lend<E, I> = dyn Fn(&mut Ctx<'_, E>, &mut dyn FnMut(&mut Ctx<'_, I>)) + Send + Sync;
type Convert<E, I> =
    dyn Fn(&<E as FsmEnum>::Message) -> Option<<I as FsmEnum>::Message> + Send + Sync;
type Guard<E, I> = dyn Fn(&Ctx<'_, E>, FsmView<'_, I>) -> bool + Send + Sync;

/// A closure that finds the inner context within the outer. As parameters, the two borrows imply that the
/// contexts outlive them, which lets `|frame| frame` compile when the context itself borrows.
pub trait Project<
    'r,
    'c,
    E: FsmEnum,
    I: FsmEnum,
    From = &'r mut Ctx<'c, E>,
    To = &'r mut Ctx<'c, I>,
>: Fn(From) -> To
{
}

impl<'r, 'c, E: FsmEnum, I: FsmEnum, F> Project<'r, 'c, E, I> for F where
    F: Fn(&'r mut Ctx<'c, E>) -> &'r mut Ctx<'c, I>
{
}

impl<E: FsmEnum, I: FsmEnum> SubMachine<E, I> {
    /// Runs `FsmManager::<I>::new()` on a part of the outer context, or on all of it: `|body| &mut body.arms`.
    pub fn new<F>(project: F) -> Self
    where
        F: for<'r, 'c> Project<'r, 'c, E, I> + Send + Sync + 'static,
    {
        Self::with_lend(Box::new(move |ctx, call| call(project(ctx))))
    }

    /// The same, for an inner context that is put together from borrows of the outer:
    /// `|frame| Duel { me: &mut frame.knight, foe: frame.player }`.
    pub fn lending<F>(lend: F) -> Self
    where
        F: for<'r, 'c> Fn(&'r mut Ctx<'c, E>) -> Ctx<'r, I> + Send + Sync + 'static,
        for<'r> Ctx<'r, I>: Sized,
    {
        Self::with_lend(Box::new(move |ctx, call| call(&mut lend(ctx))))
    }

    fn with_lend(lend: Box<Lend<E, I>>) -> Self {
        let wiring = Wiring {
            lend,
            convert: None,
            ends: Box::new(|_| None),
            can_exit: Box::new(|_, _| true),
            ids: None,
        };
        Self::with(FsmManager::new, wiring)
    }
}

impl<E: FsmEnum, I: FsmEnum, S, O> SubMachine<E, I, S, O> {
    /// Runs a manager of your own making, such as `move || brain.agent()`. `make` is called now, and
    /// again for each visit that is pushed over another.
    pub fn manager<T, P>(
        self,
        make: impl Fn() -> FsmManager<I, T, P> + Send + Sync + 'static,
    ) -> SubMachine<E, I, T, P> {
        SubMachine::with(make, self.wiring)
    }

    /// Offers the inner machine each message that `convert` turns into one of its own. If that goes unhandled,
    /// the outer message goes on. The inner states' first `on_enter` sees the `message()` that entered this
    /// state, converted in the same way.
    pub fn messages(
        mut self,
        convert: impl Fn(&E::Message) -> Option<I::Message> + Send + Sync + 'static,
    ) -> Self {
        self.wiring.convert = Some(Box::new(convert));
        self
    }

    /// Says where each top-level `final` state of the inner machine leads; `None` means the `done`. As with
    /// [`finish`](FsmControl::finish), a queued state is not lost.
    ///
    /// ```
    /// # use fsm_core::prelude::*;
    /// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// # enum Thief { Pick, Loot }
    /// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// # enum Lock { Shut, #[fsm(final)] Open, #[fsm(final)] Jammed }
    /// let pick = SubMachine::<Thief, Lock>::new(|ctx| ctx).ends(|last| match last {
    ///     Lock::Open => Some(Thief::Loot),
    ///     _ => None,
    /// });
    /// ```
    pub fn ends(mut self, leads_to: impl Fn(I) -> Option<E> + Send + Sync + 'static) -> Self {
        self.wiring.ends = Box::new(leads_to);
        self
    }

    /// Holds up a [queued](FsmControl::queue_state) exit, for as long as the inner machine has not ended and this is
    /// false: `|_, combat| combat.is_in(Combat::Guard)`.
    pub fn exit_guard(
        mut self,
        can_exit: impl Fn(&Ctx<'_, E>, FsmView<'_, I>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.wiring.can_exit = Box::new(can_exit);
        self
    }

    /// Shows `note` the inner machine's values in a save, and lends them to `mend` after a restore.
    #[doc(hidden)]
    pub fn __with_ids(
        mut self,
        note: fn(Vec<I::__Value>, &mut Saver<'_>),
        mend: fn(Vec<&mut I::__Value>, &mut Restorer<'_>),
    ) -> Self {
        self.wiring.ids = Some(Ids { note, mend });
        self
    }

    /// The manager of the latest visit, which is stopped if there is none. Its own observer is the first of the pair.
    #[must_use]
    pub fn get(&self) -> &FsmManager<I, S, (O, Relay)> {
        &self.runs.latest().manager
    }

    /// The manager of each visit, or the stopped one. The outer machine sees a change at this state's next hook.
    /// If they are moved onto another brain, later visits have that brain too.
    pub fn managers_mut(&mut self) -> impl Iterator<Item = &mut FsmManager<I, S, (O, Relay)>> {
        self.runs.all_mut().map(|run| &mut run.manager)
    }

    fn with(
        make: impl Fn() -> FsmManager<I, S, O> + Send + Sync + 'static,
        wiring: Wiring<E, I>,
    ) -> Self {
        Self { wiring, runs: Runs::new(Box::new(make)) }
    }

    /// The inner manager, unless it has ended.
    fn running(&self, fsm: &FsmControl<'_, E>) -> Option<&Inner<I, S, O>> {
        let manager = &self.runs.get(fsm.visit_depth())?.manager;
        (manager.is_running() && manager.last_state().is_none()).then_some(manager)
    }
}

impl<E: FsmEnum, I: FsmEnum, S: FsmStateSet<Key = I>, O: FsmObserver<I>> SubMachine<E, I, S, O> {
    /// Makes one call of the inner manager. Gives `None` if that fails.
    fn call<T>(
        &mut self,
        ctx: &mut Ctx<'_, E>,
        fsm: &mut FsmControl<'_, E>,
        call: impl FnOnce(&mut Inner<I, S, O>, &mut Ctx<'_, I>) -> Result<T, FsmError<I>>,
    ) -> Option<T> {
        let manager = &mut self.runs.at(fsm.visit_depth()).manager;
        // Only this state can start it, so the game is not to be told to.
        manager.machine.run.note_use();
        manager.machine.observer.1.is_inspected = fsm.run.wants_inner_facts();
        let (mut call, mut result) = (Some(call), None);
        (self.wiring.lend)(ctx, &mut |ctx| result = call.take().map(|call| call(manager, ctx)));
        fsm.relay(manager);
        result?.map_err(|error| fsm.fail(error)).ok()
    }

    /// Runs `work` with `message` as the inner machine hears it, if it does.
    fn hearing<T>(
        &mut self,
        message: Option<&E::Message>,
        work: impl FnOnce(&mut Self, Option<&I::Message>) -> T,
    ) -> T {
        match self.wiring.convert.as_ref().map(|convert| message.and_then(convert)) {
            Some(converted) => work(self, converted.as_ref()),
            None => work(self, message.and_then(|it| <dyn Any>::downcast_ref(it))),
        }
    }

    /// Has the inner machine do as its state does in `hook`, and says whether that went well.
    fn follow(&mut self, hook: Hook, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) -> bool {
        self.hearing(fsm.message(), |this, message| {
            this.call(ctx, fsm, |manager, ctx| manager.follow(hook, ctx, message)).is_some()
        })
    }

    fn start(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        let run = self.runs.at(fsm.visit_depth());
        // One that cannot start, or panics on the way, has not come to its end.
        (run.phase, run.reached) = (Phase::Resting, fsm.now().minus(fsm.head_start()));
        let has_started = self.follow(Hook::Enter, ctx, fsm);
        let run = self.runs.at(fsm.visit_depth());
        if has_started || run.manager.is_running() {
            run.phase = Phase::Started;
        }
    }

    fn finish_if_ended(&mut self, fsm: &mut FsmControl<'_, E>) {
        let run = self.runs.at(fsm.visit_depth());
        let last = run.manager.last_state();
        if run.manager.is_running() && last.is_none() {
            // A final state's own rules can leave it.
            run.phase = Phase::Started;
        } else if run.phase == Phase::Started {
            run.phase = Phase::Resting;
            match last.and_then(&self.wiring.ends) {
                Some(key) => fsm.finish_to(key),
                None => fsm.finish_if_anywhere(),
            }
        }
    }

    fn update<H: HookType>(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        if self.runs.at(fsm.visit_depth()).phase == Phase::Unstarted {
            self.start(ctx, fsm);
        }
        let (run, mut dt) = (self.runs.at(fsm.visit_depth()), fsm.dt());
        let is_clock = fsm.chart().is_clock(H::HOOK) && fsm.own_state().is_some();
        if is_clock {
            let lag = fsm.now().minus(fsm.overrun()).since(run.reached);
            (dt, run.reached) = (Duration::from_nanos(lag), run.reached.plus(lag));
        }
        self.call(ctx, fsm, |manager, ctx| match H::HOOK {
            Hook::FixedUpdate => manager.fixed_update(ctx, dt),
            Hook::LateUpdate => manager.late_update(ctx, dt),
            _ => manager.update(ctx, dt),
        });
        self.finish_if_ended(fsm);
        if is_clock && fsm.has_requested() {
            // It ended when its last final state was entered.
            let (view, run) = (self.runs.latest().manager.view(), self.runs.latest());
            let ended = view
                .active_states()
                .filter_map(|it| view.time_in(it.to_key()))
                .min()
                .unwrap_or_default();
            let overdue =
                ended.min(dt).saturating_add(Duration::from_nanos(fsm.now().since(run.reached)));
            fsm.carry_time(overdue.min(fsm.dt()));
        }
    }
}

impl<E: FsmEnum, I: FsmEnum, S, O> FsmState<E> for SubMachine<E, I, S, O>
where
    S: FsmStateSet<Key = I> + 'static,
    O: FsmObserver<I> + 'static,
{
    forward_hooks!(update: on_update Update, on_fixed_update FixedUpdate, on_late_update LateUpdate);

    fn on_enter(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        self.start(ctx, fsm);
        self.finish_if_ended(fsm);
    }

    fn on_exit(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        self.follow(Hook::Exit, ctx, fsm);
        self.runs.end(fsm.visit_depth());
    }

    fn on_pause(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        self.follow(Hook::Pause, ctx, fsm);
    }

    fn on_resume(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        self.follow(Hook::Resume, ctx, fsm);
        self.finish_if_ended(fsm);
    }

    fn on_message(
        &mut self,
        ctx: &mut Ctx<'_, E>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        self.hearing(Some(message), |this, message| {
            let Some(message) = message else { return Handled::No };
            let handled = this.call(ctx, fsm, |manager, ctx| manager.send_ref(ctx, message));
            this.finish_if_ended(fsm);
            // An error shows that something in there has acted on it.
            handled.unwrap_or(Handled::Yes)
        })
    }

    fn can_exit(&self, ctx: &Ctx<'_, E>, fsm: &FsmControl<'_, E>) -> bool {
        self.running(fsm).is_none_or(|manager| (self.wiring.can_exit)(ctx, manager.view()))
    }

    fn waits_for(&self, _: &Ctx<'_, E>, fsm: &FsmControl<'_, E>) -> Option<String> {
        let (manager, chart) = self.running(fsm).map(|manager| (manager, manager.chart()))?;
        let leaves: Vec<_> = manager.active_leaves().map(|leaf| chart.name(leaf)).collect();
        Some(format!("the end of {}, which is in {}", chart.title(), leaves.join(", ")))
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        self.runs.save(save, self.wiring.ids.as_ref());
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        self.runs.restore(save, self.wiring.ids.as_ref());
    }
}

impl<E: FsmEnum, I: FsmEnum, S, O> fmt::Debug for SubMachine<E, I, S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SubMachine").field(&self.get().view()).finish()
    }
}
