//! The memories of paused visits. States take turns in the same cells, so a pause moves them aside.

use std::mem::swap;

use fsm_core::__private::{Owner, PerVisit};

use super::{Cell, Layout, Memories, Room};

/// By room, and then by depth. A cell with no user is a spare.
pub(super) type Aside = Vec<PerVisit<Option<Cell>>>;

impl Memories {
    #[inline(always)]
    pub fn has_any_aside(&self) -> bool {
        self.aside.is_some()
    }

    /// Moves aside what the visit of `owner` at this depth remembers.
    #[cold]
    pub fn put_aside(&mut self, layout: &Layout, owner: Owner, depth: usize) {
        for &room in layout.visit_rooms.get(owner.index()).into_iter().flatten() {
            if self.cells[room.cell].user == Some(room.user) {
                self.swap_aside(layout, room, depth);
                self.cells[room.cell].user = None;
            }
        }
    }

    /// Brings it back, if it has been moved aside.
    #[cold]
    pub fn bring_back(&mut self, layout: &Layout, owner: Owner, depth: usize) {
        for &room in layout.visit_rooms.get(owner.index()).into_iter().flatten() {
            if self.find_aside(room, depth).is_some() {
                self.swap_aside(layout, room, depth).user = None;
            }
        }
    }

    pub(super) fn find_aside(&self, room: Room, depth: usize) -> Option<&Cell> {
        self.aside
            .as_ref()?
            .get(room.number)?
            .get(depth)?
            .as_ref()
            .filter(|cell| cell.user.is_some())
    }

    /// The cell for that memory, which may be a spare.
    pub(super) fn cell_aside(&mut self, layout: &Layout, room: Room, depth: usize) -> &mut Cell {
        cell_in(self.aside.get_or_insert_default(), layout, room, depth)
    }

    /// Gives the cell that is then aside.
    pub(super) fn swap_aside(&mut self, layout: &Layout, room: Room, depth: usize) -> &mut Cell {
        let aside = cell_in(self.aside.get_or_insert_default(), layout, room, depth);
        swap(aside, &mut self.cells[room.cell]);
        aside
    }

    /// Each cell that is aside, with the number of its room and its depth.
    pub(super) fn all_aside(
        aside: &mut Option<Box<Aside>>,
    ) -> impl Iterator<Item = (usize, usize, &mut Cell)> {
        aside.iter_mut().flat_map(|rooms| rooms.iter_mut().enumerate()).flat_map(
            |(number, visits)| {
                visits
                    .values_mut()
                    .enumerate()
                    .filter_map(move |(depth, cell)| Some((number, depth, cell.as_mut()?)))
            },
        )
    }

    /// In the space that it has.
    #[cold]
    pub(super) fn copy_aside(&mut self, source: &Self) {
        Self::all_aside(&mut self.aside).for_each(|(.., cell)| cell.user = None);
        let (own, source) =
            (self.aside.get_or_insert_default(), source.aside.as_deref().map_or(&[][..], |it| it));
        own.resize_with(own.len().max(source.len()), PerVisit::default);
        for (own, source) in own.iter_mut().zip(source) {
            for (depth, cell) in
                (0..).map_while(|depth| source.get(depth)).enumerate().filter(|it| it.1.is_some())
            {
                own.at(depth, |_| None).clone_from(cell);
            }
        }
    }
}

fn cell_in<'a>(aside: &'a mut Aside, layout: &Layout, room: Room, depth: usize) -> &'a mut Cell {
    aside.resize_with(aside.len().max(room.number + 1), PerVisit::default);
    aside[room.number]
        .at(depth, |_| None)
        .get_or_insert_with(|| Cell { user: None, value: layout.blanks[room.cell]() })
}
