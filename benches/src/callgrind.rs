//! Instruction counts, from running this binary again under callgrind.

use crate::Result;
use crate::setting::Setting;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, process};

// The difference between two runs leaves out start-up, spawning and the checksum. Both counts have
// as many digits, so that even parsing them costs the same.
const SHORT_RUN: u32 = 100_000;
const LONG_RUN: u32 = 200_000;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

pub fn is_installed() -> bool {
    let version = Command::new("valgrind").arg("--version").output();
    version.is_ok_and(|output| output.status.success())
}

/// Returns the instructions of one agent's tick, and the checksum after the longer run.
pub fn per_tick(setting: Setting, name: &str) -> Result<(f64, u64)> {
    let file = Path::new(SCRATCH).join(format!("{}.{name}.{}", setting.name(), process::id()));
    let (short, _) = count(setting, name, SHORT_RUN / setting.agents(), &file)?;
    let (long, checksum) = count(setting, name, LONG_RUN / setting.agents(), &file)?;
    fs::remove_file(file)?;
    Ok(((long - short) / f64::from(LONG_RUN - SHORT_RUN), checksum))
}

/// Records a million agent-ticks, and returns the file for `callgrind_annotate`.
pub fn profile(setting: Setting, name: &str) -> Result<PathBuf> {
    let file = Path::new(SCRATCH).join(format!("callgrind.{}.{name}.out", setting.name()));
    count(setting, name, 1_000_000 / setting.agents(), &file)?;
    Ok(file)
}

fn count(setting: Setting, name: &str, ticks: u32, file: &Path) -> Result<(f64, u64)> {
    fs::create_dir_all(SCRATCH)?;
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--quiet", "--dump-instr=yes"])
        .arg(format!("--callgrind-out-file={}", file.display()))
        .arg(env::current_exe()?)
        .args(["--run", setting.name(), name, &ticks.to_string()])
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{name} failed under valgrind:\n{stderr}").into());
    }
    let profile = fs::read_to_string(file)?;
    let total = profile
        .lines()
        .find_map(|line| line.strip_prefix("summary:"))
        .ok_or("callgrind wrote no summary")?;
    let checksum = String::from_utf8(output.stdout)?.trim().parse()?;
    Ok((total.trim().parse()?, checksum))
}
