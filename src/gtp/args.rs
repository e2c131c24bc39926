//! Reads a command's arguments as typed values.

use super::failure::Failure;
use kosumi::board::{Color, Move, Point};

/// The words of a command that have not been read yet.
#[derive(Clone, Copy, Debug)]
pub struct Args<'a>(&'a str);

impl<'a> Args<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.trim_matches(' '))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// All that is left, with its inner spaces.
    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = self.0.split_once(' ').unwrap_or((self.0, ""));
        *self = Self::new(rest);
        (!word.is_empty()).then_some(word)
    }

    /// The next word, which must be there. `expected` describes it in the failure.
    pub fn required(&mut self, expected: &str) -> Result<&'a str, Failure> {
        self.word().ok_or_else(|| Failure::Syntax(format!("expected {expected}")))
    }

    /// The next word as `parse` reads it.
    pub fn parse<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Failure> {
        let word = self.required(expected)?;
        parse(word).ok_or_else(|| Failure::expected(expected, word))
    }

    pub fn take<T: Argument>(&mut self) -> Result<T, Failure> {
        T::take(self)
    }

    /// Takes a `T` if one comes next.
    pub fn take_if<T: Argument>(&mut self) -> Option<T> {
        let mut ahead = *self;
        let value = ahead.take().ok()?;
        *self = ahead;
        Some(value)
    }

    /// Takes a `T` and refuses anything after it.
    pub fn exactly<T: Argument>(mut self) -> Result<T, Failure> {
        let value = self.take()?;
        self.end().map(|()| value)
    }

    /// Refuses any further argument.
    pub fn end(mut self) -> Result<(), Failure> {
        self.word().map_or(Ok(()), |word| Err(Failure::expected("the end of the command", word)))
    }
}

/// A value that is written as one or more words.
pub trait Argument: Sized {
    fn take(args: &mut Args) -> Result<Self, Failure>;
}

/// GTP's `int`: from 0 to 2^31 - 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int(pub u32);

impl Int {
    pub fn count(self) -> usize {
        self.0 as usize
    }
}

impl Argument for Int {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("a whole number from 0 to 2147483647", |word| {
            word.parse::<i32>().ok()?.try_into().ok().map(Self)
        })
    }
}

/// GTP's `float`: any finite number.
impl Argument for f64 {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        // Adding zero turns -0 into 0.
        let finite = |number: f64| number.is_finite().then_some(number + 0.0);
        args.parse("a finite number", |word| word.parse().ok().and_then(finite))
    }
}

impl Argument for bool {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("true or false", |word| match word {
            "1" => Some(true),
            "0" => Some(false),
            _ => word.to_ascii_lowercase().parse().ok(),
        })
    }
}

impl Argument for Color {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("a colour (black or white)", |word| word.parse().ok())
    }
}

impl Argument for Move {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("a point (such as E5) or pass", |word| word.parse().ok())
    }
}

impl Argument for Point {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("a point (such as E5)", |word| word.parse().ok())
    }
}

/// A last argument that may be left out.
impl<T: Argument> Argument for Option<T> {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        (!args.is_empty()).then(|| args.take()).transpose()
    }
}

/// All the remaining arguments.
impl<T: Argument> Argument for Vec<T> {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        std::iter::from_fn(|| args.take::<Option<T>>().transpose()).collect()
    }
}

impl<A: Argument, B: Argument> Argument for (A, B) {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        Ok((args.take()?, args.take()?))
    }
}

impl<A: Argument, B: Argument, C: Argument> Argument for (A, B, C) {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        Ok((args.take()?, args.take()?, args.take()?))
    }
}
