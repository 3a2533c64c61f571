//! A brain in the inspector's page, with no game running.

mod controls;
mod trial;
mod world;

use std::fmt::{self, Debug};
use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use fsm_brain::{BrainTypes, Registry};

use self::trial::{FRAME, Trial};
use crate::inspector::Inspector;
use crate::log::lock;

const STEPS_KEPT: usize = 2000;
const READ_FILES_EVERY: Duration = Duration::from_millis(250);
/// The most time that is made up for, as after a laptop's sleep.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Lets a designer try a brain with no game running. It needs the features `brain` and `server`.
///
/// The page has a field for each value that the brain reads, a switch for each decision, and a button for each
/// message. The registry checks the file, but none of its code runs: the game's actions are listed in the timeline.
///
/// ```no_run
/// # struct Enemy;
/// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
/// # let registry = fsm_brain::Registry::<Enemy>::new();
/// fsm_inspector::Sandbox::open(&registry, "brains/boss.toml", 0)?.run();
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Sandbox {
    inspector: Inspector,
    trial: Arc<Mutex<Trial>>,
}

impl Sandbox {
    /// Loads a brain's file with its bases and parts, and serves its page as
    /// [`Inspector::serve`] does. A mistake in the file is no error: the page shows it until the file is mended.
    ///
    /// # Errors
    ///
    /// If there is no such file, or the port cannot be opened.
    pub fn open<G: BrainTypes>(
        registry: &Registry<G>,
        file: impl AsRef<Path>,
        port: u16,
    ) -> io::Result<Self> {
        let file = file.as_ref();
        let refuse = |kind, why: &dyn fmt::Display| {
            io::Error::new(kind, format!("cannot try {}: {why}", file.display()))
        };
        if file.metadata().map_err(|it| refuse(it.kind(), &it))?.is_dir() {
            return Err(refuse(
                io::ErrorKind::IsADirectory,
                &"it is a folder, so name one file in it",
            ));
        }
        let inspector = Inspector::serve(port)?.keeping(STEPS_KEPT);
        let trial = Arc::new(Mutex::new(Trial::new(inspector.clone(), registry, file)));
        _ = inspector.hub.sandbox.set(Arc::downgrade(&trial) as _);
        Ok(Self { inspector, trial })
    }

    /// Where its server listens.
    #[must_use]
    #[allow(clippy::missing_panics_doc, reason = "it was made with a server")]
    pub fn address(&self) -> SocketAddr {
        self.inspector.address().expect("a sandbox has a server")
    }

    /// Lets time pass, and reloads the brain when its file, a base or a part is saved, until the program is interrupted.
    pub fn run(self) -> ! {
        let (mut played, mut read) = (Instant::now(), Instant::now());
        loop {
            thread::sleep(FRAME);
            let (mut trial, now) = (lock(&self.trial), Instant::now());
            if now - read >= READ_FILES_EVERY {
                trial.reload();
                read = now;
            }
            trial.advance((now - played).min(LONGEST_WAIT));
            played = now;
        }
    }
}

impl Debug for Sandbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sandbox").field(&self.address()).finish()
    }
}
