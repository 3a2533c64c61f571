//! What the explorer watches for while a step runs.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_core::chart::Chart;
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView, RegistryEdit};
use fsm_core::{FsmEnum, Hook};

use crate::Recorder;

/// The observer through which an [`Explorer`](crate::Explorer) sees what no snapshot shows: states
/// that are entered or resumed and then left in one step, and changes to the states themselves.
#[derive(Clone, Debug)]
pub struct Probe<E: FsmEnum> {
    pub(super) entered: Vec<E::Key>,
    pub(super) recorder: Option<Box<Recorder>>,
    pub(super) guest: Option<Guest<E>>,
    step: Author,
    /// For each key that has been edited, who put its state there; `None` if it is removed.
    edits: Vec<(Option<E::Key>, Option<Author>)>,
    /// Who last moved the machine onto another chart.
    reload: Option<Author>,
}

/// The user's own observer. It is shared so that a probe can be cloned.
#[derive(Clone)]
pub(super) struct Guest<E>(pub Arc<Mutex<dyn FsmObserver<E> + Send>>);

impl<E> Debug for Guest<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Guest")
    }
}

/// The number of a step, or `None` for the start. Code cannot be compared, so it is known by this.
type Author = Option<usize>;

impl<E: FsmEnum> Probe<E> {
    pub(super) fn new() -> Self {
        Self {
            entered: Vec::new(),
            recorder: None,
            guest: None,
            step: None,
            edits: Vec::new(),
            reload: None,
        }
    }

    pub(super) fn begin(&mut self, step: Author) {
        self.entered.clear();
        self.step = step;
    }

    fn guest(&self) -> Option<MutexGuard<'_, dyn FsmObserver<E> + Send + 'static>> {
        Some(self.guest.as_ref()?.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The order of the edits makes no difference.
    pub(super) fn hash_edits(&self, chart: &Chart<E>, hasher: &mut impl Hasher) {
        let named = |&(key, author): &(Option<E::Key>, _)| (key.map(|key| chart.name(key)), author);
        let mut edits: Vec<_> = self.edits.iter().map(named).collect();
        edits.sort_unstable();
        (edits, self.reload).hash(hasher);
    }
}

impl<E: FsmEnum<Message: Debug>> FsmObserver<E> for Probe<E> {
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        match *event {
            FsmEvent::Hook { state: Some(state), hook: Hook::Enter | Hook::Resume, .. } => {
                self.entered.push(state.to_key());
            }
            FsmEvent::Reloaded { .. } => self.reload = Some(self.step),
            FsmEvent::Registry { state, edit, .. } => {
                self.edits.retain(|&(key, _)| key != state);
                self.edits.push((state, (edit == RegistryEdit::Put).then_some(self.step)));
            }
            _ => {}
        }
        self.recorder.observe(event, machine);
        if let Some(mut guest) = self.guest().filter(|it| it.is_listening()) {
            guest.observe(event, machine);
        }
    }
}
