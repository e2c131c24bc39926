//! Life-and-death problems: finding them in a record, and writing their solutions.

#[cfg(test)]
mod tests;

use crate::board::{Bitboard, Color, Move};
use crate::engine::{Engine, Fate, Settings, Solution};
use crate::rules::{Game, Rules};
use crate::sgf::{self, Collection, Details, MainLine, Step, Terms};

/// The properties that point a group out.
const MARKS: [&str; 4] = ["TR", "MA", "SQ", "CR"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Record(#[from] sgf::Error),
    #[error("it has no stones")]
    NoStones,
    #[error("the stone at {0} has no liberty")]
    NoLiberty(crate::board::Point),
}

pub struct Problem {
    /// It has no moves, and starts with the player to move.
    pub game: Game,
    marked: Bitboard,
}

impl Problem {
    /// Each game of a file is one, and so is each variation that sets up stones on an empty board.
    pub fn all_in(file: &Collection) -> impl Iterator<Item = Collection> {
        file.roots().iter().flat_map(move |&root| {
            let sets_up = |&node: &_| ["AB", "AW"].iter().any(|it| file[node].text(it).is_some());
            let children = file[root].children();
            let is_book = !sets_up(&root) && children.len() > 1 && children.iter().all(sets_up);
            let starts = if is_book { children } else { &children[..children.len().min(1)] };
            let starts = starts.iter().copied().map(Some).chain(starts.is_empty().then_some(None));
            starts.map(move |start| file.line_through(root, start))
        })
    }

    /// The stones that are set up before the first move. Without any, the game's last position.
    pub fn new(record: &Collection, to_play: Option<Color>) -> Result<Self, Error> {
        let line = MainLine::new(
            record,
            Terms { chosen_rules: Some(Rules::CHINESE), ..Terms::default() },
        )?;
        let is_set_up = line.start.position().occupied().count() > line.start.handicap();
        let loaded = line.replay(is_set_up.then_some(1))?;
        let has_moves = line.steps.iter().any(|step| matches!(step, Step::Move(_)));
        let is_stated = has_moves || record.game_info("PL").is_some();
        let by_comment =
            record.game_info("C").filter(|_| !is_stated).and_then(|it| named_player(&it));
        let (position, size) = (*loaded.game.position(), loaded.game.size());
        if let Some(stone) = position
            .chains()
            .find_map(|(_, it)| it.first().filter(|_| !position.liberties(it).any()))
        {
            return Err(Error::NoLiberty(stone));
        }
        let mut game = Game::new(size, loaded.game.komi(), Rules::CHINESE);
        game.set_up(position, to_play.or(by_comment).unwrap_or(loaded.to_move));
        let has_move = |&node: &_| record[node].moves(size).next().is_some();
        let node = match is_set_up {
            true => record.main_line().take_while(|node| !has_move(node)).last(),
            false => record.main_line().last(),
        };
        let marks = MARKS.iter().filter_map(|name| record[node?].points(name, size).ok());
        Ok(Self { game, marked: marks.fold(Bitboard::none(), |all, points| all | points) })
    }

    pub fn solve(&self, settings: &Settings) -> Result<Solution, Error> {
        let engine = Engine::new(self.game.clone(), settings.clone());
        engine.solve(self.game.to_move(), self.marked).ok_or(Error::NoStones)
    }

    /// Such as "Black plays B1, and White dies."
    pub fn verdict(&self, Solution { owner, reading }: &Solution) -> String {
        let (first, owner) = (self.game.to_move().name(), owner.name());
        let opening = match reading.line[0] {
            Move::Pass => format!("{first} needs no move"),
            mv => format!("{first} plays {mv}"),
        };
        match reading.fate {
            Fate::Lives => format!("{opening}, and {owner} lives."),
            Fate::Seki => format!("{opening}, and {owner} lives in seki."),
            Fate::Ko => format!("{opening}, and {owner}'s life depends on a ko."),
            Fate::Dies => format!("{opening}, and {owner} dies."),
        }
    }

    /// The position and the main line.
    pub fn to_sgf(&self, solution: &Solution) -> String {
        let mut game = self.game.clone();
        for &mv in &solution.reading.line {
            if game.play(game.to_move(), mv).is_err() {
                break;
            }
        }
        sgf::write(&game, &Details { comment: Some(self.verdict(solution)), ..Details::default() })
    }
}

/// From words such as "White to live" or "Black first".
fn named_player(comment: &str) -> Option<Color> {
    let comment = comment.to_lowercase();
    let phrases = |color: Color, in_cjk: &'static [&str]| {
        let phrases = ["to ", "first", "plays", "'s turn", "moves"];
        let phrases =
            phrases.map(|it| format!("{color}{}{it}", if it.starts_with('\'') { "" } else { " " }));
        let all = phrases.into_iter().chain(in_cjk.iter().map(|&it| it.to_owned()));
        all.filter_map(|phrase| comment.find(&phrase)).min().map(|place| (place, color))
    };
    let found = [
        phrases(Color::Black, &["黑先", "黒先", "黒番", "흑선"]),
        phrases(Color::White, &["白先", "白番", "백선"]),
    ];
    found.into_iter().flatten().min_by_key(|&(place, _)| place).map(|(_, color)| color)
}
