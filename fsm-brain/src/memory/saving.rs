//! Memories in snapshots.

use fsm_core::save::{Restorer, Saver};

use super::layout::Saved;
use super::{Cell, Lasts, Layout, Memories};

impl Memories {
    #[inline]
    pub fn save(&self, layout: &Layout, saver: &mut Saver<'_>) {
        for saved in &layout.saved {
            let (cell, saver) = (&self.cells[saved.room.cell], saver.__of(saved.owner));
            if saved.lasts == Lasts::Life {
                saved.save(cell, saver);
                continue;
            }
            let visits = saver.visits();
            for depth in visits.clone() {
                let aside = self.shelf.as_ref().and_then(|shelf| shelf.find(depth, saved.room));
                if let Some(cell) = aside.or((depth + 1 == visits.end).then_some(cell)) {
                    saved.save(cell, &mut saver.of_visit(depth));
                }
            }
        }
    }

    #[inline]
    pub fn restore(&mut self, layout: &Layout, restorer: &mut Restorer<'_>) {
        if self.has_shelf() {
            self.clear_shelf(layout, restorer);
        }
        for saved in &layout.saved {
            let Some(restorer) = restorer.__of(saved.owner) else { continue };
            let cell = &mut self.cells[saved.room.cell];
            if saved.lasts == Lasts::Life {
                saved.restore(cell, restorer);
                continue;
            }
            // The cell of a visit that has not survived may be an active state's.
            let shelved =
                self.shelf.iter_mut().flat_map(|shelf| &mut shelf.0).map(|it| &mut it.cell);
            for cell in shelved.chain([&mut *cell]) {
                cell.user.take_if(|user| *user == saved.room.user);
            }
            for depth in restorer.visits() {
                let restorer = &mut restorer.of_visit(depth);
                if restorer.is_paused() {
                    let aside = self.shelf.get_or_insert_default();
                    saved.restore(aside.cell_for(layout, saved.owner, depth, saved.room), restorer);
                } else {
                    saved.restore(cell, restorer);
                }
            }
        }
    }

    /// What no snapshot holds stays with a visit that is still paused, or has become the active one.
    #[cold]
    fn clear_shelf(&mut self, layout: &Layout, restorer: &mut Restorer<'_>) {
        for shelved in self.shelf.iter_mut().flat_map(|shelf| &mut shelf.0) {
            let Some(restorer) = restorer.__once_accepted(shelved.owner) else { continue };
            let visit = restorer.of_visit(shelved.depth);
            if !visit.is_paused()
                && let Some(&(_, cell)) =
                    shelved.cell.user.and_then(|it| layout.cell_by_user.get(&it))
            {
                if visit.has_visit() {
                    std::mem::swap(&mut shelved.cell, &mut self.cells[cell]);
                }
                shelved.cell.user = None;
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
