//! The observer in every machine, which notes what the world is to be told.

use std::any::Any;
use std::fmt;

use fsm_core::chart::Chart;
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::{FsmEnum, Hook};
use smallvec::SmallVec;

/// The observer of a [`Manager`](crate::Manager). [`Machine::with_observer`](crate::Machine::with_observer)
/// adds one of your own.
pub struct Watch<E: FsmEnum> {
    /// Empty between the plugin's calls.
    pub(crate) notes: SmallVec<[Note<E>; 2]>,
    /// In one box, so that a machine with none tests once.
    guests: Option<Box<[Guest<E>; 2]>>,
}

type Guest<E> = Option<Box<dyn AnyObserver<E>>>;

/// Whose observer it is.
#[derive(Clone, Copy)]
pub(crate) enum Seat {
    Game,
    #[cfg(feature = "inspector")]
    Inspector,
}

pub(crate) enum Note<E: FsmEnum> {
    /// An entry, an exit, a pause or a resume. `depth` counts the state's earlier visits that are paused.
    Visit {
        hook: Hook,
        state: E,
        depth: u16,
        chart: Chart<E>,
    },
    Restored,
    /// Its states may have changed without a hook: it has been reloaded, or taken away.
    Unsure,
}

pub(crate) trait AnyObserver<E: FsmEnum>: FsmObserver<E> + Any + Send + Sync {}

impl<E: FsmEnum, O: FsmObserver<E> + Any + Send + Sync> AnyObserver<E> for O {}

impl<E: FsmEnum> Watch<E> {
    pub(crate) fn seat(&mut self, seat: Seat, observer: impl AnyObserver<E>) {
        self.guests.get_or_insert_default()[seat as usize] = Some(Box::new(observer));
    }

    pub(crate) fn guest<O: 'static>(&self, seat: Seat) -> Option<&O> {
        (self.guests.as_ref()?[seat as usize].as_deref()? as &dyn Any).downcast_ref()
    }
}

impl<E: FsmEnum> FsmObserver<E> for Watch<E> {
    #[inline(always)]
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        match *event {
            FsmEvent::Hook {
                state: Some(state),
                hook: hook @ (Hook::Enter | Hook::Exit | Hook::Pause | Hook::Resume),
                ..
            } => {
                let depth = if machine.is_paused(state.to_key()) {
                    depth(state.to_key(), machine)
                } else {
                    0
                };
                self.notes.push(Note::Visit { hook, state, depth, chart: machine.chart().clone() });
            }
            FsmEvent::Restored { .. } => self.notes.push(Note::Restored),
            FsmEvent::Reloaded { .. } => self.notes.push(Note::Unsure),
            _ => {}
        }
        if let Some(guests) = &mut self.guests {
            tell(guests, *event, machine);
        }
    }
}

/// It takes a copy, so that the event need be put together only on the way here.
#[cold]
fn tell<E: FsmEnum>(guests: &mut [Guest<E>; 2], event: FsmEvent<'_, E>, machine: FsmView<'_, E>) {
    for guest in guests.iter_mut().flatten().filter(FsmObserver::is_listening) {
        guest.observe(&event, machine);
    }
}

#[cold]
pub(crate) fn depth<E: FsmEnum>(state: E::Key, machine: FsmView<'_, E>) -> u16 {
    machine.paused().filter(|it| it.state.to_key() == state).count().try_into().unwrap_or(u16::MAX)
}

impl<E: FsmEnum> Default for Watch<E> {
    fn default() -> Self {
        Self { notes: SmallVec::new(), guests: None }
    }
}

impl<E: FsmEnum> fmt::Debug for Watch<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}
