//! A registry that checks files as a game's does, and runs none of the game's code. The inspector's sandbox uses it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Offer, OfferKind, Registry, Unplaced};
use crate::formula::{MessageTest, Test, gauge};
use crate::key::{BrainControl, BrainTypes};

/// What runs in place of a game's pieces. A `call` is a name with its parameters, such as `near(range = 2)`.
pub trait StandIns: BrainTypes + Sized {
    /// `list` is the key that the action is under, such as `enter`.
    fn act(call: &str, list: &str, ctx: &mut Self::Context<'_>, fsm: &BrainControl<'_, Self>);
    /// A decision.
    fn holds(call: &str, ctx: &Self::Context<'_>) -> bool;
    /// A message test.
    fn matches(call: &str, message: &Self::Message) -> bool;
    /// A value.
    fn read(name: &str, ctx: &Self::Context<'_>) -> f32;
    /// A number from 0 up to 1.
    fn draw(ctx: &mut Self::Context<'_>) -> f32;
}

/// A piece of the game's that a file reads.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its name with its parameters.
    pub call: String,
    /// What [`Registry::describe`] has said of it.
    pub description: Option<String>,
    /// What it is.
    pub kind: PieceKind,
}

/// What a [`Piece`] is.
#[derive(Clone, Debug)]
pub enum PieceKind {
    /// A decision.
    Decision,
    /// A message test.
    Message,
    /// A value, with what [`Registry::starts_at`] has said of it.
    Value(Option<(f32, RangeInclusive<f32>)>),
}

impl<G: BrainTypes> Registry<G> {
    /// Gives the latest [`value`](Self::value) a start and a range, for the inspector's sandbox, where a designer sets it by
    /// hand. Without them it starts at 0, and its slider goes up to 100. A game never reads them.
    ///
    /// ```
    /// # struct Bat { health: f32 }
    /// # impl fsm_brain::BrainTypes for Bat { type Context<'a> = Bat; type Message = (); }
    /// fsm_brain::Registry::<Bat>::new().value("health", |bat| bat.health).starts_at(30.0, 0.0..=30.0);
    /// ```
    ///
    /// # Panics
    ///
    /// If the latest piece is no value, or `start` is not within a finite `range`.
    #[track_caller]
    pub fn starts_at(&mut self, start: f32, range: RangeInclusive<f32>) -> &mut Self {
        let latest = self.latest.as_ref().filter(|(kind, _)| *kind == OfferKind::Value);
        let Some(offer) = latest.and_then(|(_, name)| self.values.offer_mut(name)) else {
            panic!("`starts_at` must follow `value`")
        };
        assert!(
            range.contains(&start) && (range.end() - range.start()).is_finite(),
            "`{offer}` cannot start at {start}: that must be within a finite range, and its range is {range:?}"
        );
        offer.start = Some((start, range));
        self
    }

    /// A registry with the same names and parameters, and the code of `H`. It tells `on_use` of each decision, message
    /// test and value that a file uses, as that is loaded.
    #[doc(hidden)]
    pub fn __mirror<H: StandIns>(
        &self,
        on_use: impl Fn(Piece) + Send + Sync + 'static,
    ) -> Registry<H> {
        let on_use = Arc::new(on_use);
        let noting = |kind: fn(&Offer) -> PieceKind| {
            let on_use = Arc::clone(&on_use);
            move |offer: &Offer, call: &str| {
                on_use(Piece {
                    call: call.into(),
                    description: offer.description.clone(),
                    kind: kind(offer),
                });
            }
        };
        let decision = noting(|_| PieceKind::Decision);
        let message = noting(|_| PieceKind::Message);
        let value = noting(|offer| PieceKind::Value(offer.start.clone()));
        Registry {
            actions: self.actions.mirror(|_, call| -> Unplaced<H> {
                Box::new(move |_, usage| {
                    let list = usage.list.to_owned();
                    Box::new(move |_, ctx, fsm| H::act(&call, &list, ctx, fsm))
                })
            }),
            decisions: self.decisions.mirror(move |offer, call| -> Test<H> {
                decision(offer, &call);
                Box::new(move |ctx, _| H::holds(&call, ctx))
            }),
            messages: self.messages.mirror(move |offer, call| -> MessageTest<H> {
                message(offer, &call);
                Box::new(move |message| H::matches(&call, message))
            }),
            values: self.values.mirror(move |offer, name| {
                value(offer, &name);
                gauge::<H>(move |ctx, _| H::read(&name, ctx))
            }),
            random: self.random.as_ref().map(|_| Arc::new(H::draw) as _),
            ..Registry::new()
        }
    }
}
