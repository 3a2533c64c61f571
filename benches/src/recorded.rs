//! Holds our instruction counts to those in `instructions.txt`.

use crate::case::Case;
use crate::{Result, all_cases, callgrind};
use rayon::prelude::*;
use std::fmt::Write;
use std::fs;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.txt");
const TOLERANCE: f64 = 1.03;

/// Fails if a count is too far above its record, or if the records are not of today's cases.
pub fn compare() -> Result {
    let (file, counts) = (fs::read_to_string(FILE)?, count_all()?);
    let records: Vec<_> = file.lines().filter_map(|line| line.rsplit_once(' ')).collect();
    if !records.iter().map(|it| it.0.trim_end()).eq(counts.iter().map(|it| it.0.as_str())) {
        return Err(
            "instructions.txt lists other cases than the benchmark has: run --record".into()
        );
    }
    let mut worse = Vec::new();
    for ((name, count), (_, recorded)) in counts.iter().zip(records) {
        let ratio = count / recorded.parse::<f64>()?;
        println!("{name:36}{count:>8.1} {:>+6.1}% on {recorded}", (ratio - 1.0) * 100.0);
        if ratio > TOLERANCE {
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
    for (name, count) in count_all()? {
        writeln!(text, "{name:36}{count:>8.1}")?;
    }
    print!("{text}");
    Ok(fs::write(FILE, text)?)
}

fn count_all() -> Result<Vec<(String, f64)>> {
    let is_counted = |case: &Case| case.setting.is_counted() && case.name.starts_with("ours");
    let mut cases: Vec<_> =
        all_cases().filter(is_counted).map(|it| (it.setting, it.name)).collect();
    cases.sort_by_key(|(setting, _)| *setting as usize);
    let count = |(setting, name)| {
        let (instructions, _) = callgrind::per_tick(setting, name)?;
        Ok((format!("{} {name}", setting.name()), instructions))
    };
    cases.into_par_iter().map(count).collect()
}
