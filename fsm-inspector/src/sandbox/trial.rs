//! One brain, played by hand.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fsm_brain::__private::{Piece, PieceKind};
use fsm_brain::{Agent, Brain, BrainKey, BrainTypes, Folder, Library, Registry, Reload};
use fsm_core::chart::Trigger;

use super::controls::{Control, Controls, Input};
use super::world::{Narrator, Signal, World};
use crate::hub::Steered;
use crate::inspector::Inspector;
use crate::log::lock;
use crate::tap::Tap;
use crate::trace::Kind;

pub(super) const FRAME: Duration = Duration::from_nanos(16_666_667);
const SPEEDS: RangeInclusive<f32> = 0.01..=100.0;
/// The start and the range of a value that the game has given none.
const UNRANGED: (f32, RangeInclusive<f32>) = (0.0, 0.0..=100.0);

/// An error of the agent is not passed on from here: its tap shows it on the page.
pub(super) struct Trial {
    inspector: Inspector,
    file: PathBuf,
    library: Library<World>,
    /// What the running brain reads, and what the file that is being loaded does.
    pieces: Vec<Piece>,
    loading: Arc<Mutex<Vec<Piece>>>,
    /// There is none until the file has loaded once.
    agent: Option<Agent<World, Narrator>>,
    world: World,
    seed: u32,
    is_playing: bool,
    speed: f32,
    /// Game time that is not yet a whole frame.
    owed: Duration,
    inputs: u64,
}

impl Trial {
    pub fn new<G: BrainTypes>(inspector: Inspector, registry: &Registry<G>, file: &Path) -> Self {
        let loading = Arc::<Mutex<Vec<_>>>::default();
        let used = Arc::clone(&loading);
        let mirror = registry.__mirror(move |piece| lock(&used).push(piece));
        let (library, outcomes) = open(&mirror, file, &loading);
        let mut trial = Self {
            inspector,
            file: file.into(),
            library,
            pieces: Vec::new(),
            loading,
            agent: None,
            world: World::new(),
            seed: 1,
            is_playing: true,
            speed: 1.0,
            owed: Duration::ZERO,
            inputs: 0,
        };
        trial.take_in(outcomes);
        trial
    }

    pub fn reload(&mut self) {
        let mut outcomes = self.library.reload();
        if leave_folder(&outcomes) {
            (self.library, outcomes) = open(self.library.registry(), &self.file, &self.loading);
        }
        self.take_in(outcomes);
    }

    fn take_in(&mut self, outcomes: Vec<Reload<World>>) {
        let used = take(&mut *lock(&self.loading));
        for outcome in outcomes {
            // The brain has another name in a wider folder.
            lock(&self.inspector.hub.outcomes).clear();
            self.inspector.report(&outcome);
            let Reload::Loaded(brain) = outcome else { continue };
            // A message test and a decision may have one name.
            let is_message = |it: &Piece| matches!(it.kind, PieceKind::Message);
            let is_value = |it: &Piece| matches!(it.kind, PieceKind::Value(_));
            let distinct: BTreeMap<_, _> =
                used.iter().map(|it| ((&it.call, is_message(it), is_value(it)), it)).collect();
            self.pieces = distinct.into_values().cloned().collect();
            self.fill_in_values();
            match &mut self.agent {
                Some(agent) => _ = brain.adopt(agent, &mut self.world),
                None => self.start(&brain, self.inspector.attach(brain.name())),
            }
            self.explain(true);
        }
    }

    fn fill_in_values(&mut self) {
        for piece in &self.pieces {
            if let PieceKind::Value(start) = &piece.kind {
                self.world
                    .values
                    .entry(piece.call.clone())
                    .or_insert(start.as_ref().unwrap_or(&UNRANGED).0);
            }
        }
    }

    fn start(&mut self, brain: &Brain<World>, tap: Tap) {
        self.world.random.seed(self.seed.into());
        let agent = self.agent.insert(brain.agent().with_observer(self.world.narrator(tap)));
        _ = agent.start(&mut self.world);
    }

    /// A new agent takes over the timeline, so that no history, cooldown or memory is left.
    fn restart(&mut self, seed: u32) {
        self.seed = seed;
        self.world.values.clear();
        self.fill_in_values();
        self.note(Kind::Note, &format!("started again, with the seed {seed}"));
        let Some(mut old) = self.agent.take() else { return };
        _ = old.stop(&mut self.world);
        if let Some(tap) = old.observer_mut().tap.take() {
            self.start(old.states().brain(), tap);
        }
    }

    /// Lets this much real time pass.
    pub fn advance(&mut self, time: Duration) {
        if self.is_playing {
            self.owed += time.mul_f32(self.speed);
        }
        while let Some(rest) = self.owed.checked_sub(FRAME) {
            self.owed = rest;
            self.frame();
        }
        self.explain(false);
    }

    fn frame(&mut self) {
        let (Some(agent), world) = (&mut self.agent, &mut self.world) else { return };
        world.begin_frame();
        _ = agent.fixed_update(world, FRAME);
        _ = agent.update(world, FRAME);
        _ = agent.late_update(world, FRAME);
    }

    fn tap(&self) -> Option<&Tap> {
        self.agent.as_ref()?.observer().tap.as_ref()
    }

    fn explain(&self, at_once: bool) {
        if let Some((agent, tap)) = self.agent.as_ref().zip(self.tap()) {
            tap.log.is_asked.fetch_or(at_once, Relaxed);
            tap.explain(agent, &self.world);
        }
    }

    fn note(&self, kind: Kind, text: &str) {
        self.tap().inspect(|tap| tap.log.remark(kind, text));
    }

    /// The active states that have a `done`.
    fn finishing(&self) -> impl Iterator<Item = (&str, BrainKey<World>)> {
        self.agent.iter().flat_map(|agent| {
            let dones = agent.chart().rules().filter(|it| it.trigger == Trigger::Done);
            let states = dones.filter_map(|it| it.from).filter(|&it| agent.is_in(it));
            states.map(|it| (agent.chart().name(it), it))
        })
    }

    fn finish(&mut self, name: &str) -> Result<(), String> {
        let state = self.finishing().find(|it| it.0 == name).map(|it| it.1);
        let state = state.ok_or_else(|| format!("`{name}` is not active, or has no `done`."))?;
        self.note(Kind::Note, &format!("finish {name}"));
        _ = self.agent.as_mut().map(|agent| agent.__finish(&mut self.world, state));
        Ok(())
    }

    fn require(
        &self,
        what: &str,
        name: &str,
        is_kind: fn(&PieceKind) -> bool,
    ) -> Result<(), String> {
        let is_used = self.pieces.iter().any(|it| it.call == name && is_kind(&it.kind));
        is_used.then_some(()).ok_or_else(|| format!("The brain uses no {what} `{name}`."))
    }

    fn apply(&mut self, input: Input) -> Result<(), String> {
        match input {
            Input::Value { name, value } | Input::Memory { name, value } if !value.is_finite() => {
                return Err(format!("That number is too large for `{name}`."));
            }
            Input::Value { name, value } => {
                self.require("value", &name, |it| matches!(it, PieceKind::Value(_)))?;
                self.note(Kind::Setting, &format!("{name} = {value}"));
                self.world.values.insert(name, value);
            }
            Input::Memory { name, value } => {
                let agent = self.agent.as_mut().ok_or("No brain is loaded.")?;
                agent.states_mut().set_memory(&name, value).map_err(|it| it.to_string())?;
                let kept = agent.states().memory(&name).unwrap_or(value);
                self.note(Kind::Setting, &format!("{name} = {kept}"));
            }
            Input::Decision { name, value } => {
                self.require("decision", &name, |it| matches!(it, PieceKind::Decision))?;
                self.note(Kind::Note, &format!("{name} is {value}"));
                _ = if value {
                    self.world.switches.insert(name)
                } else {
                    self.world.switches.remove(&name)
                };
            }
            Input::Message { name } => {
                self.require("message", &name, |it| matches!(it, PieceKind::Message))?;
                _ = self.agent.as_mut().map(|agent| agent.send(&mut self.world, Signal(name)));
            }
            Input::Finish { name } => self.finish(&name)?,
            Input::Play(is_playing) => self.is_playing = is_playing,
            Input::Speed(speed) if SPEEDS.contains(&speed) => self.speed = speed,
            Input::Speed(_) => {
                return Err(format!("A speed is from {} to {}.", SPEEDS.start(), SPEEDS.end()));
            }
            Input::Step {} => {
                self.is_playing = false;
                self.frame();
            }
            Input::Restart { seed } => self.restart(seed),
        }
        self.inputs += 1;
        self.explain(true);
        Ok(())
    }

    fn controls(&self) -> Controls<'_> {
        let Self { inputs, is_playing, speed, seed, .. } = *self;
        let (mut messages, mut decisions, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for Piece { call: name, description, kind } in &self.pieces {
            let description = description.as_deref();
            match kind {
                PieceKind::Message => {
                    messages.push(Control { description, ..Control::plain(name, ()) });
                }
                PieceKind::Decision => {
                    decisions.push(Control {
                        description,
                        ..Control::plain(name, self.world.switches.contains(name))
                    });
                }
                PieceKind::Value(start) => {
                    let range = Some(start.clone().unwrap_or(UNRANGED).1.into_inner().into());
                    values.push(Control {
                        name,
                        value: self.world.values[name],
                        description,
                        range,
                    });
                }
            }
        }
        let memories = self.agent.iter().flat_map(|it| it.states().memories());
        let memories = memories.map(|(name, value)| Control::plain(name, value)).collect();
        let finishing = self.finishing().map(|(name, _)| Control::plain(name, ())).collect();
        Controls {
            inputs,
            is_playing,
            speed,
            seed,
            messages,
            decisions,
            values,
            memories,
            finishing,
        }
    }
}

fn leave_folder(outcomes: &[Reload<World>]) -> bool {
    outcomes.iter().any(|it| matches!(it, Reload::Failed(error) if error.leaves_folder()))
}

/// Opens a file within the nearest folder that also holds its bases and parts.
fn open(
    registry: &Registry<World>,
    file: &Path,
    used: &Mutex<Vec<Piece>>,
) -> (Library<World>, Vec<Reload<World>>) {
    let open = |folder| {
        lock(used).clear();
        Library::open(registry.clone(), folder)
    };
    let (mut opened, whole) =
        (open(Folder::new(file)), std::path::absolute(file).unwrap_or_default());
    for folder in whole.ancestors().skip(2) {
        if let (true, Ok(only)) = (leave_folder(&opened.1), whole.strip_prefix(folder)) {
            opened = open(Folder::new(folder).with_only(only));
        }
    }
    opened
}

impl Steered for Mutex<Trial> {
    fn controls(&self) -> serde_json::Value {
        serde_json::to_value(lock(self).controls()).expect("every key is text")
    }

    fn steer(&self, input: &[u8]) -> Result<(), String> {
        let input = serde_json::from_slice(input)
            .map_err(|it| format!("The sandbox has no such input: {it}."))?;
        lock(self).apply(input)
    }
}
