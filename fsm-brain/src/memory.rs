//! What actions remember for each agent: laid out at load, and allocated with the agent.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use fsm_core::__private::Index;

use crate::key::fingerprint;

/// How long a memory lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lasts {
    Visit,
    Life,
}

/// A layer and a depth. Two states with the same seat are never active together.
pub(crate) type Seat = (Index, usize);

/// Where one use of an action keeps its memory.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    cell: usize,
    /// Stands for the use, in this version of the file and in others.
    user: u64,
}

/// The cells that each agent of one brain has.
#[derive(Default)]
pub(crate) struct Layout {
    blanks: Vec<fn() -> Box<dyn Memory>>,
    cell_by_user: HashMap<u64, usize>,
}

/// Builds a [`Layout`], one state after another.
#[derive(Default)]
pub(crate) struct Planner {
    pub layout: Layout,
    /// How often each use has been seen, to tell identical ones apart.
    repeats: HashMap<u64, usize>,
    /// Memories that end with their visit take turns in the same cells.
    shared: HashMap<(Seat, TypeId, usize), usize>,
    seat: Seat,
    visit_places: Vec<Place>,
}

/// One agent's cells.
#[derive(Clone)]
pub(crate) struct Memories(Box<[Cell]>);

struct Cell {
    user: Option<u64>,
    value: Box<dyn Memory>,
}

pub(crate) trait Memory: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Memory>;
}

impl<M: Any + Clone + Send + Sync> Memory for M {
    fn duplicate(&self) -> Box<dyn Memory> {
        Box::new(self.clone())
    }
}

impl Planner {
    pub fn begin_state(&mut self, seat: Seat) {
        self.seat = seat;
    }

    /// The places of the state's memories that end with a visit.
    pub fn end_state(&mut self) -> Vec<Place> {
        std::mem::take(&mut self.visit_places)
    }

    /// `usage` spells out the state, the list, the action and its parameters.
    pub fn place<M: Memory + Default>(&mut self, lasts: Lasts, usage: &str) -> Place {
        let kind = TypeId::of::<M>();
        let usage = fingerprint((usage, kind, lasts));
        let repeats = self.repeats.entry(usage).and_modify(|count| *count += 1).or_default();
        let user = fingerprint((usage, *repeats));

        let blanks = &mut self.layout.blanks;
        let mut add_cell = || {
            blanks.push(|| Box::new(M::default()));
            blanks.len() - 1
        };
        let cell = match lasts {
            Lasts::Life => add_cell(),
            Lasts::Visit => {
                let turn = (self.seat, kind, self.visit_places.len());
                let cell = *self.shared.entry(turn).or_insert_with(add_cell);
                self.visit_places.push(Place { cell, user });
                cell
            }
        };
        self.layout.cell_by_user.insert(user, cell);
        Place { cell, user }
    }
}

impl Memories {
    pub fn new(layout: &Layout) -> Self {
        Self(layout.blanks.iter().map(|blank| Cell { user: None, value: blank() }).collect())
    }

    /// The memory at `place`. It is blank if the cell was last another's, as after a `restore`.
    #[inline]
    pub fn get<M: Memory + Default>(&mut self, place: Place) -> Option<&mut M> {
        let cell = self.0.get_mut(place.cell)?;
        let value = (&mut *cell.value as &mut dyn Any).downcast_mut()?;
        if cell.user.replace(place.user) != Some(place.user) {
            *value = M::default();
        }
        Some(value)
    }

    pub fn forget(&mut self, places: &[Place]) {
        for place in places {
            if let Some(cell) = self.0.get_mut(place.cell) {
                cell.user = None;
            }
        }
    }

    /// Takes over the memories whose uses are also in `layout`, which is our own.
    pub fn inherit(&mut self, old: Self, layout: &Layout) {
        for cell in old.0 {
            if let Some(&place) = cell.user.and_then(|user| layout.cell_by_user.get(&user)) {
                self.0[place] = cell;
            }
        }
    }
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self { user: self.user, value: (*self.value).duplicate() }
    }
}
