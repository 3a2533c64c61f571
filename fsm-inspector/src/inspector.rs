//! What a game holds.

use std::fmt::{self, Debug, Display};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fsm_core::{FsmEnum, FsmStateSet};
use fsm_tools::{Counterexample, Explorer, Fault};

use crate::hub::Hub;
use crate::page;
#[cfg(feature = "server")]
use crate::server::Server;
use crate::tap::Tap;
use crate::trace::Kind;

/// Keeps the recent past of the agents that are [attached](Self::attach) to it, for a page in the browser.
///
/// Its clones share the agents. A server runs until they and all their taps are dropped.
#[derive(Clone)]
pub struct Inspector {
    pub(crate) hub: Arc<Hub>,
    steps: usize,
    #[cfg(feature = "server")]
    server: Option<Arc<Server>>,
}

impl Inspector {
    /// An inspector with no server, for [`save`](Self::save) and [`to_html`](Self::to_html).
    #[must_use]
    pub fn new() -> Self {
        Self {
            hub: Arc::new(Hub::new()),
            steps: 250,
            #[cfg(feature = "server")]
            server: None,
        }
    }

    /// An inspector that serves its page on this port of `127.0.0.1`, and prints the address to standard error. Port 0 takes any that is free.
    ///
    /// # Errors
    ///
    /// If the port is in use, or cannot be opened.
    #[cfg(feature = "server")]
    pub fn serve(port: u16) -> io::Result<Self> {
        let inspector = Self::new();
        let server = Server::start(&inspector.hub, port)?;
        eprintln!("The inspector is at http://{}/", server.address);
        Ok(Self { server: Some(Arc::new(server)), ..inspector })
    }

    /// Where its server listens, if it has one.
    #[cfg(feature = "server")]
    #[must_use]
    pub fn address(&self) -> Option<std::net::SocketAddr> {
        self.server.as_ref().map(|it| it.address)
    }

    /// Keeps this many steps of each agent that is attached from now on, in place of 250. A step is a call
    /// in which something happens.
    #[must_use]
    pub fn keeping(self, steps: usize) -> Self {
        Self { steps: steps.max(1), ..self }
    }

    /// The observer for one agent: `fsm.with_observer(inspector.attach("north gate"))`.
    #[must_use]
    pub fn attach(&self, name: impl Display) -> Tap {
        #[cfg(feature = "server")]
        let server = self.server.clone().map(|it| it as _);
        #[cfg(not(feature = "server"))]
        let server = None;
        Tap::new(Arc::clone(&self.hub), self.hub.add(&name.to_string(), self.steps), server)
    }

    /// Shows what became of a brain's files: its mistakes, its warnings, or that it has been loaded. A mistake stays
    /// on the page until that brain is loaded. It needs the feature `brain`.
    ///
    /// ```no_run
    /// # struct Enemy;
    /// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
    /// # let mut library = fsm_brain::Library::load(fsm_brain::Registry::<Enemy>::new(), "brains")?;
    /// # let inspector = fsm_inspector::Inspector::new();
    /// for outcome in library.reload() {
    ///     inspector.report(&outcome);
    /// }
    /// # Ok::<(), fsm_brain::LoadError>(())
    /// ```
    #[cfg(feature = "brain")]
    pub fn report<G: fsm_brain::BrainTypes>(&self, outcome: &fsm_brain::Reload<G>) {
        crate::reports::add(&self.hub, outcome);
    }

    /// Adds an agent that plays one of the explorer's counterexamples, with the name of each step, and the fault at the end.
    ///
    /// # Panics
    ///
    /// If it has a step that the explorer lacks.
    #[track_caller]
    pub fn replay<E: FsmEnum<Message: Debug>, S: FsmStateSet<Key = E>, W>(
        &self,
        explorer: &Explorer<'_, E, S, W>,
        counterexample: &Counterexample<E>,
    ) {
        let fault = counterexample.fault().to_string();
        let whole = self.steps.max(2 * counterexample.steps().len() + 3);
        let tap = self.clone().keeping(whole).attach(&fault);
        let log = Arc::clone(&tap.log);
        explorer.replay_observed(counterexample, tap, |step, fsm, ctx| match step {
            Some(step) => log.remark(Kind::Note, step),
            // What panicked may be a condition, which explaining would call again.
            None if matches!(counterexample.fault(), Fault::Panic { .. }) => {}
            None => log.explain(&fsm.explain(ctx)),
        });
        // The tap has seen an error for itself.
        if !matches!(counterexample.fault(), Fault::Error { .. }) {
            log.count_fault(self.hub.next_order(), &fault);
            log.remark(Kind::Fault, &fault);
        }
        log.is_gone.store(false, Relaxed);
    }

    /// The page with all that has been kept, as one file that needs no server and no network.
    #[must_use]
    pub fn to_html(&self) -> String {
        page::saved(&self.hub)
    }

    /// Writes [that page](Self::to_html) to a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, file: impl AsRef<Path>) -> io::Result<()> {
        let file = file.as_ref();
        std::fs::write(file, self.to_html()).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", file.display()))
        })
    }
}

impl Default for Inspector {
    fn default() -> Self {
        Self::new()
    }
}

impl Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("agents", &self.hub.logs().len()).finish_non_exhaustive()
    }
}
