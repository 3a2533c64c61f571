//! Brains with conditions: what one costs, what a memory does, a tick that uses everything, and expanding parts.

use super::BRAIN;
use super::brain::{fastest, registry};
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{Guard, STEADY};
use fsm_brain::{Brain, LoadError, Registry};
use std::time::Duration;

/// How many times a tick asks its condition, which never holds.
pub const ASKED: u32 = 8;
pub const NO_CONDITION: &str = "ours-no-condition";

/// Each comparison as a registered decision and as text: the name of its case, and how it is written.
pub const CONDITIONS: [[(&str, &str); 2]; 3] = [
    [("ours-limit-decision", "{ health_below = 0 }"), ("ours-limit-text", "'health < 0'")],
    [("ours-values-decision", "'outmatched'"), ("ours-values-text", "'health < threat'")],
    [("ours-sum-decision", "{ outmatched_by = 2 }"), ("ours-sum-text", "'health + 2 < threat'")],
];

/// The first two comparisons with a memory in place of `health`, and the rules that only a memory makes possible.
pub const REMEMBERING: [(&str, &str); 4] = [
    ("ours-limit-memory", "when = 'fear < 0', to = 'a'"),
    ("ours-values-memory", "when = 'fear < threat', to = 'a'"),
    ("ours-for", "when = 'health < 0', for = '1s', to = 'a'"),
    ("ours-add", "when = 'health >= 0', do.add.fear = '40 * dt'"),
];

/// The name of each case of a condition, and its rule.
fn askers() -> impl Iterator<Item = (&'static str, String)> {
    let plain = CONDITIONS.into_iter().flatten();
    let plain = plain.map(|(name, when)| (name, format!("when = {when}, to = 'a'")));
    plain.chain(REMEMBERING.map(|(name, rule)| (name, rule.into())))
}

const PART: &str = r#"version = 2
part = true
vars.shots = 1
anywhere.update = "chase"
[[state]]
name = "aim"
transitions = [{ after = ["20ms", "60ms"], choose = [{ to = "shoot", weight = 3 }, { to = "slam" }] }]
[[state]]
name = "shoot"
transitions = [{ after = "30ms", when = "visits >= $shots", do = "finish", else = "shoot" }]
[[state]]
name = "slam"
cooldown = "200ms"
transitions = [{ when = "time > 0.03 and health >= 0", do = "attack", to = "aim" }]"#;

pub fn cases() -> Vec<Case> {
    fn asking<const INDEX: usize>() -> Case {
        let name = askers().nth(INDEX).map_or(NO_CONDITION, |it| it.0);
        Case::single::<Machine<INDEX>>(Setting::Conditions, name)
    }
    let roster = Case::single::<Machine<ROSTER>>(Setting::Roster, BRAIN);
    let plain =
        [asking::<0>(), asking::<1>(), asking::<2>(), asking::<3>(), asking::<4>(), asking::<5>()];
    let remembering = [asking::<6>(), asking::<7>(), asking::<8>(), asking::<9>()];
    [asking::<10>()].into_iter().chain(plain).chain(remembering).chain([roster]).collect()
}

/// The fastest of several loads of a brain that includes a part of three states so many times.
pub fn load_time(hosts: usize) -> Result<Duration, LoadError> {
    let (registry, files) = (pieces(), files(hosts));
    fastest(|| Brain::from_files(&registry, &files, "hosts.toml"))
}

fn files(hosts: usize) -> [(&'static str, String); 2] {
    let host = |number| {
        let (include, next) = ("{ file = 'part', vars.shots = 3 }", (number + 1) % hosts);
        format!("{{ name = 's{number}', include = {include}, done = 's{next}' }}")
    };
    let states = (0..hosts).map(host).collect::<Vec<_>>().join(",\n");
    [("hosts.toml", format!("version = 2\nstate = [{states}]")), ("part.toml", PART.into())]
}

fn pieces() -> Registry<Guard> {
    let mut registry = registry::<STEADY>();
    let (health, threat) = (|guard: &Guard| guard.gauges()[0], |guard: &Guard| guard.gauges()[1]);
    registry
        .value("health", health)
        .value("threat", threat)
        .decision_with("health_below", move |&limit: &f32, guard| health(guard) < limit)
        .decision("outmatched", move |guard| health(guard) < threat(guard))
        .decision_with("outmatched_by", move |&by: &f32, guard| health(guard) + by < threat(guard))
        .random(move |guard| health(guard) / 256.0);
    registry
}

/// The `INDEX` of the machine that is no case of a condition.
const ROSTER: usize = usize::MAX;

struct Machine<const INDEX: usize> {
    fsm: fsm_brain::Agent<Guard>,
    guard: Guard,
}

impl<const INDEX: usize> Agent for Machine<INDEX> {
    fn spawn(mut guard: Guard, _: u8) -> Self {
        let rule = askers().nth(INDEX).map(|it| format!("{{ {} }},", it.1));
        let rules = rule.unwrap_or_default().repeat(ASKED as usize);
        let text = format!(
            "version = 3\nmemory.fear = 1000\nstate = {{ name = 'a', update = 'idle', transitions = [{rules}] }}"
        );
        let brain = match INDEX {
            ROSTER => Brain::from_files(&pieces(), &files(2), "hosts.toml"),
            _ => Brain::parse(&pieces(), "asking.toml", &text),
        };
        let mut fsm = brain.expect("it is valid").agent();
        handle(fsm.start(&mut guard));
        Self { fsm, guard }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.guard, dt));
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
