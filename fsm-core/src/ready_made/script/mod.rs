//! A state written as an `async` block.

mod cue;
mod player;
mod stage;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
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
use crate::hook::Handled;
use crate::key::FsmKey;
use crate::state::{FsmControl, FsmState, HookType};
use crate::state_data::{Restorer, Saver};
use crate::time::nanos;

/// A state written as an `async` block: a coroutine, with loops, branches, locals and calls.
///
/// It starts on each entry, goes on at each tick of the clock, and is dropped on exit. At its end it calls
/// [`finish`](FsmControl::finish) if there is a `done`, and otherwise rests. A
/// [queued](FsmControl::queue_state) exit waits for that end.
///
/// Beside the steps of its [`Cue`] it can await any future, which is polled at once and then on each tick. It needs no runtime.
///
/// A future cannot be saved: after a restore the script starts again, and can skip to its last [`mark`](Cue::mark).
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
pub struct Script<E: FsmKey> {
    /// Never locked: it only makes the manager `Sync`.
    begin: Mutex<Box<Begin<E>>>,
    /// By the depth of their visits.
    takes: Vec<Take<E>>,
    on_error: Option<E>,
}

type Begin<E> = dyn FnMut(Cue<E>) -> Body + Send;

/// The script as one visit plays it.
enum Take<E: FsmKey> {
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

impl<E: FsmKey> Script<E> {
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
        Self { begin: Mutex::new(begin), takes: Vec::new(), on_error: None }
    }

    /// Goes to `key` if the body returns an error. The manager's call still returns it.
    pub fn on_error(self, key: E) -> Self {
        Self { on_error: Some(key), ..self }
    }

    fn take_at(&mut self, depth: usize) -> &mut Take<E> {
        if self.takes.len() <= depth {
            self.takes.resize_with(depth + 1, || Take::Restored(Bookmark::default()));
        }
        &mut self.takes[depth]
    }

    fn begin(&mut self) -> &mut Begin<E> {
        self.begin.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The take of this visit. If that is restored, from a snapshot that is `elapsed` old, it starts again.
    fn running_take(&mut self, elapsed: Duration, fsm: &FsmControl<'_, E>) -> &mut Take<E> {
        let depth = fsm.visit_depth();
        if let &mut Take::Restored(bookmark) = self.take_at(depth) {
            self.takes[depth] =
                Take::Playing(Player::restored(self.begin(), bookmark, elapsed, fsm));
        }
        &mut self.takes[depth]
    }

    fn tick<H: HookType>(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if !fsm.chart().is_clock(H::HOOK) {
            return;
        }
        if let Take::Playing(player) = self.running_take(fsm.dt(), fsm) {
            player.begin_tick(fsm);
            player.read_clock(fsm);
        }
        self.play(ctx, fsm);
    }

    /// Takes up a script that has been restored, or whose last step requested a transition, so that it
    /// is ready for what comes next.
    fn catch_up(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        if matches!(self.running_take(Duration::ZERO, fsm), Take::Playing(it) if it.is_interrupted)
        {
            self.play(ctx, fsm);
        }
    }

    fn play(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let (on_error, take) = (self.on_error, self.take_at(fsm.visit_depth()));
        let end = |fsm: &mut FsmControl<'_, E>| {
            fsm.finish_if_anywhere();
            Take::Resting
        };
        // A future that has panicked must not be polled again, so until it returns the script rests.
        *take = match replace(take, Take::Resting) {
            Take::Playing(mut player) => match player.play(ctx, fsm) {
                Poll::Pending => Take::Playing(player),
                Poll::Ready(Ok(())) => {
                    fsm.carry_time(player.time_to_spare());
                    end(fsm)
                }
                Poll::Ready(Err(error)) => {
                    fsm.fail(error);
                    if let Some(key) = on_error {
                        fsm.set_current_state(key);
                    }
                    Take::Resting
                }
            },
            Take::Ending => end(fsm),
            other => other,
        };
    }
}

impl<E: FsmKey> FsmState<E> for Script<E> {
    forward_hooks!(tick: on_update Update, on_fixed_update FixedUpdate);

    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        *self.take_at(fsm.visit_depth()) = Take::Playing(Player::new(self.begin(), fsm));
        self.play(ctx, fsm);
    }

    fn on_exit(&mut self, _: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.takes.truncate(fsm.visit_depth());
    }

    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let take = self.running_take(Duration::ZERO, fsm);
        let Take::Playing(player) = take else { return };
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
        let place = self.take_at(fsm.visit_depth());
        let take = replace(place, Take::Resting);
        let is_taken = matches!(&take, Take::Playing(it) if !it.is_interrupted && it.stage.take_message(message));
        *place = take;
        if is_taken {
            self.play(ctx, fsm);
        }
        is_taken.into()
    }

    fn can_exit(&self, _: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        matches!(self.takes.get(fsm.visit_depth()), Some(Take::Ending | Take::Resting))
    }

    fn waits_for(&self, _: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        match self.takes.get(fsm.visit_depth()) {
            None | Some(Take::Restored(_)) => Some("the next tick, to start again".into()),
            Some(Take::Playing(player)) => Some(player.waits_for()),
            Some(Take::Ending) => Some("the next tick, to finish".into()),
            Some(Take::Resting) => Some("an exit, since its script is over".into()),
        }
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        for depth in save.visits() {
            let save = &mut save.of_visit(depth);
            match self.takes.get(depth).unwrap_or(&Take::Restored(Bookmark::default())) {
                &Take::Restored(bookmark) => put_bookmark(bookmark, save),
                Take::Playing(player) => {
                    put_bookmark(player.bookmark(), save);
                    save.note_unsaved(&player.clue());
                }
                Take::Ending => save.put_bytes(END, &[0]),
                Take::Resting => save.put_bytes(END, &[1]),
            }
        }
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        self.takes.clear();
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
            *self.take_at(depth) = match save.get_bytes(END, <[u8; 1]>::try_from) {
                None => Take::Restored(bookmark),
                Some([0]) => Take::Ending,
                Some(_) => Take::Resting,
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

impl<E: FsmKey> fmt::Debug for Script<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Script(..)")
    }
}
