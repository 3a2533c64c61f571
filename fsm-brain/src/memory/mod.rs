//! What actions remember for each agent: laid out at load, and allocated with the agent.

mod layout;

use std::any::Any;

use fsm_core::save::{Restorer, Saver};

pub(crate) use self::layout::{Codec, Codecs, Lasts, Layout, Memory, Planner, Room, Usage};

/// One agent's cells.
pub(crate) struct Memories(Box<[Cell]>);

struct Cell {
    /// Whose memory the value is. To any other use the cell is blank.
    user: Option<u64>,
    value: Box<dyn Memory>,
}

impl Memories {
    pub fn new(layout: &Layout) -> Self {
        Self(layout.blanks.iter().map(|blank| Cell { user: None, value: blank() }).collect())
    }

    #[inline]
    pub fn get<M: Memory + Default>(&mut self, room: Room) -> Option<&mut M> {
        let cell = self.0.get_mut(room.cell)?;
        let value = (&mut *cell.value as &mut dyn Any).downcast_mut()?;
        if cell.user.replace(room.user) != Some(room.user) {
            *value = M::default();
        }
        Some(value)
    }

    pub fn forget(&mut self, rooms: &[Room]) {
        for room in rooms {
            if let Some(cell) = self.0.get_mut(room.cell) {
                cell.user = None;
            }
        }
    }

    /// Takes over the memories whose uses are also in `layout`, which is our own.
    pub fn inherit(&mut self, old: Self, layout: &Layout) {
        for cell in old.0 {
            if let Some(&own) = cell.user.and_then(|user| layout.cell_by_user.get(&user)) {
                self.0[own] = cell;
            }
        }
    }

    #[inline]
    pub fn save(&self, layout: &Layout, saver: &mut Saver<'_>) {
        for saved in &layout.saved {
            let cell = &self.0[saved.room.cell];
            let saver = saver.__of(saved.owner);
            if cell.user == Some(saved.room.user)
                && (saved.lasts == Lasts::Life || saver.is_active())
            {
                (saved.codec.save)(&*cell.value, &saved.name, saver);
            }
        }
    }

    #[inline]
    pub fn restore(&mut self, layout: &Layout, restorer: &mut Restorer<'_>) {
        for saved in &layout.saved {
            let Some(restorer) = restorer.__of(saved.owner) else { continue };
            let cell = &mut self.0[saved.room.cell];
            // The cell of a visit that has not survived may be an active state's.
            let is_alive = saved.lasts == Lasts::Life || restorer.is_active();
            if is_alive && (saved.codec.restore)(&mut *cell.value, &saved.name, restorer).is_some()
            {
                cell.user = Some(saved.room.user);
            } else if cell.user == Some(saved.room.user) {
                cell.user = None;
            }
        }
    }
}

impl Clone for Memories {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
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
