//! Work that must grow no faster than the machine: each at one size, and at ten times that.

use std::fmt::Write;
use std::time::{Duration, Instant};

use fsm_brain::{Brain, BrainTypes, Registry};
use fsm_core::prelude::*;

use crate::Result;
use crate::report::Targets;

const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
enum Talk {
    #[fsm(unsaved, state = Script::<Talk>::new(async |cue| cue.wait(TICK).await))]
    Dialog,
}

struct Empty;

impl BrainTypes for Empty {
    type Context<'a> = ();
    type Message = ();
}

pub fn section(targets: &mut Targets) -> Result {
    type Case = (&'static str, usize, fn(usize) -> Result<Duration>);
    let cases: [Case; 3] = [
        ("restore, script", 100, restore_script),
        ("restore, brain", 100, restore_brain),
        ("guarded timers", 300, update_layers),
    ];
    println!("\nMicroseconds for 100 and 1,000 pushes, or 300 and 3,000 layers");
    for (name, size, time) in cases {
        let [small, large] = [time(size)?, time(10 * size)?].map(|it| it.as_secs_f64() * 1e6);
        println!("  {name:22}{small:>11.1}{large:>11.1}");
        targets.at_most(&format!("{name}, ten times the size"), large / small, 15.0);
    }
    Ok(())
}

fn restore_script(depth: usize) -> Result<Duration> {
    restore(FsmManager::<Talk>::new(), depth)
}

fn restore_brain(depth: usize) -> Result<Duration> {
    restore(brain("[[state]]\nname = 'dialog'\nenter = ['count']")?.agent(), depth)
}

/// The time to restore a machine whose state is pushed over itself.
fn restore<E, S>(mut fsm: FsmManager<E, S>, depth: usize) -> Result<Duration>
where
    E: for<'a> FsmKey<Context<'a> = ()> + Send + Sync,
    S: FsmStateSet<Key = E>,
{
    fsm.start(&mut ())?;
    let state = fsm.current_state().ok_or("it has started")?;
    for _ in 0..depth {
        fsm.push_state(&mut (), state)?;
    }
    let snapshot = fsm.snapshot();
    fastest(|| Ok(fsm.restore(&snapshot)?))
}

/// The time of an update in which a guarded `after` fires in each layer.
fn update_layers(layers: usize) -> Result<Duration> {
    let mut text = String::from("[[state]]\nname = 'all'\nparallel = true\n");
    for layer in 0..layers {
        writeln!(text, "[[state]]\nname = 'l{layer}'\nparent = 'all'")?;
        for (from, to) in [("a", "b"), ("b", "a")] {
            writeln!(text, "[[state]]\nname = '{from}{layer}'\nparent = 'l{layer}'")?;
            writeln!(
                text,
                "transitions = [{{ after = '10ms', when = 'yes', to = '{to}{layer}' }}]"
            )?;
        }
    }
    let mut agent = brain(&text)?.agent();
    agent.start(&mut ())?;
    fastest(|| Ok(agent.update(&mut (), TICK)?))
}

fn brain(states: &str) -> Result<Brain<Empty>> {
    let mut registry = Registry::<Empty>::new();
    registry.decision("yes", |()| true).save_memory::<u32>();
    registry.action_with_visit_memory("count", |(): &(), count: &mut u32, (), _| *count += 1);
    Ok(Brain::parse(&registry, "scaling.toml", &format!("version = 2\n{states}"))?)
}

fn fastest(mut work: impl FnMut() -> Result) -> Result<Duration> {
    (0..20).try_fold(Duration::MAX, |fastest, _| {
        let started = Instant::now();
        work()?;
        Ok(fastest.min(started.elapsed()))
    })
}
