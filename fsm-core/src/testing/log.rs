//! The hook log, and the comparison that a failed assertion prints.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use crate::base::hook::Hook;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::observe::{FsmEvent, FsmObserver, FsmView};

/// One call of a hook. Import the variants, and a log reads `[Exit(Idle), Enter(Chase)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Logged<E> {
    /// `on_enter` of a state.
    Enter(E),
    /// `on_update` of a state.
    Update(E),
    /// `on_fixed_update` of a state.
    FixedUpdate(E),
    /// `on_late_update` of a state.
    LateUpdate(E),
    /// `on_exit` of a state.
    Exit(E),
    /// `on_message` of a state.
    Message(E),
    /// A hook of the global state.
    Global(Hook),
    /// `on_pause` of a state. Its name leaves `Pause` to a state that is imported beside it.
    OnPause(E),
    /// `on_resume` of a state.
    OnResume(E),
}

impl<E: FsmEnum> Logged<E> {
    pub(super) fn is_part_of_a_transition(&self) -> bool {
        match self {
            Self::Global(hook) => hook.is_part_of_a_transition(),
            _ => matches!(
                self,
                Self::Enter(_) | Self::Exit(_) | Self::OnPause(_) | Self::OnResume(_)
            ),
        }
    }

    fn describe(self, chart: &Chart<E>) -> String {
        let (hook, state) = match self {
            Self::Enter(state) => ("Enter", state),
            Self::Update(state) => ("Update", state),
            Self::FixedUpdate(state) => ("FixedUpdate", state),
            Self::LateUpdate(state) => ("LateUpdate", state),
            Self::Exit(state) => ("Exit", state),
            Self::Message(state) => ("Message", state),
            Self::OnPause(state) => ("OnPause", state),
            Self::OnResume(state) => ("OnResume", state),
            Self::Global(hook) => return format!("Global({hook:?})"),
        };
        format!("{hook}({})", chart.display(state))
    }
}

/// The observer through which an [`FsmTest`](super::FsmTest) gets its log. It passes each event on
/// to the machine's own observer, `O`.
#[derive(Clone, Debug)]
pub struct HookLog<E, O = ()> {
    pub(super) entries: Vec<Logged<E>>,
    pub(super) own: O,
}

impl<E: FsmEnum, O: FsmObserver<E>> FsmObserver<E> for HookLog<E, O> {
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        if self.own.is_listening() {
            self.own.observe(event, machine);
        }
        let FsmEvent::Hook { state, hook } = *event else { return };
        self.entries.push(match (state, hook) {
            (None, hook) => Logged::Global(hook),
            (Some(state), Hook::Enter) => Logged::Enter(state),
            (Some(state), Hook::Update) => Logged::Update(state),
            (Some(state), Hook::FixedUpdate) => Logged::FixedUpdate(state),
            (Some(state), Hook::LateUpdate) => Logged::LateUpdate(state),
            (Some(state), Hook::Exit) => Logged::Exit(state),
            (Some(state), Hook::Message) => Logged::Message(state),
            (Some(state), Hook::Pause) => Logged::OnPause(state),
            (Some(state), Hook::Resume) => Logged::OnResume(state),
            (Some(_), Hook::CanExit) => return,
        });
    }
}

/// Two logs in columns, with each line that differs marked.
pub(super) fn side_by_side<E: FsmEnum>(
    expected: &[Logged<E>],
    actual: &[Logged<E>],
    chart: &Chart<E>,
) -> String {
    let cell =
        |log: &[Logged<E>], row: usize| log.get(row).map_or("-".into(), |it| it.describe(chart));
    let width = (0..expected.len()).map(|row| cell(expected, row).len()).fold(8, usize::max);
    let mut table = format!("  {:width$}  actual", "expected");
    for row in 0..expected.len().max(actual.len()) {
        let mark = if expected.get(row) == actual.get(row) { ' ' } else { '>' };
        _ = write!(table, "\n{mark} {:width$}  {}", cell(expected, row), cell(actual, row));
    }
    table
}

/// The end of a log, on one line.
pub(super) fn tail<E: FsmEnum>(log: &[Logged<E>], chart: &Chart<E>) -> String {
    const SHOWN: usize = 20;
    let skipped = log.len().saturating_sub(SHOWN);
    let shown: Vec<_> = log[skipped..].iter().map(|entry| entry.describe(chart)).collect();
    format!("[{}{}]", if skipped > 0 { ".., " } else { "" }, shown.join(", "))
}
