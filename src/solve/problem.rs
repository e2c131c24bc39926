//! One problem: its position, the side to move and the marked stones.

use super::{key, side};
use crate::board::{Bitboard, Color, Move, Point, Size};
use crate::rules::{Game, IllegalMove, Rules};
use crate::sgf::{self, Collection, Loaded, MainLine, Node, NodeId, Terms};

/// The properties that point a group out.
const MARKS: [&str; 4] = ["TR", "MA", "SQ", "CR"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sgf(#[from] sgf::Error),
    #[error("it has no stones")]
    NoStones,
    #[error("the stone at {0} has no liberty")]
    NoLiberty(Point),
    #[error("that move cannot be tried: {0}")]
    Tried(IllegalMove),
}

pub struct Problem {
    /// It has no moves, and starts with the player to move.
    pub game: Game,
    pub marked: Bitboard,
    /// The first moves of the file's own solution.
    pub given: Vec<Move>,
}

impl Problem {
    /// The problem at one of the nodes that [`problems_in`](super::problems_in) gives: the stones
    /// that are set up there. If those are none or only a handicap, the game's last position.
    pub fn new(file: &Collection, node: NodeId, to_play: Option<Color>) -> Result<Self, Error> {
        let set_up = as_set_up(file, node)?;
        let is_a_game = set_up.is_none();
        let (Loaded { game, to_move }, marked) = match set_up {
            Some(set_up) => set_up,
            None => {
                let record = file.record_through(node);
                let end = MainLine::new(&record, terms())?.replay(None)?;
                let marked = marks(record.nodes().next_back().map(|(_, it)| it), end.game.size());
                (end, marked)
            }
        };
        let position = *game.position();
        let mut smothered = position.chains().filter(|&(_, it)| !position.liberties(it).any());
        if let Some(stone) = smothered.find_map(|(_, chain)| chain.first()) {
            return Err(Error::NoLiberty(stone));
        }
        let mut game = Game::new(game.size(), game.komi(), game.rules());
        game.set_up(position, to_play.unwrap_or(to_move));
        let given = if is_a_game {
            Vec::new()
        } else {
            key::right_moves(file, node, game.to_move(), game.size())
        };
        Ok(Self { game, marked, given })
    }
}

/// Life and death is the same under any rules, so a record's are not asked.
fn terms() -> Terms {
    Terms { chosen_rules: Some(Rules::CHINESE), ..Terms::default() }
}

/// The position at `setup` and its marks, unless that is only the start of a game.
fn as_set_up(file: &Collection, setup: NodeId) -> Result<Option<(Loaded, Bitboard)>, Error> {
    let record = file.record_up_to(setup);
    let line = MainLine::new(&record, terms())?;
    let size = line.start.size();
    let own_move = line.moves().find(|played| played.node == setup);
    let game = line.replay(own_move.map(|played| played.number))?.game;
    let is_a_handicap = game.handicap() > 0 && !game.position().stones(Color::White).any();
    if !file[setup].adds_stones() || is_a_handicap {
        return Ok(None);
    }

    let later = std::iter::successors(Some(setup), |&id| file[id].children().first().copied());
    let until_the_next = later.take_while(|&id| id == setup || !changes_stones(&file[id]));
    let below: Vec<&Node> = until_the_next.map(|id| &file[id]).collect();
    let first_mover = below.iter().find_map(|node| Some(node.moves(size).next()?.ok()?.0));
    let mut own: Vec<&Node> = below.into_iter().take_while(|node| !node.has_move()).collect();
    let marked = marks(own.iter().copied(), size);

    // A title of its own outranks what its chapter or the book says of all their problems.
    let mut above = record.nodes().rev().skip(1).map(|(_, node)| node).peekable();
    let is_its_title =
        |node: &&Node| node.children().len() == 1 && !node.adds_stones() && !node.has_move();
    own.extend(std::iter::from_fn(|| above.next_if(is_its_title)));
    let stated = || side::stated_in(&own).or_else(|| above.find_map(|it| side::stated_in(&[it])));
    let to_move = first_mover.or_else(stated).unwrap_or(Color::Black);
    Ok(Some((Loaded { game, to_move }, marked)))
}

fn changes_stones(node: &Node) -> bool {
    node.adds_stones() || node.text("AE").is_some()
}

fn marks<'a>(nodes: impl IntoIterator<Item = &'a Node>, size: Size) -> Bitboard {
    let lists = nodes.into_iter().flat_map(|node| MARKS.map(|name| node.points(name, size)));
    lists.flatten().fold(Bitboard::none(), |all, points| all | points)
}
