//! The breadth-first search.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;

use fsm_core::__private::FieldValues;
use fsm_core::chart::Chart;
use fsm_core::{FsmEnum, FsmStateSet};

use super::graph::{Graph, Id};
use super::identity::Identity;
use super::situation::{NOT_DETERMINISTIC, Situation};
use super::{Counterexample, Explorer, Extent, Fault, Report};

struct Search<'s, 'a, E: FsmEnum, S, W> {
    explorer: &'s Explorer<'a, E, S, W>,
    graph: Graph,
    seen: HashMap<Box<[u8]>, Id>,
    identity: Identity,
    /// Those of each situation that has any.
    values: HashMap<Id, FieldValues>,
    /// Every step has been tried in the situations below this number.
    expanded: Id,
    /// The situations from `expanded` on, if they can be cloned. Otherwise they are rebuilt.
    waiting: VecDeque<Situation<E, S, W>>,
    unreached: HashSet<&'s str>,
    /// The states that some snapshot could not hold.
    unseen: BTreeSet<Option<String>>,
    /// For each step, whether it has been taken.
    taken: Vec<bool>,
    /// For each goal, the situations in which it is active or from which one step enters it.
    near_goals: Vec<Vec<Id>>,
}

/// Why a search ends early.
enum Halt<E: FsmEnum> {
    Bound(Extent),
    Found(Fault<E>, Vec<usize>),
}

impl<E: FsmEnum<Message: Debug>, S: FsmStateSet<Key = E>, W> Explorer<'_, E, S, W> {
    /// Searches until it finds a broken invariant, an error or a panic, meets a bound, or has seen
    /// every situation. Among sequences of one length, steps are tried in the order they were added.
    ///
    /// # Panics
    ///
    /// If it notices that the same steps do not give the same result twice.
    pub fn run(&self) -> Report<E> {
        let start = self.set_up();
        let chart = start.fsm.chart().clone();
        let mut search = Search::new(self, &chart);
        let (extent, counterexamples) = match search.explore(start) {
            Ok(()) if !search.unseen.is_empty() => (Extent::Unseen, Vec::new()),
            Ok(()) => (Extent::Complete, search.traps(&chart)),
            Err(Halt::Bound(extent)) => (extent, search.traps(&chart)),
            Err(Halt::Found(fault, path)) => {
                let again = self.narrate(&path, None).err().filter(|it| *it.fault() == fault);
                (Extent::Counterexample, vec![again.expect(NOT_DETERMINISTIC)])
            }
        };
        let unreached = chart.states().filter(|&it| search.unreached.contains(chart.name(it)));
        let untaken = self.steps.iter().zip(&search.taken).filter(|&(_, &taken)| !taken);
        Report {
            chart: chart.clone(),
            extent,
            situations: search.graph.len(),
            counterexamples,
            unreached: unreached.collect(),
            untaken: untaken.map(|(step, _)| step.name.clone()).collect(),
            unseen: search.unseen.into_iter().collect(),
        }
    }
}

impl<'s, 'a, E: FsmEnum<Message: Debug>, S: FsmStateSet<Key = E>, W> Search<'s, 'a, E, S, W> {
    fn new(explorer: &'s Explorer<'a, E, S, W>, chart: &'s Chart<E>) -> Self {
        Self {
            explorer,
            graph: Graph::default(),
            seen: HashMap::new(),
            identity: Identity::default(),
            values: HashMap::new(),
            expanded: 0,
            waiting: VecDeque::new(),
            unreached: chart.states().map(|state| chart.name(state)).collect(),
            unseen: BTreeSet::new(),
            taken: vec![false; explorer.steps.len()],
            near_goals: vec![Vec::new(); explorer.goals.len()],
        }
    }

    fn explore(&mut self, start: Situation<E, S, W>) -> Result<(), Halt<E>> {
        self.try_step(start, None)?;
        for _ in 0..self.explorer.max_steps {
            for id in self.expanded..self.graph.len() {
                self.expand(id)?;
                self.expanded = id + 1;
            }
            if self.expanded == self.graph.len() {
                return Ok(());
            }
        }
        Err(Halt::Bound(Extent::MaxSteps))
    }

    fn expand(&mut self, id: Id) -> Result<(), Halt<E>> {
        let explorer = self.explorer;
        let rebuild = |graph: &Graph| explorer.rebuild(&graph.path_to(id));
        let now = self.waiting.pop_front().unwrap_or_else(|| rebuild(&self.graph));
        for (index, step) in explorer.steps.iter().enumerate() {
            if step.can_happen(&now) {
                self.taken[index] = true;
                let copy = explorer.clone.map_or_else(|| rebuild(&self.graph), |clone| clone(&now));
                self.try_step(copy, Some((id, index)))?;
            }
        }
        Ok(())
    }

    /// Takes the step of `origin`, or starts the machine, and files where that leads.
    fn try_step(
        &mut self,
        mut now: Situation<E, S, W>,
        origin: Option<(Id, usize)>,
    ) -> Result<(), Halt<E>> {
        let explorer = self.explorer;
        let result = explorer.checked(&mut now, origin.map(|(_, step)| &explorer.steps[step]));
        let entered = &now.fsm.observer().entered;
        if !self.unreached.is_empty() {
            for state in entered.iter().copied().chain(now.fsm.active_states().map(E::to_key)) {
                self.unreached.remove(now.fsm.chart().name(state));
            }
        }
        result.map_err(|fault| Halt::Found(fault, self.graph.path_through(origin)))?;

        let (id, is_new) = self.identify(&now, origin)?;
        for (goal, near) in explorer.goals.iter().zip(&mut self.near_goals) {
            near.extend(origin.filter(|_| entered.contains(goal)).map(|(from, _)| from));
            near.extend((is_new && now.fsm.is_in(*goal)).then_some(id));
        }
        // Only the search for traps needs the links.
        if let Some((from, _)) = origin.filter(|_| !explorer.goals.is_empty()) {
            self.graph.link(from, id);
        }
        if is_new && explorer.clone.is_some() {
            now.fsm.observer_mut().entered = Vec::new();
            self.waiting.push_back(now);
        }
        Ok(())
    }

    /// The number of this situation, and whether it is new.
    fn identify(
        &mut self,
        now: &Situation<E, S, W>,
        origin: Option<(Id, usize)>,
    ) -> Result<(Id, bool), Halt<E>> {
        self.identity.0.clear();
        let snapshot = now.fsm.snapshot();
        self.unseen.extend(
            snapshot.__unseen_states(self.explorer.time_limit).map(|name| name.map(String::from)),
        );
        snapshot.__hash_situation(self.explorer.time_limit, &mut self.identity);
        now.fsm.observer().hash_edits(now.fsm.chart(), &mut self.identity);
        (self.explorer.fingerprint)(&now.fsm, &now.world, &mut self.identity);
        let values = snapshot.__field_values();
        while let Some(&id) = self.seen.get(self.identity.0.as_slice()) {
            if values.is_empty() || self.values.get(&id) == Some(&values) {
                return Ok((id, false));
            }
            // Fields that hash alike may still differ by `==`.
            id.hash(&mut self.identity);
        }
        if self.graph.len() >= self.explorer.max_situations {
            return Err(Halt::Bound(Extent::MaxSituations));
        }
        let id = self.graph.add(origin);
        self.seen.insert(self.identity.0.as_slice().into(), id);
        self.values.extend((!values.is_empty()).then_some((id, values)));
        Ok((id, true))
    }

    /// The nearest trap for each goal. What lies past a bound or out of sight may lead anywhere.
    fn traps(&mut self, chart: &Chart<E>) -> Vec<Counterexample<E>> {
        if !self.unseen.is_empty() {
            return Vec::new();
        }
        let goals = self.explorer.goals.iter().zip(std::mem::take(&mut self.near_goals));
        let traps = goals.filter_map(|(&goal, mut near)| {
            near.extend(self.expanded..self.graph.len());
            let trap = self.graph.first_cut_off_from(near)?;
            let fault = Fault::Trap { goal, chart: chart.clone() };
            self.explorer.narrate(&self.graph.path_to(trap), Some(fault)).err()
        });
        traps.collect()
    }
}
