//! The names that every game has, unless it registers its own.

use super::OfferKind::{self, Action, Decision, Message, Value};

pub(crate) const FINISH: &str = "finish";
pub(crate) const SET: &str = "set";
pub(crate) const ADD: &str = "add";

pub(crate) struct BuiltIn {
    pub kind: OfferKind,
    pub name: &'static str,
    /// The version of the format that brought it.
    pub since: u32,
    /// How it is written.
    pub usage: &'static str,
    pub description: &'static str,
}

const fn built_in(
    (kind, name, since): (OfferKind, &'static str, u32),
    usage: &'static str,
    description: &'static str,
) -> BuiltIn {
    BuiltIn { kind, name, since, usage, description }
}

#[rustfmt::skip]
pub(crate) const BUILT_INS: &[BuiltIn] = &[
    built_in((Action, FINISH, 1), "\"finish\"", "Goes to the `done` of this state or a parent."),
    built_in((Action, SET, 3), "{ set = { <a memory> = <a number or a calculation> } }", "Gives memories these values."),
    built_in((Action, ADD, 3), "{ add = { <a memory> = <a number or a calculation> } }", "Adds these values to memories."),
    built_in((Decision, "not", 1), "{ not = <a decision> }", "Holds if this one does not."),
    built_in((Decision, "all", 1), "{ all = <a list of decisions> }", "Holds if all of these do."),
    built_in((Decision, "any", 1), "{ any = <a list of decisions> }", "Holds if any of these does."),
    built_in((Decision, "in", 2), "{ in = <the name of a state> }", "Holds if this state is active."),
    built_in((Message, "not", 1), "{ not = <a message> }", "Is any other message."),
    built_in((Message, "all", 1), "{ all = <a list of messages> }", "Is a message that is all of these."),
    built_in((Message, "any", 1), "{ any = <a list of messages> }", "Is any of these."),
    built_in((Value, "time", 2), "time", "The seconds since this state was entered."),
    built_in((Value, "visits", 2), "visits", "How often this state has been entered since its parent was."),
    built_in((Value, "dt", 3), "dt", "The seconds that this update lasts."),
];
