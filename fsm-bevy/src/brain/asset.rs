//! Loading a brain, with its bases and parts, through Bevy's asset server.

use std::collections::HashMap;
use std::fmt;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetLoader, AssetPath, AssetServer, Assets, LoadContext, UntypedAssetId,
    VisitAssetDependencies,
};
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use fsm_brain::{Brain, BrainTypes, LoadError, Registry};

/// How often a brain that names a missing file is tried again, while Bevy watches for changes.
const RETRY: Duration = Duration::from_secs(1);

/// A brain file, with its bases and parts. Its path in the assets names the brain.
///
/// A file with a mistake counts as loaded all the same, since Bevy watches only the parts of an asset that has
/// loaded. The mistake is logged, and [`error`](Self::error) has it.
pub struct BrainAsset<G: BrainTypes> {
    brain: Option<Brain<G>>,
    error: Option<LoadError>,
}

impl<G: BrainTypes> BrainAsset<G> {
    /// The last version that had no mistake.
    #[must_use]
    pub fn brain(&self) -> Option<&Brain<G>> {
        self.brain.as_ref()
    }

    /// What is wrong with the files as they are now.
    #[must_use]
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }
}

/// For a brain that was made in code.
impl<G: BrainTypes> From<Brain<G>> for BrainAsset<G> {
    fn from(brain: Brain<G>) -> Self {
        Self { brain: Some(brain), error: None }
    }
}

/// A file with another extension is a brain too, where a handle asks for one.
pub(super) struct BrainLoader<G: BrainTypes> {
    registry: Arc<Registry<G>>,
    extensions: [&'static str; 1],
    /// What each path last gave.
    last: Mutex<HashMap<AssetPath<'static>, BrainAsset<G>>>,
}

impl<G: BrainTypes> BrainLoader<G> {
    pub fn new(registry: Arc<Registry<G>>, extension: &'static str) -> Self {
        Self { registry, extensions: [extension], last: Mutex::default() }
    }

    /// Each load of each file ends here. It logs what is news, and keeps the last good brain.
    fn keep(
        &self,
        path: &AssetPath<'static>,
        outcome: Result<Brain<G>, LoadError>,
    ) -> BrainAsset<G> {
        let mut all = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let last = all.entry(path.clone()).or_insert(BrainAsset { brain: None, error: None });
        match outcome {
            Ok(brain) => {
                brain.warnings().iter().for_each(|warning| log::warn!("{warning}"));
                *last = brain.into();
            }
            Err(error) if last.error.as_ref() == Some(&error) => {}
            Err(error) => {
                let outcome = if last.brain.is_some() {
                    "its last good version runs on"
                } else {
                    "its machines wait"
                };
                log::error!("the brain {path} has a mistake, so {outcome}\n{error}");
                last.error = Some(error);
            }
        }
        BrainAsset { brain: last.brain.clone(), error: last.error.clone() }
    }
}

impl<G: BrainTypes> AssetLoader for BrainLoader<G> {
    type Asset = BrainAsset<G>;
    type Settings = ();
    type Error = io::Error;

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<BrainAsset<G>> {
        let (own, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = HashMap::<PathBuf, _>::from([(own.path().into(), bytes)]);
        // Each round finds the files that the last ones name.
        loop {
            let (outcome, count) =
                (Brain::from_files(&self.registry, &files, own.path()), files.len());
            for path in outcome.as_ref().err().map_or(&[][..], LoadError::missing_files) {
                let asset = AssetPath::from(path.clone()).with_source(own.source().clone_owned());
                files.extend(
                    context.read_asset_bytes(asset).await.ok().map(|bytes| (path.clone(), bytes)),
                );
            }
            if files.len() == count {
                return Ok(self.keep(&own, outcome));
            }
        }
    }
}

/// Bevy does not watch for a file that it could not read.
pub(super) fn look_for_missing_files<G: BrainTypes>(
    assets: Res<Assets<BrainAsset<G>>>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
    mut last_try: Local<Duration>,
) {
    if time.elapsed() >= *last_try + RETRY && server.watching_for_changes() {
        *last_try = time.elapsed();
        let incomplete = assets
            .iter()
            .filter(|(_, it)| it.error().is_some_and(|it| !it.missing_files().is_empty()));
        incomplete
            .filter_map(|(id, _)| server.get_path(id))
            .for_each(|path| server.reload(path.into_owned()));
    }
}

impl_type_path!(BrainAsset<G: BrainTypes>);
impl_type_path!(BrainLoader<G: BrainTypes>);

impl<G: BrainTypes> Asset for BrainAsset<G> {}

impl<G: BrainTypes> VisitAssetDependencies for BrainAsset<G> {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

impl<G: BrainTypes> fmt::Debug for BrainAsset<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BrainAsset")
            .field("brain", &self.brain)
            .field("error", &self.error)
            .finish()
    }
}
