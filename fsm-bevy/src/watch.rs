//! The observer in every machine, which keeps what has happened until the world has been told.

use std::any::Any;
use std::fmt;

use fsm_core::chart::Chart;
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::{FsmEnum, Hook};
use smallvec::SmallVec;

use crate::events::{Audience, Tidings};

/// The observer of a [`Manager`](crate::Manager). [`Machine::with_observer`](crate::Machine::with_observer)
/// adds one of your own.
pub struct Watch<E: FsmEnum> {
    /// In the order in which they happened. Whoever shows them takes them one by one, so a showing that an observer
    /// sets off goes on where the outer one is.
    notes: Notes<E>,
    /// How many of them markers and children have followed.
    followed: u32,
    /// How many of them observers have heard.
    told: u32,
    /// The list's own test takes longer.
    has_notes: bool,
    /// A state has been added, replaced or removed.
    pub(crate) is_edited: bool,
    /// The machine has stopped, and the messages that waited for it have yet to be dropped.
    pub(crate) has_stopped: bool,
    /// In one box, so that a machine with none tests once.
    guests: Guests<E>,
}

pub(crate) type Notes<E> = SmallVec<[Note<E>; 2]>;

type Guests<E> = Option<Box<[Option<Box<dyn AnyObserver<E>>>; 2]>>;

/// Whose observer it is.
#[derive(Clone, Copy)]
pub(crate) enum Seat {
    Game,
    #[cfg(feature = "inspector")]
    Inspector,
}

#[derive(Clone)]
pub(crate) enum Note<E: FsmEnum> {
    /// An entry, an exit, a pause or a resume. `depth` counts the state's earlier visits that are paused.
    Visit {
        hook: Hook,
        state: E,
        depth: u16,
        chart: Chart<E>,
    },
    /// A `Found` for each active state follows it.
    Restored(Chart<E>),
    Found(E),
    /// Its states may have changed without a hook: it has been reloaded, copied or taken away.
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

    #[inline(always)]
    pub(crate) fn has_notes(&self) -> bool {
        self.has_notes
    }

    pub(crate) fn add(&mut self, notes: impl IntoIterator<Item = Note<E>>) {
        notes.into_iter().for_each(|note| self.push(note));
    }

    #[inline(always)]
    fn push(&mut self, note: Note<E>) {
        self.notes.push(note);
        self.has_notes = true;
    }

    /// The notes that markers and children have yet to follow, if there are any.
    pub(crate) fn take_changes(&mut self) -> Option<Notes<E>> {
        let changes = self.notes.get(self.followed as usize..).filter(|it| !it.is_empty())?;
        self.followed += u32::try_from(changes.len()).ok()?;
        Some(changes.iter().cloned().collect())
    }

    /// The earliest thing that `audience` has yet to hear. With the last, all notes are dropped.
    pub(crate) fn take_tidings(&mut self, audience: Audience) -> Option<Tidings<E>> {
        let mut untold = self.notes[self.told as usize..].iter();
        let mut tidings = None;
        while tidings.is_none()
            && let Some(note) = untold.next()
        {
            self.told += 1;
            tidings = match *note {
                Note::Visit { hook, state, ref chart, .. } if audience.hears(hook) => {
                    Some(Tidings::Visit { hook, state, chart: chart.clone() })
                }
                Note::Restored(ref chart) if !audience.is_empty() => {
                    Some(restored(untold.as_slice(), chart.clone()))
                }
                _ => None,
            };
        }
        if untold.len() == 0 {
            self.drop_notes();
        }
        tidings
    }

    #[inline(always)]
    pub(crate) fn drop_notes(&mut self) {
        self.notes.clear();
        (self.followed, self.told, self.has_notes) = (0, 0, false);
    }

    /// Moves its notes into a watch of their own.
    pub(crate) fn take_notes(&mut self) -> Self {
        let notes = std::mem::take(&mut self.notes);
        let taken = Self { notes, followed: self.followed, told: self.told, ..Self::default() };
        self.drop_notes();
        taken
    }
}

impl<E: FsmEnum> Note<E> {
    /// Those of a machine that has come to its states without a hook.
    pub fn of_restore(machine: FsmView<'_, E>) -> Notes<E> {
        let found = machine.active_states().map(Self::Found);
        [Self::Restored(machine.chart().clone())].into_iter().chain(found).collect()
    }

    /// Those that a stop would give.
    pub fn of_stop(machine: FsmView<'_, E>) -> Notes<E> {
        let (mut notes, chart) = (Notes::new(), machine.chart());
        for state in machine.paused().map(|it| it.state).chain(machine.active_states()) {
            let depth = notes.iter().filter(|it: &&Self| it.is_visit_of(state)).count();
            let depth = depth.try_into().unwrap_or(u16::MAX);
            notes.push(Self::Visit { hook: Hook::Exit, state, depth, chart: chart.clone() });
        }
        notes.reverse();
        notes
    }

    fn is_visit_of(&self, value: E) -> bool {
        matches!(self, Self::Visit { state, .. } if state.to_key() == value.to_key())
    }
}

/// `later` are the notes after a `Restored`. Fitting makes a state active before it is entered.
fn restored<E: FsmEnum>(later: &[Note<E>], chart: Chart<E>) -> Tidings<E> {
    let found = |note: &Note<E>| if let Note::Found(state) = *note { Some(state) } else { None };
    let states: Vec<_> = later.iter().map_while(found).collect();
    let is_settled = |&state: &E| {
        let mut since = later.iter().take_while(|it| !matches!(it, Note::Restored(_)));
        let next = since.find(|it| it.is_visit_of(state));
        !matches!(next, Some(Note::Visit { hook: Hook::Enter | Hook::Resume, .. }))
    };
    let settled = states.iter().copied().filter(is_settled).collect();
    Tidings::Restored { states, settled, chart }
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
                self.push(Note::Visit { hook, state, depth, chart: machine.chart().clone() });
            }
            FsmEvent::Restored { .. } => self.add(Note::of_restore(machine)),
            FsmEvent::Reloaded { .. } => self.push(Note::Unsure),
            FsmEvent::Transition { to: None, .. } => self.has_stopped = true,
            FsmEvent::Registry { .. } => self.is_edited = true,
            _ => {}
        }
        if self.guests.is_some() {
            tell(&mut self.guests, *event, machine);
        }
    }

    #[inline(always)]
    fn __hears_turns(&self) -> bool {
        self.guests.is_some()
    }
}

/// It takes a copy, so that the event need be put together only on the way here.
#[cold]
#[inline(never)]
fn tell<E: FsmEnum>(guests: &mut Guests<E>, event: FsmEvent<'_, E>, machine: FsmView<'_, E>) {
    for guest in
        guests.iter_mut().flat_map(|it| it.iter_mut()).flatten().filter(FsmObserver::is_listening)
    {
        guest.observe(&event, machine);
    }
}

#[cold]
pub(crate) fn depth<E: FsmEnum>(state: E::Key, machine: FsmView<'_, E>) -> u16 {
    machine.paused().filter(|it| it.state.to_key() == state).count().try_into().unwrap_or(u16::MAX)
}

impl<E: FsmEnum> Default for Watch<E> {
    fn default() -> Self {
        Self {
            notes: Notes::new(),
            followed: 0,
            told: 0,
            has_notes: false,
            is_edited: false,
            has_stopped: false,
            guests: None,
        }
    }
}

impl<E: FsmEnum> fmt::Debug for Watch<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}
