//! WBaduk's NGF.

use super::transcript::{Place, SourceLine, Transcript};
use crate::board::Color;
use crate::sgf::error::Error;

/// The lines before the moves, in the usual and in the older layout.
const HEADER_LINES: [usize; 2] = [12, 11];

/// `PM`, two letters that number the move, the colour, and two letters from B on. `AA` is a pass.
pub fn read_move(line: &str) -> Option<(Color, Place)> {
    let [
        b'P',
        b'M',
        b'A'..=b'Z',
        b'A'..=b'Z',
        color @ (b'B' | b'W'),
        x @ b'A'..=b'Z',
        y @ b'A'..=b'Z',
        ..,
    ] = *line.as_bytes()
    else {
        return None;
    };
    let index = |letter: u8| usize::from(letter.wrapping_sub(b'B'));
    let color = if color == b'B' { Color::Black } else { Color::White };
    Some((color, ([x, y] != *b"AA").then(|| (index(x), index(y)))))
}

pub fn read(lines: &[&str]) -> Result<Transcript, Error> {
    let is_old = lines[0].starts_with("GI") && lines[lines.len().min(2) - 1].starts_with("GI");
    let header_lines = HEADER_LINES[usize::from(is_old)];
    let header = lines.get(..header_lines).ok_or(Error::CutOff)?;
    let text = |number: usize| {
        if is_old { header[number].trim_start_matches("GI") } else { header[number] }
    };
    let [size, handicap, komi, count] = if is_old { [6, 7, 9, 10] } else { [1, 5, 7, 11] };
    let number = |at: usize| {
        let number = text(at).parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| SourceLine(at, header[at]).unreadable())
    };

    let mut game = Transcript::new();
    game.set_size(text(size))?;
    game.handicap = number(handicap)? as usize;
    // The half point of an even game's komi is left out.
    let komi = number(komi)?;
    game.set("KM", if game.handicap == 0 && komi.fract() == 0.0 { komi + 0.5 } else { komi });
    if !is_old {
        game.set_player(["PW", "WR"], header[2], ' ');
        game.set_player(["PB", "BR"], header[3], ' ');
        game.set_date(header[8]);
        game.set("RE", read_result(&header[10].to_lowercase()).unwrap_or_default());
    }
    for (number, &text) in lines.iter().enumerate().skip(header_lines) {
        if text.starts_with("PM") {
            let (color, place) =
                read_move(text).ok_or_else(|| SourceLine(number, text).unreadable())?;
            game.play(color, place, SourceLine(number, text))?;
        }
    }
    if game.moves().len() < number(count)? as usize { Err(Error::CutOff) } else { Ok(game) }
}

/// From such words as "white wins by resign!" and "black loses on time".
fn read_result(words: &str) -> Option<String> {
    let says = |any: [&str; 2]| any.iter().any(|phrase| words.contains(phrase));
    let winner =
        says(["black win", "white los"])
            .then_some('B')
            .or(says(["white win", "black los"]).then_some('W'))?;
    let points =
        words.split([' ', '!']).find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let how = [("resign", "R"), ("time", "T")].into_iter().find(|(word, _)| words.contains(word));
    Some(format!("{winner}+{}", how.map(|(_, letter)| letter).or(points).unwrap_or_default()))
}
