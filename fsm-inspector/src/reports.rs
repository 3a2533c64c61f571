//! What a game tells of its brain files.

use std::sync::Arc;

use fsm_brain::{BrainTypes, Problem, Reload};

use crate::hub::{Hub, Outcome};
use crate::log::lock;
use crate::trace::{Report, shortened};

/// Of one outcome.
const PROBLEMS_KEPT: usize = 50;

pub(crate) fn add<G: BrainTypes>(hub: &Hub, outcome: &Reload<G>) {
    let order = hub.next_order();
    let news = match outcome {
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
            let reports = warnings.take(PROBLEMS_KEPT).chain([loaded]).map(Arc::new).collect();
            Outcome { brains: vec![brain.name().into()], reports }
        }
        Reload::Failed(error) => {
            let brains = error.brains().to_vec();
            let runs_on = lock(&hub.charts).all().any(|it| brains.contains(&it.shape.title));
            let mistakes = error.problems().iter().map(|it| report(order, it, runs_on));
            Outcome { brains, reports: mistakes.take(PROBLEMS_KEPT).map(Arc::new).collect() }
        }
        _ => return,
    };
    // An outcome with no brain is about the whole folder, which has now been read again.
    let is_outdated = |old: &Outcome| {
        old.brains.is_empty() || old.brains.iter().any(|it| news.brains.contains(it))
    };
    let mut outcomes = lock(&hub.outcomes);
    outcomes.retain(|it| !is_outdated(it));
    outcomes.push(news);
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
