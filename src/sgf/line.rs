//! The main line of a record, as steps that build a game.

use super::tree::{Node, NodeId};
use super::values::read_color;
use super::{Collection, Error, Loaded, Terms};
use crate::board::{Bitboard, Color, Move, Point, Size};
use crate::rules::{Game, Position, fixed_handicap};

/// A move of the main line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    /// Counted from 1.
    pub number: usize,
    pub color: Color,
    pub mv: Move,
    pub node: NodeId,
    /// The node that an alternative to this move can branch from, if there is one.
    pub fork: Option<NodeId>,
}

impl RecordedMove {
    pub fn play(self, game: &mut Game) -> Result<(), Error> {
        let played = game.play_as_recorded(self.color, self.mv);
        played.map_err(|reason| Error::Move { number: self.number, reason })
    }
}

/// Stones added and points cleared between moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    black: Bitboard,
    white: Bitboard,
    cleared: Bitboard,
}

impl Setup {
    fn read(node: &Node, size: Size) -> Result<Option<Self>, Error> {
        let (black, white) = (node.points("AB", size)?, node.points("AW", size)?);
        let cleared = node.points("AE", size)?;
        Ok((black | white | cleared).any().then_some(Self { black, white, cleared }))
    }

    fn on(self, position: &Position) -> Position {
        let kept = position.without(self.black | self.white | self.cleared);
        let (black, white) = (kept.stones(Color::Black), kept.stones(Color::White));
        Position::with_stones(position.size(), black | self.black, white | self.white)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Move(RecordedMove),
    Setup(Box<Setup>),
    /// `PL`: whose turn it is.
    Turn(Color),
}

impl Step {
    pub fn apply(&self, game: &mut Game) -> Result<(), Error> {
        match self {
            Self::Move(recorded) => recorded.play(game)?,
            Self::Setup(setup) => {
                // Some programs repeat stones that are there already; that keeps the history.
                let position = setup.on(game.position());
                if !position.same_stones(game.position()) {
                    game.set_up(position, game.to_move());
                }
            }
            Self::Turn(color) if game.turns().is_empty() => game.set_up(*game.start(), *color),
            Self::Turn(_) => {}
        }
        Ok(())
    }

    fn player(&self) -> Option<Color> {
        match self {
            Self::Move(RecordedMove { color, .. }) | Self::Turn(color) => Some(*color),
            Self::Setup(_) => None,
        }
    }
}

/// The first variation of a file's first game.
#[derive(Clone, Debug, PartialEq)]
pub struct MainLine {
    /// The game before the first move, with its handicap and setup stones.
    pub start: Game,
    /// Everything from the first move on.
    pub steps: Vec<Step>,
}

impl MainLine {
    pub fn new(record: &Collection, terms: Terms) -> Result<Self, Error> {
        let mut start = record.new_game(terms)?;
        let mut steps = read_steps(record, start.size())?;
        let opening = steps.iter().take_while(|step| !matches!(step, Step::Move(_))).count();
        let named_player = steps[..opening].iter().rev().find_map(Step::player);
        let first_player = named_player.or_else(|| steps.get(opening)?.player());

        let mut position = *start.start();
        for step in steps.drain(..opening) {
            if let Step::Setup(setup) = step {
                position = setup.on(&position);
            }
        }
        let handicap = record.game_info("HA").and_then(|text| text.parse().ok()).unwrap_or(0);
        let black_moves_first = steps.first().and_then(Step::player) == Some(Color::Black);
        if position.occupied().any() {
            // Only the number matters: the record's own stones replace these.
            let stand_ins: Vec<Point> = start.size().points().take(handicap).collect();
            start.place_handicap(&stand_ins).ok();
        } else if !black_moves_first {
            // Old servers leave out the stones of a standard handicap.
            let points = fixed_handicap(start.size(), handicap).unwrap_or_default();
            start.place_handicap(&points).ok();
            position = *start.start();
        }
        start.set_up(position, first_player.unwrap_or(start.to_move()));
        Ok(Self { start, steps })
    }

    /// The game up to but without move number `before_move`, or to its end.
    pub fn replay(&self, before_move: Option<usize>) -> Result<Loaded, Error> {
        let mut game = self.start.clone();
        let mut to_move = game.to_move();
        for step in &self.steps {
            match step {
                Step::Move(next) if before_move.is_some_and(|stop| next.number >= stop) => {
                    to_move = next.color;
                    break;
                }
                Step::Move(played) => to_move = !played.color,
                Step::Turn(color) => to_move = *color,
                Step::Setup(_) => {}
            }
            step.apply(&mut game)?;
        }
        Step::Turn(to_move).apply(&mut game)?;
        Ok(Loaded { game, to_move })
    }
}

fn read_steps(record: &Collection, size: Size) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    let (mut number, mut setups) = (0, 0);
    let mut previous = None;
    for node in record.main_line() {
        let mut fork = previous.replace(node);
        if let Some(setup) = Setup::read(&record[node], size)? {
            fork = None;
            setups += 1;
            steps.push(Step::Setup(Box::new(setup)));
        }
        let player = record[node].values("PL").find_map(read_color).map(Step::Turn);
        // Beside a move, `PL` is as often the mover as the next player, so it is not believed.
        steps.extend(player.filter(|_| record[node].moves(size).next().is_none()));
        for found in record[node].moves(size) {
            let (color, mv) = found?;
            number += 1;
            steps.push(Step::Move(RecordedMove { number, color, mv, node, fork: fork.take() }));
        }
        if number.max(setups) > Game::MAX_MOVES {
            return Err(Error::TooLong);
        }
    }
    Ok(steps)
}
