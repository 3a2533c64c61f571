//! Conditions such as `sees_player and distance < 8`. What the names mean is left to the checker.

use std::ops::Range;

use super::{MAX_NESTING, is_in_var_name};

/// The most numbers, names and vars in one condition.
pub(crate) const MAX_TERMS: usize = 256;

pub(crate) struct Expr<'t> {
    /// Where it is in the text.
    pub range: Range<usize>,
    pub form: Form<'t>,
}

pub(crate) enum Form<'t> {
    Number(f32),
    Name(&'t str),
    Var(&'t str),
    Not(Box<Expr<'t>>),
    Negative(Box<Expr<'t>>),
    All(Vec<Expr<'t>>),
    Any(Vec<Expr<'t>>),
    Compare(Comparison, Box<[Expr<'t>; 2]>),
    Calculate(Arithmetic, Box<[Expr<'t>; 2]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A place in the text, and what is wrong there.
pub(crate) type Slip = (Range<usize>, String);

type Parsed<'t> = Result<Expr<'t>, Slip>;

impl Comparison {
    const ALL: [Self; 6] =
        [Self::Less, Self::AtMost, Self::Greater, Self::AtLeast, Self::Equal, Self::Unequal];

    pub fn sign(self) -> &'static str {
        ["<", "<=", ">", ">=", "==", "!="][self as usize]
    }

    /// The one that says the same with its sides swapped.
    pub fn mirrored(self) -> Self {
        [Self::Greater, Self::AtLeast, Self::Less, Self::AtMost, Self::Equal, Self::Unequal]
            [self as usize]
    }
}

impl Arithmetic {
    pub fn sign(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }
}

pub(crate) fn too_many_terms() -> String {
    format!("a condition has at most {MAX_TERMS} numbers, names and vars: split it")
}

pub(crate) fn parse(text: &str) -> Parsed<'_> {
    let mut parser = Parser { text, token: 0..0, end: 0, terms: 0, depth: 0 };
    parser.advance();
    let condition = parser.any()?;
    if parser.token.is_empty() {
        Ok(condition)
    } else {
        Err(parser.unexpected("`and`, `or` or a sign"))
    }
}

struct Parser<'t> {
    text: &'t str,
    /// The next one. It is empty at the end.
    token: Range<usize>,
    /// Where the one before it ends.
    end: usize,
    terms: usize,
    depth: usize,
}

// Each of the first methods reads what binds more tightly than the one before.
impl<'t> Parser<'t> {
    fn any(&mut self) -> Parsed<'t> {
        self.joined("or", Self::all, Form::Any)
    }

    fn all(&mut self) -> Parsed<'t> {
        self.joined("and", Self::negation, Form::All)
    }

    fn negation(&mut self) -> Parsed<'t> {
        let start = self.token.start;
        if self.peek() != "not" {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.since(start, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Parsed<'t> {
        let next =
            |parser: &Self| Comparison::ALL.into_iter().find(|it| it.sign() == parser.peek());
        let (start, left) = (self.token.start, self.sum()?);
        let Some(comparison) = next(self) else { return Ok(left) };
        self.advance();
        let right = self.sum()?;
        if next(self).is_some() {
            return Err(self.slip("comparisons cannot be chained: write `a < b and b < c`"));
        }
        Ok(self.since(start, Form::Compare(comparison, Box::new([left, right]))))
    }

    fn sum(&mut self) -> Parsed<'t> {
        self.calculation([Arithmetic::Add, Arithmetic::Subtract], Self::product)
    }

    fn product(&mut self) -> Parsed<'t> {
        self.calculation([Arithmetic::Multiply, Arithmetic::Divide], Self::factor)
    }

    fn factor(&mut self) -> Parsed<'t> {
        let opening = self.token.clone();
        match self.peek() {
            "-" => {
                let inner = self.nested(Self::factor)?;
                Ok(self.since(opening.start, Form::Negative(Box::new(inner))))
            }
            "(" => {
                let inner = self.nested(Self::any)?;
                match self.peek() {
                    ")" => self.advance(),
                    "" => return Err((opening, "this `(` has no `)`".into())),
                    _ => return Err(self.unexpected("`)`")),
                }
                Ok(inner)
            }
            _ => self.term(),
        }
    }

    fn term(&mut self) -> Parsed<'t> {
        let (start, token) = (self.token.start, self.peek());
        let form = match token.chars().next() {
            Some('0'..='9' | '.') => Form::Number(self.number()?),
            Some('$') if token.len() > 1 => Form::Var(&token[1..]),
            Some(first) if is_in_var_name(first) && !["and", "or", "not"].contains(&token) => {
                Form::Name(token)
            }
            _ => return Err(self.unexpected("a name or a number")),
        };
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(self.slip(too_many_terms()));
        }
        self.advance();
        Ok(self.since(start, form))
    }

    fn number(&self) -> Result<f32, Slip> {
        match self.peek().replace('_', "").parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(number),
            Ok(_) => Err(self.slip("this number is too large")),
            Err(_) => {
                Err(self
                    .slip("this is not a number: write one with no unit, and a time in seconds"))
            }
        }
    }

    fn joined(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Parsed<'t>,
        form: fn(Vec<Expr<'t>>) -> Form<'t>,
    ) -> Parsed<'t> {
        let (start, first) = (self.token.start, part(self)?);
        if self.peek() != word {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.peek() == word {
            self.advance();
            parts.push(part(self)?);
        }
        Ok(self.since(start, form(parts)))
    }

    fn calculation(
        &mut self,
        signs: [Arithmetic; 2],
        part: fn(&mut Self) -> Parsed<'t>,
    ) -> Parsed<'t> {
        let (start, mut left) = (self.token.start, part(self)?);
        while let Some(sign) = signs.into_iter().find(|it| it.sign() == self.peek()) {
            self.advance();
            let right = part(self)?;
            left = self.since(start, Form::Calculate(sign, Box::new([left, right])));
        }
        Ok(left)
    }

    /// What follows a `(`, a `not` or a `-`.
    fn nested(&mut self, inner: fn(&mut Self) -> Parsed<'t>) -> Parsed<'t> {
        if self.depth == MAX_NESTING {
            return Err(self.slip(format!("a condition nests at most {MAX_NESTING} deep")));
        }
        self.advance();
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    fn since(&self, start: usize, form: Form<'t>) -> Expr<'t> {
        Expr { range: start..self.end, form }
    }

    fn peek(&self) -> &'t str {
        &self.text[self.token.clone()]
    }

    fn advance(&mut self) {
        self.end = self.token.end;
        let rest = self.text[self.end..].trim_start();
        let start = self.text.len() - rest.len();
        self.token = start..start + token_length(rest);
    }

    fn slip(&self, message: impl Into<String>) -> Slip {
        (self.token.clone(), message.into())
    }

    fn unexpected(&self, expected: &str) -> Slip {
        let found = self.peek();
        let meant = match found.to_lowercase().as_str() {
            _ if self.text[..self.end].rsplit(|it| !is_in_var_name(it)).next() == Some("in") => {
                return self.slip("`in` goes outside a condition: write `{ in = \"state\" }`");
            }
            "" => return self.slip(format!("expected {expected}, but the condition ends")),
            "," => return self.slip(
                "a number has a point for its decimals, and conditions are joined by `and` or `or`",
            ),
            "(" if self.text[..self.end].ends_with(is_in_var_name) => {
                let name = self.text[..self.end].rsplit(|it| !is_in_var_name(it)).next();
                return self.slip(match name.filter(|it| !it.starts_with(char::is_numeric)) {
                    Some(name) => format!(
                        "a name in a condition takes no brackets: write a decision with parameters outside the quotes, \
                         as `{{ {name} = ... }}`, and join it to the rest with `all` or `any`"
                    ),
                    None => "write `*` before this `(`".into(),
                });
            }
            "%" => return self.slip(
                "a condition has no `%`: for a share, write `0.5 * 30`, and for every fifth time, count in a `[memory]`",
            ),
            "&&" | "&" | "and" => "and",
            "||" | "|" | "or" => "or",
            "!" => "not",
            "=" | "===" => "==",
            "=<" | "≤" => "<=",
            "=>" | "≥" => ">=",
            "<>" | "≠" => "!=",
            "−" | "–" => "-",
            _ => found,
        };
        self.slip(if meant == found {
            format!("expected {expected}, found `{found}`")
        } else {
            format!("write `{meant}` for `{found}`")
        })
    }
}

fn token_length(text: &str) -> usize {
    let Some(first) = text.chars().next() else { return 0 };
    let is_sign = |it| "<>=!&|".contains(it);
    let is_number = first.is_ascii_digit() || first == '.';
    let mut before = first;
    let goes_on = |&next: &char| {
        let is_exponent = is_number && matches!((before, next), ('e' | 'E', '+' | '-'));
        before = next;
        if is_sign(first) {
            is_sign(next)
        } else {
            (is_in_var_name(first) || is_number || first == '$')
                && (is_in_var_name(next) || next == '.' || is_exponent)
        }
    };
    first.len_utf8() + text.chars().skip(1).take_while(goes_on).map(char::len_utf8).sum::<usize>()
}
