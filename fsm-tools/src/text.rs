//! Wording that the tools share.

use std::fmt::{self, Write};

/// Appends to a string, with line breaks and other control characters as their escapes.
pub(crate) struct OneLine<'a>(pub(crate) &'a mut String);

impl Write for OneLine<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if character.is_control() {
                self.0.extend(character.escape_default());
            } else {
                self.0.push(character);
            }
        }
        Ok(())
    }
}

/// Such as `1 step` or `2 steps`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
