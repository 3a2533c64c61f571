//! Everything of one kind that a game has registered, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{Offer, OfferKind};
use crate::expand::{Node, Report};
use crate::parameters::{self, Setting};

pub(crate) struct Catalog<T> {
    pub kind: OfferKind,
    pub entries: BTreeMap<String, (Offer, Build<T>)>,
}

/// Checks the parameters of one use.
type Build<T> =
    Arc<dyn for<'a> Fn(&Node<'a>, &Setting<'_, 'a>, &mut Report) -> Option<T> + Send + Sync>;

impl<T> Catalog<T> {
    pub(super) fn new(kind: OfferKind) -> Self {
        Self { kind, entries: BTreeMap::new() }
    }

    /// `bind` joins the shared `code` to the parameters of one use. Returns what was added.
    pub(super) fn add<P: DeserializeOwned, F: Send + Sync + 'static>(
        &mut self,
        name: &str,
        code: F,
        bind: impl Fn(P, Arc<F>) -> T + Send + Sync + 'static,
    ) -> (OfferKind, String) {
        let (code, offer) = (Arc::new(code), Offer::new::<P>(self.kind, name));
        let (shape, advice) = (offer.shape.clone(), format!("write `{offer}`"));
        let build: Build<T> = Arc::new(move |node, setting, report| {
            Some(bind(parameters::read(node, &shape, &advice, setting, report)?, Arc::clone(&code)))
        });
        self.entries.insert(name.into(), (offer, build));
        (self.kind, name.into())
    }

    /// The same names, whose parameters are checked as here. `stand_in` makes the code of a use from its label.
    pub(super) fn mirror<U>(
        &self,
        stand_in: impl Fn(&Offer, String) -> U + Clone + Send + Sync + 'static,
    ) -> Catalog<U>
    where
        T: 'static,
    {
        let mirrored = |(name, (offer, check)): (&String, &(Offer, Build<T>))| {
            let (own, check, stand_in) = (offer.clone(), Arc::clone(check), stand_in.clone());
            let build: Build<U> = Arc::new(move |node, setting, report| {
                check(node, setting, report)?;
                let parameters =
                    if node.is_table() { node.spell_entries() } else { node.to_string() };
                let label = if parameters.is_empty() {
                    own.name().into()
                } else {
                    format!("{}({parameters})", own.name())
                };
                Some(stand_in(&own, label))
            });
            (name.clone(), (offer.clone(), build))
        };
        Catalog { kind: self.kind, entries: self.entries.iter().map(mirrored).collect() }
    }

    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.entries.values().map(|(offer, _)| offer)
    }

    pub(super) fn offer_mut(&mut self, name: &str) -> Option<&mut Offer> {
        Some(&mut self.entries.get_mut(name)?.0)
    }
}

impl<T> Clone for Catalog<T> {
    fn clone(&self) -> Self {
        Self { kind: self.kind, entries: self.entries.clone() }
    }
}
