//! Measures all the cases of a setting, and refuses figures from cases that disagree.

use crate::case::Case;
use crate::ours::dispatcher::Post;
use crate::setting::Setting;
use crate::{Result, all_cases, callgrind};
use std::time::Instant;

const ROUNDS: usize = 40;
/// About 10 ms: short enough that some samples escape other processes, even on a busy machine.
const AGENT_TICKS_PER_SAMPLE: u32 = 1_000_000;

/// A cost for each case of one setting. The first is the baseline.
pub struct Costs {
    pub setting: Setting,
    pub rows: Vec<(&'static str, f64)>,
}

impl Costs {
    pub fn of(&self, name: &str) -> f64 {
        match self.rows.iter().find(|row| row.0 == name) {
            Some(row) => row.1,
            None => panic!("{} has no case {name}", self.setting.name()),
        }
    }

    /// The cost of `name` as a multiple of that of `baseline`.
    pub fn ratio(&self, name: &str, baseline: &str) -> f64 {
        self.of(name) / self.of(baseline)
    }
}

pub fn cases_in(setting: Setting) -> Vec<Case> {
    all_cases().filter(|case| case.setting == setting).collect()
}

/// Instructions for each tick.
pub fn instructions(setting: Setting) -> Result<Costs> {
    let cases = cases_in(setting);
    let mut rows = Vec::new();
    let mut checksums = Vec::new();
    for case in &cases {
        let (instructions, checksum) = callgrind::per_tick(setting, case.name)?;
        rows.push((case.name, instructions));
        checksums.push(checksum);
    }
    agree(&cases, &checksums)?;
    Ok(Costs { setting, rows })
}

/// The most allocations of any case in 1,000 ticks, after 100 to warm up.
pub fn allocations(setting: Setting) -> f64 {
    let count = |case: &Case| {
        let mut agents = case.spawn(setting.agents());
        agents.run(100);
        allocation_counter::measure(|| agents.run(1_000)).count_total
    };
    let most = cases_in(setting).iter().map(count).max().unwrap_or(0);
    u32::try_from(most).map_or(f64::INFINITY, f64::from)
}

/// Nanoseconds for each agent and tick.
///
/// The cases take turns, so that a slow spell hits them alike. Noise only ever adds time, so the
/// fastest sample of each stands for it.
pub fn wall_time(setting: Setting) -> Result<Costs> {
    let cases = cases_in(setting);
    let agents = setting.agents();
    let ticks = AGENT_TICKS_PER_SAMPLE / agents;
    let mut crowds: Vec<_> = cases.iter().map(|case| case.spawn(agents)).collect();
    let mut rows: Vec<_> = cases.iter().map(|c| (c.name, f64::INFINITY)).collect();
    for _ in 0..ROUNDS {
        for (crowd, (_, best)) in crowds.iter_mut().zip(&mut rows) {
            // Refills the caches, so that no case pays for the one before it.
            crowd.run(1);
            let start = Instant::now();
            crowd.run(ticks);
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / f64::from(agents * ticks));
        }
    }
    let checksums: Vec<_> = crowds.iter().map(|crowd| crowd.checksum()).collect();
    agree(&cases, &checksums)?;
    Ok(Costs { setting, rows })
}

/// Nanoseconds to send and deliver a message with so many waiting, sampled as in `wall_time`.
pub fn message_time(waiting: [u32; 2]) -> [f64; 2] {
    let mut posts = waiting.map(Post::new);
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (post, best) in posts.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let delivered = post.run(20_000);
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / f64::from(delivered));
        }
    }
    best
}

/// Compares checksums on small sizes, and returns how many cases ran.
pub fn check(setting: Setting) -> Result<usize> {
    let cases = cases_in(setting);
    // Several chunks and tasks, of which the last is partial.
    let agents = setting.agents().min(10_001);
    let run = |case: &Case| {
        let mut crowd = case.spawn(agents);
        crowd.run((20_000 / agents).max(50));
        crowd.checksum()
    };
    agree(&cases, &cases.iter().map(run).collect::<Vec<_>>())?;
    Ok(cases.len())
}

fn agree(cases: &[Case], checksums: &[u64]) -> Result {
    let Some(odd) = checksums.iter().position(|sum| *sum != checksums[0]) else {
        return Ok(());
    };
    Err(format!(
        "checksums differ in {}: {} has {:016x}, {} has {:016x}",
        cases[0].setting.name(),
        cases[0].name,
        checksums[0],
        cases[odd].name,
        checksums[odd],
    )
    .into())
}
