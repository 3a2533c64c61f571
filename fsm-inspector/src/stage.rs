//! The chart that one agent is drawn on: its own, with each sub-machine that it has been seen to run.

use std::any::Any;
use std::sync::{Arc, Mutex};

use fsm_core::__private::{ErasedKey, Fact};
use fsm_core::FsmEnum;
use fsm_core::chart::Chart;
use fsm_core::observe::FsmView;
use smallvec::SmallVec;

use crate::charts::Charts;
use crate::log::lock;
use crate::standing::{Place, Rewrite};
use crate::trace::{self, Nanos, Standing};

pub(crate) struct Stage {
    /// The agent's `Chart<E>`.
    own: Box<dyn Any + Send + Sync>,
    pub drawn: Arc<trace::Chart>,
    grafts: Vec<Graft>,
}

struct Graft {
    host: Option<usize>,
    chart: Chart<ErasedKey>,
    place: Place,
}

impl Stage {
    pub fn new<E: FsmEnum>(chart: &Chart<E>, charts: &Mutex<Charts>) -> Self {
        Self { own: Box::new(chart.clone()), drawn: lock(charts).of(chart), grafts: Vec::new() }
    }

    pub fn is_of<E: FsmEnum>(&self, chart: &Chart<E>) -> bool {
        self.own.downcast_ref().is_some_and(|own| chart.__is_same(own))
    }

    /// Writes over `into`, and says whether that has changed it. `None` if a sub-machine has been reloaded since it
    /// was drawn.
    pub fn capture<E: FsmEnum>(
        &mut self,
        view: FsmView<'_, E>,
        now: Nanos,
        charts: &Mutex<Charts>,
        into: &mut Standing,
    ) -> Option<bool> {
        let (mut rewrite, mut is_drawn) = (Rewrite::new(into, now), true);
        // The sub-machines that a fact is within, and whether each is paused.
        let mut within = SmallVec::<[(Place, bool); 4]>::new();
        view.__facts(&mut |fact| {
            let (place, is_held) = within.last().copied().unwrap_or((Place::OWN, false));
            match fact {
                Fact::Machine { host, chart, is_paused } => {
                    let inner = self.graft(place.owner(host), &chart, charts);
                    is_drawn &= inner.is_some();
                    within.push((inner.unwrap_or(place), is_held || is_paused));
                }
                Fact::End => _ = within.pop(),
                fact => rewrite.add(fact, place, is_held),
            }
        });
        is_drawn.then(|| rewrite.finish())
    }

    /// Where the last of these machines is drawn, each of which runs in the one before.
    pub fn place_of(
        &mut self,
        machines: &[(Option<usize>, Chart<ErasedKey>)],
        charts: &Mutex<Charts>,
    ) -> Option<Place> {
        machines.iter().try_fold(Place::OWN, |around, (host, chart)| {
            self.graft(around.owner(*host), chart, charts)
        })
    }

    fn graft(
        &mut self,
        host: Option<usize>,
        chart: &Chart<ErasedKey>,
        charts: &Mutex<Charts>,
    ) -> Option<Place> {
        let known =
            self.grafts.iter().find(|it| it.host == host && it.chart.title() == chart.title());
        if let Some(graft) = known {
            return graft.chart.__is_same(chart).then_some(graft.place);
        }
        let place = Place::after(&self.drawn.shape);
        self.drawn = lock(charts).grafted(&self.drawn.shape, host, chart);
        self.grafts.push(Graft { host, chart: chart.clone(), place });
        Some(place)
    }
}
