//! Which cells the agents of a brain have, and which use of an action each one serves.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::sync::Arc;

use fsm_core::__private::Owner;
use fsm_core::save::{Restorer, Saver};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Held, Lost, Numbers, Outer, Visits, names};
use crate::key::fingerprint;

/// What an action can remember.
pub(crate) trait Memory: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Memory>;

    /// Overwrites `target` in place, if that is of the same type.
    fn copy_into(&self, target: &mut Box<dyn Memory>);
}

type Blank = fn() -> Box<dyn Memory>;

/// How long a memory lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lasts {
    Visit,
    Life,
}

/// A layer and a depth. Two states with the same seat are never active together.
pub(crate) type Seat = (Owner, usize);

/// One use of an action in a state.
#[derive(Clone, Copy)]
pub(crate) struct Usage<'a> {
    pub list: &'a str,
    /// The action with its parameters.
    pub call: &'a str,
}

/// Where one use of an action keeps its memory.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// Its position among the rooms.
    pub(super) number: usize,
    pub(super) cell: usize,
    /// Stands for the use, in this version of the file and in others.
    pub(super) user: u64,
}

/// How a type of memory goes into a snapshot, and comes back if it is there.
#[derive(Clone)]
pub(crate) struct Codec {
    pub(super) save: Arc<Save>,
    pub(super) restore: Arc<Restore>,
}

type Save = dyn Fn(&dyn Any, &str, &mut Saver<'_>) + Send + Sync;
type Restore = dyn Fn(&mut dyn Any, &str, &mut Restorer<'_>) -> Option<()> + Send + Sync;

/// `None` for a type that is meant to be left out.
pub(crate) type Codecs = HashMap<TypeId, Option<Codec>>;

/// A memory that snapshots hold.
pub(super) struct Saved {
    pub owner: Owner,
    /// Stands for the use within its state, in every run of the game.
    pub name: String,
    pub room: Room,
    pub lasts: Lasts,
    pub codec: Codec,
}

/// The numbers and the cells that each agent of one brain has.
#[derive(Default)]
pub(crate) struct Layout {
    pub numbers: Numbers,
    /// For times in frames.
    pub(super) fps: Option<f64>,
    pub(super) blanks: Vec<Blank>,
    pub(super) rooms: Vec<(Owner, Room)>,
    pub(super) room_by_user: HashMap<u64, usize>,
    /// By owner: the rooms of the memories that end with a visit.
    pub(super) visit_rooms: Vec<Vec<Room>>,
    pub(super) saved: Vec<Saved>,
    /// The states with a memory that makes snapshots partial, and what to do about each.
    pub(super) unsaved: Vec<(Owner, String)>,
}

/// Builds a [`Layout`], one state after another in chart order.
pub(crate) struct Planner {
    pub layout: Layout,
    codecs: Codecs,
    /// How often each use has been seen, to tell identical ones apart.
    repeats: HashMap<u64, usize>,
    /// Memories that end with their visit take turns in the same cells.
    shared: HashMap<(Seat, TypeId, usize), usize>,
    owner: Owner,
    /// The fingerprint of its name.
    state: u64,
    seat: Seat,
    visit_rooms: Vec<Room>,
}

impl<M: Any + Clone + Send + Sync> Memory for M {
    fn duplicate(&self) -> Box<dyn Memory> {
        Box::new(self.clone())
    }

    fn copy_into(&self, target: &mut Box<dyn Memory>) {
        match (&mut **target as &mut dyn Any).downcast_mut::<M>() {
            Some(target) => target.clone_from(self),
            None => *target = self.duplicate(),
        }
    }
}

impl Codec {
    #[allow(
        clippy::redundant_closure_for_method_calls,
        reason = "a method's path fixes its type's lifetime"
    )]
    pub fn of<M: Serialize + DeserializeOwned + 'static>() -> Self {
        Self::new::<M>(|saver, name, it| saver.put(name, it), |restorer, name| restorer.get(name))
    }

    pub fn new<M: 'static>(
        put: impl Fn(&mut Saver<'_>, &str, &M) + Send + Sync + 'static,
        get: impl Fn(&mut Restorer<'_>, &str) -> Option<M> + Send + Sync + 'static,
    ) -> Self {
        Self {
            save: Arc::new(move |memory, name, saver| {
                if let Some(memory) = memory.downcast_ref::<M>() {
                    put(saver, name, memory);
                }
            }),
            restore: Arc::new(move |memory, name, restorer| {
                *memory.downcast_mut::<M>()? = get(restorer, name)?;
                Some(())
            }),
        }
    }
}

impl Planner {
    pub fn new(mut codecs: Codecs, fps: Option<f64>) -> Self {
        fn own<M: Serialize + DeserializeOwned + 'static>() -> (TypeId, Option<Codec>) {
            (TypeId::of::<M>(), Some(Codec::of::<M>()))
        }
        codecs.extend([own::<Visits>(), own::<Held>(), own::<Lost>(), own::<Outer>()]);
        let (repeats, shared, visit_rooms, state) = Default::default();
        let (layout, owner, seat) =
            (Layout { fps, ..Layout::default() }, Owner::Root, (Owner::Root, 0));
        Self { layout, codecs, repeats, shared, owner, state, seat, visit_rooms }
    }

    pub fn begin_state(&mut self, owner: Owner, name: &str, seat: Seat) {
        (self.owner, self.state, self.seat) = (owner, fingerprint(name), seat);
    }

    /// The rooms of the state's memories that end with a visit.
    pub fn end_state(&mut self) -> Vec<Room> {
        self.layout.visit_rooms.push(self.visit_rooms.clone());
        std::mem::take(&mut self.visit_rooms)
    }

    pub fn room<M: Memory + Default>(&mut self, lasts: Lasts, usage: Usage<'_>) -> Room {
        let (kind, name) = (TypeId::of::<M>(), names::of(usage.list, usage.call));
        let respelled = names::respelled(&name, self.layout.fps);
        let [repeats, user] = [(&name, false), (&respelled, true)].map(|name| {
            let usage = fingerprint((self.state, name, kind, lasts));
            (usage, *self.repeats.entry(usage).and_modify(|count| *count += 1).or_default())
        });
        let ((_, repeats), user) = (repeats, fingerprint(user));

        let blanks = &mut self.layout.blanks;
        let mut add_cell = || {
            blanks.push(|| Box::new(M::default()));
            blanks.len() - 1
        };
        let cell = match lasts {
            Lasts::Life => add_cell(),
            Lasts::Visit => {
                let turn = (self.seat, kind, self.visit_rooms.len());
                *self.shared.entry(turn).or_insert_with(add_cell)
            }
        };
        let (owner, room) = (self.owner, Room { number: self.layout.rooms.len(), cell, user });
        self.visit_rooms.extend((lasts == Lasts::Visit).then_some(room));
        self.layout.rooms.push((owner, room));
        self.layout.room_by_user.insert(user, room.number);
        match self.codecs.get(&kind).cloned() {
            Some(Some(codec)) => {
                let name = if repeats == 0 { name } else { format!("{} of {name}", repeats + 1) };
                self.layout.saved.push(Saved { owner, name, room, lasts, codec });
            }
            None if size_of::<M>() > 0
                && self.layout.unsaved.last().is_none_or(|it| it.0 != owner) =>
            {
                let name = type_name::<M>();
                let reason = format!(
                    "has an action that remembers a `{name}`: give the registry `save_memory::<{name}>()`, \
                     or `unsaved_memory` if a restore may leave it as it is"
                );
                self.layout.unsaved.push((owner, reason));
            }
            _ => {}
        }
        room
    }
}
