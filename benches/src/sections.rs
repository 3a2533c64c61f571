//! What is measured, and the targets that it is held to.

use crate::measure::{self, Costs};
use crate::ours::{self, BOXED, BOXED_CROWD, BRAIN, STRUCT, STRUCT_CROWD};
use crate::peers::{hand_match::NAME as MATCH, statig::NAME as STATIG};
use crate::report::{Targets, table};
use crate::setting::Setting;
use crate::workload::Guard;
use crate::{Result, callgrind};

type Section = fn(&mut Targets) -> Result;

pub const SECTIONS: [(&str, Section); 17] = [
    ("hero", hero),
    ("verbs", verbs),
    ("instructions", instructions),
    ("rules", rules),
    ("fields", fields),
    ("waiting", waiting),
    ("roster", roster),
    ("trees", trees),
    ("chart-size", chart_size),
    ("rollback", rollback),
    ("crowds", crowds),
    ("ungrouped", ungrouped),
    ("dispatcher", dispatcher),
    ("brain-load", brain_load),
    ("explorer", ours::explorer::section),
    ("scaling", ours::scaling::section),
    ("bytes", bytes),
];

fn hero(targets: &mut Targets) -> Result {
    let title = "Instructions per frame of a whole character";
    if let [hero, history] = &instruction_table(title, &[Setting::Hero, Setting::HeroHistory])?[..]
    {
        times_match(targets, hero, STRUCT, 1.5);
        times_match(targets, hero, BOXED, 3.4);
        times_match(targets, history, STRUCT, 2.0);
        for name in ours::hero::CHANGES {
            times_match(targets, hero, name, 2.0);
        }
    }
    targets.at_most("allocations, hero", measure::allocations(Setting::Hero), 0.0);
    Ok(())
}

fn verbs(targets: &mut Targets) -> Result {
    use Setting::{NestedSend, Send, Set, Spawn, Stack, Timer};

    let columns =
        instruction_table("Instructions per call", &[Send, NestedSend, Timer, Set, Stack, Spawn])?;
    for (name, limits) in
        [(STRUCT, [1.7, 2.0, 1.5, 1.6, 3.5, 3.0]), (BOXED, [3.9, 5.2, 4.3, 3.5, 5.5, 20.0])]
    {
        columns
            .iter()
            .zip(limits)
            .for_each(|(costs, limit)| times_match(targets, costs, name, limit));
    }
    targets.at_most("allocations, stack", measure::allocations(Stack), 0.0);
    Ok(())
}

fn instructions(targets: &mut Targets) -> Result {
    let title = "Instructions per tick, one agent";
    let settings = [Setting::Steady, Setting::Churn, Setting::Equipped, Setting::HookTimers];
    let columns = instruction_table(title, &settings)?;
    for (name, limits) in [(STRUCT, [1.4, 1.6, 1.6, 3.0]), (BOXED, [2.3, 3.8, 2.7, 4.0])] {
        for (costs, limit) in columns.iter().zip(limits) {
            times_match(targets, costs, name, limit);
        }
    }
    count_targets(targets, &columns, BRAIN, [125.0, 240.0]);
    Ok(())
}

pub fn debug_build(targets: &mut Targets) -> Result {
    let level = env!("OPT_LEVEL");
    let title = format!("Instructions per tick at opt-level {level}, with debug assertions");
    let columns = instruction_table(&title, &[Setting::Steady, Setting::Churn])?;
    if level == "0" {
        ratio_targets(targets, &columns, STATIG, [3.0, 3.0]);
    } else {
        count_targets(targets, &columns, STRUCT, [60.0, 100.0]);
    }
    Ok(())
}

fn rules(targets: &mut Targets) -> Result {
    let title = "Instructions per tick, every transition a rule with a guard, and two cooldowns";
    let columns = instruction_table(title, &[Setting::RulesSteady, Setting::RulesChurn])?;
    ratio_targets(targets, &columns, MATCH, [2.0, 2.0]);
    targets.at_most("allocations, rules-churn", measure::allocations(Setting::RulesChurn), 0.0);
    Ok(())
}

fn fields(targets: &mut Targets) -> Result {
    use ours::fields::{IN_CONTEXT, IN_VARIANT, allocations};

    let title = "Instructions per tick, with states that count and hand the count on";
    for costs in instruction_table(title, &[Setting::FieldsSteady, Setting::FieldsChurn])? {
        let what = format!("{IN_VARIANT}, {}, times {IN_CONTEXT}", costs.setting.name());
        targets.at_most(&what, costs.ratio(IN_VARIANT, IN_CONTEXT), 1.15);
    }
    let allocations = u32::try_from(allocations()).map_or(f64::INFINITY, f64::from);
    targets.at_most("allocations with fields: transition, save, restore", allocations, 0.0);
    Ok(())
}

fn waiting(targets: &mut Targets) -> Result {
    instruction_table(
        "Instructions per tick, in a state that acts once a second",
        &[Setting::Waiting],
    )?;
    targets.at_most("allocations, waiting", measure::allocations(Setting::Waiting), 0.0);
    Ok(())
}

fn roster(targets: &mut Targets) -> Result {
    use ours::roster::{ASKED, CONDITIONS, NO_CONDITION, REMEMBERING};

    let title = format!("Instructions per tick of a brain that asks a comparison {ASKED} times");
    for costs in instruction_table(&title, &[Setting::Conditions])? {
        let added = |name| costs.ratio(name, NO_CONDITION) - 1.0;
        for [(decision, _), (text, written)] in CONDITIONS {
            targets.at_most(
                &format!("{written}, times a decision"),
                added(text) / added(decision),
                2.0,
            );
        }
        for ([_, (text, written)], (memory, _)) in CONDITIONS[..2].iter().zip(REMEMBERING) {
            targets.at_most(
                &format!("a memory, times {written}"),
                added(memory) / added(text),
                1.0,
            );
        }
    }
    let title = "Instructions per tick, with a part, choices, random times, cooldowns and visits";
    instruction_table(title, &[Setting::Roster])?;
    targets.at_most("allocations, roster", measure::allocations(Setting::Roster), 0.0);
    Ok(())
}

fn trees(targets: &mut Targets) -> Result {
    let title = "Instructions per tick, four states under two parents";
    let nested = instruction_table(title, &[Setting::NestedSteady, Setting::NestedChurn])?;
    ratio_targets(targets, &nested, MATCH, [1.6, 2.0]);
    let title = "Instructions per tick, the same with a declared timer in each leaf";
    let timed = instruction_table(title, &[Setting::TimedSteady, Setting::TimedChurn])?;
    count_targets(targets, &timed, STRUCT, [75.0, 200.0]);
    let title = "Instructions per tick, that tree as a layer beside one of four more states";
    let layered = instruction_table(title, &[Setting::LayeredSteady, Setting::LayeredChurn])?;
    ratio_targets(targets, &layered, MATCH, [1.6, 2.0]);
    count_targets(targets, &layered, BOXED, [200.0, 520.0]);
    Ok(())
}

fn chart_size(_: &mut Targets) -> Result {
    let title = "Instructions per call, three states active, in charts of 10 and 1,000 states";
    instruction_table(
        title,
        &[Setting::ChartUpdate, Setting::ChartTransition, Setting::ChartMessage],
    )?;
    Ok(())
}

fn rollback(_: &mut Targets) -> Result {
    let title = "Instructions per agent for an update, nine saves and a restore";
    instruction_table(title, &[Setting::Rollback]).map(drop)
}

fn crowds(targets: &mut Targets) -> Result {
    let small = measure::wall_time(Setting::Crowd100k)?;
    let large = measure::wall_time(Setting::Crowd1m)?;
    let heroes = measure::wall_time(Setting::Heroes100k)?;
    let threads = rayon::current_num_threads();
    let title = format!("Nanoseconds per agent and tick (\"threads\" rows use {threads})");
    table(&title, &[&small, &large, &heroes]);
    println!();
    for costs in [small, large] {
        let name = costs.setting.name();
        let speed_up = costs.ratio(MATCH, STRUCT_CROWD);
        println!("{name} speed-up over the match loop on one thread: {speed_up:.2}");
        let what = format!("{STRUCT_CROWD}, {name}, speed-up over match");
        targets.at_least(&what, speed_up, 1.8);
    }
    Ok(())
}

fn ungrouped(_: &mut Targets) -> Result {
    let few = measure::wall_time(Setting::Crowd16)?;
    let settled = measure::wall_time(Setting::Settled)?;
    let title = "Nanoseconds per agent and tick, where grouping by state does not pay";
    table(title, &[&few, &settled]);
    println!("\nTime of update_crowd as a multiple of our plain loop");
    for (what, costs) in [("16 agents", few), ("100,000 agents, 98% idle", settled)] {
        let unboxed = costs.ratio(STRUCT_CROWD, STRUCT);
        let boxed = costs.ratio(BOXED_CROWD, BOXED);
        println!("  {what:28}struct {unboxed:.2}x  boxed {boxed:.2}x");
    }
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "every section has one signature")]
fn dispatcher(_: &mut Targets) -> Result {
    let [few, many] = measure::message_time([1_000, 1_000_000]);
    println!("\nNanoseconds to send and deliver a message through a Dispatcher");
    println!("  {:22}{few:>11.1}", "1,000 waiting");
    println!("  {:22}{many:>11.1} {:>6.2}x", "1,000,000 waiting", many / few);
    Ok(())
}

fn brain_load(_: &mut Targets) -> Result {
    println!("\nMilliseconds to load a brain from text");
    for (name, states) in [("1,000 states", 1_000), ("10,000 states", 10_000)] {
        let (bytes, time) = ours::brain::load_time(states)?;
        println!("  {name:22}{:>11.1} for {} kB", time.as_secs_f64() * 1e3, bytes / 1000);
    }
    println!("\nThe same, with a part of three states included many times");
    for (name, hosts) in
        [("1,000 states", 250), ("10,000 states", 2_500), ("60,000 states", 15_000)]
    {
        println!("  {name:22}{:>11.1}", ours::roster::load_time(hosts)?.as_secs_f64() * 1e3);
    }
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "every section has one signature")]
#[expect(clippy::cast_precision_loss, reason = "sizes are small")]
fn bytes(targets: &mut Targets) -> Result {
    println!("\nBytes of an agent beside its context, heap not counted");
    for case in measure::cases_in(Setting::Steady) {
        let bytes = case.agent_bytes - size_of::<Guard>();
        println!("  {:22}{bytes:>11}", case.name);
    }
    let [flat, timed] = ours::state_struct::MANAGER_BYTES.map(|bytes| bytes as f64);
    targets.at_most("manager bytes beside its states, flat", flat, 24.0);
    targets.at_most("manager bytes beside its states, timers", timed, 40.0);
    Ok(())
}

fn times_match(targets: &mut Targets, costs: &Costs, name: &str, limit: f64) {
    let what = format!("{name}, {}, times match", costs.setting.name());
    targets.at_most(&what, costs.ratio(name, MATCH), limit);
}

/// Holds the struct of states to a multiple of `peer` in each column.
fn ratio_targets(targets: &mut Targets, columns: &[Costs], peer: &str, limits: [f64; 2]) {
    for (costs, limit) in columns.iter().zip(limits) {
        let what = format!("{STRUCT}, {}, times {peer}", costs.setting.name());
        targets.at_most(&what, costs.ratio(STRUCT, peer), limit);
    }
}

fn count_targets(targets: &mut Targets, columns: &[Costs], name: &str, limits: [f64; 2]) {
    for (costs, limit) in columns.iter().zip(limits) {
        targets.at_most(
            &format!("{name}, {}, instructions", costs.setting.name()),
            costs.of(name),
            limit,
        );
    }
}

/// Measures and prints the settings. Without valgrind it says so, and returns no columns.
fn instruction_table(title: &str, settings: &[Setting]) -> Result<Vec<Costs>> {
    if !callgrind::is_installed() {
        println!("\n{title}\n  skipped: valgrind is not installed");
        return Ok(Vec::new());
    }
    let columns = settings.iter().copied().map(measure::instructions);
    let columns = columns.collect::<Result<Vec<_>>>()?;
    table(title, &columns.iter().collect::<Vec<_>>());
    Ok(columns)
}
