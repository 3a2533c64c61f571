//! Tables, and the verdict on each target.

use crate::measure::Costs;

/// Prints a column for each setting, with each cost as a multiple of the column's first.
pub fn table(title: &str, columns: &[&Costs]) {
    let mut names = Vec::new();
    for (name, _) in columns.iter().flat_map(|column| &column.rows) {
        if !names.contains(name) {
            names.push(*name);
        }
    }

    print!("\n{title}\n  {:22}", "");
    for column in columns {
        print!("{:>19}", column.setting.name());
    }
    for name in names {
        print!("\n  {name:22}");
        for Costs { rows, .. } in columns {
            match rows.iter().find(|row| row.0 == name) {
                Some((_, cost)) => print!("{cost:>11.1} {:>6.2}x", cost / rows[0].1),
                None => print!("{:>19}", "-"),
            }
        }
    }
    println!();
}

/// Verdicts are gathered so that they can be printed together, after the tables.
#[derive(Default)]
pub struct Targets(Vec<String>);

impl Targets {
    pub fn at_most(&mut self, what: &str, value: f64, limit: f64) {
        self.record(what, value, &format!("at most {limit}"), value <= limit);
    }

    pub fn at_least(&mut self, what: &str, value: f64, limit: f64) {
        self.record(what, value, &format!("at least {limit}"), value >= limit);
    }

    fn record(&mut self, what: &str, value: f64, target: &str, met: bool) {
        let verdict = if met { "met" } else { "missed" };
        let line = format!("  {what:52}{value:>7.2}  {target:14}{verdict}");
        self.0.push(line);
    }

    pub fn print(&self) {
        if !self.0.is_empty() {
            println!("\nTargets\n{}", self.0.join("\n"));
        }
    }
}
