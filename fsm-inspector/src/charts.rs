//! Charts as plain data, each made once and shared by all its agents.

use std::any::Any;
use std::sync::{Arc, Weak};

use fsm_core::FsmEnum;
use fsm_core::chart::{self, Chart, History, Target, Trigger};

use crate::trace::{self, Rule, Shape, State, shortened};

/// The charts that some agent or step still needs.
#[derive(Default)]
pub(crate) struct Charts {
    shared: Vec<Shared>,
    count: u64,
}

struct Shared {
    chart: Weak<trace::Chart>,
    /// The `Chart<E>` that it was last made from, by which the next agent finds it.
    origin: Option<Box<dyn Any + Send>>,
}

impl Charts {
    pub fn of<E: FsmEnum>(&mut self, chart: &Chart<E>) -> Arc<trace::Chart> {
        let is_origin = |it: &dyn Any| it.downcast_ref().is_some_and(|it| chart.__is_same(it));
        let mut same =
            self.shared.iter().filter(|it| it.origin.as_deref().is_some_and(|it| is_origin(it)));
        let known = same.find_map(|it| it.chart.upgrade());
        known.unwrap_or_else(|| self.share(shape(chart), Some(Box::new(chart.clone()))))
    }

    /// `outer`, with a box in `holder` for a sub-machine, and then that machine's states.
    pub fn grafted<I: FsmEnum>(
        &mut self,
        outer: &Shape,
        holder: Option<usize>,
        inner: &Chart<I>,
    ) -> Arc<trace::Chart> {
        let (mut whole, Shape { title, parallel, states, rules }) = (outer.clone(), shape(inner));
        let root = whole.states.len();
        let moved = |state: Option<usize>| state.map(|it| root + 1 + it);
        whole.states.push(State {
            name: title,
            parent: holder,
            initial: false,
            parallel,
            machine: true,
            is_final: false,
            history: None,
            cooldown: None,
        });
        whole.states.extend(
            states.into_iter().map(|it| State { parent: moved(it.parent).or(Some(root)), ..it }),
        );
        whole.rules.extend(rules.into_iter().map(|it| Rule {
            from: moved(it.from).or(Some(root)),
            target: trace::Target { to: moved(it.target.to), ..it.target },
            ..it
        }));
        self.share(whole, None)
    }

    #[cfg(any(feature = "brain", feature = "server"))]
    pub fn all(&self) -> impl Iterator<Item = Arc<trace::Chart>> {
        self.shared.iter().filter_map(|it| it.chart.upgrade())
    }

    fn share(&mut self, shape: Shape, origin: Option<Box<dyn Any + Send>>) -> Arc<trace::Chart> {
        self.shared.retain(|it| it.chart.strong_count() > 0);
        for shared in &mut self.shared {
            if let Some(chart) = shared.chart.upgrade().filter(|it| it.shape == shape) {
                shared.origin = origin;
                return chart;
            }
        }
        self.count += 1;
        let chart = Arc::new(trace::Chart { id: self.count, shape });
        self.shared.push(Shared { chart: Arc::downgrade(&chart), origin });
        chart
    }
}

fn shape<E: FsmEnum>(chart: &Chart<E>) -> Shape {
    let state = |key: E::Key| State {
        name: chart.name(key).into(),
        parent: chart.parent(key).and_then(|it| chart.__index(it)),
        initial: chart.initial(chart.parent(key)) == Some(key),
        parallel: chart.is_parallel(key),
        machine: false,
        is_final: chart.is_final(key),
        history: chart.history(key).map(|it| if it == History::Deep { "deep" } else { "shallow" }),
        cooldown: chart.cooldown(key).map(|it| shortened(&it.to_string())),
    };
    Shape {
        title: chart.title().into(),
        parallel: chart.is_parallel(None),
        states: chart.states().map(state).collect(),
        rules: chart.rules().map(|it| rule(chart, &it)).collect(),
    }
}

fn rule<E: FsmEnum>(chart: &Chart<E>, rule: &chart::Rule<'_, E::Key>) -> Rule {
    Rule {
        from: rule.from.and_then(|it| chart.__index(it)),
        target: target(rule.to, |it| chart.__index(it)),
        trigger: match rule.trigger {
            Trigger::On(_) => "on",
            Trigger::When(_) => "when",
            Trigger::After(_) => "after",
            Trigger::Done => "done",
            _ => "code",
        },
        label: shortened(&rule.label().to_string()),
        source: chart.source(rule).map(|(file, line)| format!("{file}:{line}")),
    }
}

pub(crate) fn target<K: Copy>(
    target: Target<K>,
    place: impl Fn(K) -> Option<usize>,
) -> trace::Target {
    let how = match target {
        Target::State(_) => "go",
        Target::Push(_) => "push",
        Target::Reset(_) => "reset",
        Target::Restart(_) => "restart",
        Target::Queue(_) => "queue",
        Target::Pop => "pop",
        Target::Finish => "finish",
        Target::Stay => "stay",
        _ => "undecided",
    };
    trace::Target { how, to: target.state().and_then(place) }
}
