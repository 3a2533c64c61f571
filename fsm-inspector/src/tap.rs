//! The observer that feeds the inspector.

use std::any::Any;
use std::fmt::{self, Debug};
use std::mem::take;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use fsm_core::__private::{Deed, InnerEvent};
use fsm_core::chart::Chart;
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::{FsmEnum, FsmError, FsmManager, FsmStateSet, Hook};
use fsm_tools::{RecordKind, Recorder};

use crate::charts::target;
use crate::hub::Hub;
use crate::log::Log;
use crate::stage::Stage;
use crate::trace::{Event, Events, Kind, Nanos, Standing, Taken, nanos, shortened};

/// The most events that are kept of one call.
const EVENTS_IN_A_STEP: usize = 100;
/// How often an agent that no page shows is explained, for a page that is saved.
const EXPLAIN_EVERY: Nanos = 1_000_000_000;
/// How often such an agent is looked at for what has no event, such as a timer that `on_update` sets. To look
/// after each call is most of the cost of a crowd.
const LOOK_EVERY: Nanos = 100_000_000;

/// The observer through which an [`Inspector`](crate::Inspector) sees one agent. Messages must be `Debug`.
///
/// When it is dropped, the agent is shown as gone.
pub struct Tap {
    hub: Arc<Hub>,
    pub(crate) log: Arc<Log>,
    /// It runs for as long as anything feeds it.
    server: Option<Arc<dyn Any + Send + Sync>>,
    next_explanation: AtomicI64,
    next_look: Nanos,
    stage: Option<Stage>,
    /// It puts events into words.
    recorder: Recorder,
    events: Events,
    missed: u64,
    /// Sub-machines tell their transitions, so their entries and exits are no news.
    hears_inner_events: bool,
    /// The state of a sub-machine whose error is about to be its host's.
    failed_inside: Option<usize>,
    /// As the log has it.
    standing: Standing,
    logged_chart: u64,
}

impl Tap {
    pub(crate) fn new(
        hub: Arc<Hub>,
        log: Arc<Log>,
        server: Option<Arc<dyn Any + Send + Sync>>,
    ) -> Self {
        // Agents that are attached together get their turns on different frames.
        let first_turn = EXPLAIN_EVERY / 61 * Nanos::from((log.id % 61) as u8);
        Self {
            hub,
            log,
            server,
            next_explanation: first_turn.into(),
            next_look: 0,
            stage: None,
            recorder: Recorder::new(1),
            events: Events::new(),
            missed: 0,
            hears_inner_events: false,
            failed_inside: None,
            standing: Standing::default(),
            logged_chart: 0,
        }
    }

    /// Lends the context, so that the page can say why a rule does not fire: `fsm.observer().explain(&fsm, &ctx)`.
    ///
    /// Call it after each update of the manager that this tap watches. It does nothing unless
    /// [an explanation is due](Self::is_explanation_due).
    pub fn explain<E: FsmEnum, S: FsmStateSet<Key = E>, O>(
        &self,
        fsm: &FsmManager<E, S, O>,
        ctx: &E::Context<'_>,
    ) {
        if self.is_explanation_due() {
            self.log.is_asked.store(false, Relaxed);
            let next = self.log.now.load(Relaxed).saturating_add(EXPLAIN_EVERY);
            self.next_explanation.store(next, Relaxed);
            self.log.explain(&fsm.explain(ctx));
        }
    }

    /// Whether a page has asked about this agent, or a second of game time has passed since its last
    /// explanation. Without a server it is always true.
    #[must_use]
    pub fn is_explanation_due(&self) -> bool {
        self.is_due(self.next_explanation.load(Relaxed))
    }

    /// Adds a line of your own to the timeline, which begins with the manager's first call.
    pub fn note(&self, text: impl fmt::Display) {
        self.log.remark(Kind::Note, &text.to_string());
    }

    fn is_due(&self, turn: Nanos) -> bool {
        self.server.is_none()
            || self.log.is_asked.load(Relaxed)
            || self.log.now.load(Relaxed) >= turn
    }

    fn follow<E: FsmEnum>(&mut self, chart: &Chart<E>) {
        if self.stage.as_ref().is_none_or(|stage| !stage.is_of(chart)) {
            self.restage(chart);
        }
    }

    /// The events so far name the states of the chart so far, and so end a step.
    fn restage<E: FsmEnum>(&mut self, chart: &Chart<E>) {
        self.log_events();
        self.stage = Some(Stage::new(chart, &self.hub.charts));
        (self.standing, self.failed_inside) = (Standing::default(), None);
    }

    /// Does `work`, which gives `None` if a sub-machine has been reloaded since it was drawn.
    fn on_stage<E: FsmEnum, T>(
        &mut self,
        chart: &Chart<E>,
        work: impl Fn(&mut Stage, &Hub, &mut Standing) -> Option<T>,
    ) -> Option<T> {
        self.follow(chart);
        work(self.stage.as_mut()?, &self.hub, &mut self.standing).or_else(|| {
            self.restage(chart);
            work(self.stage.as_mut()?, &self.hub, &mut self.standing)
        })
    }

    fn log_events(&mut self) {
        if !self.events.is_empty() {
            self.log_step();
        }
    }

    fn log_step(&mut self) {
        if let Some(Stage { drawn, .. }) = &self.stage {
            self.logged_chart = drawn.id;
            self.log.add(
                take(&mut self.events),
                take(&mut self.missed),
                self.standing.clone(),
                drawn,
            );
        }
    }

    fn end_step<E: FsmEnum>(&mut self, machine: FsmView<'_, E>) {
        if self.events.is_empty() && !self.is_due(self.next_look) {
            return;
        }
        let now = self.log.now.load(Relaxed);
        self.next_look = now.saturating_add(LOOK_EVERY);
        let logged_chart = self.logged_chart;
        let has_changed = self.on_stage(machine.chart(), |stage, hub, standing| {
            Some(
                stage.capture(machine, now, &hub.charts, standing)?
                    || stage.drawn.id != logged_chart,
            )
        });
        if has_changed == Some(true) || !self.events.is_empty() {
            self.log_step();
        }
    }

    fn record<E: FsmEnum<Message: Debug>>(
        &mut self,
        event: &FsmEvent<'_, E>,
        machine: FsmView<'_, E>,
    ) {
        self.follow(machine.chart());
        self.recorder.clear();
        self.recorder.observe(event, machine);
        let Some(record) = self.recorder.records().next() else { return };
        let kind = match record.kind() {
            RecordKind::Transition | RecordKind::Acted => Kind::Transition,
            RecordKind::Message | RecordKind::Handled => Kind::Message,
            RecordKind::Unhandled => Kind::Unhandled,
            RecordKind::Refused | RecordKind::Failed => Kind::Fault,
            _ => Kind::Other,
        };
        if kind == Kind::Fault {
            self.log.count_fault(self.hub.next_order(), record.text());
        }
        let chart = machine.chart();
        let event = match kind {
            Kind::Transition => Event {
                cause: record.cause().map(shortened),
                taken: taken(event, chart),
                ..Event::new(kind, record.summary())
            },
            Kind::Fault => {
                let own = failed(event, machine).and_then(|it| chart.__index(it));
                Event {
                    failed: self.failed_inside.take().or(own),
                    ..Event::new(kind, record.text())
                }
            }
            _ => Event { taken: taken(event, chart), ..Event::new(kind, record.text()) },
        };
        self.keep(event);
    }

    fn record_inner<E: FsmEnum>(&mut self, event: &InnerEvent, chart: &Chart<E>) {
        self.hears_inner_events = true;
        let place =
            self.on_stage(chart, |stage, hub, _| stage.place_of(&event.machines, &hub.charts));
        let (Some(place), Some((_, inner))) = (place, event.machines.last()) else { return };
        let (from, named) = (place.owner(event.state), |text| format!("{}: {text}", inner.title()));
        match &event.deed {
            Deed::Took { to, rule, text, cause } => self.keep(Event {
                cause: cause.as_deref().map(shortened),
                taken: to.map(|to| Taken {
                    from,
                    target: place.target(to),
                    rule: rule.map(|it| place.rule(it)),
                }),
                ..Event::new(Kind::Transition, &named(text))
            }),
            Deed::Expired { text } => self.keep(Event::new(Kind::Other, &named(text))),
            Deed::Failed => self.failed_inside = self.failed_inside.or(from),
        }
    }

    pub(crate) fn keep(&mut self, event: Event) {
        // The last place goes to the latest event, which says how the call ended.
        if self.events.len() == EVENTS_IN_A_STEP {
            self.events.pop();
            self.missed += 1;
        }
        self.events.push(event);
    }
}

/// The state whose hook has failed, or whose request is refused.
fn failed<E: FsmEnum>(event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) -> Option<E::Key> {
    match *event {
        FsmEvent::Failed { error: &FsmError::Failed { state, .. }, .. } => state,
        FsmEvent::Refused { to, cause, .. } => {
            cause.__source(to.or(machine.current_state().map(E::to_key))?)
        }
        _ => None,
    }
}

fn taken<E: FsmEnum>(event: &FsmEvent<'_, E>, chart: &Chart<E>) -> Option<Taken> {
    let (from, to, rule) = match *event {
        FsmEvent::Transition { rule: Some(rule), .. }
        | FsmEvent::Queued { rule: Some(rule), .. }
        | FsmEvent::Acted { rule, .. } => (rule.from, rule.to, Some(rule.index)),
        FsmEvent::Transition { from: Some(leaf), to, cause, .. } => {
            (cause.__source(leaf.to_key()), to?.map(E::to_key), None)
        }
        _ => return None,
    };
    let place = |state| chart.__index(state);
    Some(Taken { from: from.and_then(place), target: target(to, place), rule })
}

impl<E: FsmEnum<Message: Debug>> FsmObserver<E> for Tap {
    #[inline]
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        match *event {
            FsmEvent::Tick { dt, .. } => {
                self.log.now.store(self.log.now.load(Relaxed).saturating_add(nanos(dt)), Relaxed);
            }
            // Entries and exits show in the standing.
            FsmEvent::Hook {
                hook: Hook::Enter | Hook::Exit | Hook::Pause | Hook::Resume, ..
            } => self.next_look = 0,
            FsmEvent::Hook { .. } | FsmEvent::Registry { .. } => {}
            FsmEvent::Inner { .. } if self.hears_inner_events => self.next_look = 0,
            FsmEvent::__Inner { event } => self.record_inner(event, machine.chart()),
            FsmEvent::CallEnded { .. } => self.end_step(machine),
            _ => self.record(event, machine),
        }
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        // A call that panics has no end.
        self.log_events();
        self.hub.retire(&self.log);
    }
}

impl Debug for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tap").field(&self.log.name()).finish()
    }
}
