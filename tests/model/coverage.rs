//! Counts the interesting cases that the model meets, to show that the generators reach them.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Case {
    ChangeSkipped,
    Finished,
    HistoryIgnored,
    HookSwitchedGlobal,
    Looped,
    MovedInLayer,
    NotRegistered,
    OnRule,
    QueuedCancelled,
    QueuedEndedWithVisit,
    QueuedReplaced,
    QueuedWentLater,
    RequestInExit,
    RequestLapsed,
    RequestOverridden,
    RequestsInTwoLayers,
    Resumed,
    ResumedDeep,
    Reverted,
    SentFromHook,
    SkippedByMessage,
    SkippedInPass,
    StopDroppedMessages,
    TimerFired,
    TimerSetAgain,
    TimersTied,
    Undeclared,
    WhenRule,
}

#[derive(Debug, Default)]
pub struct Coverage(BTreeMap<Case, usize>);

impl Coverage {
    pub fn note(&mut self, case: Case) {
        *self.0.entry(case).or_default() += 1;
    }

    pub fn note_if(&mut self, happened: bool, case: Case) {
        if happened {
            self.note(case);
        }
    }

    pub fn add(&mut self, other: Self) {
        for (case, count) in other.0 {
            *self.0.entry(case).or_default() += count;
        }
    }

    #[track_caller]
    pub fn assert_reached(&self, cases: impl IntoIterator<Item = Case>, times: usize) {
        let is_rare = |case: &Case| self.0.get(case).is_none_or(|&count| count < times);
        let rare: Vec<_> = cases.into_iter().filter(is_rare).collect();
        assert!(rare.is_empty(), "{rare:?} came up fewer than {times} times in {self:#?}");
    }
}
