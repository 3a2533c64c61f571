//! The names that a brain file may use, and the code behind each.

mod built_in;
mod catalog;
mod offer;
pub(crate) mod stand_ins;

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use fsm_core::save::{Restorer, Saver};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::built_in::{ADD, BUILT_INS, BuiltIn, FINISH, SET};
pub(crate) use self::catalog::Catalog;
pub(crate) use self::offer::{Offer, OfferKind};
use crate::behaviour::{Random, Run};
use crate::formula::{Gauge, MessageTest, Test, gauge};
use crate::key::{BrainControl, BrainTypes};
use crate::memory::{Codec, Codecs, Lasts, Planner, Usage};

/// The actions, decisions, message tests and values that a game offers its designers.
///
/// Each is a closure, or a method of the type that holds its parameters. That type is anything that
/// serde can deserialize, and a `Duration` in it is written as `"1.5s"`. Unknown parameters are
/// refused; only an untagged or adjacently tagged enum needs `deny_unknown_fields` for that.
///
/// A name that is registered again replaces the earlier one, or the built-in `finish`, `set`, `add`, `not`,
/// `all`, `any`, `in`, `time`, `visits` or `dt`. The registry displays as a list of its pieces, for designers.
///
/// ```
/// use fsm_brain::{BrainControl, BrainTypes, Registry};
///
/// struct Bat { height: f32 }
///
/// impl BrainTypes for Bat {
///     type Context<'a> = Bat;
///     type Message = char;
/// }
///
/// #[derive(serde::Deserialize)]
/// struct Climb { speed: f32 }
///
/// impl Climb {
///     fn run(&self, bat: &mut Bat, fsm: &mut BrainControl<Bat>) {
///         bat.height += self.speed * fsm.dt_secs();
///     }
/// }
///
/// let mut registry = Registry::<Bat>::new();
/// registry
///     .action("drop", |bat, _| bat.height = 0.0)                   // "drop"
///     .action_with("climb", Climb::run)                            // { climb = { speed = 2 } }
///     .decision_with("above", |low: &f32, bat| bat.height > *low)  // { above = 10 }
///     .message("shout", |&letter| letter == '!')
///     .value("height", |bat| bat.height)                           // "height > 10"
///     .describe("Metres above the floor.");
/// ```
pub struct Registry<G: BrainTypes> {
    pub(crate) actions: Catalog<Unplaced<G>>,
    pub(crate) decisions: Catalog<Test<G>>,
    pub(crate) messages: Catalog<MessageTest<G>>,
    pub(crate) values: Catalog<Arc<dyn Gauge<G>>>,
    pub(crate) random: Option<Random<G>>,
    pub(crate) codecs: Codecs,
    /// What `describe` is about.
    latest: Option<(OfferKind, String)>,
}

/// An action that has its parameters, and may still need room for its memory.
pub(crate) type Unplaced<G> = Box<dyn FnOnce(&mut Planner, Usage<'_>) -> Run<G>>;

impl<G: BrainTypes> Registry<G> {
    /// A registry with only the built-in names.
    #[must_use]
    pub fn new() -> Self {
        Self {
            actions: Catalog::new(OfferKind::Action),
            decisions: Catalog::new(OfferKind::Decision),
            messages: Catalog::new(OfferKind::Message),
            values: Catalog::new(OfferKind::Value),
            random: None,
            codecs: Codecs::new(),
            latest: None,
        }
    }

    /// Adds an action with no parameters.
    pub fn action<F>(&mut self, name: &str, run: F) -> &mut Self
    where
        F: Fn(&mut G::Context<'_>, &mut BrainControl<'_, G>) + Send + Sync + 'static,
    {
        self.action_with(name, move |(), ctx, fsm| run(ctx, fsm))
    }

    /// Adds an action with the parameters `P`.
    pub fn action_with<P, F>(&mut self, name: &str, run: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        F: Fn(&P, &mut G::Context<'_>, &mut BrainControl<'_, G>) + Send + Sync + 'static,
    {
        let added = self.actions.add(name, run, |parameters: P, run| {
            Box::new(|_, _| Box::new(move |_, ctx, fsm| run(&parameters, ctx, fsm)))
        });
        self.note(added)
    }

    /// Adds an action with the parameters `P`, which may be `()`, and a memory `M` that lasts as
    /// long as the agent: a waypoint to come back to, or a cooldown.
    ///
    /// Each agent has an `M` for each place where its file uses the action. A reload keeps it if
    /// that state still has the action in the same list, with the same parameters.
    pub fn action_with_memory<P, M, F>(&mut self, name: &str, run: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        M: Default + Clone + Send + Sync + 'static,
        F: Fn(&P, &mut M, &mut G::Context<'_>, &mut BrainControl<'_, G>) + Send + Sync + 'static,
    {
        self.remembering(name, Lasts::Life, run)
    }

    /// As [`action_with_memory`](Self::action_with_memory), but the memory is blank again each time
    /// the state is entered. States that are never active together share the room for it.
    pub fn action_with_visit_memory<P, M, F>(&mut self, name: &str, run: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        M: Default + Clone + Send + Sync + 'static,
        F: Fn(&P, &mut M, &mut G::Context<'_>, &mut BrainControl<'_, G>) + Send + Sync + 'static,
    {
        self.remembering(name, Lasts::Visit, run)
    }

    /// Makes snapshots hold every memory of the type `M`, in brains that are loaded from now on.
    ///
    /// A restore gives each back, or blanks it if the snapshot has none. As in a reload, a memory is
    /// known by its state, its list, its action and that action's parameters.
    pub fn save_memory<M>(&mut self) -> &mut Self
    where
        M: Serialize + DeserializeOwned + 'static,
    {
        self.codecs.insert(TypeId::of::<M>(), Some(Codec::of::<M>()));
        self
    }

    /// The same, with a game engine's ways to store a value and to read it.
    #[doc(hidden)]
    pub fn __save_memory_with<M: 'static>(
        &mut self,
        put: fn(&mut Saver<'_>, &str, &M),
        get: fn(&mut Restorer<'_>, &str) -> Option<M>,
    ) -> &mut Self {
        self.codecs.insert(TypeId::of::<M>(), Some(Codec::new(put, get)));
        self
    }

    /// Says that snapshots need not hold memories of the type `M`, in brains that are loaded from now on.
    ///
    /// A restore leaves such a memory as it is, which suits a cache. With neither this nor
    /// [`save_memory`](Self::save_memory), the snapshots of a brain that has one are [partial](fsm_core::Snapshot::check).
    pub fn unsaved_memory<M: 'static>(&mut self) -> &mut Self {
        self.codecs.insert(TypeId::of::<M>(), None);
        self
    }

    /// Adds a decision with no parameters, for `when`.
    pub fn decision<F>(&mut self, name: &str, holds: F) -> &mut Self
    where
        F: Fn(&G::Context<'_>) -> bool + Send + Sync + 'static,
    {
        self.decision_with(name, move |(), ctx| holds(ctx))
    }

    /// Adds a decision with the parameters `P`, for `when`.
    pub fn decision_with<P, F>(&mut self, name: &str, holds: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        F: Fn(&P, &G::Context<'_>) -> bool + Send + Sync + 'static,
    {
        let added = self.decisions.add(name, holds, |parameters: P, holds| {
            Box::new(move |ctx, _| holds(&parameters, ctx))
        });
        self.note(added)
    }

    /// Adds a test on messages with no parameters, for `on`.
    pub fn message<F>(&mut self, name: &str, matches: F) -> &mut Self
    where
        F: Fn(&G::Message) -> bool + Send + Sync + 'static,
    {
        self.message_with(name, move |(), message| matches(message))
    }

    /// Adds a test on messages with the parameters `P`, for `on`.
    pub fn message_with<P, F>(&mut self, name: &str, matches: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        F: Fn(&P, &G::Message) -> bool + Send + Sync + 'static,
    {
        let added = self.messages.add(name, matches, |parameters: P, matches| {
            Box::new(move |message| matches(&parameters, message))
        });
        self.note(added)
    }

    /// Adds a number that conditions can compare, as in `"health < 30"`.
    pub fn value<F>(&mut self, name: &str, read: F) -> &mut Self
    where
        F: Fn(&G::Context<'_>) -> f32 + Send + Sync + 'static,
    {
        let read = gauge::<G>(move |ctx, _| read(ctx));
        let added = self.values.add(name, read, |(), read| Arc::clone(&*read));
        self.note(added)
    }

    /// Gives `choose`, `chance` and an `after` with two times, their randomness: a number from 0 up to 1.
    ///
    /// Brains have no other, so the game seeds it and saves it. It is called once for each draw.
    pub fn random<F>(&mut self, draw: F) -> &mut Self
    where
        F: Fn(&mut G::Context<'_>) -> f32 + Send + Sync + 'static,
    {
        self.random = Some(Arc::new(draw));
        self.latest = None;
        self
    }

    /// Says what the latest action, decision, message test or value does, for the list of pieces and the
    /// [schema](Self::schema).
    pub fn describe(&mut self, description: &str) -> &mut Self {
        let offer = self.latest.as_ref().and_then(|(kind, name)| match kind {
            OfferKind::Action => self.actions.offer_mut(name),
            OfferKind::Decision => self.decisions.offer_mut(name),
            OfferKind::Message => self.messages.offer_mut(name),
            OfferKind::Value => self.values.offer_mut(name),
        });
        if let Some(offer) = offer {
            offer.description = Some(description.into());
        }
        self
    }

    /// What has been registered: the actions, the decisions, the message tests and the values, each by name.
    pub(crate) fn offers(&self) -> impl Iterator<Item = &Offer> {
        let tests = self.decisions.offers().chain(self.messages.offers());
        self.actions.offers().chain(tests).chain(self.values.offers())
    }

    /// Those that the game has not replaced.
    pub(crate) fn built_ins(&self) -> impl Iterator<Item = &'static BuiltIn> {
        BUILT_INS
            .iter()
            .filter(|it| !self.offers().any(|own| (own.kind(), own.name()) == (it.kind, it.name)))
    }

    fn remembering<P, M, F>(&mut self, name: &str, lasts: Lasts, run: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        M: Default + Clone + Send + Sync + 'static,
        F: Fn(&P, &mut M, &mut G::Context<'_>, &mut BrainControl<'_, G>) + Send + Sync + 'static,
    {
        let added = self.actions.add(name, run, move |parameters: P, run| {
            Box::new(move |planner, usage| {
                let room = planner.room::<M>(lasts, usage);
                Box::new(move |memories, ctx, fsm| {
                    if let Some(memory) = memories.get(room) {
                        run(&parameters, memory, ctx, fsm);
                    }
                })
            })
        });
        self.note(added)
    }

    fn note(&mut self, added: (OfferKind, String)) -> &mut Self {
        self.latest = Some(added);
        self
    }
}

impl<G: BrainTypes> Clone for Registry<G> {
    fn clone(&self) -> Self {
        Self {
            actions: self.actions.clone(),
            decisions: self.decisions.clone(),
            messages: self.messages.clone(),
            values: self.values.clone(),
            random: self.random.clone(),
            codecs: self.codecs.clone(),
            latest: self.latest.clone(),
        }
    }
}

impl<G: BrainTypes> Default for Registry<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: BrainTypes> fmt::Debug for Registry<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.offers()).finish()
    }
}

impl<G: BrainTypes> fmt::Display for Registry<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for offer in self.offers() {
            writeln!(f, "{:9}{offer}", offer.kind())?;
            for line in offer.description().into_iter().flat_map(str::lines) {
                writeln!(f, "{:11}{line}", "")?;
            }
        }
        for it in self.built_ins() {
            writeln!(f, "{:9}{}\n{:11}Built in. {}", it.kind, it.usage, "", it.description)?;
        }
        Ok(())
    }
}
