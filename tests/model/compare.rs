//! Runs the model and the engine side by side.

use std::fmt::{Debug, Write};

use proptest::test_runner::{TestCaseError, TestCaseResult};

use crate::chart::{ROOT, States};
use crate::coverage::Coverage;
use crate::engine::{self, Manager, Probes};
use crate::generate::Scenario;
use crate::ledger::Ledger;
use crate::probe::Watcher;
use crate::script::{Call, Sight, Step, World};
use crate::spec::Model;

pub struct Pair<'a, S: Probes, O> {
    pub model: Model<'a>,
    pub fsm: Manager<S, O>,
    scenario: &'a Scenario,
    ledger: Ledger,
}

impl<'a, S: Probes, O: Watcher<S::Key>> Pair<'a, S, O> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let registered = S::fixed().unwrap_or_else(|| scenario.registered.clone());
        let fsm = S::manager(&registered).with_observer(O::default());
        let model = Model::new(&scenario.chart, registered);
        Self { model, fsm, scenario, ledger: Ledger::default() }
    }

    /// Makes one call of both, and compares all that can be seen of it.
    pub fn step(&mut self, step: &Step) -> TestCaseResult {
        if matches!(step.call, Call::Edit(_)) && S::fixed().is_some() {
            return Ok(());
        }
        let (expected, expected_log, expected_events) = self.model.call(step);
        let mut world = World::new(step);
        let outcome = engine::call(&mut self.fsm, &mut world);
        let log = world.log.take();

        same(step, "hooks", &expected_log, &log)?;
        if let Some(events) = self.fsm.observer_mut().take() {
            same(step, "events", &expected_events, &events)?;
        }
        same(step, "results", &[expected], &[outcome])?;
        let report = engine::report(&self.fsm);
        same(step, "reports", &[&self.model.report()], &[&report])?;

        for sight in &log {
            self.check_hook(sight);
        }
        let mut active: States = report.standing.visits.iter().map(|visit| visit.0).collect();
        assert!(active.is_empty() || self.scenario.chart.is_configuration(&active), "{active:?}");
        active.extend(report.standing.global_enabled.then_some(ROOT));
        let (registered, mut paused) = (&self.model.registered, report.place.paused);
        paused.retain(|state| registered.contains(state));
        self.ledger.assert_holds(&(&active & registered), &paused, !self.model.is_unresumed());
        Ok(())
    }

    /// What must hold of the engine whatever the model says.
    fn check_hook(&mut self, sight: &Sight) {
        let active = sight.place.active.iter().map(|it| it.0).collect();
        assert!(self.scenario.chart.is_configuration(&active), "not a configuration: {sight:?}");
        // A rule needs no registered state.
        if !sight.hook.is_closure() {
            self.ledger.note(sight.hook, sight.own, sight.depth);
        }
    }
}

/// Plays a whole scenario and then stops, so that every entry must have met its exit.
pub fn play<S: Probes, O: Watcher<S::Key>>(
    scenario: &Scenario,
    coverage: &mut Coverage,
) -> TestCaseResult {
    let mut pair = Pair::<S, O>::new(scenario);
    for step in &scenario.steps {
        pair.step(step)?;
    }
    pair.step(&Call::Stop.into())?;
    coverage.add(pair.model.coverage);
    Ok(())
}

/// Fails with the first difference, and what led up to it.
fn same<T: Debug + PartialEq>(
    step: &Step,
    what: &str,
    model: &[T],
    engine: &[T],
) -> TestCaseResult {
    if model == engine {
        return Ok(());
    }
    let shared = model.iter().zip(engine).take_while(|(a, b)| a == b).count();
    let mut text = format!("the {what} of {:?} differ after {shared}\n", step.call);
    for entry in &model[shared.saturating_sub(12)..shared] {
        writeln!(text, "  both:   {entry:?}").unwrap();
    }
    writeln!(text, "  model:  {:?}\n  engine: {:?}", model.get(shared), engine.get(shared))
        .unwrap();
    Err(TestCaseError::fail(text))
}
