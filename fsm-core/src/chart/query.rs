//! What the engine asks of a chart, by id.

use core::iter::successors;

use super::Chart;
use crate::base::hook::Hook;
use crate::base::id::{Cell, DelayId, Owner, RuleId, StateId};
use crate::base::time::{SLACK, nanos};
use crate::base::tuning::inlined;
use crate::chart::data::{
    ChartData, Gist, InlineAfter, Node, RuleData, RuleKind, Target, Terms, Uses,
};
use crate::chart::fields::Fields;
use crate::chart::key::{FsmEnum, NamedBy};

#[inlined]
impl<E: FsmEnum> Chart<E> {
    pub(crate) fn data(&self) -> &ChartData {
        E::__chart(&self.handle)
    }

    pub(crate) fn uses(&self) -> &Uses {
        &self.data().uses
    }

    #[allow(clippy::needless_pass_by_value, reason = "keys and values are `Copy`")]
    pub(crate) fn id<N>(&self, name: N) -> Option<StateId>
    where
        E: NamedBy<N>,
    {
        E::__named(&self.handle, &name)
    }

    /// `None` for the root.
    pub(crate) fn value(&self, owner: impl Into<Owner>, fields: Fields<E>) -> Option<E> {
        E::__value(&self.handle, owner.into(), fields)
    }

    /// `None` for the root.
    pub(crate) fn key_of(&self, owner: impl Into<Owner>) -> Option<E::Key> {
        E::__key(&self.handle, owner.into())
    }

    /// For a flat enum this is a constant, which turns every walk of the tree into straight-line
    /// code.
    pub(crate) fn node(&self, state: StateId) -> Node {
        if E::__FLAT { Node::flat(state) } else { *self.node_of(state.owner()) }
    }

    pub(crate) fn node_of(&self, owner: Owner) -> &Node {
        &self.data().nodes[owner.index()]
    }

    pub(crate) fn is_parallel_node(&self, node: &Node) -> bool {
        self.uses().layers && node.parallel
    }

    pub(crate) fn is_layer(&self, state: StateId) -> bool {
        self.uses().layers && state.is(self.node(state).layer)
    }

    /// The innermost layer at or above `state`, or else the root.
    pub(crate) fn layer_of(&self, state: StateId) -> Owner {
        if self.uses().layers { self.node(state).layer.into() } else { Owner::Root }
    }

    /// The layer that comes after `owner` and its descendants.
    pub(crate) fn later_layer(&self, owner: Owner) -> Option<StateId> {
        if self.uses().layers { self.node_of(owner).later_layer } else { None }
    }

    /// Whether the active state after `state`, if there is one, begins a layer.
    pub(crate) fn ends_layer(&self, state: StateId) -> bool {
        self.uses().layers && self.node(state).initial.is_none()
    }

    /// Whether `state` lies in `layer`, and so do all its descendants.
    pub(crate) fn is_plain_in(&self, layer: Owner, state: StateId) -> bool {
        !self.uses().layers || (self.layer_of(state) == layer && !self.node(state).has_layers)
    }

    /// Whether `inner` is `outer`, or below it.
    pub(crate) fn contains(&self, outer: impl Into<Owner>, inner: StateId) -> bool {
        match outer.into() {
            Owner::Root => true,
            Owner::State(outer) if E::__FLAT => outer == inner,
            Owner::State(outer) => outer <= inner && inner < self.node(outer).end,
        }
    }

    /// The child of `parent` on the way to `descendant`.
    pub(crate) fn child_toward(&self, parent: Owner, descendant: StateId) -> StateId {
        self.climb(descendant, |above| above.number() == parent.number())
    }

    /// The innermost of `state` and its ancestors whose parent `is_reached`, or is the root.
    pub(crate) fn climb(
        &self,
        mut state: StateId,
        is_reached: impl Fn(StateId) -> bool,
    ) -> StateId {
        // The compiler follows constants only through a loop whose length it knows.
        let mut levels = self.uses().depth;
        while levels > 1
            && let Owner::State(parent) = self.node(state).parent
            && !is_reached(parent)
        {
            (state, levels) = (parent, levels - 1);
        }
        state
    }

    pub(crate) fn rule_data(&self, rule: RuleId) -> &RuleData {
        &self.data().rules[rule.index()]
    }

    pub(crate) fn terms(&self, rule: RuleId) -> Option<&Terms> {
        if self.uses().terms { self.rule_data(rule).terms.as_ref() } else { None }
    }

    /// The same for a rule that may have none.
    pub(crate) fn terms_of(&self, rule: RuleId) -> Terms {
        self.terms(rule).copied().unwrap_or(Terms::none(rule))
    }

    /// Where the timer of a rule is said to lead. Only the first outcome of an `after` has one.
    pub(crate) fn timer_of(&self, rule: RuleId, data: &RuleData) -> Option<Target<StateId>> {
        match self.terms(rule) {
            _ if data.kind != RuleKind::After => None,
            Some(terms) => (terms.first == rule).then_some(terms.timer.unwrap_or(data.to)),
            None => Some(data.to),
        }
    }

    /// The `after`s of `owner` that have a place inline, each with that place.
    pub(crate) fn inline_afters(&self, owner: Owner) -> [Option<(RuleId, Cell)>; 2] {
        let &Node { first_rule, inline_timers: [first, second], .. } = self.node_of(owner);
        let named = |it: InlineAfter| (RuleId(first_rule + u32::from(it.nth_rule)), it.cell);
        [first.map(named), second.map(named)]
    }

    /// The one of those whose place has this index.
    pub(crate) fn after_in(&self, state: StateId, cell: usize) -> Option<RuleId> {
        match self.inline_afters(state.owner()) {
            [Some((rule, own)), _] if own.index() == cell => Some(rule),
            [_, Some((rule, own))] if own.index() == cell => Some(rule),
            _ => None,
        }
    }

    pub(crate) fn rules_of(&self, owner: Owner) -> impl Iterator<Item = RuleId> + use<E> {
        let node = self.node_of(owner);
        (node.first_rule..node.first_rule + node.rule_count).map(RuleId)
    }

    pub(crate) fn numbered_rules(&self, owner: Owner) -> impl Iterator<Item = (RuleId, &RuleData)> {
        let Node { first_rule, rule_count, .. } = *self.node_of(owner);
        let own = &self.data().rules[first_rule as usize..][..rule_count as usize];
        own.iter().zip(first_rule..).map(|(rule, id)| (RuleId(id), rule))
    }

    /// In nanoseconds; `None` if it is computed.
    pub(crate) fn fixed_delay(&self, delay: DelayId) -> Option<u64> {
        E::__fixed_delay(&self.handle, delay).map(nanos)
    }

    pub(crate) fn cooldown_cell(&self, state: StateId) -> Option<Cell> {
        if self.uses().cooldown_cells == 0 {
            None
        } else {
            self.node_of(state.owner()).cooldown_cell
        }
    }

    /// Whether calls of `hook` advance time.
    pub(crate) fn is_clock(&self, hook: Hook) -> bool {
        match hook {
            Hook::Update => !self.data().time.fixed_clock,
            Hook::FixedUpdate => self.data().time.fixed_clock,
            _ => false,
        }
    }

    pub(crate) fn has_exact_time(&self) -> bool {
        self.data().time.exact_time
    }

    /// A wait with no more than this many nanoseconds left is over.
    pub(crate) fn slack(&self) -> u64 {
        if self.has_exact_time() { SLACK } else { 0 }
    }

    /// That of a `Sequence`'s or a `Script`'s wait. A shorter one gets none, or a loop of them would take no time.
    pub(crate) fn slack_of_wait(&self, length: u64) -> u64 {
        if length > SLACK { self.slack() } else { 0 }
    }
}

impl<E: FsmEnum> Chart<E> {
    /// A state's name, or the chart's title for the root.
    pub(crate) fn name_of(&self, owner: impl Into<Owner>) -> &str {
        self.data().names.of(owner.into())
    }

    pub(crate) fn id_named(&self, name: &str) -> Option<StateId> {
        let by_name = &self.data().by_name;
        let found = by_name.binary_search_by_key(&name, |&state| self.name_of(state));
        found.ok().map(|position| by_name[position])
    }

    /// The state that has this name, or had it in an earlier version of the game.
    pub(crate) fn id_once_named(&self, name: &str) -> Option<StateId> {
        let aliases = self.data().aliases;
        let alias = || aliases.binary_search_by_key(&name, |alias| alias.0).ok();
        self.id_named(name).or_else(|| Some(aliases[alias()?].1))
    }

    /// The root, and then every state in chart order.
    #[inline]
    pub(crate) fn owners(&self) -> impl DoubleEndedIterator<Item = Owner> + use<E> {
        (0..self.node_of(Owner::Root).end.number()).map(Owner::new)
    }

    pub(crate) fn children_of(&self, parent: Owner) -> impl Iterator<Item = StateId> {
        let end = self.node_of(parent).end;
        let within = move |child: StateId| (child < end).then_some(child);
        successors(within(parent.following()), move |&child| within(self.node(child).end))
    }

    /// `owner` and its ancestors, innermost first and without the root.
    pub(crate) fn lineage(&self, owner: Owner) -> impl Iterator<Item = StateId> {
        successors(owner.state(), |&state| self.node(state).parent.state())
    }

    /// Whether one is at or below the other.
    pub(crate) fn are_related(&self, owner: Owner, state: StateId) -> bool {
        self.contains(owner, state) || owner.state().is_some_and(|it| self.contains(state, it))
    }

    /// Whether the two lie in different layers of one parallel state.
    pub(crate) fn in_different_layers(&self, a: StateId, b: StateId) -> bool {
        let shared = self.lineage(a.owner()).find(|&above| self.contains(above, b));
        shared != Some(a) && shared != Some(b) && self.node_of(shared.into()).parallel
    }

    /// Whether a transition to one would exit the other, and not their parent.
    pub(crate) fn share_a_place(&self, a: StateId, b: StateId) -> bool {
        let (a, b) = (self.node(a), self.node(b));
        a.parent == b.parent && a.slot == b.slot
    }

    /// A target as a rule writes it.
    pub(crate) fn name_target(&self, target: Target<StateId>) -> Target<&str> {
        target.map(|state| self.name_of(state))
    }

    /// The rules of one kind that `owner` declares, each with its target.
    #[inline]
    pub(crate) fn declared(
        &self,
        owner: Owner,
        kind: RuleKind,
    ) -> impl Iterator<Item = (RuleId, Target<StateId>)> {
        let own = self.numbered_rules(owner).filter(move |(_, rule)| rule.kind == kind);
        own.map(|(id, rule)| (id, rule.to))
    }

    /// The timers that `owner` declares, each with its rule and its target.
    #[inline]
    pub(crate) fn declared_timers(
        &self,
        owner: Owner,
    ) -> impl Iterator<Item = (RuleId, Target<StateId>)> {
        self.numbered_rules(owner).filter_map(|(id, rule)| Some((id, self.timer_of(id, rule)?)))
    }

    /// That of a brain's `after`, by its first outcome.
    pub(crate) fn gist(&self, first: RuleId) -> Option<Gist> {
        let gists = &self.data().gists;
        Some(gists[gists.binary_search_by_key(&first.0, |it| it.0.0).ok()?].1)
    }

    /// Every outcome of the transition whose first is `first`.
    pub(crate) fn outcomes(&self, owner: Owner, first: RuleId) -> impl Iterator<Item = RuleId> {
        self.rules_of(owner).filter(move |&rule| self.terms_of(rule).first == first)
    }

    /// Whether a rule that has a chance has somewhere to go if it loses.
    pub(crate) fn has_else(&self, owner: Owner, rule: RuleId) -> bool {
        self.outcomes(owner, self.terms_of(rule).first).any(|it| !self.terms_of(it).has_chance)
    }

    /// Where a timer of `owner` with this target will lead, if only one outcome is possible.
    pub(crate) fn timer_outcome(&self, owner: Owner, target: Target<StateId>) -> Target<StateId> {
        let Target::Undecided(_) = target else { return target };
        let first = self.declared_timers(owner).filter(|it| it.1 == target);
        let mut outcomes = first.flat_map(|(first, _)| self.outcomes(owner, first));
        match (outcomes.next(), outcomes.next()) {
            (Some(only), None) => self.rule_data(only).to,
            _ => target,
        }
    }

    /// Whether this is an `after` whose outcome is settled once it is due.
    pub(crate) fn is_settled_when_due(&self, rule: RuleId) -> bool {
        self.terms(rule).is_some_and(|terms| terms.timer.is_some())
    }

    #[inline]
    pub(crate) fn declares(&self, owner: Owner, target: StateId) -> bool {
        self.rules_of(owner).any(|rule| target.is(self.rule_data(rule).to.state()))
    }
}
