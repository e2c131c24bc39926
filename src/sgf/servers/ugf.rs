//! Pandanet's UGF, and UGI, which adds a review to it.

use super::transcript::{SourceLine, Transcript};
use crate::board::Color;
use crate::sgf::error::Error;

pub fn is_one<'a>(mut lines: impl Iterator<Item = &'a str>) -> bool {
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| line.eq_ignore_ascii_case("[Header]"))
}

pub fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Transcript, Error> {
    let mut reader = Reader { game: Transcript::new(), rows_go_up: false };
    let (mut section, mut has_data) = (String::new(), false);
    for line in lines.enumerate().map(|(number, text)| SourceLine(number, text)) {
        if let Some(name) = line.1.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            // What follows the moves is comments, which may look like anything.
            if has_data {
                break;
            }
            section = name.to_ascii_lowercase();
            has_data = section == "data";
        } else if section == "header" {
            reader.header(line)?;
        } else if has_data && !line.1.is_empty() && !line.1.starts_with(['.', '#']) {
            reader.stone(line)?;
        }
    }
    if has_data { Ok(reader.game) } else { Err(Error::CutOff) }
}

struct Reader {
    game: Transcript,
    rows_go_up: bool,
}

impl Reader {
    fn header(&mut self, line: SourceLine) -> Result<(), Error> {
        let Some((key, value)) = line.1.split_once('=') else { return Ok(()) };
        let mut parts = value.split(',').map(str::trim);
        let [first, second] = [(); 2].map(|()| parts.next().unwrap_or_default());
        let game = &mut self.game;
        match key.trim().to_ascii_lowercase().as_str() {
            "size" if !first.is_empty() => game.set_size(first)?,
            "hdcp" => {
                if !first.is_empty() {
                    game.handicap = first.parse().map_err(|_| line.unreadable())?;
                }
                game.set("KM", number(second).unwrap_or_else(|| second.into()));
            }
            "coordinatetype" => self.rows_go_up = first.eq_ignore_ascii_case("IGS"),
            "rule" | "rules" => game.set("RU", rules_name(first)),
            "playerb" => [("PB", first), ("BR", second)]
                .into_iter()
                .for_each(|(name, it)| game.set(name, it)),
            "playerw" => [("PW", first), ("WR", second)]
                .into_iter()
                .for_each(|(name, it)| game.set(name, it)),
            "winner" => game.set("RE", result(first, second).unwrap_or_default()),
            "date" => game.set_date(first),
            "place" => game.set("PC", value.trim()),
            "title" => game.set("EV", value.trim().trim_end_matches(',')),
            _ => {}
        }
        Ok(())
    }

    /// Such as `PD,B1,1,0`: the point, the player, the move's number and its seconds. Number 0 is a
    /// stone that is set up, a column of Y or Z is a pass, and the player `MK` is only a mark.
    fn stone(&mut self, line: SourceLine) -> Result<(), Error> {
        let text = line.1.to_ascii_uppercase();
        let fields: Vec<_> = text.split(',').take(3).map(|it| it.trim().as_bytes()).collect();
        let [&[x @ b'A'..=b'Z', y @ b'A'..=b'Z'], player, number @ [_, ..]] = fields[..] else {
            return Err(line.unreadable());
        };
        let color = match player {
            [b'B', ..] => Color::Black,
            [b'W', ..] => Color::White,
            b"MK" => return Ok(()),
            _ => return Err(line.unreadable()),
        };
        let [column, row] = [x, y].map(|letter| usize::from(letter - b'A'));
        let last_row = self.game.size.height() - 1;
        let row = if self.rows_go_up { last_row.wrapping_sub(row) } else { row };
        match (x < b'Y').then_some((column, row)) {
            Some(place) if number == b"0" => {
                let point = self.game.point(place, line)?;
                let stones = &mut self.game.stones[color];
                stones.extend((!stones.contains(&point)).then_some(point));
                Ok(())
            }
            place => self.game.play(color, place, line),
        }
    }
}

/// Without the zeros that pad it.
fn number(text: &str) -> Option<String> {
    text.parse::<f64>().ok().map(|number| number.to_string())
}

fn rules_name(code: &str) -> &str {
    match code {
        "JPN" => "Japanese",
        "CHN" => "Chinese",
        "KOR" => "Korean",
        other => other,
    }
}

/// `C` is for chūoshi, a win by resignation.
fn result(winner: &str, how: &str) -> Option<String> {
    let how = match how {
        "C" => "R".into(),
        "T" | "F" => how.into(),
        points => number(points).unwrap_or_default(),
    };
    match winner {
        "B" | "W" => Some(format!("{winner}+{how}")),
        "D" => Some("0".into()),
        _ => None,
    }
}
