//! A check of a whole folder, for a designer or a build server.

use std::collections::HashSet;
use std::fmt;
use std::process::ExitCode;

use super::scan::Scanner;
use crate::files::{Files, shown, shown_whole};
use crate::key::BrainTypes;
use crate::load::check_part;
use crate::problem::Problem;
use crate::registry::Registry;
use crate::syntax::Shelf;

/// What [`Registry::check`] has found. It displays as each problem, and then a count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "the check prints nothing by itself"]
pub struct Findings {
    problems: Vec<Problem>,
    loaded: usize,
}

impl<G: BrainTypes> Registry<G> {
    /// Loads all of `files`, and gathers every mistake and warning. A part that no brain uses is checked as
    /// far as it can be on its own. A folder with no brain in it is a mistake.
    ///
    /// ```no_run
    /// # struct Enemy;
    /// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
    /// # fn registry() -> fsm_brain::Registry<Enemy> { fsm_brain::Registry::new() }
    /// fn main() -> std::process::ExitCode {
    ///     registry().check(&fsm_brain::Folder::new("assets/brains").with_subfolders()).print()
    /// }
    /// ```
    pub fn check(&self, files: &impl Files) -> Findings {
        let (mut scanner, source) = (Scanner::default(), &Shelf::new(files));
        let (mut problems, mut loaded) = (Vec::new(), 0);
        for outcome in scanner.scan(self, source) {
            loaded += usize::from(outcome.is_ok());
            problems.extend(
                outcome.map_or_else(|error| error.problems, |brain| brain.warnings().into()),
            );
        }
        let (parts, brains): (Vec<_>, Vec<_>) = scanner.seen.values().partition(|it| it.is_part);
        let used: HashSet<_> = brains.iter().flat_map(|it| &it.used).map(|it| &it.0).collect();
        for path in parts.iter().flat_map(|it| &it.own).filter(|it| !used.contains(it)) {
            problems
                .push(Problem::new(&shown(files, path), "no brain uses this part").into_warning());
            problems.extend(check_part(self, source, path));
        }
        if loaded == 0 && problems.iter().all(Problem::is_warning) {
            problems.push(Problem::new(&shown_whole(files), "there is no brain here"));
        }
        let mut told = HashSet::new();
        problems.retain(|problem| told.insert(problem.identity()));
        Findings { problems, loaded }
    }
}

impl Findings {
    /// The mistakes and the warnings, each once.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether any is more than a warning.
    #[must_use]
    pub fn has_mistakes(&self) -> bool {
        !self.problems.iter().all(Problem::is_warning)
    }

    /// Prints them, and gives the status for `main` to return: a failure if there are mistakes.
    #[must_use]
    pub fn print(&self) -> ExitCode {
        use std::io::Write;

        // A reader that has gone, such as `head`, changes nothing about the files.
        _ = writeln!(std::io::stdout(), "{self}");
        if self.has_mistakes() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problems.iter().try_for_each(|problem| write!(f, "{problem}\n\n"))?;
        let warnings = self.problems.iter().filter(|it| it.is_warning()).count();
        let counts = [
            (self.loaded, "brain"),
            (self.problems.len() - warnings, "mistake"),
            (warnings, "warning"),
        ];
        let [brains, mistakes, warnings] = counts
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        write!(f, "{brains} loaded, {mistakes}, {warnings}")
    }
}
