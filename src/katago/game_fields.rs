//! The fields of a query that give its game: the board, the rules, the stones and the moves.

use serde_json::Value;

use super::fields::{Complaint, Fields, must_be};
use crate::gtp::parameters::as_text;
use kosumi::board::{Bitboard, Color, Move, Point, Size};
use kosumi::rules::{Game, Position, Rules};

const TURNS: &str = "an array of pairs such as [\"B\",\"C3\"]";

/// The game before its first move, and the moves, which have all been tried.
pub fn read_game(fields: &mut Fields) -> Result<(Game, Vec<(Color, Move)>), Complaint> {
    let size = read_size(fields)?;
    let moves = read_turns("moves", &fields.required::<Vec<_>>("moves", TURNS)?, size)?;
    let start = read_start(fields, size, moves.first().map(|&(color, _)| color))?;
    let mut game = start.clone();
    for (number, &(color, mv)) in moves.iter().enumerate() {
        let illegal = |why| Complaint::new("moves", format!("Illegal move {number}: {why}"));
        game.play_as_recorded(color, mv).map_err(illegal)?;
    }
    Ok((start, moves))
}

fn read_size(fields: &mut Fields) -> Result<Size, Complaint> {
    let mut length = |name| {
        let expected = "an integer from 2 to 19";
        fields.checked(name, expected, Size::new)?.ok_or_else(|| must_be(name, expected))
    };
    let (width, height) = (length("boardXSize")?.side(), length("boardYSize")?.side());
    Ok(Size::rectangle(width, height).expect("each is the side of a board"))
}

/// The rules, and the komi that comes with them.
fn read_rules(fields: &mut Fields) -> Result<(Rules, f64), Complaint> {
    let expected = "a name such as \"chinese\" or \"tromp-taylor\", or an object of rules";
    let text = as_text(&fields.required("rules", expected)?);
    let (mut rules, komi) = Rules::from_katago_text(&text)
        .map_err(|why| must_be("rules", &format!("{expected}: {why}")))?;
    if let Some(bonus) = fields.optional::<Value>("whiteHandicapBonus", "")? {
        rules = rules
            .with_katago_field("whiteHandicapBonus", &as_text(&bonus))
            .map_err(|why| Complaint::new("whiteHandicapBonus", why))?;
    }
    Ok((rules, komi))
}

/// The game before its first move.
fn read_start(
    fields: &mut Fields,
    size: Size,
    first_mover: Option<Color>,
) -> Result<Game, Complaint> {
    let (rules, usual_komi) = read_rules(fields)?;
    let in_range = |komi: f64| (komi.abs() <= Rules::MOST_KATAGO_KOMI).then_some(komi);
    let komi = fields.checked("komi", "a number from -400 to 400", in_range)?;
    let mut game = Game::new(size, komi.unwrap_or(usual_komi), rules);

    let stones = fields.optional::<Vec<_>>("initialStones", TURNS)?.unwrap_or_default();
    let mut position = Position::new(size);
    for (color, mv) in read_turns("initialStones", &stones, size)? {
        let point = mv.point().ok_or_else(|| must_be("initialStones", "points, not passes"))?;
        // As in KataGo, a stone replaces one on its point, and captures as a move would.
        let cleared = position.without(Bitboard::single(point)).without_ko();
        position = cleared.after(color, mv, true).unwrap_or(cleared).without_ko();
    }
    game.start_from(position);
    let named =
        fields.checked("initialPlayer", "\"B\" or \"W\"", |text: String| text.parse().ok())?;
    game.set_up(position, named.or(first_mover).unwrap_or(game.to_move()));
    Ok(game)
}

/// A point as GTP writes it, or as `(x,y)` from the top left.
pub fn read_move(field: &str, text: &str, size: Size) -> Result<Move, Complaint> {
    let by_numbers = || {
        let (x, y) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
        let (x, y): (usize, usize) = (x.trim().parse().ok()?, y.trim().parse().ok()?);
        (x < size.width() && y < size.height()).then(|| Point::new(x, size.height() - 1 - y).into())
    };
    let mv = text.trim().parse().ok().or_else(by_numbers);
    mv.filter(|mv: &Move| mv.point().is_none_or(|point| size.contains(point)))
        .ok_or_else(|| Complaint::new(field, format!("Could not parse board location: {text:.40}")))
}

fn read_turns(
    field: &str,
    pairs: &[(String, String)],
    size: Size,
) -> Result<Vec<(Color, Move)>, Complaint> {
    let mut turns = Vec::with_capacity(pairs.len());
    for (color, mv) in pairs {
        turns
            .push((color.parse().map_err(|_| must_be(field, TURNS))?, read_move(field, mv, size)?));
    }
    Ok(turns)
}
