//! A review as the data of its page. `web/src/review/data.ts` has the same types.
//!
//! Every position and capture is worked out here, so that the page needs no rules.

#[cfg(test)]
mod tests;

use serde_json::{Map, Value, json};

use super::{Line, Mistake, Price, ReviewedGame, Standing, Verdict};
use crate::board::{Bitboard, Color, Move, Point, Size};
use crate::rules::{IllegalMove, Position, star_points};

/// `moves` are those of the whole game, of which a review in progress has fewer.
pub fn data(game: &ReviewedGame, moves: usize) -> Value {
    let review = &game.review;
    let player = |color| json!({"name": game.player(color), "summary": game.summary(color)});
    let places = review.standings().enumerate().map(|(index, it)| place(game, index, it));
    json!({
        "grid": grid(review.size),
        "title": game.title(),
        "terms": game.terms(),
        "result": game.result_in_words(),
        "judgedBy": game.judged_by(),
        "story": game.story(),
        "players": {"B": player(Color::Black), "W": player(Color::White)},
        "movesBefore": game.number_at(0),
        "moves": moves,
        "places": places.collect::<Value>(),
        "mistakes": review.mistakes.iter().map(|it| mistake(it, game)).collect::<Value>(),
    })
}

pub fn grid(size: Size) -> Value {
    let stars = star_points(size).into_iter().collect();
    json!({"width": size.width(), "height": size.height(), "stars": indices(stars, size)})
}

/// `B`, `W` or `.` for each point, in reading order.
pub fn stones(position: &Position) -> String {
    let letter = |point| position.color_at(point).map_or('.', Color::letter);
    position.size().points().map(letter).collect()
}

/// The points' places in reading order.
pub fn indices(points: Bitboard, size: Size) -> Value {
    points.points().map(|point| size.index(point)).collect()
}

fn index(mv: Move, size: Size) -> Option<usize> {
    mv.point().map(|point| size.index(point))
}

fn rounded(number: f32, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (f64::from(number) * scale).round() / scale
}

fn place(game: &ReviewedGame, place: usize, standing: Standing) -> Value {
    let review = &game.review;
    let last = place.checked_sub(1).and_then(|before| review.verdicts.get(before));
    let (position, ownership, to_move) = match review.verdicts.get(place) {
        Some(next) => (&next.before, &next.ownership, next.played.color),
        None => {
            let to_move = last.map_or(game.start.to_move(), |it| !it.played.color);
            (&review.end, &review.end_ownership, to_move)
        }
    };
    let digit = |owner: &f32| char::from(b'0' + (4.0 * owner + 4.5).min(8.0) as u8);
    let played = |it: &Verdict| {
        json!({
            "color": it.played.color.letter(),
            "point": index(it.played.mv, review.size),
            "lost": rounded(it.loss.points, 1),
            "best": turns(&it.before, play_out(&it.before, it.played.color, &it.best_line)),
        })
    };
    json!({
        "stones": stones(position),
        "owners": ownership.iter().map(digit).collect::<String>(),
        "winRate": rounded(standing.win_rate, 3),
        "lead": rounded(standing.lead, 1),
        "toMove": to_move.letter(),
        "move": last.map(played),
    })
}

fn mistake(mistake: &Mistake, game: &ReviewedGame) -> Value {
    let Mistake { before, played, .. } = mistake;
    let size = before.size();
    let line = |it: &Line| turns(before, it.turns.iter().map(|it| (it.color, it.mv, it.after)));
    let choices = mistake
        .choices
        .iter()
        .map(|it| json!({"cost": rounded(it.cost, 1), "line": line(&it.line)}));
    let price = |it: &Price| {
        let after = before.without_ko().after(played.color, it.mv, true).ok()?;
        let mut price = turn(before, played.color, it.mv, &after);
        price["cost"] = rounded(it.cost, 1).into();
        price["isSearched"] = it.is_searched.into();
        price["solves"] = mistake.is_solved_by(it.cost).into();
        Some(price)
    };
    let stake = mistake.stake.as_ref().map_or(Bitboard::none(), |it| it.stones());
    json!({
        "place": mistake.place + 1,
        "color": played.color.letter(),
        "point": index(played.mv, size),
        "lost": rounded(mistake.loss.points, 1),
        "explanation": mistake.explanation(),
        "question": mistake.question(),
        "stake": indices(stake, size),
        "refutation": line(&mistake.refutation),
        "choices": choices.collect::<Value>(),
        "prices": mistake.prices.iter().filter_map(price).collect::<Value>(),
        "refusals": refusals(mistake, game.start.rules().suicide),
    })
}

/// Why each empty point that the quiz has no price for cannot be played.
fn refusals(mistake: &Mistake, allows_suicide: bool) -> Map<String, Value> {
    let Mistake { before, played, prices, .. } = mistake;
    let priced: Bitboard = prices.iter().filter_map(|it| it.mv.point()).collect();
    let refusal = |point: Point| {
        let why = before.after(played.color, point.into(), allows_suicide).err();
        let why = why.unwrap_or(IllegalMove::Superko(point));
        (before.size().index(point).to_string(), why.to_string().into())
    };
    (before.empty() - priced).points().filter(|_| !prices.is_empty()).map(refusal).collect()
}

/// The players take turns, for as long as the moves are legal.
fn play_out(start: &Position, first: Color, moves: &[Move]) -> Vec<(Color, Move, Position)> {
    let play = |(position, next): &mut (Position, Color), &mv: &Move| {
        let color = std::mem::replace(next, !*next);
        *position = position.after(color, mv, true).ok()?;
        Some((color, mv, *position))
    };
    moves.iter().scan((*start, first), play).collect()
}

fn turns(start: &Position, line: impl IntoIterator<Item = (Color, Move, Position)>) -> Value {
    let mut before = *start;
    let next = |(color, mv, after)| turn(&std::mem::replace(&mut before, after), color, mv, &after);
    line.into_iter().map(next).collect()
}

fn turn(before: &Position, color: Color, mv: Move, after: &Position) -> Value {
    let placed: Bitboard = mv.point().into_iter().collect();
    let removed = (before.occupied() | placed) - after.occupied();
    let size = before.size();
    json!({"color": color.letter(), "point": index(mv, size), "removed": indices(removed, size)})
}
