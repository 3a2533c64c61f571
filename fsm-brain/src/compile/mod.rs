//! The last stage: a model becomes a chart, the code that each state runs, and the layout of its memories.

mod rules;

use std::any::TypeId;

use fsm_core::__private::{ChartData, CooldownData, Node, Owner, Turn};

use self::rules::Rules;
use crate::behaviour::{Action, Behaviour, Branch, Pass};
use crate::brain::Loaded;
use crate::check::model::{Cause, Conduct, Model, Nesting, State, Transition, Use};
use crate::format::LISTS;
use crate::key::BrainTypes;
use crate::memory::{Codec, Lasts, Planner, Room, Usage, Visits};
use crate::problem::Problem;
use crate::registry::Registry;

struct Compiler<'m> {
    /// The root's is empty. These and the next are in chart order.
    names: &'m [String],
    nestings: &'m [Nesting],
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
}

pub(crate) fn compile<G: BrainTypes>(
    registry: &Registry<G>,
    model: Model<G>,
    warnings: Vec<Problem>,
) -> Loaded<G> {
    let Model { name, time, mut states } = model;
    let mut names: Vec<_> = states.iter_mut().map(|it| std::mem::take(&mut it.name)).collect();
    let nestings: Vec<_> = states.iter().map(|it| it.nesting).collect();
    let cooldowns: Box<[_]> = states.iter().map(|it| it.cooldown).collect();
    let owners = || (0..=u16::MAX).map(Owner::new);
    let mut counted = vec![Vec::new(); states.len()];
    for (state, owner) in states.iter().zip(owners()).filter(|it| it.0.counts_visits) {
        counted[state.nesting.parent.index()].push(owner);
    }
    let mut codecs = registry.codecs.clone();
    codecs.insert(TypeId::of::<Visits>(), Some(Codec::of::<Visits>()));
    let mut compiler = Compiler {
        names: &names,
        nestings: &nestings,
        layers: Vec::new(),
        counted,
        visits: vec![None; states.len()],
        planner: Planner::new(codecs),
        rules: Rules::new(&names, &cooldowns),
    };
    let (nodes, behaviours): (Vec<_>, Vec<_>) =
        states.into_iter().zip(owners()).map(|(state, owner)| compiler.state(owner, state)).unzip();

    let Compiler { planner, rules: Rules { data, delays, sources, .. }, .. } = compiler;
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
        ChartData::build(nodes, names, data, cooling, time).of_a_brain(terms_in_passes, horizons)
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
        let Nesting { parent, depth, initial, parallel, history } = state.nesting;
        let layer_above = self.layers.get(parent.index()).copied().unwrap_or(Owner::Root);
        self.layers.push(if self.nestings[parent.index()].parallel { owner } else { layer_above });
        self.planner.begin_state(owner, (self.layers[owner.index()], depth));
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

        self.count_visits::<G>(owner, &mut enter);
        forget_between_visits::<G>(self.planner.end_state(), &mut enter, &mut exit);
        let second = pass([part_update, part_fixed, part_late], part.when);
        let behaviour = Behaviour {
            enter: enter.into(),
            exit: exit.into(),
            first: pass([update, fixed_update, late_update], own.when),
            second: (second.has_actions() || !second.when.items().is_empty())
                .then(|| second.into()),
            on: own.on.into(),
            after: own.after.into_iter().chain(part.after).collect(),
            visits: self.visits[owner.index()],
        };
        (
            Node::new(parent, initial, parallel, history, self.rules.next().0 - first_rule.0),
            behaviour,
        )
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
        let state = &self.names[owner.index()];
        uses.into_iter()
            .map(|it| (it.action)(&mut self.planner, Usage { state, list, call: &it.label }))
            .collect()
    }

    fn branches<G: BrainTypes>(
        &mut self,
        owner: Owner,
        turn: Turn,
        transitions: impl Iterator<Item = Transition<G>>,
    ) -> Branches<G> {
        let mut branches = Branches { when: Vec::new(), on: Vec::new(), after: Vec::new() };
        for mut transition in transitions {
            let list = match transition.cause {
                Cause::Tick => &mut branches.when,
                Cause::Message(_) => &mut branches.on,
                Cause::Time(_) | Cause::DrawnTime(_) => &mut branches.after,
            };
            let rules = self.rules.add(&transition, turn);
            let actions = self.actions(owner, "do", std::mem::take(&mut transition.actions));
            list.push(rules::branch(transition, rules, actions));
        }
        branches
    }

    /// A state's entries are a memory of its parent's visit, so they end, pause and are saved with that.
    fn count_visits<G: BrainTypes>(&mut self, owner: Owner, enter: &mut Vec<Action<G>>) {
        for child in std::mem::take(&mut self.counted[owner.index()]) {
            let [state, call] = [owner, child].map(|it| self.names[it.index()].as_str());
            let room =
                self.planner.room::<Visits>(Lasts::Visit, Usage { state, list: "visits", call });
            self.visits[child.index()] = Some(room);
        }
        if let Some(room) = self.visits[owner.index()] {
            enter.insert(
                0,
                Box::new(move |memories, _, _| {
                    if let Some(Visits(count)) = memories.get(room) {
                        *count = count.saturating_add(1);
                    }
                }),
            );
        }
    }
}

fn pass<G: BrainTypes>(lists: [Vec<Action<G>>; 3], when: Vec<Branch<G>>) -> Pass<G> {
    let [update, fixed_update, late_update] = lists.map(Into::into);
    Pass { update, fixed_update, late_update, when: when.into() }
}

/// On entry as well as on exit, because one that is not saved outlives a restore that ends its visit.
fn forget_between_visits<G: BrainTypes>(
    rooms: Vec<Room>,
    enter: &mut Vec<Action<G>>,
    exit: &mut Vec<Action<G>>,
) {
    if !rooms.is_empty() {
        let same = rooms.clone();
        enter.insert(0, Box::new(move |memories, _, _| memories.forget(&same)));
        exit.push(Box::new(move |memories, _, _| memories.forget(&rooms)));
    }
}
