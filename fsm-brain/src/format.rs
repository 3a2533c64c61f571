//! The keys of the format, for the checker and the schema.

/// A key, with the version that brought it, and what an editor says of it.
pub(crate) struct Key {
    pub name: &'static str,
    pub since: u32,
    pub holds: Holds,
    pub description: &'static str,
}

/// What a key's value is.
#[derive(Clone, Copy)]
pub(crate) enum Holds {
    Version,
    Flag,
    /// From 0 up.
    Number,
    /// From 0 to 1.
    Share,
    /// Any number.
    Signed,
    Text,
    Texts,
    OneOf(&'static [&'static str]),
    Time,
    Times,
    Vars,
    Memories,
    Include,
    Anywhere,
    States,
    Actions,
    Transitions,
    Decision,
    Message,
    Choices,
}

/// The keys that one kind of table can have.
pub(crate) type Keys = &'static [&'static [Key]];

pub(crate) const FILE: Keys = &[TOP];
pub(crate) const STATE: Keys = &[NESTING, CONDUCT];
pub(crate) const ANYWHERE: Keys = &[CONDUCT];
pub(crate) const TRANSITION: Keys = &[CAUSES, TARGETS, OUTCOMES, TERMS];
pub(crate) const MEMORY: Keys = &[RANGE];
pub(crate) const CHOICE: Keys = &[TARGETS, ODDS];

pub(crate) const LISTS: [&str; 5] = ["enter", "update", "fixed_update", "late_update", "exit"];

const fn key(name: &'static str, since: u32, holds: Holds, description: &'static str) -> Key {
    Key { name, since, holds, description }
}

#[rustfmt::skip]
const TOP: &[Key] = &[
    key("version", 1, Holds::Version, "The format of this file."),
    key("clock", 1, Holds::OneOf(&["update", "fixed"]), "Whether frames or physics steps count time and ask decisions."),
    key("initial", 1, Holds::Text, "The state to start in."),
    key("parallel", 1, Holds::Flag, "Makes every state with no parent a layer."),
    key("anywhere", 1, Holds::Anywhere, "What applies in every state."),
    key("state", 1, Holds::States, "A state."),
    key("extends", 2, Holds::Text, "The file to start from."),
    key("remove", 2, Holds::Texts, "States of the base to take out, with those inside them."),
    key("part", 2, Holds::Flag, "This file is only for others to include or extend."),
    key("vars", 2, Holds::Vars, "Values that never change, each of which \"$name\" stands for."),
    key("fps", 2, Holds::Number, "Frames in a second, for times such as \"12f\"."),
    key("exact_time", 2, Holds::Flag, "Keeps timers in step at any frame rate. True if left out."),
    key("memory", 3, Holds::Memories, "Numbers that each enemy keeps for itself. Conditions read them, and `set` and `add` change them."),
];

#[rustfmt::skip]
const NESTING: &[Key] = &[
    key("name", 1, Holds::Text, "Its name."),
    key("parent", 1, Holds::Text, "The state that it is inside."),
    key("initial", 1, Holds::Text, "The state inside it to start in."),
    key("parallel", 1, Holds::Flag, "Makes the states directly inside it layers, which are active together."),
    key("history", 1, Holds::OneOf(&["shallow", "deep"]), "Resumes the states that it was last in."),
    key("done", 1, Holds::Text, "Where \"finish\" leads."),
    key("cooldown", 2, Holds::Time, "How long no transition leads here after it is left."),
    key("include", 2, Holds::Include, "A file whose states become its children."),
    key("final", 3, Holds::Flag, "Its parent is over. Only its own transitions lead to a state beside it."),
];

#[rustfmt::skip]
const CONDUCT: &[Key] = &[
    key("enter", 1, Holds::Actions, "Actions that run once, on entering."),
    key("update", 1, Holds::Actions, "Actions that run on every frame."),
    key("fixed_update", 1, Holds::Actions, "Actions that run on every physics step."),
    key("late_update", 1, Holds::Actions, "Actions that run at the end of every frame."),
    key("exit", 1, Holds::Actions, "Actions that run once, on leaving."),
    key("transitions", 1, Holds::Transitions, "Its transitions, which are tried from the top."),
];

#[rustfmt::skip]
const CAUSES: &[Key] = &[
    key("when", 1, Holds::Decision, "A decision, or a condition such as \"health < 30\"."),
    key("on", 1, Holds::Message, "A message."),
    key("after", 1, Holds::Times, "A time in the state, or the least and the most of a random one."),
];

#[rustfmt::skip]
const TARGETS: &[Key] = &[
    key("to", 1, Holds::Text, "The state to go to."),
    key("push", 2, Holds::Text, "The state to go to, pausing what is left until a pop."),
    key("pop", 2, Holds::Flag, "Goes back to what a push has paused."),
    key("reset", 2, Holds::Text, "The state to go to, ending what is paused."),
];

#[rustfmt::skip]
const OUTCOMES: &[Key] = &[
    key("else", 1, Holds::Text, "The state to go to if `when` does not hold, or `chance` is lost."),
    key("choose", 2, Holds::Choices, "Targets, of which one is drawn at random."),
    key("do", 2, Holds::Actions, "Actions that run before any exit."),
];

#[rustfmt::skip]
const TERMS: &[Key] = &[
    key("for", 3, Holds::Time, "How long `when` must have held without a gap."),
    key("chance", 3, Holds::Share, "How likely an `on` or an `after` is to be taken, from 0 to 1."),
    key("consume", 3, Holds::Flag, "Keeps the message from all later transitions and reactions."),
    key("restart", 3, Holds::Flag, "Whether an `on` enters its target again if that is active."),
    key("no_repeat", 3, Holds::Flag, "Leaves out the choice that was drawn last."),
];

#[rustfmt::skip]
const RANGE: &[Key] = &[
    key("start", 3, Holds::Signed, "What it holds at first. 0 if left out."),
    key("min", 3, Holds::Signed, "The least that it can hold."),
    key("max", 3, Holds::Signed, "The most that it can hold."),
];

#[rustfmt::skip]
const ODDS: &[Key] = &[
    key("weight", 2, Holds::Number, "How likely it is beside the others. 1 if left out."),
    key("when", 2, Holds::Decision, "What must hold for it to be drawn."),
];
