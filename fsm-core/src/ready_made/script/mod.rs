//! A state written as an `async` block.

mod cue;
mod player;
mod stage;

use alloc::boxed::Box;
use alloc::string::String;
use core::error::Error;
use core::fmt;
use core::mem::forget;
use core::task::Poll;
use core::time::Duration;
use std::sync::{Mutex, PoisonError};

pub use self::cue::{Cue, CueStep};
use self::player::{Body, Player};
use self::stage::Bookmark;
use super::forward_hooks;
use crate::base::hook::Handled;
use crate::base::per_visit::PerVisit;
use crate::base::time::nanos;
use crate::base::tuning::out_of_line;
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};

/// A state written as an `async` block: a coroutine, with loops, branches, locals and calls.
///
/// It starts on each entry, goes on at each tick of the clock, and is dropped on exit. At its end it calls
/// [`finish`](FsmControl::finish) if there is a `done`, and otherwise rests. A
/// [queued](FsmControl::queue_state) exit waits for that end.
///
/// Beside the steps of its [`Cue`], a script can await other futures. Each is polled at once, and
/// then on each tick. A script needs no async runtime and provides none, so it cannot await a
/// future that needs one: tokio's `sleep` panics. Use [`Cue::wait`] to wait.
///
/// A future cannot be saved, so a machine with a script has [partial](crate::Snapshot::check) snapshots. Mark the variant
/// `#[fsm(unsaved)]` if the script may start again after a restore. It can then skip to its last [`mark`](Cue::mark).
/// Rollback games use a [`Sequence`](crate::Sequence).
///
/// ```
/// use fsm_core::prelude::*;
/// use std::time::Duration;
///
/// # struct Ogre { health: u32, shots: u32, landed: bool }
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # #[fsm(context = Ogre)]
/// # enum Boss { Volley }
/// let volley = Script::<Boss>::new(async |cue| {
///     let shots = cue.run(|ogre, _| if ogre.health < 10 { 5 } else { 3 }).await;
///     for _ in 0..shots {
///         cue.run(|ogre, _| ogre.shots += 1).await;
///         cue.wait(Duration::from_millis(250)).await;
///     }
///     cue.wait_until(|ogre| ogre.landed).await;
/// });
/// ```
#[must_use = "register it with `add_state`"]
pub struct Script<E: FsmEnum> {
    /// Never locked: it only makes the manager `Sync`.
    begin: Mutex<Box<Begin<E>>>,
    visits: PerVisit<Progress<E>>,
    on_error: Option<E>,
}

type Begin<E> = dyn FnMut(Cue<E>) -> Body + Send;

/// How far one visit has come with the script.
enum Progress<E: FsmEnum> {
    /// It starts again in its next hook.
    Restored(Bookmark),
    Playing(Player<E>),
    /// It had reached its end in an older save, and finishes at its next tick.
    Ending,
    Resting,
}

/// The names of its values in a snapshot. It has an end, or else a mark and perhaps a wait.
const MARK: &str = "script mark";
const WAITED: &str = "script waited";
const TIME: &str = "script time";
const PUSHED: &str = "script pushed";
const END: &str = "script end";

impl<E: FsmEnum> Script<E> {
    /// A script with this body, which is cloned for each entry.
    pub fn new<Fut>(body: impl FnOnce(Cue<E>) -> Fut + Clone + Send + 'static) -> Self
    where
        Fut: Future<Output = ()> + Send + 'static,
    {
        Self::try_new(|cue| {
            let body = body(cue);
            async {
                body.await;
                Ok(())
            }
        })
    }

    /// The same for a body that may use `?`. Its error is passed to [`fail`](FsmControl::fail), and the
    /// state does not `finish`: it goes where [`on_error`](Self::on_error) says, or else rests.
    pub fn try_new<Fut>(body: impl FnOnce(Cue<E>) -> Fut + Clone + Send + 'static) -> Self
    where
        Fut: Future<Output = Result<(), Box<dyn Error + Send + Sync>>> + Send + 'static,
    {
        let begin = Box::new(move |cue| Box::pin(body.clone()(cue)) as Body);
        Self {
            begin: Mutex::new(begin),
            visits: PerVisit::new(Progress::unstarted()),
            on_error: None,
        }
    }

    /// Goes to `key` if the body returns an error. The manager's call still returns it.
    pub fn on_error(self, key: E) -> Self {
        Self { on_error: Some(key), ..self }
    }

    #[inline(always)]
    fn progress_at(&mut self, depth: usize) -> &mut Progress<E> {
        self.visits.at(depth, |_| Progress::unstarted())
    }

    fn end_from(&mut self, depth: usize) {
        *self.progress_at(depth) = Progress::unstarted();
        self.visits.truncate(depth);
    }

    fn begin(&mut self) -> &mut Begin<E> {
        self.begin.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// That of this visit. If it is restored, from a snapshot that is `elapsed` nanoseconds old, the script starts again.
    #[inline(always)]
    fn running_progress(&mut self, elapsed: u64, fsm: &FsmControl<'_, E>) -> &mut Progress<E> {
        if let &mut Progress::Restored(bookmark) = self.progress_at(fsm.visit_depth()) {
            out_of_line(self, move |script| {
                let player =
                    Player::restored(script.begin(), bookmark, Duration::from_nanos(elapsed), fsm);
                *script.visits.latest_mut() = Progress::Playing(player);
            });
        }
        self.visits.latest_mut()
    }

    fn tick<H: HookType>(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if !fsm.chart().is_clock(H::HOOK) {
            return;
        }
        let on_error = self.on_error;
        let progress = self.running_progress(fsm.dt, fsm);
        let idle_steps =
            if let Progress::Playing(player) = progress { player.begin_tick(fsm) } else { None };
        progress.play(idle_steps, on_error, ctx, fsm);
    }

    /// Takes up a script that has been restored, or whose last step requested a transition, so that it
    /// is ready for what comes next.
    fn catch_up(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if matches!(self.running_progress(0, fsm), Progress::Playing(it) if it.is_interrupted) {
            self.play(ctx, fsm);
        }
    }

    fn play(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let (on_error, progress) = (self.on_error, self.progress_at(fsm.visit_depth()));
        progress.play(None, on_error, ctx, fsm);
    }
}

impl<E: FsmEnum> Progress<E> {
    fn unstarted() -> Self {
        Self::Restored(Bookmark::default())
    }

    #[inline(always)]
    fn play(
        &mut self,
        idle_steps: Option<u64>,
        on_error: Option<E>,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) {
        match self.with_player(|player| {
            player.play(idle_steps, ctx, fsm).map(|it| it.map(|()| player.time_to_spare()))
        }) {
            Some(Poll::Ready(Ok(spare))) => {
                fsm.carry_time(spare);
                fsm.finish_if_anywhere();
            }
            Some(Poll::Ready(Err(error))) => {
                fsm.fail(error);
                if let Some(key) = on_error {
                    fsm.set_current_state(key);
                }
            }
            None if matches!(self, Self::Ending) => fsm.finish_if_anywhere(),
            _ => return,
        }
        *self = Self::Resting;
    }

    /// Runs the user's code, if it is playing. A future that has panicked must not be polled again, so then it rests.
    #[inline(always)]
    fn with_player<T>(&mut self, work: impl FnOnce(&mut Player<E>) -> T) -> Option<T> {
        struct RestsOnPanic<'a, E: FsmEnum>(&'a mut Progress<E>);

        impl<E: FsmEnum> Drop for RestsOnPanic<'_, E> {
            fn drop(&mut self) {
                *self.0 = Progress::Resting;
            }
        }

        let guard = RestsOnPanic(self);
        let output = if let Self::Playing(player) = guard.0 { Some(work(player)) } else { None };
        forget(guard);
        output
    }
}

impl<E: FsmEnum> FsmState<E> for Script<E> {
    forward_hooks!(tick: on_update Update, on_fixed_update FixedUpdate);

    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        *self.progress_at(fsm.visit_depth()) = Progress::Playing(Player::new(self.begin(), fsm));
        self.play(ctx, fsm);
    }

    fn on_exit(&mut self, _: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.end_from(fsm.visit_depth());
    }

    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let progress = self.running_progress(0, fsm);
        let Progress::Playing(player) = progress else { return };
        player.read_clock(fsm);
        match fsm.message().filter(|_| player.has_pushed) {
            Some(answer) => _ = self.on_message(ctx, answer, fsm),
            None => self.play(ctx, fsm),
        }
    }

    fn on_message(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        self.catch_up(ctx, fsm);
        let progress = self.progress_at(fsm.visit_depth());
        let is_taken = progress
            .with_player(|it| !it.is_interrupted && it.stage.take_message(message))
            == Some(true);
        if is_taken {
            self.play(ctx, fsm);
        }
        is_taken.into()
    }

    fn can_exit(&self, _: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        matches!(self.visits.get(fsm.visit_depth()), Some(Progress::Ending | Progress::Resting))
    }

    fn waits_for(&self, _: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        match self.visits.get(fsm.visit_depth()) {
            None | Some(Progress::Restored(_)) => Some("the next tick, to start again".into()),
            Some(Progress::Playing(player)) => Some(player.waits_for()),
            Some(Progress::Ending) => Some("the next tick, to finish".into()),
            Some(Progress::Resting) => Some("an exit, since its script is over".into()),
        }
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        save.__lack(
            "is a `Script`, which starts again after a restore: if it may, or skips to a `mark`, mark its variant \
             `#[fsm(unsaved)]`; otherwise use a `Sequence`",
        );
        for depth in save.visits() {
            let save = &mut save.of_visit(depth);
            match self.visits.get(depth).unwrap_or(&Progress::unstarted()) {
                &Progress::Restored(bookmark) => put_bookmark(bookmark, save),
                Progress::Playing(player) => {
                    put_bookmark(player.bookmark(), save);
                    save.note_unsaved(&player.clue());
                }
                Progress::Ending => save.put_bytes(END, &[0]),
                Progress::Resting => save.put_bytes(END, &[1]),
            }
        }
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        self.end_from(0);
        for depth in save.visits() {
            let save = &mut save.of_visit(depth);
            let mark = save.get_bytes(MARK, |bytes| bytes.try_into().map(u32::from_le_bytes));
            let mut time = |name| {
                let nanos = save.get_bytes(name, |bytes| bytes.try_into().map(u64::from_le_bytes));
                nanos.map(Duration::from_nanos)
            };
            let bookmark = Bookmark {
                mark: mark.unwrap_or(0),
                waited: time(WAITED).unwrap_or_default(),
                now: time(TIME),
                has_pushed: save.get_bytes(PUSHED, <[u8; 0]>::try_from).is_some(),
            };
            *self.progress_at(depth) = match save.get_bytes(END, <[u8; 1]>::try_from) {
                None => Progress::Restored(bookmark),
                Some([0]) => Progress::Ending,
                Some(_) => Progress::Resting,
            };
        }
    }
}

fn put_bookmark(Bookmark { mark, waited, now, has_pushed }: Bookmark, save: &mut Saver<'_>) {
    if has_pushed {
        save.put_bytes(PUSHED, &[]);
    }
    save.put_bytes(MARK, &mark.to_le_bytes());
    if let Some(now) = now {
        save.put_bytes(WAITED, &nanos(waited).to_le_bytes());
        save.put_bytes(TIME, &nanos(now).to_le_bytes());
    }
}

impl<E: FsmEnum> fmt::Debug for Script<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Script(..)")
    }
}
