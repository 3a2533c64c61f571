//! What a patch does to a chart. States keep their names while their positions change.

use proptest::prelude::*;

use crate::chart::{Chart, Delay, History, Node, ROOT, State, Target, Trigger};
use crate::generate::{delay, fit, fit_target, made_sound, state, target, targets};
use crate::script::Step;

#[derive(Clone, Debug)]
pub struct Named {
    pub chart: Chart,
    pub names: Vec<String>,
    /// How many states have ever had a name.
    issued: usize,
}

/// States are drawn at large, and fitted to the chart of the moment.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Add {
        parent: State,
    },
    /// Its children go to its parent.
    Remove(State),
    Move {
        state: State,
        parent: State,
    },
    Reverse {
        parent: State,
    },
    ToggleParallel(State),
    ToggleHistory(State),
    AddAfter {
        state: State,
        to: Target,
        delay: Delay,
    },
    RemoveAfters,
    Retime(Delay),
    RemoveCooldowns,
    SetCooldown(State, Delay),
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let after = |(state, to, delay)| Edit::AddAfter { state, to, delay };
    prop_oneof![
        2 => state().prop_map(|parent| Edit::Add { parent }),
        3 => state().prop_map(Edit::Remove),
        4 => (state(), state()).prop_map(|(state, parent)| Edit::Move { state, parent }),
        1 => state().prop_map(|parent| Edit::Reverse { parent }),
        1 => state().prop_map(Edit::ToggleParallel),
        1 => state().prop_map(Edit::ToggleHistory),
        3 => (state(), target(), delay()).prop_map(after),
        1 => Just(Edit::RemoveAfters),
        1 => delay().prop_map(Edit::Retime),
        1 => Just(Edit::RemoveCooldowns),
        1 => (state(), delay()).prop_map(|(state, delay)| Edit::SetCooldown(state, delay)),
    ]
}

impl Named {
    pub fn new(chart: Chart) -> Self {
        let issued = chart.nodes.len();
        Self { chart, names: (0..issued).map(|state| format!("S{state}")).collect(), issued }
    }

    pub fn find(&self, name: &str) -> Option<State> {
        self.names.iter().position(|it| it == name)
    }

    pub fn fit_steps(&self, steps: &[Step]) -> Vec<Step> {
        let mut steps = steps.to_vec();
        steps.iter_mut().flat_map(targets).for_each(|state| *state = fit(*state, &self.chart));
        steps
    }

    pub fn edited(mut self, edit: &Edit) -> Self {
        let old = self.chart.clone();
        let (state, owner) = (|drawn| fit(drawn, &old), |drawn: State| drawn % old.nodes.len());
        let (nodes, mut reversed) = (&mut self.chart.nodes, None);
        let is_after = |trigger: &Trigger| matches!(trigger, Trigger::After(_));
        match *edit {
            Edit::Add { parent } => {
                nodes.push(Node { parent: Some(owner(parent)), ..Node::default() });
                self.names.push(format!("S{}", self.issued));
                self.issued += 1;
            }
            Edit::Remove(it) if nodes.len() > 2 => {
                let parent = nodes[state(it)].parent.take();
                old.children(state(it)).for_each(|child| nodes[child].parent = parent);
            }
            Edit::Move { state: it, parent } if !old.contains(state(it), owner(parent)) => {
                nodes[state(it)].parent = Some(owner(parent));
            }
            Edit::Remove(_) | Edit::Move { .. } => {}
            Edit::Reverse { parent } => reversed = Some(owner(parent)),
            Edit::ToggleParallel(it) => nodes[owner(it)].parallel ^= true,
            Edit::ToggleHistory(it) => {
                let history = &mut nodes[state(it)].history;
                *history = history.xor(Some(History::Deep));
            }
            Edit::AddAfter { state: it, to, delay } => {
                nodes[state(it)].rules.push((Trigger::After(delay), fit_target(to, &old)));
            }
            Edit::RemoveAfters => {
                for node in nodes {
                    node.rules.retain(|it| !is_after(&it.0));
                }
            }
            Edit::Retime(delay) => (nodes.iter_mut().flat_map(|it| &mut it.rules))
                .filter(|it| is_after(&it.0))
                .for_each(|it| it.0 = Trigger::After(delay)),
            Edit::RemoveCooldowns => {
                for node in nodes {
                    node.cooldown = None;
                }
            }
            Edit::SetCooldown(it, delay) => nodes[state(it)].cooldown = Some(delay),
        }
        self.in_chart_order(reversed)
    }

    /// Drops what has lost its parent, and whatever options no longer suit their states.
    fn in_chart_order(&self, reversed: Option<State>) -> Self {
        let (mut order, mut stack) = (Vec::new(), vec![ROOT]);
        while let Some(state) = stack.pop() {
            order.push(state);
            let first = stack.len();
            stack.extend(self.chart.children(state));
            if reversed != Some(state) {
                stack[first..].reverse();
            }
        }
        let position = |state: State| order.iter().position(|&it| it == state);
        let node = |&state: &State| {
            let old = &self.chart.nodes[state];
            let first = self.chart.children(state).next();
            let initial = self.chart.children(state).find(|&it| Some(it) == old.initial).or(first);
            let parallel = old.parallel && first.is_some();
            Node {
                parent: old.parent.and_then(position),
                initial: initial.filter(|_| !parallel).and_then(position),
                parallel,
                history: old
                    .history
                    .filter(|&it| first.is_some() && (it == History::Deep || !parallel)),
                is_final: old.is_final,
                has_fields: old.has_fields,
                cooldown: old.cooldown,
                within: old.within,
                rules: old
                    .rules
                    .iter()
                    .filter_map(|&(it, to)| Some((it, to.try_map(position)?)))
                    .collect(),
            }
        };
        let chart = Chart { nodes: order.iter().map(node).collect(), ..self.chart };
        let names = order.iter().map(|&state| self.names[state].clone()).collect();
        Self { chart: made_sound(chart), names, issued: self.issued }
    }
}
