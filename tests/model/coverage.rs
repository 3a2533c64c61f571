//! Counts the interesting cases that the model meets, to show that the generators reach them.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Case {
    AfterComputed,
    AfterGuardHeld,
    AfterWaited,
    CancelledQueuedFromOutside,
    CancelledTimersFromOutside,
    CarriedIntoCooldown,
    CarriedIntoHookTimer,
    CarriedIntoQueue,
    CarriedIntoVisit,
    CarryCapped,
    ChangeIgnoredCooldown,
    ChangeSkipped,
    ConditionFailed,
    ConditionHeld,
    CooldownCleared,
    CooldownComputed,
    CooldownEndedAtSlack,
    CooldownHeld,
    CooldownJustOverSlack,
    CooldownReplaced,
    EnteredWhileCooling,
    Failed,
    FieldsByDefault,
    FieldsOfAncestorCameBack,
    FieldsRemembered,
    FieldsSet,
    FinalFinishedParent,
    Finished,
    FirstTurnGiven,
    GuardFailed,
    GuardHeld,
    HistoryIgnored,
    HookSwitchedGlobal,
    LayerWaitedFor,
    LayersFinishedParallel,
    Looped,
    MachinePaused,
    MovedInLayer,
    NeedsFields,
    NotRegistered,
    NotStarted,
    OnRule,
    OneTimerCancelled,
    PausedVisitEnded,
    PopCarriedTime,
    PopFoundNothing,
    PopKeptPrevious,
    PopLeftOtherLayer,
    PopLookedElsewhere,
    PopResumedQueued,
    PopResumedTimer,
    PopRuleUnmatched,
    PushGaveTimeBack,
    PushHadTooLittleTime,
    PushWentOutOfReach,
    PushedInLayer,
    PushedOnAPush,
    PushedOverItself,
    PushedWholeLayer,
    QueueLimitCutToZero,
    QueuedAheadOfFinish,
    QueuedAtItsLimit,
    QueuedCancelled,
    QueuedEndedWithVisit,
    QueuedExpired,
    QueuedLastedIntoSlack,
    QueuedOutlivedFinish,
    QueuedReplaced,
    QueuedWaitedForCooldown,
    QueuedWentAfterSend,
    QueuedWentAtFinish,
    QueuedWentBeforeEarlyTimer,
    QueuedWentLater,
    QueuedWentAsOfItsLastMoment,
    QueuedWentInFirstTurn,
    QueuedAfterMove,
    RequestInExit,
    RequestInPause,
    RequestLapsed,
    RequestOverridden,
    RequestsInTwoLayers,
    ResetClimbed,
    ResetRuleWouldRestart,
    ResetStayedInLayer,
    Resumed,
    ResumedDeep,
    Reverted,
    RuleAfterHeldBackRule,
    RuleBarredByFinal,
    RuleCooling,
    RuleWouldRestart,
    SearchWentOnAfterQueue,
    SentFromHook,
    SettledInSeveralRounds,
    SeveralMoves,
    SkippedByMessage,
    SkippedInPass,
    StackFull,
    StackRule,
    StackTimer,
    StatePaused,
    StopDroppedMessages,
    StoppedCatchingUp,
    StoppedUnresumed,
    TimerFired,
    TimerFiredAtSlack,
    TimerGotNoSlack,
    TimerJustOverSlack,
    TimerSetAgain,
    TimerSetMeanwhileFired,
    TimerStayedAtLimit,
    TimersConflicted,
    TimersTied,
    TransitionEndedPausedVisit,
    Undeclared,
    WhenRule,
}

impl Case {
    pub const OF_FIELDS: [Self; 6] = [
        Self::FieldsByDefault,
        Self::FieldsSet,
        Self::TimersConflicted,
        Self::FieldsOfAncestorCameBack,
        Self::FieldsRemembered,
        Self::NeedsFields,
    ];
    /// Whether it takes a call that uses up its steps, or the stack.
    pub fn needs_a_loop(self) -> bool {
        matches!(
            self,
            Self::Looped
                | Self::StoppedCatchingUp
                | Self::TimerStayedAtLimit
                | Self::CarryCapped
                | Self::StackFull
        )
    }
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
