//! What actions remember for each agent: laid out at load, and allocated with the agent.

mod layout;
mod saving;
mod shelf;

use std::any::Any;

use fsm_core::__private::Owner;

pub(crate) use self::layout::{Codec, Codecs, Lasts, Layout, Memory, Planner, Room, Usage};
use self::shelf::{Shelf, Shelved};

/// One agent's cells.
pub(crate) struct Memories {
    cells: Box<[Cell]>,
    /// Allocated when a visit that remembers something is first paused.
    shelf: Option<Box<Shelf>>,
}

/// How often a state has been entered. It is a memory of its parent's visit, which every snapshot holds.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Visits(pub u32);

struct Cell {
    /// Whose memory the value is. To any other use the cell is blank.
    user: Option<u64>,
    value: Box<dyn Memory>,
}

impl Memories {
    pub fn new(layout: &Layout) -> Self {
        let cells = layout.blanks.iter().map(|(_, blank)| Cell { user: None, value: blank() });
        Self { cells: cells.collect(), shelf: None }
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
        old: Self,
        layout: &Layout,
        depth: &dyn Fn(Owner, usize) -> Option<usize>,
    ) {
        let place = |cell: &Cell| layout.cell_by_user.get(&cell.user?).copied();
        for cell in old.cells {
            if let Some((_, own)) = place(&cell) {
                self.cells[own] = cell;
            }
        }
        for old in old.shelf.into_iter().flat_map(|shelf| shelf.0) {
            if let Some(((owner, _), depth)) = place(&old.cell).zip(depth(old.owner, old.depth)) {
                self.shelf.get_or_insert_default().0.push(Shelved { owner, depth, ..old });
            }
        }
    }
}

impl Clone for Memories {
    fn clone(&self) -> Self {
        let mut copy = Self { cells: self.cells.clone(), shelf: None };
        copy.copy_shelf(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.copy_shelf(source);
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
