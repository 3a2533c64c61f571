//! The names under which snapshots hold memories, such as `update: patrol(speed = 2)` or `2 of do: bark`.

use crate::syntax::{is_in_var_name, time};

/// What stands in place of a list for a number of a `[memory]`.
pub(super) const MEMORY: &str = "memory";

// These stand there for what the brain keeps by itself.
pub(crate) const VISITS: &str = "visits";
pub(crate) const FOR: &str = "for";
pub(crate) const CHANCE: &str = "chance";
pub(crate) const OUTER: &str = "outer";
pub(super) const DRAWN: &str = "drawn";

pub(super) fn of(list: &str, call: &str) -> String {
    format!("{list}: {call}")
}

/// What is the same after an edit that would lose the memory: the action's name, or [`MEMORY`]. `None` for what
/// the brain keeps by itself, which means nothing once its rule is gone.
pub(super) fn subject(name: &str) -> Option<&str> {
    let (list, call) = name.split_once(": ").unwrap_or(("", name));
    match list.rsplit(' ').next() {
        Some(VISITS | FOR | CHANCE | OUTER | DRAWN) => None,
        Some(MEMORY) => Some(MEMORY),
        _ => call.split('(').next(),
    }
}

/// The same name however its times and numbers are written: `"1s"` or `"1000ms"`, `1.5` or `1.50`.
pub(super) fn respelled(mut name: &str, fps: Option<f64>) -> String {
    let mut plain = String::with_capacity(name.len());
    while !name.is_empty() {
        let (word, rest) = name.split_at(word_length(name));
        let text = word.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let time = text.and_then(|it| time::parse(it, fps).ok()).map(|it| format!("{it:?}"));
        plain.push_str(time.or_else(|| number(word)).as_deref().unwrap_or(word));
        name = rest;
    }
    plain
}

/// That of a text in quotes, a name, a number, or else one character.
fn word_length(text: &str) -> usize {
    let is_in_word = |it| is_in_var_name(it) || "+-.".contains(it);
    let mut is_escaped = false;
    let closes = |it| {
        let closes = it == '"' && !is_escaped;
        is_escaped = it == '\\' && !is_escaped;
        closes
    };
    let end = match text.chars().next() {
        Some('"') => text[1..].find(closes).map(|at| at + 2),
        Some(first) if !is_in_word(first) => Some(first.len_utf8()),
        _ => text.find(|it| !is_in_word(it)),
    };
    end.unwrap_or(text.len())
}

fn number(word: &str) -> Option<String> {
    let radixes = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)];
    let whole = |&(prefix, radix)| i128::from_str_radix(word.strip_prefix(prefix)?, radix).ok();
    let whole = radixes.iter().find_map(whole).map(|it| it.to_string());
    whole.or_else(|| Some(word.parse::<f64>().ok().filter(|it| it.is_finite())?.to_string()))
}
