//! What a game tells of its brain files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_brain::{BrainTypes, Problem, Reload};

use crate::hub::{BrainName, Hub};
use crate::log::lock;
use crate::trace::{Chart, Report, shortened};

/// Of one brain.
const PROBLEMS_KEPT: usize = 50;

pub(crate) fn add<G: BrainTypes>(hub: &Hub, outcome: &Reload<G>) {
    let order = hub.next_order();
    let (brain, news): (_, Vec<_>) = match outcome {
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
                Ok(brain.name().into()),
                warnings.take(PROBLEMS_KEPT).chain([loaded]).map(Arc::new).collect(),
            )
        }
        Reload::Failed(error) => {
            let file = error.problems().first().map(file_of_brain).unwrap_or_default();
            let charts: Vec<_> = lock(&hub.charts).all().collect();
            let brain = name_of(&file, &charts).ok_or(file);
            let runs_on = charts.iter().any(|it| is_named(&brain, Path::new(&it.shape.title)));
            let mistakes = error.problems().iter().map(|it| report(order, it, runs_on));
            (brain, mistakes.take(PROBLEMS_KEPT).map(Arc::new).collect())
        }
        _ => return,
    };
    let mut reports = lock(&hub.reports);
    if let Ok(name) = &brain {
        reports.retain(|other, _| !is_named(other, name));
    }
    reports.insert(brain, news);
}

fn is_named(brain: &BrainName, name: &Path) -> bool {
    brain.as_ref().map_or_else(|file| file.ends_with(name), |own| own == name)
}

/// A brain's name is its path within its library. An error does not say where that begins, but the rules of any
/// running brain do.
fn name_of(file: &Path, charts: &[Arc<Chart>]) -> Option<PathBuf> {
    let name_beside = |chart: &Chart, source: &str| {
        let (own, title) = (
            Path::new(source.rsplit_once(':')?.0).with_extension(""),
            Path::new(&chart.shape.title),
        );
        let library = own.ancestors().nth(title.iter().count()).filter(|_| own.ends_with(title))?;
        Some(file.strip_prefix(library).ok()?.to_owned())
    };
    let rules =
        charts.iter().flat_map(|chart| chart.shape.rules.iter().map(move |rule| (chart, rule)));
    rules
        .filter_map(|(chart, rule)| name_beside(chart, rule.source.as_ref()?))
        .max_by_key(|it| it.iter().count())
}

/// The file, without its extension, of the brain that has met a mistake. That may be in its base or in a part.
fn file_of_brain(problem: &Problem) -> PathBuf {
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
