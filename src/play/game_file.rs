//! The SGF behind a game: the file it belongs to, and all that the file held.

use std::io;
use std::path::{self, Path, PathBuf};

use crate::files::{self, Snapshot};
use kosumi::board::Color;
use kosumi::engine::{Level, Rank};
use kosumi::rules::{Game, Rules};
use kosumi::sgf::{self, Collection, Details, Loaded, MainLine, Original, Record, Terms};
use kosumi::sitting::{Opponent, Seats};

#[derive(Default)]
pub struct GameFile {
    /// The absolute path that the game was opened from or last saved to.
    path: Option<PathBuf>,
    /// What was there then, which may be replaced without asking.
    snapshot: Snapshot,
    /// The players, if the record is one of ours.
    seats: Option<Seats>,
    /// The file as it was opened, if it held more than the game itself.
    original: Option<Original>,
}

impl GameFile {
    pub fn open(path: &Path, terms: Terms) -> Result<(Self, Game), String> {
        let open = || {
            let (tree, snapshot) = (files::read_record(path)?, Snapshot::of(path));
            // A server's own format is never replaced by SGF.
            let path = Some(path::absolute(path)?).filter(|_| !tree.is_converted);
            let terms =
                if seats_in(&tree).is_some() { as_played_here(&tree, terms) } else { terms };
            let (file, game) = Self::load(tree, terms)?;
            Ok((Self { path, snapshot, ..file }, game))
        };
        open().map_err(|error: sgf::Error| format!("cannot open {}: {error}", path.display()))
    }

    /// An unfinished game, which belongs to the file at `path`.
    pub fn resume(tree: Collection, path: Option<PathBuf>) -> Result<(Self, Game), sgf::Error> {
        let terms = as_played_here(&tree, Terms::default());
        Self::load(tree, terms).map(|(file, game)| (Self { path, ..file }, game))
    }

    fn load(tree: Collection, terms: Terms) -> Result<(Self, Game), sgf::Error> {
        let seats = seats_in(&tree);
        let is_bare = seats.is_some() && holds_only_its_game(&tree);
        let (original, Loaded { mut game, to_move }) = Original::load(tree, terms, None)?;
        if to_move != game.to_move() {
            game.set_up(*game.position(), to_move);
        }
        Ok((Self { seats, original: (!is_bare).then_some(original), ..Self::default() }, game))
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What to say of the terms that the file did not give.
    pub fn assumptions(&self, game: &Game) -> Option<String> {
        self.original.as_ref()?.assumed(game).notice()
    }

    pub fn seats(&self) -> Option<Seats> {
        self.seats
    }

    /// The game's own file, or else the first free name of `game.sgf`, `game-2.sgf` and so on.
    pub fn suggested_file(&self) -> PathBuf {
        if let Some(file) = &self.path {
            let here = std::env::current_dir().unwrap_or_default();
            return file.strip_prefix(here).unwrap_or(file).to_owned();
        }
        let numbered = (2..).map(|number| PathBuf::from(format!("game-{number}.sgf")));
        let mut names = std::iter::once("game.sgf".into()).chain(numbered);
        names.find(|name| !name.exists()).unwrap_or_default()
    }

    pub fn would_overwrite(&self, path: &Path) -> bool {
        let is_own =
            self.path().is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false));
        path.is_file() && if is_own { self.snapshot } else { Snapshot::default() }.is_outdated(path)
    }

    pub fn save(&mut self, path: &Path, text: String) -> io::Result<()> {
        let path = path::absolute(path)?;
        files::save(&path, &text)?;
        (self.path, self.snapshot) = (Some(path), Snapshot::of_bytes(text.as_bytes()));
        Ok(())
    }

    /// SGF with `game` as its main line, and everything of the original around it.
    pub fn text(&self, game: &Game, seats: Seats, result: Option<String>) -> String {
        let [black, white] = seats.names().map(Some);
        let details = Details { black, white, result, comment: None };
        let Some(original) = &self.original else { return sgf::write(game, &details) };
        let is_named = ["PB", "PW"].iter().any(|name| original.record().game_info(name).is_some());
        if is_named && self.seats.is_none() {
            original.write(game, &Details { black: None, white: None, ..details })
        } else {
            original.write(game, &details)
        }
    }
}

/// A game of ours that was stored without its terms was played under `simple` rules and with
/// komi 6.5, or whatever `KM` spells, on every board.
fn as_played_here(tree: &Collection, terms: Terms) -> Terms {
    let assumed = MainLine::new(tree, terms).map(|line| line.assumed).unwrap_or_default();
    let written = Record::from(tree).game_info("KM").and_then(|text| text.parse().ok());
    let komi = assumed.komi.map(|_| written.unwrap_or(Game::default().komi()));
    Terms { default_rules: Some(Rules::SIMPLE), chosen_komi: terms.chosen_komi.or(komi), ..terms }
}

fn seats_in(tree: &Collection) -> Option<Seats> {
    let players = ["PB", "PW"].map(|name| Record::from(tree).game_info(name));
    every_seating().find(|&seats| seats.names().map(Some) == players)
}

/// Whether a save of the game alone would have all of the file, whichever release signed it.
fn holds_only_its_game(tree: &Collection) -> bool {
    let [black, white, result] = ["PB", "PW", "RE"].map(|name| Record::from(tree).game_info(name));
    let details = Details { black, white, result, comment: None };
    let unsigned = |mut tree: Collection| {
        tree[Collection::ROOT].set("AP", None::<&str>);
        tree.to_string() + &tree.stray_text
    };
    let loaded = MainLine::new(tree, Terms::default()).and_then(|line| line.replay(None));
    let bare = loaded.and_then(|it| Collection::parse(sgf::write(&it.game, &details).as_bytes()));
    bare.is_ok_and(|bare| unsigned(bare) == unsigned(tree.clone()))
}

fn every_seating() -> impl Iterator<Item = Seats> {
    let against = |seats| Color::BOTH.map(|person| Seats { person, ..seats });
    let levels = Level::ALL.map(|level| Seats { level, ..Seats::default() });
    let ranks = Rank::playable().map(|rank| Seats { rank: Some(rank), ..Seats::default() });
    let friends = Seats { opponent: Opponent::Friend, ..Seats::default() };
    levels.into_iter().chain(ranks).flat_map(against).chain([friends])
}
