//! Folders of recorded games, with the ranks of the people who played them.

use std::path::PathBuf;

use crate::files;
use kosumi::board::{ByColor, Size};
use kosumi::engine::Rank;
use kosumi::rules::Rules;
use kosumi::sgf::{MainLine, Record, Terms};

pub struct RankedGame {
    pub line: MainLine,
    pub ranks: ByColor<Option<Rank>>,
}

impl RankedGame {
    fn new(record: Record) -> Option<Self> {
        let terms = Terms { chosen_rules: Some(Rules::SIMPLE), ..Terms::default() };
        let ranks = ByColor(["BR", "WR"].map(|name| record.game_info(name)?.parse().ok()));
        Some(Self { line: MainLine::new(record, terms).ok()?, ranks })
    }

    pub fn size(&self) -> Size {
        self.line.start.size()
    }
}

/// One file in `every`, so that several processes can share a collection.
#[derive(Clone, Copy)]
pub struct Shard {
    pub first: usize,
    pub every: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { first: 0, every: 1 };
}

/// The games in these folders, by size. Any collection has a few that cannot be read, which are
/// counted in a warning.
pub fn read_ranked_games(folders: &[PathBuf], shard: Shard) -> Result<Vec<RankedGame>, String> {
    let mut games = Vec::new();
    for folder in folders {
        let paths =
            files::records_in(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        let mut found = Vec::new();
        for path in paths.iter().skip(shard.first).step_by(shard.every) {
            match files::read_record(path) {
                Ok(file) => found.extend(file.records().map(RankedGame::new)),
                Err(_) => found.push(None),
            }
        }
        let unread = found.iter().filter(|it| it.is_none()).count();
        if unread > 0 {
            log::warn!("{}: {unread} of {} games cannot be read", folder.display(), found.len());
        }
        games.extend(found.into_iter().flatten());
    }
    games.sort_by_key(RankedGame::size);
    Ok(games)
}

/// Those of one size, among games that are sorted by it.
pub fn of_size(games: &[RankedGame], size: Size) -> &[RankedGame] {
    &games[games.partition_point(|it| it.size() < size)
        ..games.partition_point(|it| it.size() <= size)]
}
