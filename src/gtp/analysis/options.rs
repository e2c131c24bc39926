//! The arguments of the analysis commands.

use std::time::Duration;

use crate::gtp::args::{Args, Argument, Int};
use crate::gtp::failure::Failure;
use kosumi::board::{Bitboard, Color, Move, Point, Size};
use kosumi::engine::Restriction;

/// The most `avoid` and `allow` clauses in one command.
const MAX_RESTRICTIONS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    LeelaZero,
    KataGo,
}

/// What a `kata-` command may ask for beyond the usual fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    pub ownership: bool,
    pub ownership_deviation: bool,
    pub moves_ownership: bool,
    pub moves_ownership_deviation: bool,
    pub root_info: bool,
    pub variation_visits: bool,
    pub variation_edge_visits: bool,
    pub no_result: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub dialect: Dialect,
    /// Whether to refuse what KataGo refuses, and to send all that it sends.
    pub stands_in: bool,
    pub color: Option<Color>,
    pub interval: Option<Duration>,
    pub min_moves: usize,
    pub max_moves: usize,
    pub restrictions: Vec<Restriction>,
    pub extras: Extras,
}

impl Options {
    pub fn read(
        mut args: Args,
        dialect: Dialect,
        size: Size,
        stands_in: bool,
    ) -> Result<Self, Failure> {
        let mut options = Self {
            dialect,
            stands_in,
            color: args.take_if(),
            interval: args.take_if().and_then(interval),
            min_moves: 0,
            max_moves: usize::MAX,
            restrictions: Vec::new(),
            extras: Extras::default(),
        };
        while let Some(key) = args.word() {
            let extras = &mut options.extras;
            match (key, dialect) {
                ("interval", _) => options.interval = interval(args.take()?),
                ("minmoves", _) => options.min_moves = args.take::<Int>()?.count(),
                ("maxmoves", _) => options.max_moves = args.take::<Int>()?.count().max(1),
                ("avoid" | "allow", _) => options.restrict(key == "allow", &mut args, size)?,
                ("ownership", Dialect::KataGo) => extras.ownership = args.take()?,
                ("ownershipStdev", Dialect::KataGo) => extras.ownership_deviation = args.take()?,
                ("rootInfo", Dialect::KataGo) => extras.root_info = args.take()?,
                ("pvVisits", Dialect::KataGo) => extras.variation_visits = args.take()?,
                ("pvEdgeVisits", Dialect::KataGo) => extras.variation_edge_visits = args.take()?,
                ("noResultValue", Dialect::KataGo) => extras.no_result = args.take()?,
                ("movesOwnership", Dialect::KataGo) => extras.moves_ownership = args.take()?,
                ("movesOwnershipStdev", Dialect::KataGo) => {
                    extras.moves_ownership_deviation = args.take()?;
                }
                _ => return Err(Failure::expected("a colour, an interval or an option", key)),
            }
        }
        Ok(options)
    }

    /// Reads `COLOUR MOVES DEPTH`.
    fn restrict(&mut self, allow: bool, args: &mut Args, size: Size) -> Result<(), Failure> {
        let color = args.take()?;
        let moves = args
            .parse("points on the board, such as C3,D4 or C3:E5", |list| read_moves(list, size))?;
        let depth = args.take::<Int>()?.count();
        if self.restrictions.len() == MAX_RESTRICTIONS {
            return Err(Failure::Syntax(format!("over {MAX_RESTRICTIONS} avoid or allow clauses")));
        }
        let clashes = |old: &Restriction| old.color == color && (old.allow || allow);
        if self.stands_in && self.restrictions.iter().any(clashes) {
            return Err(Failure::Syntax("allow must be a player's only clause".into()));
        }
        if self.stands_in && depth == 0 {
            return Err(Failure::expected("a depth from 1 up", "0"));
        }
        // Two lists of allowed moves add up; kept apart they would allow only what both name.
        let alike =
            |old: &&mut Restriction| (old.color, old.allow, old.depth) == (color, allow, depth);
        match self.restrictions.iter_mut().find(alike) {
            Some(old) => {
                old.moves.retain(|mv| !moves.contains(mv));
                old.moves.extend(moves);
            }
            None => self.restrictions.push(Restriction { color, moves, allow, depth }),
        }
        Ok(())
    }
}

struct Centiseconds(Duration);

impl Argument for Centiseconds {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("centiseconds from 0 to 2147483647", |word| {
            let count = word.parse().ok().filter(|it| (0.0..=f64::from(i32::MAX)).contains(it))?;
            Some(Self(Duration::from_millis((10.0 * count).ceil() as u64)))
        })
    }
}

/// An interval of zero is the same as none.
fn interval(Centiseconds(time): Centiseconds) -> Option<Duration> {
    (!time.is_zero()).then_some(time)
}

/// Reads points, rectangles and `pass`, with commas between them.
fn read_moves(list: &str, size: Size) -> Option<Vec<Move>> {
    let on_board = |name: &str| name.parse().ok().filter(|&point| size.contains(point));
    let (mut points, mut pass) = (<Bitboard>::none(), None);
    for item in list.split_terminator(',') {
        if item.parse() == Ok(Move::Pass) {
            pass = Some(Move::Pass);
        } else {
            let (one, other) = item.split_once(':').unwrap_or((item, item));
            points |= rectangle(on_board(one)?, on_board(other)?);
        }
    }
    Some(points.points().map(Move::Place).chain(pass).collect())
}

fn rectangle(one: Point, other: Point) -> Bitboard {
    let span = |axis: fn(Point) -> usize| axis(one).min(axis(other))..=axis(one).max(axis(other));
    let row_of = |row| span(Point::column).map(move |column| Point::new(column, row));
    span(Point::row).flat_map(row_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gtp::output::joined;

    fn read(text: &str) -> Options {
        Options::read(Args::new(text), Dialect::KataGo, Size::NINE, false).unwrap()
    }

    #[test]
    fn the_interval_is_in_centiseconds_bare_or_named() {
        for text in ["50", "W 50", "b interval 50", "ownership true interval 50"] {
            assert_eq!(read(text).interval, Some(Duration::from_millis(500)), "{text}");
        }
        assert_eq!(read("b 0").interval, None);
    }

    #[test]
    fn lists_of_moves_take_rectangles_and_add_up() {
        let options = read("allow b D4:c3,A1 2 avoid w PASS 1 allow b A1,pass 2");
        let [allowed, avoided] = &options.restrictions[..] else { panic!("{options:?}") };
        assert_eq!(joined(&allowed.moves, " "), "C3 D3 C4 D4 A1 pass");
        assert_eq!((allowed.color, allowed.allow, allowed.depth), (Color::Black, true, 2));
        let pass =
            Restriction { color: Color::White, moves: vec![Move::Pass], allow: false, depth: 1 };
        assert_eq!(*avoided, pass);
    }
}
