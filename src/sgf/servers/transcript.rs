//! What the servers' formats have in common: a header, and moves with no variations.

use crate::board::{ByColor, Color, Move, Point, Size};
use crate::rules::{Game, fixed_handicap};
use crate::sgf::error::{Error, excerpt};
use crate::sgf::tree::Collection;
use crate::sgf::values::{from_top_left, point_text};

pub struct Transcript {
    pub size: Size,
    /// With no `stones`, it is on the standard points.
    pub handicap: usize,
    pub stones: ByColor<Vec<Point>>,
    /// As SGF names them.
    properties: Vec<(&'static str, String)>,
    moves: Vec<(Color, Move)>,
}

/// A column and a row from the top left, or `None` for a pass.
pub type Place = Option<(usize, usize)>;

/// A line's index and its text.
#[derive(Clone, Copy)]
pub struct SourceLine<'a>(pub usize, pub &'a str);

impl SourceLine<'_> {
    pub fn unreadable(self) -> Error {
        Error::ServerLine { line: self.0 + 1, text: excerpt(self.1) }
    }
}

impl Transcript {
    /// All of these servers count territory unless they say otherwise.
    pub fn new() -> Self {
        Self {
            size: Size::MAX,
            handicap: 0,
            stones: ByColor::default(),
            properties: vec![("RU", "Japanese".into())],
            moves: Vec::new(),
        }
    }

    /// A later value replaces an earlier one, unless it is empty.
    pub fn set(&mut self, name: &'static str, value: impl ToString) {
        self.properties.push((name, value.to_string()));
    }

    pub fn set_size(&mut self, text: &str) -> Result<(), Error> {
        text.parse().map(|size| self.size = size).map_err(|_| Error::Size(excerpt(text)))
    }

    /// A name ends with its rank, which may be in brackets.
    pub fn set_player(&mut self, [name, rank]: [&'static str; 2], text: &str, before_rank: char) {
        let (who, level) = text.rsplit_once(before_rank).unwrap_or((text, ""));
        self.set(name, who.trim());
        self.set(rank, level.trim_end_matches([')', '*']));
    }

    /// From text whose first eight digits are the year, the month and the day.
    pub fn set_date(&mut self, text: &str) {
        let date: String = text.chars().filter(char::is_ascii_digit).take(8).collect();
        if date.len() == 8 {
            self.set("DT", format!("{}-{}-{}", &date[..4], &date[4..6], &date[6..]));
        }
    }

    pub fn point(&self, (x, y): (usize, usize), line: SourceLine) -> Result<Point, Error> {
        from_top_left(x, y, self.size).ok_or_else(|| line.unreadable())
    }

    pub fn moves(&self) -> &[(Color, Move)] {
        &self.moves
    }

    pub fn play(&mut self, color: Color, place: Place, line: SourceLine) -> Result<(), Error> {
        if self.moves.len() == Game::MAX_MOVES {
            return Err(Error::TooLong);
        }
        let point = place.map(|place| self.point(place, line)).transpose()?;
        self.moves.push((color, point.map_or(Move::Pass, Move::Place)));
        Ok(())
    }

    pub fn into_tree(self) -> Result<Collection, Error> {
        let Self { size, handicap, mut stones, properties, moves } = self;
        let mut tree = Collection::empty();
        let mut last = tree.add(None);
        tree.is_converted = true;
        let root = &mut tree[last];
        for (name, value) in [("GM", "1"), ("FF", "4"), ("CA", "UTF-8"), ("SZ", &size.to_string())]
        {
            root.set(name, [value]);
        }
        for (name, value) in properties.iter().filter(|(_, value)| !value.is_empty()) {
            root.set(name, [value]);
        }
        root.set("HA", (handicap > 0).then(|| handicap.to_string()));
        let black_starts = moves.first().is_some_and(|(color, _)| *color == Color::Black);
        if handicap >= 2 && stones[Color::Black].is_empty() && !black_starts {
            stones[Color::Black] =
                fixed_handicap(size, handicap).map_err(|_| Error::Handicap(handicap))?;
        }
        for (name, points) in ["AB", "AW"].into_iter().zip(stones.0) {
            root.set(name, points.into_iter().map(|point| point_text(point, size)));
        }
        for (color, mv) in moves {
            last = tree.add(Some(last));
            tree[last].set_move(color, mv, size);
        }
        Ok(tree)
    }
}
