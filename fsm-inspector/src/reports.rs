//! What a game tells of its brain files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_brain::{BrainTypes, Problem, Reload};

use crate::hub::Hub;
use crate::log::lock;
use crate::trace::{Report, shortened};

/// Of one brain.
const PROBLEMS_KEPT: usize = 50;

pub(crate) fn add<G: BrainTypes>(hub: &Hub, outcome: &Reload<G>) {
    let order = hub.next_order();
    let (brain, news): (PathBuf, Vec<_>) = match outcome {
        Reload::Loaded(brain) => {
            let text = shortened(&format!("Loaded {}.", brain.name()));
            let loaded = Report {
                order,
                level: "loaded",
                text,
                source: None,
                excerpt: None,
                runs_on: false,
            };
            let warnings = brain.warnings().iter().map(|it| report(order, it, false));
            (
                brain.name().into(),
                warnings.take(PROBLEMS_KEPT).chain([loaded]).map(Arc::new).collect(),
            )
        }
        Reload::Failed(error) => {
            let brain = error.problems().first().map(brain_of).unwrap_or_default();
            let runs_on = lock(&hub.charts).titles().any(|it| brain.ends_with(it));
            let mistakes = error.problems().iter().map(|it| report(order, it, runs_on));
            (brain, mistakes.take(PROBLEMS_KEPT).map(Arc::new).collect())
        }
        _ => return,
    };
    let mut reports = lock(&hub.reports);
    reports.retain(|other, _| !other.ends_with(&brain) && !brain.ends_with(other));
    reports.insert(brain, news);
}

/// The file, without its extension, of the brain that has met a mistake. That may be in its base or in a part.
fn brain_of(problem: &Problem) -> PathBuf {
    let text = problem.to_string();
    let last_step = text.lines().last().and_then(|it| it.trim_start().strip_prefix("= note: "));
    let file = last_step.and_then(|it| it.split_once(" at ")?.1.rsplitn(3, ':').nth(2));
    file.map_or(problem.file(), Path::new).with_extension("")
}

fn report(order: u64, problem: &Problem, runs_on: bool) -> Report {
    let file = problem.file().display();
    let whole = problem.to_string();
    Report {
        order,
        level: if problem.is_warning() { "warning" } else { "mistake" },
        text: shortened(problem.message()),
        source: Some(
            problem.line().map_or_else(|| file.to_string(), |line| format!("{file}:{line}")),
        ),
        excerpt: whole.split_once('\n').map(|(_, excerpt)| shortened(excerpt)),
        runs_on,
    }
}
