//! The names that a brain file may use, and the code behind each.

mod offer;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::offer::{Offer, OfferKind};
use crate::behaviour::Action;
use crate::formula::Test;
use crate::key::{BrainControl, BrainTypes};
use crate::load::{Report, Value, deserialize};
use crate::memory::{Codec, Codecs, Lasts, Planner, Usage};

/// The actions, decisions and message tests that a game offers its designers.
///
/// Each is a closure, or a method of the type that holds its parameters. That type is anything that
/// serde can deserialize, and a `Duration` in it is written as `"1.5s"`. Unknown parameters are
/// refused; only an untagged or adjacently tagged enum needs `deny_unknown_fields` for that.
///
/// A name that is registered again replaces the earlier one, or the built-in `finish`, `not`, `all`
/// or `any`. The registry displays as a list of what it [offers](Self::offers).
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
///     .message("shout", |&letter| letter == '!');
/// ```
pub struct Registry<G: BrainTypes> {
    pub(crate) actions: Catalog<Unplaced<G>>,
    pub(crate) decisions: Catalog<Test<G>>,
    pub(crate) messages: Catalog<Test<Messages<G>>>,
    pub(crate) codecs: Codecs,
}

/// A game whose context is the message of `G`, which makes a message test a decision.
pub(crate) struct Messages<G>(PhantomData<G>);

impl<G: BrainTypes> BrainTypes for Messages<G> {
    type Context<'a> = G::Message;
    type Message = ();
}

/// An action that has its parameters, and may still need room for its memory.
pub(crate) type Unplaced<G> = Box<dyn FnOnce(&mut Planner, Usage<'_>) -> Action<G>>;

/// Everything of one kind, by name.
pub(crate) struct Catalog<T> {
    pub kind: OfferKind,
    pub entries: BTreeMap<String, (Offer, Build<T>)>,
}

/// Checks the parameters of one use.
type Build<T> = Arc<dyn Fn(&Value<'_>, &mut Report<'_>) -> Option<T> + Send + Sync>;

impl<G: BrainTypes> Registry<G> {
    /// A registry with only the built-in names.
    #[must_use]
    pub fn new() -> Self {
        Self {
            actions: Catalog { kind: OfferKind::Action, entries: BTreeMap::new() },
            decisions: Catalog { kind: OfferKind::Decision, entries: BTreeMap::new() },
            messages: Catalog { kind: OfferKind::Message, entries: BTreeMap::new() },
            codecs: Codecs::new(),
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
        self.actions.add(name, run, |parameters: P, run| {
            Box::new(|_, _| Box::new(move |_, ctx, fsm| run(&parameters, ctx, fsm)))
        });
        self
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
        self.codecs.insert(TypeId::of::<M>(), Codec::of::<M>());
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
        self.decisions
            .add(name, holds, |parameters: P, holds| Box::new(move |ctx| holds(&parameters, ctx)));
        self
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
        self.messages.add(name, matches, |parameters: P, matches| {
            Box::new(move |message| matches(&parameters, message))
        });
        self
    }

    /// What has been registered: the actions, the decisions and the message tests, each by name.
    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.actions.offers().chain(self.decisions.offers()).chain(self.messages.offers())
    }

    fn remembering<P, M, F>(&mut self, name: &str, lasts: Lasts, run: F) -> &mut Self
    where
        P: DeserializeOwned + Send + Sync + 'static,
        M: Default + Clone + Send + Sync + 'static,
        F: Fn(&P, &mut M, &mut G::Context<'_>, &mut BrainControl<'_, G>) + Send + Sync + 'static,
    {
        self.actions.add(name, run, move |parameters: P, run| {
            Box::new(move |planner, usage| {
                let room = planner.room::<M>(lasts, usage);
                Box::new(move |memories, ctx, fsm| {
                    if let Some(memory) = memories.get(room) {
                        run(&parameters, memory, ctx, fsm);
                    }
                })
            })
        });
        self
    }
}

impl<T> Catalog<T> {
    /// `bind` joins the shared `code` to the parameters of one use.
    fn add<P: DeserializeOwned, F: Send + Sync + 'static>(
        &mut self,
        name: &str,
        code: F,
        bind: impl Fn(P, Arc<F>) -> T + Send + Sync + 'static,
    ) {
        let (code, offer) = (Arc::new(code), Offer::new::<P>(self.kind, name));
        let advice = format!("write `{offer}`");
        let build: Build<T> = Arc::new(move |value, report| {
            Some(bind(deserialize(value, &advice, report)?, Arc::clone(&code)))
        });
        self.entries.insert(name.into(), (offer, build));
    }

    fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.entries.values().map(|(offer, _)| offer)
    }
}

impl<T> Clone for Catalog<T> {
    fn clone(&self) -> Self {
        Self { kind: self.kind, entries: self.entries.clone() }
    }
}

impl<G: BrainTypes> Clone for Registry<G> {
    fn clone(&self) -> Self {
        let Self { actions, decisions, messages, codecs } = self;
        Self {
            actions: actions.clone(),
            decisions: decisions.clone(),
            messages: messages.clone(),
            codecs: codecs.clone(),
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
        self.offers().try_for_each(|offer| writeln!(f, "{:9}{offer}", offer.kind()))
    }
}
