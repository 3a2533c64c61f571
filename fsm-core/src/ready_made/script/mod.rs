//! A state written as an `async` block.

mod cue;
mod player;
mod stage;

use alloc::boxed::Box;
use alloc::string::String;
use core::error::Error;
use core::fmt;
use core::mem::replace;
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
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};

/// A state written as an `async` block: a coroutine, with loops, branches, locals and calls.
///
/// It starts on each entry, goes on at each tick of the clock, and is dropped on exit. At its end it calls
/// [`finish`](FsmControl::finish) if there is a `done`, and otherwise rests. A
/// [queued](FsmControl::queue_state) exit waits for that end.
///
/// Beside the steps of its [`Cue`] it can await any future, which is polled at once and then on each tick. It needs no runtime.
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

impl<E: FsmEnum> Progress<E> {
    fn unstarted() -> Self {
        Self::Restored(Bookmark::default())
    }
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

    /// That of this visit. If it is restored, from a snapshot that is `elapsed` old, the script starts again.
    fn running_progress(&mut self, elapsed: Duration, fsm: &FsmControl<'_, E>) -> &mut Progress<E> {
        let depth = fsm.visit_depth();
        if let &mut Progress::Restored(bookmark) = self.progress_at(depth) {
            *self.visits.latest_mut() =
                Progress::Playing(Player::restored(self.begin(), bookmark, elapsed, fsm));
        }
        self.visits.latest_mut()
    }

    fn tick<H: HookType>(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if !fsm.chart().is_clock(H::HOOK) {
            return;
        }
        if let Progress::Playing(player) = self.running_progress(fsm.dt(), fsm) {
            player.begin_tick(fsm);
            player.read_clock(fsm);
        }
        self.play(ctx, fsm);
    }

    /// Takes up a script that has been restored, or whose last step requested a transition, so that it
    /// is ready for what comes next.
    fn catch_up(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if matches!(self.running_progress(Duration::ZERO, fsm), Progress::Playing(it) if it.is_interrupted)
        {
            self.play(ctx, fsm);
        }
    }

    fn play(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let (on_error, progress) = (self.on_error, self.progress_at(fsm.visit_depth()));
        let end = |fsm: &mut FsmControl<'_, E>| {
            fsm.finish_if_anywhere();
            Progress::Resting
        };
        // A future that has panicked must not be polled again, so until it returns the script rests.
        *progress = match replace(progress, Progress::Resting) {
            Progress::Playing(mut player) => match player.play(ctx, fsm) {
                Poll::Pending => Progress::Playing(player),
                Poll::Ready(Ok(())) => {
                    fsm.carry_time(player.time_to_spare());
                    end(fsm)
                }
                Poll::Ready(Err(error)) => {
                    fsm.fail(error);
                    if let Some(key) = on_error {
                        fsm.set_current_state(key);
                    }
                    Progress::Resting
                }
            },
            Progress::Ending => end(fsm),
            other => other,
        };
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
        let progress = self.running_progress(Duration::ZERO, fsm);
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
        // As in `play`, it rests if a test panics.
        let place = self.progress_at(fsm.visit_depth());
        let progress = replace(place, Progress::Resting);
        let is_taken = matches!(&progress, Progress::Playing(it) if !it.is_interrupted && it.stage.take_message(message));
        *place = progress;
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
