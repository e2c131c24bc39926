//! The SGF behind a game: the file it belongs to, and all that a resumed record held.

use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};

use super::seats::{Opponent, Seats};
use crate::files;
use kosumi::board::Color;
use kosumi::engine::{Level, Rank};
use kosumi::rules::Game;
use kosumi::sgf::{self, Collection, Details, MainLine, Terms};

#[derive(Default)]
pub struct Record {
    /// The absolute path that the game was opened from or last saved to.
    file: Option<PathBuf>,
    /// What that file held then, if it may be replaced without asking.
    contents: Option<Vec<u8>>,
    /// The players, if the record is one of ours.
    seats: Option<Seats>,
    /// The record as it was opened, if it held more than the game itself.
    original: Option<Original>,
}

struct Original {
    tree: Collection,
    game: Game,
}

impl Record {
    pub fn open(path: &Path, are_rules_chosen: bool) -> Result<(Self, Game), String> {
        let open = || {
            let tree = files::read_record(path)?;
            // Text outside the games would not be written back, so replacing the file is asked.
            let contents = fs::read(path).ok().filter(|_| tree.stray_text.trim().is_empty());
            if !are_rules_chosen {
                tree.warn_of_unknown_rules(Game::default().rules());
            }
            // A server's own format is never replaced by SGF.
            let file = Some(path::absolute(path)?).filter(|_| !tree.is_converted);
            let (record, game) = Self::from_tree(tree, file)?;
            Ok((Self { contents, ..record }, game))
        };
        open().map_err(|error: sgf::Error| format!("cannot open {}: {error}", path.display()))
    }

    pub fn from_tree(tree: Collection, file: Option<PathBuf>) -> Result<(Self, Game), sgf::Error> {
        let game = replay(&tree)?;
        let [black, white, result] = ["PB", "PW", "RE"].map(|name| tree.game_info(name));
        let seats =
            every_seating().find(|&seats| names(seats).map(Some) == [black.clone(), white.clone()]);
        let bare = sgf::write(&game, &Details { black, white, result, comment: None });
        let is_bare = seats.is_some() && tree.to_string() == bare;
        let original = (!is_bare).then(|| Original { tree, game: game.clone() });
        Ok((Self { file, contents: None, seats, original }, game))
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn seats(&self) -> Option<Seats> {
        self.seats
    }

    /// The game's own file, or else the first free name of `game.sgf`, `game-2.sgf` and so on.
    pub fn suggested_file(&self) -> PathBuf {
        if let Some(file) = &self.file {
            let here = std::env::current_dir().unwrap_or_default();
            return file.strip_prefix(here).unwrap_or(file).to_owned();
        }
        let numbered = (2..).map(|number| PathBuf::from(format!("game-{number}.sgf")));
        let mut names = std::iter::once("game.sgf".into()).chain(numbered);
        names.find(|name| !name.exists()).unwrap_or_default()
    }

    pub fn would_overwrite(&self, path: &Path) -> bool {
        let Some(found) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else {
            return false;
        };
        let is_own =
            self.file().is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false));
        let is_unchanged = |contents: &Vec<u8>| {
            found.len() == contents.len() as u64 && fs::read(path).is_ok_and(|now| now == *contents)
        };
        !(is_own && self.contents.as_ref().is_some_and(is_unchanged))
    }

    pub fn save(&mut self, path: &Path, text: String) -> io::Result<()> {
        let path = path::absolute(path)?;
        files::save(&path, &text)?;
        (self.file, self.contents) = (Some(path), Some(text.into_bytes()));
        Ok(())
    }

    /// SGF with `game` as its main line, and everything of the original around it.
    pub fn text(&self, game: &Game, seats: Seats, result: Option<String>) -> String {
        let [black, white] = names(seats).map(Some);
        let details = Details { black, white, result, comment: None };
        let bare = sgf::write(game, &details);
        let Some(original) = &self.original else { return bare };
        let mut tree = original.grafted(game, details.result);
        let is_faithful = replay(&tree)
            .is_ok_and(|read| read.start() == game.start() && read.turns() == game.turns());
        if !is_faithful {
            // No branch can start inside a node, so the original follows as a second game.
            return bare + &original.tree.to_string();
        }
        let is_nameless = ["PB", "PW"].iter().all(|name| tree.game_info(name).is_none());
        let root = &mut tree[Collection::ROOT];
        if self.seats.is_some() || is_nameless {
            root.set("PB", details.black);
            root.set("PW", details.white);
        }
        if (game.komi(), game.rules()) != (original.game.komi(), original.game.rules()) {
            root.set("KM", [game.komi().to_string()]);
            root.set_rules(game.rules());
        }
        tree.to_string()
    }
}

impl Original {
    /// The tree with the moves of `game` first. Moves that were taken back stay as a variation.
    fn grafted(&self, game: &Game, result: Option<String>) -> Collection {
        let mut tree = self.tree.clone();
        let (old, new) = (self.game.turns(), game.turns());
        let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let nodes: Vec<_> = tree.main_line().collect();
        let end = nodes[nodes.len() - 1];
        if old != new || result.is_some() {
            let earlier = tree[Collection::ROOT].text("RE");
            if let Some(earlier) = earlier.filter(|earlier| Some(earlier) != result.as_ref()) {
                let paragraphs =
                    tree[end].text("C").into_iter().chain([format!("Result: {earlier}")]);
                tree[end].set("C", [paragraphs.collect::<Vec<_>>().join("\n\n")]);
            }
            tree[Collection::ROOT].set("RE", result);
        }

        let has_move = |&node: &_| ["B", "W"].iter().any(|name| tree[node].text(name).is_some());
        let newest_first = nodes.iter().copied().rev().filter(has_move);
        let first_undone = newest_first.take(old.len() - shared).last();
        let mut vacant = nodes.windows(2).find(|pair| Some(pair[1]) == first_undone).map(|pair| {
            // The old line moves to a new last child, which leaves the first one empty.
            let variation = tree.add(Some(pair[0]));
            tree[variation] = std::mem::take(&mut tree[pair[1]]);
            pair[1]
        });
        let mut last = end;
        for turn in &new[shared..] {
            last = vacant.take().unwrap_or_else(|| tree.add(Some(last)));
            tree[last].set_move(turn.color, turn.mv, game.size());
        }
        tree
    }
}

/// The game at the end of the main line, with the record's player to move.
fn replay(tree: &Collection) -> Result<Game, sgf::Error> {
    let sgf::Loaded { mut game, to_move } = MainLine::new(tree, Terms::default())?.replay(None)?;
    if to_move != game.to_move() {
        game.set_up(*game.position(), to_move);
    }
    Ok(game)
}

/// Black's and White's names, from which [`every_seating`] can tell the seats again.
fn names(seats: Seats) -> [String; 2] {
    Color::BOTH.map(|color| match seats.opponent {
        Opponent::Friend => format!("Player {}", color as u8 + 1),
        Opponent::Computer if color == seats.person => "Player".into(),
        Opponent::Computer => format!(
            "kosumi ({})",
            seats.rank.map_or(seats.level.name().into(), |it| it.to_string())
        ),
    })
}

fn every_seating() -> impl Iterator<Item = Seats> {
    let against = |seats| Color::BOTH.map(|person| Seats { person, ..seats });
    let levels = Level::ALL.map(|level| Seats { level, ..Seats::default() });
    let ranks = Rank::playable().map(|rank| Seats { rank: Some(rank), ..Seats::default() });
    let friends = Seats { opponent: Opponent::Friend, ..Seats::default() };
    levels.into_iter().chain(ranks).flat_map(against).chain([friends])
}
