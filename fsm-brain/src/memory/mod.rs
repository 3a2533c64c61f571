//! What each agent remembers, for its actions and in its `[memory]`: laid out at load, and allocated with the agent.

mod layout;
pub(crate) mod names;
mod numbers;
mod paused;
mod saving;

use std::any::Any;
use std::time::Duration;

use fsm_core::__private::Owner;

pub(crate) use self::layout::{Codec, Codecs, Lasts, Layout, Memory, Planner, Room, Usage};
pub(crate) use self::numbers::{Numbers, Slot, note_drawn};
use self::paused::Aside;

/// One agent's numbers and cells.
pub(crate) struct Memories {
    pub numbers: Box<[f32]>,
    cells: Box<[Cell]>,
    /// Allocated when a visit that remembers something is first paused.
    #[allow(clippy::box_collection, reason = "most agents have none, and should be small")]
    aside: Option<Box<Aside>>,
}

/// How often a state has been entered. It is a memory of its parent's visit, which every snapshot holds.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Visits(pub u32);

/// How long the condition of a `for` has held.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Held(pub Duration);

/// An `after` has lost its chance, and waits for its `else`.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Lost;

/// What a part's memory held in the visit over which its host was pushed.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Outer(pub f32);

struct Cell {
    /// Whose memory the value is. To any other use the cell is blank.
    user: Option<u64>,
    value: Box<dyn Memory>,
}

impl Memories {
    pub fn new(layout: &Layout) -> Self {
        let cells = layout.blanks.iter().map(|blank| Cell { user: None, value: blank() });
        Self { numbers: layout.numbers.blank(), cells: cells.collect(), aside: None }
    }

    #[inline]
    pub fn get<M: Memory + Default>(&mut self, room: Room) -> Option<&mut M> {
        let cell = self.cells.get_mut(room.cell)?;
        let value = (&mut *cell.value as &mut dyn Any).downcast_mut()?;
        if cell.user.replace(room.user) != Some(room.user) {
            *value = M::default();
        }
        Some(value)
    }

    /// `None` while it is blank.
    pub fn peek<M: Memory>(&self, room: Room) -> Option<&M> {
        let cell = self.cells.get(room.cell).filter(|cell| cell.user == Some(room.user))?;
        (&*cell.value as &dyn Any).downcast_ref()
    }

    pub fn forget(&mut self, rooms: &[Room]) {
        for room in rooms {
            if let Some(cell) = self.cells.get_mut(room.cell) {
                cell.user = None;
            }
        }
    }

    /// Takes over the memories whose uses are also in `layout`, which is our own. `depth` gives the new depth
    /// of each visit that goes on.
    pub fn inherit(
        &mut self,
        (mut old, old_layout): (Self, &Layout),
        layout: &Layout,
        depth: &dyn Fn(Owner, usize) -> Option<usize>,
    ) {
        layout.numbers.inherit(&mut self.numbers, (&old_layout.numbers, &old.numbers));
        let room = |cell: &Cell| Some(layout.rooms[*layout.room_by_user.get(&cell.user?)?].1);
        for (number, old_depth, cell) in Self::all_aside(&mut old.aside) {
            if let Some((room, depth)) =
                room(cell).zip(depth(old_layout.rooms[number].0, old_depth))
            {
                std::mem::swap(self.cell_aside(layout, room, depth), cell);
            }
        }
        for cell in old.cells {
            if let Some(room) = room(&cell) {
                self.cells[room.cell] = cell;
            }
        }
    }
}

impl Clone for Memories {
    fn clone(&self) -> Self {
        Self { numbers: self.numbers.clone(), cells: self.cells.clone(), aside: self.aside.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !self.numbers.is_empty() || !source.numbers.is_empty() {
            self.numbers.clone_from(&source.numbers);
        }
        self.cells.clone_from(&source.cells);
        if self.has_any_aside() || source.has_any_aside() {
            self.copy_aside(source);
        }
    }
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self { user: self.user, value: (*self.value).duplicate() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.user = source.user;
        (*source.value).copy_into(&mut self.value);
    }
}
