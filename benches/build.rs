//! Writes the two charts of `ours::chart_size`, one of which is too long to keep by hand, and
//! tells the benchmark its `opt-level`.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=OPT_LEVEL={}", env::var("OPT_LEVEL")?);
    let source = chart("Small", 10)? + &chart("Large", 1000)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("charts.rs"), source)?;
    Ok(())
}

/// Branches of five states: a top, its one child, and that child's three leaves.
fn chart(name: &str, states: usize) -> Result<String, std::fmt::Error> {
    let last = states / 5 - 1;
    let mut out = String::new();
    writeln!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]")?;
    writeln!(out, "#[fsm(context = u64, state = Count)]")?;
    writeln!(out, "enum {name} {{")?;
    for i in 0..=last {
        writeln!(out, "    Top{i},")?;
        writeln!(out, "    #[fsm(parent = Top{i})] Mid{i},")?;
        for leaf in ["A", "B", "C"] {
            writeln!(out, "    #[fsm(parent = Mid{i})] Leaf{i}{leaf},")?;
        }
    }
    writeln!(out, "}}")?;
    writeln!(out, "impl Ends for {name} {{")?;
    writeln!(out, "    const FIRST: Self = Self::Leaf0A;")?;
    writeln!(out, "    const LAST: Self = Self::Leaf{last}C;")?;
    writeln!(out, "}}")?;
    Ok(out)
}
