//! Tygem's GIB.

use super::transcript::{SourceLine, Transcript};
use crate::board::Color;
use crate::sgf::error::Error;

pub fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Transcript, Error> {
    let mut game = Transcript::new();
    let (mut main, mut tag) = (Fields(""), Fields(""));
    for line in lines.enumerate().map(|(number, text)| SourceLine(number, text)) {
        if let Some((key, value)) = line.1.strip_prefix(r"\[").and_then(|it| it.split_once('=')) {
            let value = value.trim_end_matches(r"\]");
            match key {
                "GAMEBLACKNAME" => game.set_player(["PB", "BR"], value, '('),
                "GAMEWHITENAME" => game.set_player(["PW", "WR"], value, '('),
                "GAMEINFOMAIN" => {
                    main = Fields(value);
                    main.text("LINE:").map_or(Ok(()), |size| game.set_size(size))?;
                }
                "GAMETAG" => tag = Fields(value),
                _ => {}
            }
            continue;
        }
        let words: Vec<&str> = line.1.split_whitespace().take(6).collect();
        let number = |place: usize| {
            words.get(place).and_then(|it| it.parse().ok()).ok_or_else(|| line.unreadable())
        };
        match words.first().copied() {
            Some("INI") => game.handicap = number(3)?,
            Some("STO") => {
                let color = Color::BOTH.get(number(3)?.wrapping_sub(1));
                let color = color.ok_or_else(|| line.unreadable())?;
                game.play(*color, Some((number(4)?, number(5)?)), line)?;
            }
            Some("SKI") => {
                let has_stones = game.handicap.max(tag.handicap()) >= 2;
                let first = if has_stones { Color::White } else { Color::Black };
                game.play(game.moves().last().map_or(first, |last| !last.0), None, line)?;
            }
            Some(r"\GE") => return Ok(with_terms(game, main, tag)),
            _ => {}
        }
    }
    Err(Error::CutOff)
}

/// `GAMEINFOMAIN` and `GAMETAG` say much the same, and either may be missing or left at zero.
fn with_terms(mut game: Transcript, main: Fields, tag: Fields) -> Transcript {
    let komis = [main.tenths("GONGJE:"), tag.tenths("G")].into_iter().flatten();
    if let Some(komi) = komis.reduce(|first, second| if first == 0.0 { second } else { first }) {
        game.set("KM", komi);
    }
    game.set("RE", main.result("GRLT:", "ZIPSU:").or(tag.result("W", "Z")).unwrap_or_default());
    game.set_date(tag.text("C").unwrap_or_default());
    let black_starts = game.moves().first().is_some_and(|(color, _)| *color == Color::Black);
    if game.handicap == 0 && !(black_starts && tag.handicap() >= 2) {
        game.handicap = tag.handicap();
    }
    game
}

/// Values with commas between them, each after its name.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    fn text(self, name: &str) -> Option<&'a str> {
        self.0.split(',').find_map(|part| part.trim().strip_prefix(name))
    }

    fn tenths(self, name: &str) -> Option<f64> {
        Some(f64::from(self.text(name)?.parse::<i32>().ok()?) / 10.0)
    }

    fn handicap(self) -> usize {
        self.text("R").and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn result(self, kind: &str, margin: &str) -> Option<String> {
        let by_points = |winner| self.tenths(margin).map(|points| format!("{winner}+{points}"));
        match self.text(kind)? {
            "0" => by_points('B').filter(|result| result != "B+0"),
            "1" => by_points('W'),
            "3" => Some("B+R".into()),
            "4" => Some("W+R".into()),
            "7" => Some("B+T".into()),
            "8" => Some("W+T".into()),
            _ => None,
        }
    }
}
