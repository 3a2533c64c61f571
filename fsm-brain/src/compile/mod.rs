//! The last stage: a model becomes a chart, the code that each state runs, and the layout of its memories.

mod bookkeeping;
mod rules;

use fsm_core::__private::{ChartData, CooldownData, Node, Owner, TimeOptions, Turn};

use self::bookkeeping::{Stopwatch, forget_between_visits};
use self::rules::Rules;
use crate::behaviour::{Action, Behaviour, Branch, Pass};
use crate::brain::Loaded;
use crate::check::model::{Cause, Conduct, Deed, Model, Nesting, State, Transition, Use};
use crate::format::LISTS;
use crate::key::BrainTypes;
use crate::memory::{Lost, Numbers, Planner, Room, Usage, names};
use crate::problem::Problem;
use crate::registry::Registry;

struct Compiler<'m> {
    /// The root's is empty. These and the next are in chart order.
    names: &'m [String],
    nestings: &'m [Nesting],
    time: TimeOptions,
    numbers: &'m Numbers,
    /// Whether each state so far, or one above it, has a reaction.
    reacts: Vec<bool>,
    /// The innermost layer at or above each state so far.
    layers: Vec<Owner>,
    /// The children of each state whose entries are counted, and where each state's are.
    counted: Vec<Vec<Owner>>,
    visits: Vec<Option<Room>>,
    planner: Planner,
    rules: Rules<'m>,
}

/// A state's transitions, by their cause.
struct Branches<G: BrainTypes> {
    when: Vec<Branch<G>>,
    on: Vec<Branch<G>>,
    after: Vec<Branch<G>>,
    /// What each `for` among them does on a tick of the clock.
    samples: Vec<Action<G>>,
}

pub(crate) fn compile<G: BrainTypes>(
    registry: &Registry<G>,
    model: Model<G>,
    warnings: Vec<Problem>,
) -> Loaded<G> {
    let Model { name, time, fps, numbers, mut states } = model;
    let mut names: Vec<_> = states.iter_mut().map(|it| std::mem::take(&mut it.name)).collect();
    let nestings: Vec<_> = states.iter().map(|it| it.nesting).collect();
    let cooldowns: Box<[_]> = states.iter().map(|it| it.cooldown).collect();
    let owners = || (0..=u16::MAX).map(Owner::new);
    let mut counted = vec![Vec::new(); states.len()];
    for (state, owner) in states.iter().zip(owners()).filter(|it| it.0.counts_visits) {
        counted[state.nesting.parent.index()].push(owner);
    }
    let mut compiler = Compiler {
        names: &names,
        nestings: &nestings,
        time,
        numbers: &numbers,
        reacts: Vec::new(),
        layers: Vec::new(),
        counted,
        visits: vec![None; states.len()],
        planner: Planner::new(registry.codecs.clone(), fps),
        rules: Rules::new(&names, &cooldowns),
    };
    let (nodes, behaviours): (Vec<_>, Vec<_>) =
        states.into_iter().zip(owners()).map(|(state, owner)| compiler.state(owner, state)).unzip();

    let Compiler { mut planner, rules: Rules { data, delays, sources, gists, .. }, .. } = compiler;
    planner.layout.numbers = numbers;
    let cooling = owners().zip(&cooldowns).filter_map(|(owner, time)| time.and(owner.state()));
    let cooling = cooling.map(|state| CooldownData { state, label: "".into() }).collect();
    let is_elaborate = |state: &Behaviour<G>| {
        let whens = state.first.when.items();
        let has_terms = whens
            .iter()
            .flat_map(|it| it.rules.clone())
            .any(|rule| data[rule as usize].terms.is_some());
        has_terms || state.second.is_some() || (state.visits.is_some() && !whens.is_empty())
    };
    let terms_in_passes = behaviours.iter().any(is_elaborate);
    let horizons =
        owners().zip(&behaviours).filter_map(|(owner, it)| Some((owner, it.horizon()?))).collect();
    let chart = |names| {
        ChartData::build(nodes, names, data, cooling, time).of_a_brain(
            terms_in_passes,
            horizons,
            gists,
        )
    };
    names[0] = name;
    Loaded {
        has_global: behaviours[0].has_actions(),
        has_root_turn: behaviours[0].has_actions() || !behaviours[0].first.when.items().is_empty(),
        behaviours: behaviours.into(),
        delays: delays.into(),
        sources: sources.into(),
        cooldowns,
        random: registry.random.clone(),
        layout: planner.layout,
        warnings,
        ..Loaded::new(&names, chart)
    }
}

impl Compiler<'_> {
    fn state<G: BrainTypes>(&mut self, owner: Owner, state: State<G>) -> (Node, Behaviour<G>) {
        let Nesting { parent, depth, initial, parallel, is_final, history } = state.nesting;
        let layer_above = self.layers.get(parent.index()).copied().unwrap_or(Owner::Root);
        self.layers.push(if self.nestings[parent.index()].parallel { owner } else { layer_above });
        let reacts_above = self.reacts.get(parent.index()) == Some(&true);
        self.reacts.push(reacts_above || state.transitions().any(Transition::is_reaction));
        let (name, seat) = (&self.names[owner.index()], (self.layers[owner.index()], depth));
        self.planner.begin_state(owner, name, seat);
        let first_rule = self.rules.begin_state(&state);

        let (part_lists, mut part_transitions) =
            state.part.map(|it| (it.lists, it.transitions)).unwrap_or_default();
        let Conduct { lists, transitions } = state.own;
        let [mut enter, update, fixed_update, late_update, own_exit] = self.lists(owner, "", lists);
        let [part_enter, part_update, part_fixed, part_late, mut exit] =
            self.lists(owner, "anywhere.", part_lists);
        // A part's `[anywhere]` lies further in: it is entered later, and exited and offered a message sooner.
        enter.extend(part_enter);
        exit.extend(own_exit);
        let part_ons = part_transitions.extract_if(.., |it| matches!(it.cause, Cause::Message(_)));
        let own = self.branches(owner, Turn::First, part_ons.chain(transitions));
        let part = self.branches(owner, Turn::Second, part_transitions.into_iter());
        self.rules.add_done(state.done);

        self.renew_memories(state.memories, &mut enter, &mut exit);
        self.count_visits(owner, &mut enter);
        forget_between_visits::<G>(self.planner.end_state(), &mut enter, &mut exit);
        let second = self.pass([part_update, part_fixed, part_late], part.samples, part.when);
        let behaviour = Behaviour {
            enter: enter.into(),
            exit: exit.into(),
            first: self.pass([update, fixed_update, late_update], own.samples, own.when),
            second: (second.has_actions() || !second.when.items().is_empty())
                .then(|| second.into()),
            on: own.on.into(),
            after: own.after.into_iter().chain(part.after).collect(),
            visits: self.visits[owner.index()],
        };
        let node =
            Node::new(parent, initial, parallel, history, self.rules.next().0 - first_rule.0);
        (if is_final { node.made_final() } else { node }, behaviour)
    }

    /// `prefix` tells a part's lists from its host's, for their memories.
    fn lists<G: BrainTypes>(
        &mut self,
        owner: Owner,
        prefix: &str,
        mut lists: [Vec<Use<G>>; 5],
    ) -> [Vec<Action<G>>; 5] {
        std::array::from_fn(|at| match std::mem::take(&mut lists[at]) {
            uses if uses.is_empty() => Vec::new(),
            uses => self.actions(owner, &[prefix, LISTS[at]].concat(), uses),
        })
    }

    fn actions<G: BrainTypes>(
        &mut self,
        owner: Owner,
        list: &str,
        uses: Vec<Use<G>>,
    ) -> Vec<Action<G>> {
        let visits = self.visits[owner.index()];
        let action = |Use { label, deed }| match deed {
            Deed::Registered { action, names_a_memory } => {
                let run = action(&mut self.planner, Usage { list, call: &label });
                if names_a_memory { Action::with_numbers(run) } else { Action::new(run) }
            }
            Deed::Change(change) => {
                Action::inner(move |memories, ctx, fsm| change.apply(memories, visits, ctx, fsm))
            }
            Deed::Finish => Action::new(Box::new(|_, _, fsm| fsm.finish())),
        };
        uses.into_iter().map(action).collect()
    }

    fn branches<G: BrainTypes>(
        &mut self,
        owner: Owner,
        turn: Turn,
        transitions: impl Iterator<Item = Transition<G>>,
    ) -> Branches<G> {
        let (when, on, after, samples) = Default::default();
        let mut branches = Branches { when, on, after, samples };
        for mut transition in transitions {
            let list = match transition.cause {
                Cause::Tick => &mut branches.when,
                Cause::Message(_) => &mut branches.on,
                Cause::Time(_) | Cause::DrawnTime(_) => &mut branches.after,
            };
            let rules = self.rules.add(&transition, turn, self.reacts[owner.index()]);
            let mut actions = self.actions(owner, "do", std::mem::take(&mut transition.actions));
            if let Some(time) = transition.options.lasts
                && let Some(when) = transition.when.take()
            {
                let Stopwatch { condition, sample, restart } = self.stopwatch(owner, when, time);
                transition.when = Some(condition);
                branches.samples.push(sample);
                actions.insert(0, restart);
            }
            let may_wait = transition.options.chance.and(transition.otherwise);
            let lost_draw =
                may_wait.map(|to| self.room::<Lost>(names::CHANCE, &self.names[to.index()]));
            // Most lists have one, and a first `push` would make room for four.
            list.reserve_exact(usize::from(list.is_empty()));
            list.push(rules::branch(transition, rules, actions, lost_draw));
        }
        branches
    }

    /// `samples` follow the list of the clock's update.
    fn pass<G: BrainTypes>(
        &self,
        mut lists: [Vec<Action<G>>; 3],
        samples: Vec<Action<G>>,
        when: Vec<Branch<G>>,
    ) -> Pass<G> {
        lists[usize::from(self.time.fixed_clock)].extend(samples);
        let [update, fixed_update, late_update] = lists.map(Into::into);
        Pass { update, fixed_update, late_update, when: when.into() }
    }
}
