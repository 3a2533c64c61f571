//! Compares our instruction counts with those in `instructions.txt`.

use crate::case::Case;
use crate::ours::{BOXED, STRUCT};
use crate::setting::Setting;
use crate::{Result, all_cases, callgrind};
use rayon::prelude::*;
use std::fmt::Write;
use std::fs;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.txt");
const TOLERANCE: f64 = 1.03;

/// The counts that a game feels most. The others are only reported.
fn is_held(setting: Setting, name: &str) -> bool {
    use Setting::{Churn, Hero, NestedSend, Send, Set, Spawn, Stack, Steady, Timer};

    match setting {
        Hero | Send | NestedSend | Timer | Set | Stack | Spawn => name == STRUCT || name == BOXED,
        Steady | Churn => name == STRUCT,
        _ => false,
    }
}

struct Count {
    name: String,
    instructions: f64,
    is_held: bool,
}

/// Fails if a count that is held lies too far above its record, or if the records are not of today's cases.
pub fn compare() -> Result {
    let (file, counts) = (fs::read_to_string(FILE)?, count_all()?);
    let records: Vec<_> = file.lines().filter_map(|line| line.rsplit_once(' ')).collect();
    if !records.iter().map(|it| it.0.trim_end()).eq(counts.iter().map(|it| it.name.as_str())) {
        return Err(
            "instructions.txt lists other cases than the benchmark has: run --record".into()
        );
    }
    let mut worse = Vec::new();
    for (Count { name, instructions, is_held }, (_, recorded)) in counts.iter().zip(records) {
        let (ratio, mark) =
            (instructions / recorded.parse::<f64>()?, if *is_held { ", held" } else { "" });
        println!(
            "{name:36}{instructions:>8.1} {:>+6.1}% on {recorded}{mark}",
            (ratio - 1.0) * 100.0
        );
        if *is_held && ratio > TOLERANCE {
            worse.push(name.as_str());
        }
    }
    if !worse.is_empty() {
        return Err(format!("over 3% more instructions than recorded: {}", worse.join(", ")).into());
    }
    Ok(())
}

pub fn record() -> Result {
    let mut text = String::new();
    for Count { name, instructions, .. } in count_all()? {
        writeln!(text, "{name:36}{instructions:>8.1}")?;
    }
    print!("{text}");
    Ok(fs::write(FILE, text)?)
}

fn count_all() -> Result<Vec<Count>> {
    let is_counted = |case: &Case| case.setting.is_counted() && case.name.starts_with("ours");
    let mut cases: Vec<_> =
        all_cases().filter(is_counted).map(|it| (it.setting, it.name)).collect();
    cases.sort_by_key(|(setting, _)| *setting as usize);
    let count = |(setting, name)| {
        let (instructions, _) = callgrind::per_tick(setting, name)?;
        Ok(Count {
            name: format!("{} {name}", setting.name()),
            instructions,
            is_held: is_held(setting, name),
        })
    };
    cases.into_par_iter().map(count).collect()
}
