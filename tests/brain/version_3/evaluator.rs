//! Random brains with the new keys, against a plain evaluator that is written from the manual.

use std::fmt::Write;

use fastrand::Rng;
use fsm_brain::Adoption;

use super::brain;
use crate::game::World;
use crate::roster::start_with_dice;

/// `[anywhere]`, then `p` with `q` and `r` inside it, then `s`.
const NAMES: [&str; 5] = ["", "p", "q", "r", "s"];
const PARENTS: [usize; 5] = [0, 0, 1, 1, 0];
const CONDITIONS: [&str; 5] = ["seen", "not seen", "m >= 2", "m < n", "n > 1 or seen"];
const CHANGES: [&str; 4] =
    ["add.m = 1", "add.n = -1", "set = { m = 'n', n = 'm' }", "set.n = '2 / m'"];

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// With its `for`, in milliseconds.
    When(u64),
    On,
    After(u64),
}

#[derive(Clone)]
struct Rule {
    cause: Cause,
    condition: Option<usize>,
    change: Option<usize>,
    /// Several are choices.
    targets: Vec<usize>,
    otherwise: Option<usize>,
    chance: bool,
    consumes: bool,
    restarts: Option<bool>,
    no_repeat: bool,
}

struct Sketch {
    rules: [Vec<Rule>; 5],
    finals: [bool; 5],
}

fn sometimes<T>(rng: &mut Rng, value: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u8(..3) == 0).then(|| value(rng))
}

impl Rule {
    fn random(rng: &mut Rng, cause: Cause) -> Self {
        let (is_when, is_on) = (matches!(cause, Cause::When(_)), cause == Cause::On);
        let mut targets = vec![1, 2, 3, 4];
        rng.shuffle(&mut targets);
        targets.truncate([0, 0, 1, 1, 3][rng.usize(..5)]);
        let chance = !is_when && rng.u8(..3) == 0;
        Self {
            cause,
            condition: (is_when || rng.u8(..3) == 0).then(|| rng.usize(..CONDITIONS.len())),
            change: rng.bool().then(|| rng.usize(..CHANGES.len())),
            otherwise: (chance && !is_on && rng.bool()).then(|| rng.usize(1..5)),
            chance,
            consumes: is_on && rng.u8(..5) == 0,
            restarts: sometimes(rng, Rng::bool).filter(|_| is_on && !targets.is_empty()),
            no_repeat: targets.len() > 1 && rng.bool(),
            targets,
        }
    }

    /// It logs `label`.
    fn text(&self, label: &str) -> String {
        let change = self.change.map_or(String::new(), |it| format!(", {{ {} }}", CHANGES[it]));
        let choices: Vec<_> =
            self.targets.iter().map(|&it| format!("{{ to = '{}' }}", NAMES[it])).collect();
        let keys = [
            match self.cause {
                Cause::When(0) => None,
                Cause::When(millis) => Some(format!("for = '{millis}ms'")),
                Cause::On => Some("on = 'odd'".into()),
                Cause::After(millis) => Some(format!("after = '{millis}ms'")),
            },
            self.condition.map(|it| format!("when = '{}'", CONDITIONS[it])),
            Some(format!("do = [{{ log = '{label}' }}{change}]")),
            match self.targets[..] {
                [] => None,
                [only] => Some(format!("to = '{}'", NAMES[only])),
                _ => Some(format!(
                    "choose = [{}], no_repeat = {}",
                    choices.join(", "),
                    self.no_repeat
                )),
            },
            self.otherwise.map(|it| format!("else = '{}'", NAMES[it])),
            self.chance.then(|| "chance = 0.5".into()),
            self.consumes.then(|| "consume = true".into()),
            self.restarts.map(|it| format!("restart = {it}")),
        ];
        format!("{{ {} }}", keys.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl Sketch {
    fn random(rng: &mut Rng) -> Self {
        let rules = std::array::from_fn(|state| {
            let cause = |rng: &mut Rng| {
                [Cause::When(0), Cause::When(250), Cause::On, Cause::On][rng.usize(..4)]
            };
            let mut causes: Vec<_> = (0..rng.usize(..5)).map(|_| cause(rng)).collect();
            causes.extend((state > 1 && rng.bool()).then_some(Cause::After(200)));
            causes.into_iter().map(|cause| Rule::random(rng, cause)).collect()
        });
        Self { rules, finals: std::array::from_fn(|state| state > 2 && rng.u8(..4) == 0) }
    }

    fn brain(&self) -> fsm_brain::Brain<World> {
        let transitions = |state: usize| {
            let rules = self.rules[state].iter().enumerate();
            let rules: Vec<_> = rules.map(|(at, it)| it.text(&format!("{state}.{at}"))).collect();
            format!("transitions = [{}]", rules.join(", "))
        };
        let states = [1, 2, 3, 4].map(|state| {
            let (name, is_final) = (NAMES[state], self.finals[state]);
            let mut keys = format!("name = '{name}', final = {is_final}, {}", transitions(state));
            write!(keys, ", enter.log = '+{name}', exit.log = '-{name}'").unwrap();
            keys + if PARENTS[state] == 1 { ", parent = 'p'" } else { ", update.add.n = '5 * dt'" }
        });
        let memory = "memory = { m = { min = 0, max = 3 }, n = { start = 2, min = -1, max = 4 } }";
        let top = format!("exact_time = false\n{memory}\nanywhere.{}", transitions(0));
        brain(&top, &states.each_ref().map(String::as_str))
    }
}

#[derive(Clone, Default)]
struct Visit {
    /// Tells it from every other.
    number: usize,
    millis: u64,
    /// By rule: how long its condition has held.
    held: [u64; 5],
    is_spent: bool,
    has_lost: bool,
}

struct Evaluator<'s> {
    sketch: &'s Sketch,
    visits: [Option<Visit>; 5],
    entries: usize,
    memory: [f32; 2],
    /// The latest last.
    drawn: Vec<usize>,
    dice: std::slice::Iter<'s, f32>,
    is_seen: bool,
    log: Vec<String>,
}

fn contains(outer: usize, inner: usize) -> bool {
    outer == inner || outer == PARENTS[inner] || outer == 0
}

impl Evaluator<'_> {
    fn active(&self) -> Vec<(usize, usize)> {
        (0..5).filter_map(|state| Some((state, self.visits[state].as_ref()?.number))).collect()
    }

    fn visit(&mut self, state: usize) -> &mut Visit {
        self.visits[state].as_mut().unwrap()
    }

    fn exited_for(&self, target: usize) -> Vec<usize> {
        let active = self.active().into_iter().map(|it| it.0);
        active.filter(|&it| it == target || !contains(it, target)).collect()
    }

    fn go(&mut self, target: usize) {
        for state in self.exited_for(target).into_iter().rev() {
            self.visits[state] = None;
            self.log.push(format!("-{}", NAMES[state]));
        }
        for state in [PARENTS[target], target, if target == 1 { 2 } else { target }] {
            if self.visits[state].is_none() {
                self.entries += 1;
                self.visits[state] = Some(Visit { number: self.entries, ..Visit::default() });
                self.log.push(format!("+{}", NAMES[state]));
            }
        }
    }

    fn holds(&self, rule: &Rule) -> bool {
        let ([m, n], seen) = (self.memory, self.is_seen);
        rule.condition.is_none_or(|it| [seen, !seen, m >= 2.0, m < n, n > 1.0 || seen][it])
    }

    fn remember(&mut self, values: [f32; 2]) {
        for ((own, value), (least, most)) in
            self.memory.iter_mut().zip(values).zip([(0.0, 3.0), (-1.0, 4.0)])
        {
            *own = if value.is_finite() { value.clamp(least, most) } else { *own };
        }
    }

    fn act(&mut self, state: usize, at: usize) {
        let [m, n] = self.memory;
        self.log.push(format!("{state}.{at}"));
        if let Some(change) = self.sketch.rules[state][at].change {
            self.remember([[m + 1.0, n], [m, n - 1.0], [n, m], [m, 2.0 / m]][change]);
        }
    }

    fn is_barred(&self, state: usize, target: usize) -> bool {
        let outermost = self.exited_for(target)[0];
        self.sketch.finals[outermost] && !contains(outermost, state)
    }

    /// `None` if the rule is passed over. Otherwise the targets that it may draw, of which an idle rule has none.
    fn open_targets(&self, state: usize, rule: &Rule) -> Option<Vec<usize>> {
        let restarts = match rule.cause {
            Cause::When(_) => false,
            _ => rule.restarts.unwrap_or(state != 0),
        };
        if rule.targets.is_empty()
            || (!restarts && rule.targets.iter().any(|&it| self.visits[it].is_some()))
        {
            return Some(Vec::new());
        }
        let mut ready = rule.targets.clone();
        ready.retain(|&it| !self.is_barred(state, it));
        let latest = self.drawn.iter().rfind(|it| rule.targets.contains(it));
        if rule.no_repeat && ready.len() > 1 {
            ready.retain(|it| Some(it) != latest);
        }
        (!ready.is_empty()).then_some(ready)
    }

    fn wins(&mut self, rule: &Rule) -> bool {
        !rule.chance || *self.dice.next().unwrap() < 0.5
    }

    #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, clippy::cast_precision_loss)]
    fn draw(&mut self, rule: &Rule, open: &[usize]) -> Option<usize> {
        if rule.targets.len() < 2 || open.is_empty() {
            return open.first().copied();
        }
        let target = open[(f64::from(*self.dice.next().unwrap()) * open.len() as f64) as usize];
        self.drawn.extend(rule.no_repeat.then_some(target));
        Some(target)
    }

    fn send(&mut self) {
        let mut is_answered = false;
        for visit @ (state, _) in self.active().into_iter().rev() {
            let (mut target, mut is_consumed) = (None, false);
            for (at, rule) in self.sketch.rules[state].iter().enumerate() {
                let is_reaction = rule.targets.is_empty();
                if rule.cause == Cause::On
                    && !is_consumed
                    && (is_reaction || !is_answered)
                    && self.active().contains(&visit)
                    && self.holds(rule)
                    && let Some(open) = self.open_targets(state, rule)
                    && self.wins(rule)
                {
                    target = target.or(self.draw(rule, &open));
                    self.act(state, at);
                    (is_answered, is_consumed) = (is_answered || !is_reaction, rule.consumes);
                }
            }
            target.inspect(|&it| self.go(it));
            if is_consumed {
                return;
            }
        }
    }

    fn update(&mut self, millis: u16) {
        self.visits.iter_mut().flatten().for_each(|it| it.millis += u64::from(millis));
        self.take_turn(0, millis);
        for visit in self.active().split_off(1) {
            if self.active().contains(&visit) {
                self.take_turn(visit.0, millis);
            }
        }
        let leaf = self.active().last().unwrap().0;
        if let Some(rule @ Rule { cause: Cause::After(delay), .. }) = self.sketch.rules[leaf].last()
            && self.visit(leaf).millis >= *delay
            && !self.visit(leaf).is_spent
        {
            self.try_after(leaf, rule);
        }
    }

    fn take_turn(&mut self, state: usize, millis: u16) {
        let rules = &self.sketch.rules[state];
        if state != 0 && PARENTS[state] == 0 {
            let dt = std::time::Duration::from_millis(millis.into()).as_secs_f32();
            self.remember([self.memory[0], self.memory[1] + 5.0 * dt]);
        }
        for (at, rule) in rules.iter().enumerate() {
            let (holds, visit) = (self.holds(rule), self.visit(state));
            visit.held[at] =
                if holds { (visit.held[at] + u64::from(millis)).min(visit.millis) } else { 0 };
        }
        for (at, rule) in rules.iter().enumerate() {
            if let Cause::When(least) = rule.cause
                && self.visit(state).held[at] >= least
                && self.holds(rule)
                && let Some(open) = self.open_targets(state, rule)
            {
                let target = self.draw(rule, &open);
                if target.is_some() || rule.targets.is_empty() {
                    self.visit(state).held[at] = 0;
                    self.act(state, at);
                }
                target.inspect(|&it| self.go(it));
                if !rule.targets.is_empty() {
                    return;
                }
            }
        }
    }

    fn try_after(&mut self, state: usize, rule: &Rule) {
        if self.holds(rule) && !self.visit(state).has_lost {
            let Some(open) = self.open_targets(state, rule) else { return };
            let wins = self.wins(rule);
            (self.visit(state).is_spent, self.visit(state).has_lost) =
                (wins || rule.otherwise.is_none(), !wins);
            if wins {
                let target = self.draw(rule, &open);
                self.act(state, self.sketch.rules[state].len() - 1);
                return target.into_iter().for_each(|it| self.go(it));
            }
        }
        rule.otherwise.inspect(|&it| self.go(it));
    }
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn random_brains_do_what_the_manual_says_with_a_save_or_a_reload_on_each_frame() {
    let mut lines = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let (sketch, dice) = (&Sketch::random(rng), [(); 1000].map(|()| rng.f32()));
        let (brains, mut visits) = ([sketch.brain(), sketch.brain()], [const { None }; 5]);
        visits[0] = Some(Visit::default());
        let (drawn, log, entries, is_seen) = Default::default();
        let mut model = Evaluator {
            sketch,
            visits,
            entries,
            memory: [0.0, 2.0],
            drawn,
            dice: dice.iter(),
            is_seen,
            log,
        };
        model.go(1);
        let mut plays = [(); 3].map(|()| start_with_dice(&brains[0], &dice));
        for frame in 0..30 {
            plays[1] = plays[1].saved_and_loaded(&brains[1]);
            if frame > 0 {
                plays[2].adopt(&brains[frame % 2], Adoption::Continued);
            }
            let (has_message, millis) = (rng.u8(..3) == 0, [0, 100, 100, 300][rng.usize(..4)]);
            model.is_seen ^= rng.u8(..4) == 0;
            if has_message {
                model.send();
            }
            model.update(millis);
            lines += model.log.len();
            let log = std::mem::take(&mut model.log).join(" ");
            for (number, play) in plays.iter_mut().enumerate() {
                play.flags(if model.is_seen { &["seen"] } else { &[] });
                if has_message {
                    play.send(1);
                }
                let found = std::mem::take(&mut play.tick(millis.into()).world.log).join(" ");
                let memory = ["m", "n"].map(|it| play.agent.states().memory(it).unwrap());
                assert_eq!(
                    (&found, memory),
                    (&log, model.memory),
                    "seed {seed}, frame {frame}, agent {number}"
                );
            }
        }
    }
    assert!(lines > 10_000, "{lines}");
}
