//! The memories of paused visits. States take turns in the same cells, so a pause moves them aside.

use std::any::Any;

use fsm_core::__private::Owner;

use super::{Cell, Layout, Memories, Room};

/// The memory of one use of an action in one paused visit. With no user it is a spare.
pub(super) struct Shelved {
    pub owner: Owner,
    pub depth: usize,
    pub cell: Cell,
}

#[derive(Default)]
pub(super) struct Shelf(pub Vec<Shelved>);

impl Memories {
    #[inline(always)]
    pub fn has_shelf(&self) -> bool {
        self.shelf.is_some()
    }

    #[inline(always)]
    pub(super) fn copy_shelf(&mut self, source: &Self) {
        if self.has_shelf() || source.has_shelf() {
            self.overwrite_shelf(source.shelf.as_ref().map_or(&[], |shelf| &shelf.0));
        }
    }

    /// In the space that it has.
    #[cold]
    fn overwrite_shelf(&mut self, source: &[Shelved]) {
        let Shelf(all) = &mut **self.shelf.get_or_insert_default();
        for (own, it) in all.iter_mut().zip(source) {
            (own.owner, own.depth) = (it.owner, it.depth);
            own.cell.clone_from(&it.cell);
        }
        all.iter_mut().skip(source.len()).for_each(|spare| spare.cell.user = None);
        let more = source.iter().skip(all.len());
        all.extend(more.map(|it| Shelved { cell: it.cell.clone(), ..*it }));
    }

    /// Moves aside what the visit of `owner` at this depth remembers.
    #[cold]
    pub fn shelve(&mut self, layout: &Layout, owner: Owner, depth: usize) {
        for &room in layout.visit_rooms.get(owner.index()).into_iter().flatten() {
            if self.cells[room.cell].user == Some(room.user) {
                let aside = self.shelf.get_or_insert_default();
                let (spare, cell) =
                    (aside.cell_for(layout, owner, depth, room), &mut self.cells[room.cell]);
                std::mem::swap(spare, cell);
                cell.user = None;
            }
        }
    }

    /// Brings it back, if it has been moved aside.
    #[cold]
    pub fn unshelve(&mut self, layout: &Layout, owner: Owner, depth: usize) {
        for shelved in self.shelf.iter_mut().flat_map(|shelf| &mut shelf.0) {
            if (shelved.owner, shelved.depth) == (owner, depth)
                && let Some(&(_, cell)) =
                    shelved.cell.user.and_then(|it| layout.cell_by_user.get(&it))
            {
                std::mem::swap(&mut shelved.cell, &mut self.cells[cell]);
                shelved.cell.user = None;
            }
        }
    }
}

impl Shelf {
    pub fn find(&self, depth: usize, room: Room) -> Option<&Cell> {
        self.position(depth, room).map(|at| &self.0[at].cell)
    }

    /// The cell that holds this memory, or else a spare one of its type.
    pub fn cell_for(
        &mut self,
        layout: &Layout,
        owner: Owner,
        depth: usize,
        room: Room,
    ) -> &mut Cell {
        let (kind, blank) = layout.blanks[room.cell];
        let is_spare = |it: &Shelved| {
            it.cell.user.is_none() && (&*it.cell.value as &dyn Any).type_id() == kind
        };
        let at = self
            .position(depth, room)
            .or_else(|| self.0.iter().position(is_spare))
            .unwrap_or_else(|| {
                self.0.push(Shelved { owner, depth, cell: Cell { user: None, value: blank() } });
                self.0.len() - 1
            });
        let shelved = &mut self.0[at];
        (shelved.owner, shelved.depth) = (owner, depth);
        &mut shelved.cell
    }

    fn position(&self, depth: usize, room: Room) -> Option<usize> {
        self.0.iter().position(|it| it.cell.user == Some(room.user) && it.depth == depth)
    }
}
