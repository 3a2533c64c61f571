//! Random charts.

use std::time::Duration;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{delay, fit_target, message, question, state, target};
use crate::chart::{Chart, Delay, History, Node, ROOT, State, Target, Trigger};

/// What is drawn for one state. Whatever does not suit its place in the tree is ignored.
#[derive(Clone, Debug)]
struct Draft {
    /// 0 makes it a child of the state before, 1 its sibling, 2 its parent's sibling.
    climb: usize,
    is_initial: bool,
    parallel: bool,
    history: Option<History>,
    is_final: bool,
    cooldown: Option<Delay>,
    within: Option<Delay>,
    /// With a plain target, and one for where the stack is allowed.
    rules: Vec<(Trigger, State, Target)>,
}

pub fn chart() -> impl Strategy<Value = Chart> {
    let trigger = prop_oneof![
        3 => Just(Trigger::To),
        2 => message().prop_map(Trigger::On),
        1 => (message(), question()).prop_map(|(pattern, guard)| Trigger::OnIf(pattern, guard)),
        1 => (0..2_usize).prop_map(Trigger::When),
        1 => question().prop_map(Trigger::WhenAsked),
        2 => delay().prop_map(Trigger::After),
        1 => (delay(), question()).prop_map(|(delay, guard)| Trigger::AfterIf(delay, guard)),
        2 => Just(Trigger::Done),
    ];
    let history = prop_oneof![
        2 => Just(None),
        1 => Just(Some(History::Shallow)),
        1 => Just(Some(History::Deep)),
    ];
    let climb = prop_oneof![5 => Just(0), 5 => Just(1), 3 => Just(2), 1 => Just(3_usize)];
    let (cooldown, rules) =
        (proptest::option::weighted(0.4, delay()), vec((trigger, state(), target()), 0..5));
    let within = proptest::option::of(delay());
    let draft =
        (climb, weighted(0.2), weighted(0.3), history, weighted(0.4), cooldown, within, rules)
            .prop_map(
                |(climb, is_initial, parallel, history, is_final, cooldown, within, rules)| Draft {
                    climb,
                    is_initial,
                    parallel,
                    history,
                    is_final,
                    cooldown,
                    within,
                    rules,
                },
            );
    (vec(draft, 2..18), weighted(0.2), weighted(0.3), weighted(0.5), weighted(0.5)).prop_map(
        |(drafts, is_closed, fixed_clock, exact_time, has_stack_rules)| {
            let chart = assemble(&drafts, is_closed, has_stack_rules);
            made_sound(Chart { fixed_clock, exact_time, ..chart })
        },
    )
}

pub fn chart_with_fields() -> impl Strategy<Value = Chart> {
    (chart(), vec(weighted(0.5), 18)).prop_map(|(mut chart, drawn)| {
        chart.nodes.iter_mut().skip(1).zip(drawn).for_each(|(node, it)| node.has_fields = it);
        chart
    })
}

/// For tests that know a timer by its target alone.
pub fn unguarded_chart() -> impl Strategy<Value = Chart> {
    chart().prop_map(|mut chart| {
        for (trigger, _) in chart.nodes.iter_mut().flat_map(|node| &mut node.rules) {
            if let Trigger::AfterIf(delay, _) = *trigger {
                *trigger = Trigger::After(delay);
            }
        }
        made_sound(chart)
    })
}

/// Makes final every state that can be, or none.
pub fn with_finals(mut chart: Chart, is_final: bool) -> Chart {
    for node in &mut chart.nodes {
        node.is_final = is_final;
    }
    made_sound(chart)
}

/// Takes out what the derive would refuse or rewrite, and the rings of timers or of final states that would
/// take 10,000 steps in every call.
pub fn made_sound(mut chart: Chart) -> Chart {
    let old = chart.clone();
    let dones: Vec<_> = old.states().filter_map(|state| old.done(state)).collect();
    for (state, node) in chart.nodes.iter_mut().enumerate() {
        let is_initial = node.parent.is_some_and(|it| old.nodes[it].initial == Some(state));
        let follows_a_finish = is_initial || dones.iter().any(|&done| old.contains(state, done));
        node.is_final &= !old.is_layer(state) && !follows_a_finish;
        node.rules.retain(|rule| rule.1 != Target::Finish || old.done(state).is_some());
        for (trigger, to) in &mut node.rules {
            let (Trigger::After(delay) | Trigger::AfterIf(delay, _)) = trigger else { continue };
            if old.exact_time && *delay == Delay::Fixed(Duration::ZERO) {
                *delay = Delay::Fixed(Duration::from_millis(1));
            }
            if let Target::Restart(state) = *to {
                *to = Target::State(state);
            }
        }
    }
    chart
}

/// Makes a chart that the derive would accept, unreachable states aside.
fn assemble(drafts: &[Draft], is_closed: bool, has_stack_rules: bool) -> Chart {
    let mut chart = Chart { nodes: vec![Node::default()], ..Chart::default() };
    for draft in &drafts[1..] {
        let parent = chart.lineage(chart.nodes.len() - 1).nth(draft.climb).unwrap_or(ROOT);
        chart.nodes.push(Node { parent: Some(parent), ..Node::default() });
    }
    for (state, draft) in drafts.iter().enumerate() {
        let first = chart.children(state).next();
        let initial = chart.children(state).find(|&child| drafts[child].is_initial).or(first);
        let parallel = draft.parallel && first.is_some();
        let history = draft.history.filter(|&history| {
            state != ROOT && first.is_some() && (history == History::Deep || !parallel)
        });
        let mut rules: Vec<(Trigger, Target)> = vec![];
        for &(trigger, plain, any) in &draft.rules {
            let is_allowed = match trigger {
                Trigger::To => is_closed,
                Trigger::On(_) | Trigger::OnIf(..) | Trigger::When(_) | Trigger::WhenAsked(_) => {
                    true
                }
                Trigger::After(_) | Trigger::AfterIf(..) => state != ROOT,
                Trigger::Done => state != ROOT && rules.iter().all(|it| it.0 != Trigger::Done),
            };
            let may_stack = has_stack_rules && !matches!(trigger, Trigger::To | Trigger::Done);
            let to = if may_stack { any } else { Target::State(plain) };
            rules.extend(is_allowed.then_some((trigger, fit_target(to, &chart))));
        }
        let (parent, initial) = (chart.nodes[state].parent, initial.filter(|_| !parallel));
        let cooldown = draft.cooldown.filter(|_| state != ROOT);
        let Draft { is_final, within, .. } = *draft;
        chart.nodes[state] = Node {
            parent,
            initial,
            parallel,
            history,
            is_final,
            has_fields: false,
            cooldown,
            within,
            rules,
        };
    }
    chart
}
