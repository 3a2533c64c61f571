//! The hero, and the charts on which each verb is timed, as brain files.

use super::BRAIN;
use super::verbs::{self, Factory, Frame, Machine, Named};
use crate::case::Case;
use crate::setting::Setting;
use crate::workload::{
    AIRTIME, ALERT, ATTACK, CALM, CHASE, IDLE, Input, NestedGuard, PATROL, RECOVERY, SWING, TICK,
};
use fsm_brain::{Agent, Brain, BrainKey, BrainStates, BrainTypes, Registry};

const FLAT: u8 = 0;
const NESTED: u8 = 1;
const TIMED: u8 = 2;
const HERO: u8 = 3;

pub fn cases() -> Vec<Case> {
    let mut cases = verbs::cases::<File<FLAT>, File<NESTED>, File<TIMED>>(BRAIN);
    cases.push(Case::single::<Machine<File<HERO>, Frame>>(Setting::Hero, BRAIN));
    cases
}

impl BrainTypes for NestedGuard {
    type Context<'a> = Self;
    type Message = Input;
}

struct File<const CHART: u8> {
    brain: Brain<NestedGuard>,
    keys: [BrainKey<NestedGuard>; 4],
}

impl<const CHART: u8> Default for File<CHART> {
    fn default() -> Self {
        let mut registry = Registry::<NestedGuard>::new();
        registry
            .action_with("enter", |&(state, is_arm), it, _| it.part(is_arm).enter(state))
            .action_with("work", |&(state, is_arm), it, _| it.work(state, is_arm))
            .action_with("exit", |&(state, is_arm), it, _| it.part(is_arm).exit(state))
            .decision("changes_pace", NestedGuard::changes_pace)
            .message("step", |it| matches!(it, Input::Step))
            .message("leap", |it| matches!(it, Input::Leap));
        let brain = Brain::parse(&registry, "verbs.toml", &text(CHART)).expect("it is valid");
        let key =
            |state| brain.state(&format!("s{state}")).expect("each chart has the first three");
        Self {
            keys: [IDLE, PATROL, CHASE, if CHART == HERO { IDLE } else { ATTACK }].map(key),
            brain,
        }
    }
}

impl<const CHART: u8> Factory for File<CHART> {
    type Key = BrainKey<NestedGuard>;
    type States = BrainStates<NestedGuard>;

    fn machine(&self) -> Agent<NestedGuard> {
        self.brain.agent()
    }
}

impl Named for File<FLAT> {
    fn key(&self, state: u8) -> Self::Key {
        self.keys[usize::from(state)]
    }
}

/// A state that does the work of `state`. Its name is `s` and that number, or in the second layer `a`.
fn state(state: u8, is_arm: bool, parent: &str, rules: &[(&str, String)]) -> String {
    let (letter, work) = (if is_arm { 'a' } else { 's' }, format!("[{state}, {is_arm}]"));
    let parent = if parent.is_empty() { String::new() } else { format!("parent = '{parent}'") };
    let rules: Vec<_> =
        rules.iter().map(|(trigger, to)| format!("{{ {trigger}, to = '{to}' }}")).collect();
    format!(
        "[[state]]\nname = '{letter}{state}'\n{parent}\nenter = [{{ enter = {work} }}]\nupdate = [{{ work = {work} }}]\n\
         exit = [{{ exit = {work} }}]\ntransitions = [{}]\n",
        rules.join(", ")
    )
}

fn text(chart: u8) -> String {
    let (step, leap, pace) = ("on = 'step'", "on = 'leap'", "when = 'changes_pace'");
    let (s, a, after) = (
        |it: u8| format!("s{it}"),
        |it: u8| format!("a{it}"),
        |time| format!("after = '{time:?}'"),
    );
    let ring = |it| (it, s((it + 1) % 4), s((it + 2) % 4));
    let states: Vec<_> = match chart {
        FLAT => (0..4)
            .map(ring)
            .map(|(it, next, far)| state(it, false, "", &[(step, next), (leap, far)]))
            .collect(),
        TIMED => (0..4)
            .map(ring)
            .map(|(it, next, _)| state(it, false, "", &[(&after(TICK), next)]))
            .collect(),
        NESTED => vec![
            state(CALM, false, "", &[(leap, s(ALERT))]),
            state(IDLE, false, &s(CALM), &[(step, s(PATROL))]),
            state(PATROL, false, &s(CALM), &[(step, s(IDLE))]),
            state(ALERT, false, "", &[(leap, s(CALM))]),
            state(CHASE, false, &s(ALERT), &[(step, s(ATTACK))]),
            state(ATTACK, false, &s(ALERT), &[(step, s(CHASE))]),
        ],
        _ => vec![
            "parallel = true\n[[state]]\nname = 'body'\n[[state]]\nname = 'arms'\n".into(),
            state(CALM, false, "body", &[(leap, s(CHASE))]),
            state(IDLE, false, &s(CALM), &[(pace, s(PATROL))]),
            state(PATROL, false, &s(CALM), &[(pace, s(IDLE))]),
            state(CHASE, false, "body", &[(&after(AIRTIME), s(CALM))]),
            state(IDLE, true, "arms", &[(step, a(ATTACK))]),
            state(ATTACK, true, "arms", &[(&after(SWING), a(PATROL))]),
            state(PATROL, true, "arms", &[(&after(RECOVERY), a(IDLE))]),
        ],
    };
    format!("version = 2\n{}", states.concat())
}
