//! Opening files: one line of moves for each pair of games, Black's first.

use std::path::Path;

use super::error::Error;
use crate::files;
use crate::gtp::controller::excerpt;
use kosumi::board::Move;
use kosumi::rules::Game;

/// Reads openings, and checks that each can be played from `start`.
pub fn read(path: &Path, start: &Game) -> Result<Vec<Vec<Move>>, Error> {
    let text =
        std::fs::File::open(path).and_then(files::read_text).map_err(Error::reading(path))?;
    let mut openings = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let moves = parse_line(line, start).map_err(|cause| Error::at(path, number, cause))?;
        if !moves.is_empty() {
            openings.push(moves);
        }
    }
    if openings.is_empty() {
        return Err(Error::about(path, "it holds no opening; write one a line, such as E5 C4"));
    }
    Ok(openings)
}

fn parse_line(line: &str, start: &Game) -> Result<Vec<Move>, String> {
    let line = line.split_once('#').map_or(line, |(moves, _)| moves);
    let words = line.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    let mut game = start.clone();
    for word in words.filter(|word| !word.is_empty()) {
        let mv = word.parse().map_err(|cause| format!("`{}`: {cause}", excerpt(word)))?;
        game.play(game.to_move(), mv).map_err(|cause| cause.to_string())?;
        if game.is_over() {
            return Err("two passes end the game".to_owned());
        }
    }
    Ok(game.turns().iter().map(|turn| turn.mv).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use kosumi::rules::diagram::mv;

    #[test]
    fn case_commas_and_comments_make_no_difference() {
        for line in ["E5 C4 pass", " e5,\tc4;PASS # a gift", "E5\u{a0}C4  Pass"] {
            let moves = parse_line(line, &Game::default());
            assert_eq!(moves, Ok(vec![mv("E5"), mv("C4"), Move::Pass]));
        }
    }

    #[test]
    fn an_opening_that_cannot_be_played_says_why() {
        for (line, cause) in [
            ("E5 E5", "occupied"),
            ("Q16", "off the board"),
            ("E5 I3", "`I3`"),
            ("pass pass", "end the game"),
        ] {
            assert!(parse_line(line, &Game::default()).unwrap_err().contains(cause), "{line}");
        }
    }
}
