//! A mistake as a problem in SGF.

use super::annotate::add_line;
use super::game::ReviewedGame;
use super::mistake::Mistake;
use crate::board::Move;
use crate::rules::Game;
use crate::sgf::{self, Collection, Details};

/// The position before the mistake, with the right answers first and the game's move last. Problem
/// trainers know a right answer by `TE`, or by the word `RIGHT` at the end of its line.
pub fn drill(game: &ReviewedGame, mistake: &Mistake) -> Result<Collection, sgf::Error> {
    let (played, size) = (mistake.played, game.review.size);
    let mut position = Game::new(size, game.start.komi(), game.start.rules());
    position.set_up(mistake.before.without_ko(), played.color);
    let last = mistake.place.checked_sub(1).map(|place| game.review.verdicts[place].played);
    let last = last.filter(|it| it.color != played.color);
    let ko = mistake.before.ko(played.color).first();
    let sentences = [
        Some(mistake.question()),
        last.map(|it| match it.mv {
            Move::Pass => format!("{} has just passed.", it.color.name()),
            mv => format!("{} has just played {mv}.", it.color.name()),
        }),
        ko.map(|point| format!("The ko at {point} cannot be retaken at once.")),
    ];
    let comment = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let [black, white] = game.players.0.clone();
    let details = Details { black, white, result: None, comment: Some(comment) };
    let mut file = Collection::parse(sgf::write(&position, &details).as_bytes())?;
    let root = Collection::ROOT;
    file[root].set("GN", [format!("Move {} of {}", played.number, game.title())]);
    file[root].set("DT", &game.date);

    let mut choices: Vec<_> = mistake.choices.iter().collect();
    choices.sort_by_key(|it| !mistake.is_solved_by(it.cost));
    for choice in choices {
        let is_right =
            choice.mv() == mistake.suggestion().mv() || mistake.is_solved_by(choice.cost);
        let [first, end] = add_line(&mut file, root, played.color, &choice.line.moves(), size);
        if is_right {
            file[first].set("TE", ["1"]);
            let stake = mistake.what_was_at_stake().map(|it| format!(" In the game: {it}"));
            file[end].set("C", [format!("RIGHT.{}", stake.unwrap_or_default())]);
        } else {
            let words = format!("Better than the game, but it costs {:.1} points.", choice.cost);
            file[first].set("DO", [""]);
            file[first].set("C", [words]);
        }
    }
    let [first, _] = add_line(&mut file, root, played.color, &mistake.refutation.moves(), size);
    file[first].set("BM", ["1"]);
    file[first].set("C", [format!("Wrong: this is the game's move. It loses {}.", mistake.lost())]);
    Ok(file)
}
