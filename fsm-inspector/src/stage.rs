//! The chart that one agent is drawn on: its own, with each sub-machine that it has been seen to run.

use std::any::Any;
use std::sync::{Arc, Mutex};

use fsm_core::__private::ErasedKey;
use fsm_core::FsmEnum;
use fsm_core::chart::{Chart, Target};
use fsm_core::observe::{FsmView, InnerState};
use smallvec::SmallVec;

use crate::charts::{Charts, target};
use crate::log::lock;
use crate::trace::{self, Nanos, Plan, Standing, nanos, shortened};

pub(crate) struct Stage {
    /// The agent's `Chart<E>`.
    own: Box<dyn Any + Send + Sync>,
    pub drawn: Arc<trace::Chart>,
    grafts: Vec<Graft>,
    /// The inner state at each depth, on the way to the one that is being placed.
    lineage: Vec<usize>,
    /// The inner states that have been placed.
    places: Vec<usize>,
}

struct Graft {
    holder: Option<usize>,
    chart: Chart<ErasedKey>,
    first_state: usize,
}

impl Stage {
    pub fn new<E: FsmEnum>(chart: &Chart<E>, charts: &Mutex<Charts>) -> Self {
        let (own, drawn) = (Box::new(chart.clone()), lock(charts).of(chart));
        Self { own, drawn, grafts: Vec::new(), lineage: Vec::new(), places: Vec::new() }
    }

    pub fn is_of<E: FsmEnum>(&self, chart: &Chart<E>) -> bool {
        self.own.downcast_ref().is_some_and(|own| chart.__is_same(own))
    }

    /// Writes over `into`, and says whether that has changed it.
    pub fn capture<E: FsmEnum>(
        &mut self,
        view: FsmView<'_, E>,
        now: Nanos,
        charts: &Mutex<Charts>,
        into: &mut Standing,
    ) -> bool {
        let (chart, later) = (view.chart(), |left| now.saturating_add(nanos(left)));
        let Standing { active, fields, inner, paused, timers, queued, cooling } = into;
        let mut has_changed = refill(active, view.active_states(), |it| {
            Some((chart.__index(it)?, now.saturating_sub(nanos(view.time_in(it.to_key())?))))
        });
        has_changed |=
            refill(fields, view.active_states().filter(|&it| E::__fields(it).is_some()), |it| {
                Some((chart.__index(it)?, shortened(&format!("{it:?}"))))
            });
        has_changed |=
            refill(paused, view.paused(), |it| Some((chart.__index(it.state)?, nanos(it.time))));
        has_changed |= refill(cooling, view.cooldowns(), |it| {
            Some((chart.__index(it.state)?, later(it.left)))
        });
        has_changed |= refill(timers, view.timers(), |it| {
            let state = it.state.and_then(|it| chart.__index(it));
            // With a moment, a timer that waits for its guard would make a step of every call.
            let until = (!it.left.is_zero()).then(|| later(it.left));
            Some(Plan { state, target: target(chart, it.to), until, rule: None })
        });
        has_changed |= refill(queued, view.queued(), |it| {
            let target = target(chart, Target::State(it.to.to_key()));
            Some(Plan {
                state: chart.__index(it.state),
                target,
                until: it.left.map(later),
                rule: it.rule,
            })
        });
        if self.place_inner(view, charts).is_none() {
            *self = Self::new(chart, charts);
            self.place_inner(view, charts);
        }
        has_changed | refill(inner, self.places.drain(..), Some)
    }

    /// `None` if a sub-machine has been reloaded since it was drawn.
    fn place_inner<E: FsmEnum>(
        &mut self,
        view: FsmView<'_, E>,
        charts: &Mutex<Charts>,
    ) -> Option<()> {
        for outer in [None].into_iter().chain(view.active_states().map(|it| Some(it.to_key()))) {
            for inner in view.inner_states(outer) {
                let outer = outer.and_then(|it| view.chart().__index(it));
                let place = self.place(inner, outer, charts)?;
                self.places.push(place);
            }
        }
        Some(())
    }

    fn place(
        &mut self,
        inner: &InnerState,
        outer: Option<usize>,
        charts: &Mutex<Charts>,
    ) -> Option<usize> {
        let chart = inner.__chart();
        let above = inner.depth().checked_sub(chart.depth(inner.__key()) + 1);
        let holder = above.and_then(|it| self.lineage.get(it).copied()).or(outer);
        let known =
            self.grafts.iter().find(|it| it.holder == holder && it.chart.title() == chart.title());
        let first_state = match known {
            Some(graft) if graft.chart.__is_same(&chart) => graft.first_state,
            Some(_) => return None,
            None => {
                let first_state = self.drawn.shape.states.len() + 1;
                self.drawn = lock(charts).grafted(&self.drawn.shape, holder, &chart);
                self.grafts.push(Graft { holder, chart: chart.clone(), first_state });
                first_state
            }
        };
        let place = first_state + chart.__index(inner.__key())?;
        self.lineage.truncate(inner.depth());
        self.lineage.push(place);
        Some(place)
    }
}

/// Says whether the list has changed. It runs on every call, and on most it only reads.
fn refill<T, U: PartialEq, const N: usize>(
    list: &mut SmallVec<[U; N]>,
    items: impl Iterator<Item = T>,
    convert: impl Fn(T) -> Option<U>,
) -> bool {
    let (mut length, mut has_changed) = (0, false);
    for item in items.filter_map(convert) {
        if list.get(length) != Some(&item) {
            list.truncate(length);
            list.push(item);
            has_changed = true;
        }
        length += 1;
    }
    has_changed |= length < list.len();
    list.truncate(length);
    has_changed
}
