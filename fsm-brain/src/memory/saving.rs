//! Memories in snapshots.

use std::mem::swap;

use fsm_core::save::{Restorer, Saver};

use super::layout::Saved;
use super::{Cell, Lasts, Layout, Memories};

impl Memories {
    #[inline]
    pub fn save(&self, layout: &Layout, saver: &mut Saver<'_>) {
        for (owner, reason) in &layout.unsaved {
            saver.__of(*owner).__lack(reason);
        }
        for saved in &layout.saved {
            let (cell, saver) = (&self.cells[saved.room.cell], saver.__of(saved.owner));
            if saved.lasts == Lasts::Life {
                saved.save(cell, saver);
                continue;
            }
            let visits = saver.visits();
            for depth in visits.clone() {
                if let Some(cell) =
                    self.find_aside(saved.room, depth).or((depth + 1 == visits.end).then_some(cell))
                {
                    saved.save(cell, &mut saver.of_visit(depth));
                }
            }
        }
    }

    #[inline]
    pub fn restore(&mut self, layout: &Layout, restorer: &mut Restorer<'_>) {
        if self.has_any_aside() {
            self.settle_aside(layout, restorer);
        }
        for saved in &layout.saved {
            let Some(restorer) = restorer.__of(saved.owner) else { continue };
            let cell = &mut self.cells[saved.room.cell];
            if saved.lasts == Lasts::Life {
                saved.restore(cell, restorer);
                continue;
            }
            // The cell of a visit that has not survived may be an active state's.
            let aside = self.aside.as_mut().and_then(|rooms| rooms.get_mut(saved.room.number));
            for cell in aside.into_iter().flat_map(|it| it.values_mut().flatten()).chain([cell]) {
                cell.user.take_if(|user| *user == saved.room.user);
            }
            for depth in restorer.visits() {
                let restorer = &mut restorer.of_visit(depth);
                if restorer.is_paused() {
                    saved.restore(self.cell_aside(layout, saved.room, depth), restorer);
                } else {
                    saved.restore(&mut self.cells[saved.room.cell], restorer);
                }
            }
        }
    }

    /// What no snapshot holds stays with a visit that is still paused, or has become the active one.
    #[cold]
    fn settle_aside(&mut self, layout: &Layout, restorer: &mut Restorer<'_>) {
        for (number, depth, cell) in
            Self::all_aside(&mut self.aside).filter(|it| it.2.user.is_some())
        {
            let (owner, room) = layout.rooms[number];
            let Some(restorer) = restorer.__once_accepted(owner) else { continue };
            let visit = restorer.of_visit(depth);
            if !visit.is_paused() {
                if visit.has_visit() {
                    swap(cell, &mut self.cells[room.cell]);
                }
                cell.user = None;
            }
        }
    }
}

impl Saved {
    fn save(&self, cell: &Cell, saver: &mut Saver<'_>) {
        if cell.user == Some(self.room.user) {
            (self.codec.save)(&*cell.value, &self.name, saver);
        }
    }

    fn restore(&self, cell: &mut Cell, restorer: &mut Restorer<'_>) {
        if (self.codec.restore)(&mut *cell.value, &self.name, restorer).is_some() {
            cell.user = Some(self.room.user);
        } else if cell.user == Some(self.room.user) {
            cell.user = None;
        }
    }
}
