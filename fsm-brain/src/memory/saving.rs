//! Memories in snapshots.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::swap;

use fsm_core::__private::Owner;
use fsm_core::save::{Restorer, Saver};

use super::layout::Saved;
use super::{Cell, Lasts, Layout, Memories, names};

impl Memories {
    #[inline]
    pub fn save(&self, layout: &Layout, saver: &mut Saver<'_>) {
        for (owner, reason) in &layout.unsaved {
            saver.__of(*owner).__lack(reason);
        }
        for (number, value) in layout.numbers.all.iter().zip(&self.numbers) {
            if *value != 0.0 || !layout.numbers.ranks().contains(&number.slot.index) {
                saver.__of(number.owner).put(&number.saved_as, value);
            }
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
        let mut taken = 0;
        for number in &layout.numbers.all {
            let Some(restorer) = restorer.__of(number.owner) else { continue };
            let value = restorer.get::<f32>(&number.saved_as).filter(|it| it.is_finite());
            taken += usize::from(value.is_some());
            number.slot.set(&mut self.numbers, value.unwrap_or(number.start));
        }
        for saved in &layout.saved {
            taken += self.restore_one(layout, saved, &saved.name, restorer);
        }
        if restorer.__names().nth(taken).is_some() {
            self.restore_strays(layout, restorer);
        }
    }

    /// Gives a memory the values that were saved under `name`, and returns how many there were.
    #[inline]
    fn restore_one(
        &mut self,
        layout: &Layout,
        saved: &Saved,
        name: &str,
        restorer: &mut Restorer<'_>,
    ) -> usize {
        let Some(restorer) = restorer.__of(saved.owner) else { return 0 };
        let cell = &mut self.cells[saved.room.cell];
        if saved.lasts == Lasts::Life {
            return saved.restore(cell, name, restorer).into();
        }
        // The cell of a visit that has not survived may be an active state's.
        let aside = self.aside.as_mut().and_then(|rooms| rooms.get_mut(saved.room.number));
        for cell in aside.into_iter().flat_map(|it| it.values_mut().flatten()).chain([cell]) {
            cell.user.take_if(|user| *user == saved.room.user);
        }
        let visits = restorer.visits();
        let restore_visit = |depth| {
            let restorer = &mut restorer.of_visit(depth);
            let cell = if restorer.is_paused() {
                self.cell_aside(layout, saved.room, depth)
            } else {
                &mut self.cells[saved.room.cell]
            };
            usize::from(saved.restore(cell, name, restorer))
        };
        visits.map(restore_visit).sum()
    }

    /// Deals with the values that no memory has asked for. Each goes to one whose name differs only in spelling, or is
    /// reported as lost.
    #[cold]
    fn restore_strays(&mut self, layout: &Layout, restorer: &mut Restorer<'_>) {
        let mut strays: BTreeSet<_> = restorer.__names().collect();
        let mut is_blank = |owner, name| !strays.remove(&(owner, name));
        let blank = layout.saved.iter().filter(|it| is_blank(it.owner, it.name.as_str()));
        let mut blank: HashMap<_, _> =
            blank.map(|it| ((it.owner, names::respelled(&it.name, layout.fps)), it)).collect();
        let numbers = layout.numbers.all.iter().map(|it| (it.owner, it.saved_as.as_str()));
        let blank_numbers: Vec<_> =
            numbers.filter(|&(owner, name)| is_blank(owner, name)).collect();

        strays.retain(|&(owner, name)| {
            let heir = blank.remove(&(owner, names::respelled(name, layout.fps)));
            heir.map(|heir| self.restore_one(layout, heir, name, restorer)).is_none()
        });
        let blank = blank.values().map(|it| (it.owner, it.name.as_str())).chain(blank_numbers);
        let waiting: HashSet<(Owner, _)> = blank.map(|it| (it.0, names::subject(it.1))).collect();
        for (owner, name) in strays {
            if let subject @ Some(_) = names::subject(name) {
                restorer.__drop(owner, name, waiting.contains(&(owner, subject)));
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

    /// Says whether there was a value.
    fn restore(&self, cell: &mut Cell, name: &str, restorer: &mut Restorer<'_>) -> bool {
        let is_there = (self.codec.restore)(&mut *cell.value, name, restorer).is_some();
        if is_there {
            cell.user = Some(self.room.user);
        } else if cell.user == Some(self.room.user) {
            cell.user = None;
        }
        is_there
    }
}
