//! Runs one workload on our machines and on their peers. README.md has the commands and the method.

#![forbid(unsafe_code)]

mod callgrind;
mod case;
mod measure;
mod ours;
mod peers;
mod recorded;
mod report;
mod sections;
mod setting;
mod workload;

use case::Case;
use sections::SECTIONS;
use setting::Setting;
use std::process::ExitCode;
use strum::VariantArray;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// In the order of the tables' rows. The first in each setting is its baseline.
const IMPLEMENTATIONS: &[fn() -> Vec<Case>] = &[
    peers::hand_match::cases,
    peers::match_rules::cases,
    peers::match_hero::cases,
    peers::match_verbs::cases,
    peers::match_waiting::cases,
    peers::match_trees::cases,
    peers::rust_fsm::cases,
    peers::statig::cases,
    peers::statig_nested::cases,
    peers::statig_messages::cases,
    peers::smlang::cases,
    peers::hash_map::cases,
    ours::state_struct::cases,
    ours::boxed::cases,
    ours::brain::cases,
    ours::rules::cases,
    ours::fields::cases,
    ours::hero::cases,
    ours::verb_charts::cases,
    ours::verb_brains::cases,
    ours::waiting::cases,
    ours::roster::cases,
    ours::trees::cases,
    ours::changes::cases,
    ours::chart_size::cases,
    ours::rollback::cases,
];

const USAGE: &str = "usage: cargo bench -p fsm-bench -- [SECTION...]
       cargo bench -p fsm-bench -- --check
       cargo bench -p fsm-bench --profile dev | dev-opt -- --debug
       cargo bench -p fsm-bench -- --compare | --record
       cargo bench -p fsm-bench -- --profile SETTING IMPLEMENTATION
       cargo bench -p fsm-bench -- --run SETTING IMPLEMENTATION TICKS";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let mut args: Vec<&str> = args.iter().map(String::as_str).collect();
    args.retain(|arg| *arg != "--bench");
    let result = match args[..] {
        ["--check"] => check(),
        ["--debug"] => debug_build(),
        ["--compare"] => recorded::compare(),
        ["--record"] => recorded::record(),
        ["--profile", setting, name] => profile(setting, name),
        ["--run", setting, name, ticks] => run(setting, name, ticks),
        // `cargo test --all-targets` runs us unoptimised, where figures would mean nothing.
        _ if cfg!(debug_assertions) => check(),
        _ => run_sections(&args),
    };
    if let Err(error) = result {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run_sections(filters: &[&str]) -> Result {
    let names = SECTIONS.map(|(name, _)| name);
    let matches_none = |filter: &&&str| !names.iter().any(|name| name.contains(**filter));
    if let Some(filter) = filters.iter().find(matches_none) {
        let names = names.join(", ");
        return Err(format!("`{filter}` matches no section ({names})\n{USAGE}").into());
    }
    let mut targets = report::Targets::default();
    for (name, section) in SECTIONS {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            section(&mut targets)?;
        }
    }
    targets.print();
    Ok(())
}

fn debug_build() -> Result {
    if !cfg!(debug_assertions) {
        return Err(format!("`--debug` measures a debug build\n{USAGE}").into());
    }
    let mut targets = report::Targets::default();
    sections::debug_build(&mut targets)?;
    targets.print();
    Ok(())
}

fn check() -> Result {
    for &setting in Setting::VARIANTS {
        let cases = measure::check(setting)?;
        println!("checksums agree in {} ({cases} cases)", setting.name());
    }
    Ok(())
}

fn profile(setting: &str, name: &str) -> Result {
    let case = find_case(setting, name)?;
    let file = callgrind::profile(case.setting, case.name)?;
    println!("callgrind_annotate {}", file.display());
    Ok(())
}

fn run(setting: &str, name: &str, ticks: &str) -> Result {
    let case = find_case(setting, name)?;
    let ticks = ticks.parse().map_err(|_| format!("`{ticks}` is not a number of ticks"))?;
    let mut agents = case.spawn(case.setting.agents());
    agents.run(ticks);
    println!("{}", agents.checksum());
    Ok(())
}

fn all_cases() -> impl Iterator<Item = Case> {
    IMPLEMENTATIONS.iter().flat_map(|cases| cases())
}

fn find_case(setting: &str, name: &str) -> Result<Case> {
    let Some(&found) = Setting::VARIANTS.iter().find(|s| s.name() == setting) else {
        let names: Vec<_> = Setting::VARIANTS.iter().map(|it| it.name()).collect();
        return Err(format!("no setting `{setting}`; choose from {}", names.join(", ")).into());
    };
    let cases = measure::cases_in(found);
    let names: Vec<_> = cases.iter().map(|case| case.name).collect();
    let case = cases.into_iter().find(|case| case.name == name);
    case.ok_or_else(|| format!("no `{name}` in {setting}; choose from {}", names.join(", ")).into())
}
