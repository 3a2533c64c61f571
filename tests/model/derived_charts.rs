//! The engine against the model on each of its fast paths, which constants of the key, the state
//! set and the observer select.

use fsm_core::BoxedStates;
use proptest::strategy::Just;

use crate::compare::play;
use crate::coverage::{Case, Coverage};
use crate::engine::Probes;
use crate::enums;
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::enums_with_endings as ending;
use crate::enums_with_fields as carrying;
use crate::generate::{check, scenario};
use crate::probe::Recorder;
use crate::written_charts::{Written, chart_of};

/// What every chart can reach.
const COMMON: &[Case] = &[
    Case::ChangeSkipped,
    Case::SeveralMoves,
    Case::TransitionEndedPausedVisit,
    Case::Failed,
    Case::HookSwitchedGlobal,
    Case::MachinePaused,
    Case::NotRegistered,
    Case::PausedVisitEnded,
    Case::PopResumedTimer,
    Case::PushedOnAPush,
    Case::QueuedCancelled,
    Case::QueuedWentLater,
    Case::RequestInExit,
    Case::RequestOverridden,
    Case::Reverted,
    Case::SentFromHook,
    Case::TimerFired,
];

const COOLDOWNS: &[Case] = &[
    Case::ChangeIgnoredCooldown,
    Case::CooldownComputed,
    Case::CooldownReplaced,
    Case::EnteredWhileCooling,
    Case::RuleAfterHeldBackRule,
    Case::RuleCooling,
    Case::RuleWouldRestart,
];

const CLOSURES: &[Case] = &[
    Case::AfterComputed,
    Case::ConditionFailed,
    Case::ConditionHeld,
    Case::GuardFailed,
    Case::GuardHeld,
];

const EXACT_TIME: &[Case] = &[
    Case::CarriedIntoHookTimer,
    Case::CarriedIntoQueue,
    Case::CarriedIntoVisit,
    Case::TimerFiredAtSlack,
    Case::TimerSetMeanwhileFired,
];

const STACK_RULES: &[Case] =
    &[Case::PopRuleUnmatched, Case::PushedOverItself, Case::StackRule, Case::StackTimer];

const EXACT_STACK: &[Case] = &[Case::PopCarriedTime, Case::PushGaveTimeBack];

const BUFFERS: &[Case] = &[
    Case::QueuedExpired,
    Case::QueuedOutlivedFinish,
    Case::QueuedWaitedForCooldown,
    Case::QueuedWentAfterSend,
    Case::QueuedWentAtFinish,
    Case::RuleBarredByFinal,
    Case::SearchWentOnAfterQueue,
];

fn agree<Plain: Probes<Key: Written>, WithGlobal: Probes<Key = Plain::Key>>(special: &[Case]) {
    let mut coverage = Coverage::default();
    check(40, scenario(Just(chart_of::<Plain::Key>())), |scenario| {
        play::<BoxedStates<Plain::Key>, ()>(&scenario, &mut coverage)?;
        play::<Plain, ()>(&scenario, &mut Coverage::default())?;
        play::<WithGlobal, ()>(&scenario, &mut Coverage::default())?;
        play::<BoxedStates<Plain::Key>, Recorder>(&scenario, &mut Coverage::default())?;
        play::<Plain, Recorder>(&scenario, &mut Coverage::default())?;
        play::<WithGlobal, Recorder>(&scenario, &mut Coverage::default())
    });
    coverage.assert_reached(COMMON.iter().chain(special).copied(), 1);
}

#[test]
fn flat() {
    agree::<enums::FlatSet, enums::FlatGlobal>(&[]);
}

#[test]
fn flat_with_declared_timers() {
    let special = [Case::TimersTied, Case::TimerSetAgain, Case::OnRule, Case::WhenRule];
    agree::<enums::TimedSet, enums::TimedGlobal>(&special);
}

#[test]
fn closed() {
    agree::<enums::ClosedSet, enums::ClosedGlobal>(&[Case::Undeclared, Case::Finished]);
}

#[test]
fn nested_without_layers() {
    let special = [Case::RequestLapsed, Case::SkippedInPass, Case::SkippedByMessage];
    agree::<enums::NestedSet, enums::NestedGlobal>(&special);
}

#[test]
fn layered_with_history() {
    let special = [Case::RequestsInTwoLayers, Case::MovedInLayer, Case::Resumed, Case::ResumedDeep];
    agree::<enums::LayeredSet, enums::LayeredGlobal>(&special);
}

#[test]
fn nested_without_timers() {
    let special = [Case::RequestLapsed, Case::SkippedInPass, Case::SkippedByMessage];
    agree::<enums::UntimedNestedSet, enums::UntimedNestedGlobal>(&special);
}

#[test]
fn layered_with_history_without_timers() {
    let special = [Case::RequestsInTwoLayers, Case::MovedInLayer, Case::Resumed, Case::ResumedDeep];
    agree::<enums::UntimedLayeredSet, enums::UntimedLayeredGlobal>(&special);
}

#[test]
fn closed_tree_without_timers() {
    let special = [Case::Undeclared, Case::Finished];
    agree::<enums::UntimedClosedSet, enums::UntimedClosedGlobal>(&special);
}

#[test]
fn variants_out_of_chart_order() {
    let special = [Case::OnRule, Case::WhenRule, Case::Finished, Case::MovedInLayer, Case::Resumed];
    agree::<enums::ShuffledSet, enums::ShuffledGlobal>(&special);
}

#[test]
fn flat_with_cooldowns_without_timers() {
    agree::<cooled::CoolingSet, cooled::CoolingGlobal>(COOLDOWNS);
}

#[test]
fn flat_with_closures() {
    agree::<cooled::GuardedSet, cooled::GuardedGlobal>(&[COOLDOWNS, CLOSURES].concat());
}

#[test]
fn layered_with_closures() {
    agree::<cooled::GuardedLayersSet, cooled::GuardedLayersGlobal>(&[COOLDOWNS, CLOSURES].concat());
}

#[test]
fn exact_ring_of_fixed_timers() {
    agree::<enums::ExactRingSet, enums::ExactRingGlobal>(EXACT_TIME);
}

#[test]
fn exact_and_flat_with_closures() {
    let special = [COOLDOWNS, CLOSURES, EXACT_TIME, &[Case::CarriedIntoCooldown]].concat();
    agree::<cooled::ExactGuardedSet, cooled::ExactGuardedGlobal>(&special);
}

#[test]
fn exact_and_layered_with_closures() {
    let special = [COOLDOWNS, CLOSURES, EXACT_TIME, &[Case::CarriedIntoCooldown]].concat();
    agree::<cooled::ExactLayersSet, cooled::ExactLayersGlobal>(&special);
}

#[test]
fn flat_with_stack_rules() {
    agree::<stacked::ScreensSet, stacked::ScreensGlobal>(STACK_RULES);
}

#[test]
fn exact_and_flat_with_stack_rules() {
    let special = [STACK_RULES, EXACT_STACK].concat();
    agree::<stacked::ExactScreensSet, stacked::ExactScreensGlobal>(&special);
}

#[test]
fn exact_and_layered_with_stack_rules() {
    let in_layers = [
        Case::CooldownHeld,
        Case::PopLeftOtherLayer,
        Case::PushWentOutOfReach,
        Case::PushedInLayer,
        Case::PushedWholeLayer,
        Case::ResetClimbed,
        Case::ResetRuleWouldRestart,
        Case::ResetStayedInLayer,
    ];
    let special = [STACK_RULES, EXACT_STACK, &in_layers].concat();
    agree::<stacked::StackedLayersSet, stacked::StackedLayersGlobal>(&special);
}

#[test]
fn flat_with_fields() {
    agree::<carrying::CarryingSet, carrying::CarryingGlobal>(&Case::OF_FIELDS[..3]);
}

#[test]
fn layered_with_fields() {
    agree::<carrying::CarryingLayersSet, carrying::CarryingLayersGlobal>(&Case::OF_FIELDS);
}

#[test]
fn flat_with_input_buffers() {
    agree::<ending::BufferedSet, ending::BufferedGlobal>(BUFFERS);
    agree::<ending::ExactBufferedSet, ending::ExactBufferedGlobal>(
        &[BUFFERS, &[Case::FirstTurnGiven]].concat(),
    );
}

#[test]
fn layered_with_final_states_and_guarded_timers() {
    agree::<ending::EndingsSet, ending::EndingsGlobal>(&[
        Case::AfterGuardHeld,
        Case::AfterWaited,
        Case::FinalFinishedParent,
        Case::LayerWaitedFor,
        Case::LayersFinishedParallel,
        Case::RuleBarredByFinal,
    ]);
}
