//! The records of two Korean servers, as SGF: Tygem's `.gib` and WBaduk's `.ngf`.

use super::error::excerpt;
use super::values::point_text;
use super::{Collection, Error};
use crate::board::{Color, Move, Point, Size};
use crate::rules::{Game, fixed_handicap};

/// The lines before the moves of an NGF file, in its usual and in its older layout.
const NGF_HEADER_LINES: [usize; 2] = [12, 11];

/// There is none if `text` is of neither kind. Its file's name does not matter.
pub(super) fn convert(text: &str) -> Option<Result<Collection, Error>> {
    let text = text.trim_start();
    // Lines may end in a carriage return alone, and blank ones count in an NGF header.
    let lines = || text.lines().flat_map(|line| line.trim_end().split('\r')).map(str::trim);
    let record = if text.starts_with(r"\HS") {
        read_gib(lines())
    } else if !text.starts_with('(') && lines().take(20).any(|line| ngf_move(line).is_some()) {
        read_ngf(&lines().take(2 * Game::MAX_MOVES).collect::<Vec<_>>())
    } else {
        return None;
    };
    Some(record.and_then(Record::into_tree))
}

struct Record<'a> {
    size: Size,
    handicap: usize,
    /// As SGF names them.
    properties: Vec<(&'static str, String)>,
    moves: Vec<(Color, Place, Line<'a>)>,
}

/// A column and a row from the top left, or `None` for a pass.
type Place = Option<(usize, usize)>;

#[derive(Clone, Copy)]
struct Line<'a>(usize, &'a str);

impl Line<'_> {
    fn unreadable(self) -> Error {
        Error::ServerLine { line: self.0 + 1, text: excerpt(self.1) }
    }
}

impl<'a> Record<'a> {
    fn new() -> Self {
        Self { size: Size::MAX, handicap: 0, properties: Vec::new(), moves: Vec::new() }
    }

    fn set(&mut self, name: &'static str, value: impl ToString) {
        self.properties.push((name, value.to_string()));
    }

    fn set_size(&mut self, text: &str) -> Result<(), Error> {
        text.parse().map(|size| self.size = size).map_err(|_| Error::Size(excerpt(text)))
    }

    /// A name ends with its rank, which may be in brackets.
    fn set_player(&mut self, [name, rank]: [&'static str; 2], text: &str, before_rank: char) {
        let (who, level) = text.rsplit_once(before_rank).unwrap_or((text, ""));
        self.set(name, who.trim());
        self.set(rank, level.trim_end_matches([')', '*']));
    }

    fn set_date(&mut self, digits: &str) {
        if let Some(date) =
            digits.get(..8).filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
        {
            self.set("DT", format!("{}-{}-{}", &date[..4], &date[4..6], &date[6..]));
        }
    }

    fn into_tree(self) -> Result<Collection, Error> {
        let Self { size, handicap, properties, moves } = self;
        let mut tree = Collection::empty();
        let mut last = tree.add(None);
        tree.is_converted = true;
        let root = &mut tree[last];
        // Both servers count territory.
        for (name, value) in [("GM", "1"), ("FF", "4"), ("CA", "UTF-8"), ("RU", "Japanese")] {
            root.set(name, [value]);
        }
        root.set("SZ", [size.to_string()]);
        properties
            .iter()
            .filter(|(_, it)| !it.is_empty())
            .for_each(|(name, value)| root.set(name, [value]));
        if handicap >= 2 {
            let stones = fixed_handicap(size, handicap).map_err(|_| Error::Handicap(handicap))?;
            root.set("HA", [handicap.to_string()]);
            root.set("AB", stones.into_iter().map(|point| point_text(point, size)));
        }
        for (color, place, line) in moves {
            let mv = match place {
                None => Move::Pass,
                Some((x, y)) if x.max(y) < size.side() => Point::new(x, size.side() - 1 - y).into(),
                Some(_) => return Err(line.unreadable()),
            };
            last = tree.add(Some(last));
            tree[last].set_move(color, mv, size);
        }
        Ok(tree)
    }
}

fn read_gib<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Record<'a>, Error> {
    let mut record = Record::new();
    for line in lines.enumerate().map(|(number, text)| Line(number, text)) {
        if let Some((key, value)) = line.1.strip_prefix(r"\[").and_then(|it| it.split_once('=')) {
            read_gib_header(&mut record, key, value.trim_end_matches(r"\]"))?;
            continue;
        }
        let words: Vec<&str> = line.1.split_whitespace().take(6).collect();
        let number = |place: usize| {
            words.get(place).and_then(|it| it.parse().ok()).ok_or_else(|| line.unreadable())
        };
        match words.first().copied() {
            Some("INI") => record.handicap = number(3)?,
            Some("STO") => {
                let color =
                    Color::BOTH.get(number(3)?.wrapping_sub(1)).ok_or_else(|| line.unreadable())?;
                record.moves.push((*color, Some((number(4)?, number(5)?)), line));
            }
            Some("SKI") => {
                let first = if record.handicap >= 2 { Color::White } else { Color::Black };
                record.moves.push((record.moves.last().map_or(first, |last| !last.0), None, line));
            }
            Some(r"\GE") => return Ok(record),
            _ => {}
        }
        if record.moves.len() > Game::MAX_MOVES {
            return Err(Error::TooLong);
        }
    }
    Err(Error::CutOff)
}

fn read_gib_header(record: &mut Record, key: &str, value: &str) -> Result<(), Error> {
    let field = |name: &str| value.split(',').find_map(|part| part.trim().strip_prefix(name));
    let tenths = |name| Some(f64::from(field(name)?.parse::<i32>().ok()?) / 10.0);
    match key {
        "GAMEBLACKNAME" => record.set_player(["PB", "BR"], value, '('),
        "GAMEWHITENAME" => record.set_player(["PW", "WR"], value, '('),
        "GAMEINFOMAIN" => {
            field("LINE:").map_or(Ok(()), |size| record.set_size(size))?;
            tenths("GONGJE:").into_iter().for_each(|komi| record.set("KM", komi));
            let by_points = |winner| tenths("ZIPSU:").map(|points| format!("{winner}+{points}"));
            let result = match field("GRLT:").unwrap_or_default() {
                "0" => by_points('B'),
                "1" => by_points('W'),
                code => [("3", "B+R"), ("4", "W+R"), ("7", "B+T"), ("8", "W+T")]
                    .into_iter()
                    .find_map(|(known, result)| (code == known).then(|| result.into())),
            };
            record.set("RE", result.unwrap_or_default());
        }
        "GAMETAG" => record.set_date(&field("C").unwrap_or_default().replace(':', "")),
        _ => {}
    }
    Ok(())
}

/// `PM`, two letters that number the move, the colour, and two letters from B on. `AA` is a pass.
fn ngf_move(line: &str) -> Option<(Color, Place)> {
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

fn read_ngf<'a>(lines: &[&'a str]) -> Result<Record<'a>, Error> {
    let is_old = lines[0].starts_with("GI") && lines[lines.len().min(2) - 1].starts_with("GI");
    let header_lines = NGF_HEADER_LINES[usize::from(is_old)];
    let header = lines.get(..header_lines).ok_or(Error::CutOff)?;
    let text = |number: usize| {
        if is_old { header[number].trim_start_matches("GI") } else { header[number] }
    };
    let [size, handicap, komi, count] = if is_old { [6, 7, 9, 10] } else { [1, 5, 7, 11] };
    let number = |at: usize| {
        let number = text(at).parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| Line(at, header[at]).unreadable())
    };

    let mut record = Record::new();
    record.set_size(text(size))?;
    record.handicap = number(handicap)? as usize;
    // The half point of an even game's komi is left out.
    let komi = number(komi)?;
    record.set("KM", if record.handicap == 0 && komi.fract() == 0.0 { komi + 0.5 } else { komi });
    if !is_old {
        record.set_player(["PW", "WR"], header[2], ' ');
        record.set_player(["PB", "BR"], header[3], ' ');
        record.set_date(header[8]);
        record.set("RE", ngf_result(&header[10].to_lowercase()).unwrap_or_default());
    }
    for (number, &text) in lines.iter().enumerate().skip(header_lines) {
        if text.starts_with("PM") {
            let (color, place) = ngf_move(text).ok_or_else(|| Line(number, text).unreadable())?;
            record.moves.push((color, place, Line(number, text)));
        }
    }
    match record.moves.len() {
        found if found > Game::MAX_MOVES => Err(Error::TooLong),
        found if found < number(count)? as usize => Err(Error::CutOff),
        _ => Ok(record),
    }
}

/// From such words as "white wins by resign!" and "black loses on time".
fn ngf_result(words: &str) -> Option<String> {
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

#[cfg(test)]
mod tests {
    use encoding_rs::EUC_KR;

    use super::*;

    const GIB: &str = r"\HS
\[GAMEWHITENAME=바둑을 사랑하는 사람 (3단)\]
\[GAMEBLACKNAME=a]b (1K)\]
\[GAMEINFOMAIN=GBKIND:0,GRLT:1,ZIPSU:115,DUM:0,GONGJE:5,TCNT:3\]
\[GAMETAG=S0,G5,W1,Z115,C2015:08:29:22:56,I:x\]
\HE
\GS
2 1 0
INI 0 1 3 &4
STO 0 2 2 16 13
SKI 0 3
STO 0 4 2 0 18
\GE
";
    const NGF: &str = "Rated game\n13\nann      7D*\nbo  5K\n\n0\n0\n6\n20170316 [09:51]\n5\n\
                       Black wins by 2.5!\n3\nPMABBKEEK\nPMACWAAAA\nPMADBBNNB\n";

    fn as_sgf(bytes: &[u8]) -> Result<String, String> {
        let tree = Collection::parse(bytes).map_err(|error| error.to_string())?;
        Ok(tree.to_string().replace('\n', "").replace("(;GM[1]FF[4]CA[UTF-8]RU[Japanese]", ""))
    }

    #[test]
    fn both_kinds_become_sgf_however_they_were_saved() {
        let from_gib = r"SZ[19]PW[바둑을 사랑하는 사람]WR[3단]PB[a\]b]BR[1K]KM[0.5]RE[W+11.5]DT[2015-08-29]HA[3]AB[dp][pd][dd];W[qn];B[];W[as])";
        let from_ngf =
            "SZ[13]KM[6.5]PW[ann]WR[7D]PB[bo]BR[5K]DT[2017-03-16]RE[B+2.5];B[jd];W[];B[am])";
        for (text, expected) in [(GIB, from_gib), (NGF, from_ngf)] {
            let utf16 =
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            let windows = EUC_KR.encode(&text.replace('\n', "\r\n")).0.into_owned();
            for bytes in [text.into(), text.replace('\n', "\r").into(), utf16, windows] {
                assert_eq!(as_sgf(&bytes).as_deref(), Ok(expected));
            }
        }
        let old = "GIcup\nGIa\nGIb\nGI\nGI\nGI2006-9-5\nGI19\nGI2\nGI0\nGI0\nGI1\nPMABWREER\nGI1\n";
        assert_eq!(as_sgf(old.as_bytes()).unwrap(), "SZ[19]KM[0]HA[2]AB[dp][pd];W[qd])");
    }

    #[test]
    fn a_damaged_record_is_refused_with_its_cause() {
        for (text, cause) in [
            (GIB.replace("\\GE", ""), "cut off"),
            (GIB.replace("16 13", "19 13"), "line 10"),
            (GIB.replace("2 2 16", "2 0 16"), "line 10"),
            (GIB.replace("1 3 &4", "1 30 &4"), "handicap of 30"),
            (NGF.replace("PMADBBNNB\n", ""), "cut off"),
            (NGF.replace("PMADBBN", "PMADBBZ"), "line 15"),
            (NGF.replace("\n13\n", "\n25\n"), "board size"),
            ("PMABBKEEK".into(), "cut off"),
        ] {
            let found = as_sgf(text.as_bytes()).unwrap_err();
            assert!(found.contains(cause), "{found}");
        }
    }
}
