//! What is refused before toml sees it, since toml would run out of stack or memory.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// How deep lists and tables may nest, which bounds the recursion of all that reads them.
pub(crate) const MAX_NESTING: usize = 64;
/// In units of about 50 bytes of toml's memory.
const MAX_WEIGHT: usize = 18_500_000;
/// toml gives each table a whole node of a B-tree.
const TABLE: usize = 18;

/// The first place at which `text` goes past a limit, and that limit in words.
///
/// toml limits brackets and dots only one by one, and can build a tree so deep that dropping it overflows the stack.
pub(super) fn excess(text: &str) -> Option<(Range<usize>, String)> {
    let (mut depth, mut open, mut weight, mut is_key) = (0, Vec::new(), 0, true);
    let token = Source::new(text).lex().find(|token| {
        let kind = token.kind();
        weight += match kind {
            TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment => 1,
            TokenKind::LeftCurlyBracket => TABLE,
            TokenKind::Dot if is_key => TABLE + 5,
            TokenKind::LeftSquareBracket if is_key && open.is_empty() => TABLE,
            TokenKind::LeftSquareBracket => 4,
            TokenKind::Comma | TokenKind::Equals => 3,
            _ => 2,
        };
        match kind {
            TokenKind::Dot => depth += 1,
            TokenKind::Equals => is_key = false,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                depth += 1;
                is_key |= kind == TokenKind::LeftCurlyBracket;
                open.push((depth, is_key));
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                (depth, is_key) = (open.pop().map_or(0, |(inside, _)| inside - 1), false);
            }
            TokenKind::Comma => (depth, is_key) = open.last().copied().unwrap_or_default(),
            TokenKind::Newline if open.is_empty() => (depth, is_key) = (0, true),
            _ => {}
        }
        depth > MAX_NESTING || weight > MAX_WEIGHT
    })?;
    let limit = if depth > MAX_NESTING {
        format!("brackets and dots nest at most {MAX_NESTING} deep")
    } else {
        "a file holds at most about 400,000 tables, or 3 million values: split it in two".into()
    };
    Some((token.span().start()..token.span().end(), limit))
}
