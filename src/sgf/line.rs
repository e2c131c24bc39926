//! What a record's players played, as steps that build a game.

use super::error::Error;
use super::record::Record;
use super::terms::{Assumed, Terms};
use super::tree::{Node, NodeId};
use crate::board::{Bitboard, Color, Move, Point, Size};
use crate::rules::{Game, HandicapMoves, Position, Rules, fixed_handicap};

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
        let black = node.setup_stones(Color::Black, size)?;
        let white = node.setup_stones(Color::White, size)?;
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

    fn as_move(&self) -> Option<&RecordedMove> {
        if let Self::Move(recorded) = self { Some(recorded) } else { None }
    }

    fn player(&self) -> Option<Color> {
        match self {
            Self::Move(RecordedMove { color, .. }) | Self::Turn(color) => Some(*color),
            Self::Setup(_) => None,
        }
    }
}

/// A position from a record.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    pub game: Game,
    /// Who plays next in the record, which need not be the last mover's opponent.
    pub to_move: Color,
}

/// A record as a game. Everything that reads a record reads it through this.
#[derive(Clone, Debug, PartialEq)]
pub struct MainLine {
    /// The game before the first move that is not part of placing a handicap.
    pub start: Game,
    /// The moves that placed the handicap, which are the turns of `start`.
    pub handicap_moves: Vec<RecordedMove>,
    /// Everything after `start`.
    pub steps: Vec<Step>,
    pub assumed: Assumed,
}

impl MainLine {
    pub fn new<'a>(record: impl Into<Record<'a>>, terms: Terms) -> Result<Self, Error> {
        let record = record.into();
        let size = record.size()?;
        let mut line = Self {
            start: Game::new(size, 0.0, Rules::SIMPLE),
            handicap_moves: Vec::new(),
            steps: read_steps(&record, size)?,
            assumed: Assumed::default(),
        };
        let stated = record.game_info("HA").and_then(|text| text.parse().ok()).unwrap_or(0);
        line.take_opening(stated)?;
        // Some programs set up a handicap and leave out `HA`.
        let stones = |color| line.start.position().stones(color).count();
        let black_is_ahead = stones(Color::Black) > 1
            && stones(Color::White) == 0
            && line.start.to_move() == Color::White;
        let is_even = stated == 0 && !black_is_ahead;
        line.assumed = record.settle_terms(&mut line.start, is_even, terms)?;
        Ok(line)
    }

    /// The moves after `start`.
    pub fn moves(&self) -> impl Iterator<Item = &RecordedMove> {
        self.steps.iter().filter_map(Step::as_move)
    }

    /// The game up to but without move number `before_move`, or to its end.
    pub fn replay(&self, before_move: Option<usize>) -> Result<Loaded, Error> {
        let is_left_out = |it: &RecordedMove| before_move.is_some_and(|stop| it.number >= stop);
        let mut game = self.start.clone();
        let mut to_move = game.to_move();
        for unplayed in self.handicap_moves.iter().rev().take_while(|it| is_left_out(it)) {
            game.undo();
            to_move = unplayed.color;
        }
        if game.turns().len() < self.handicap_moves.len() {
            return Ok(Loaded { game, to_move });
        }
        for step in &self.steps {
            match step {
                Step::Move(next) if is_left_out(next) => {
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

    /// Moves the setup and the handicap from the first steps into `start`. `stated` is `HA`.
    fn take_opening(&mut self, stated: usize) -> Result<(), Error> {
        let Self { start, steps, .. } = self;
        let before_moves = steps.iter().take_while(|step| step.as_move().is_none()).count();
        let named_player = steps[..before_moves].iter().rev().find_map(Step::player);
        let mut position = *start.start();
        for step in steps.drain(..before_moves) {
            if let Step::Setup(setup) = step {
                position = setup.on(&position);
            }
        }
        let first_player = named_player.or_else(|| steps.first()?.player());
        let played = || steps.iter().map_while(Step::as_move);
        let placing = HandicapMoves::opening(played().map(|it| (it.color, it.mv)));
        let set_up = position.occupied().count();

        if set_up == 0 && placing.is_handicap() {
            start.set_up(position, first_player.unwrap_or(Color::Black));
            self.handicap_moves = played().take(placing.turns).copied().collect();
            steps.drain(..placing.turns);
            return self.handicap_moves.iter().try_for_each(|stone| stone.play(start));
        }
        let is_all_black = !position.stones(Color::White).any();
        if stated > 1 && placing.stones > 0 && is_all_black && set_up + placing.stones == stated {
            // Only `HA` shows that these moves complete the handicap.
            start.set_up(position, Color::Black);
            let white_waits = matches!(
                played().skip(placing.turns).take(2).collect::<Vec<_>>()[..],
                [first, second] if first.mv == Move::Pass && second.color == first.color
            );
            let turns = placing.turns + usize::from(white_waits);
            steps.drain(..turns).try_for_each(|step| step.apply(start))?;
            let stones: Vec<Point> = start.position().occupied().points().collect();
            *start = Game::new(start.size(), start.komi(), start.rules());
            return start.place_handicap(&stones).map_err(|_| Error::Handicap(stated));
        }
        if set_up > 0 {
            // Only the number matters: the record's own stones replace these.
            let stand_ins: Vec<Point> = start.size().points().take(stated).collect();
            start.place_handicap(&stand_ins).ok();
        } else if steps.first().and_then(Step::player) != Some(Color::Black) {
            // Old servers leave out the stones of a standard handicap.
            let points = fixed_handicap(start.size(), stated).unwrap_or_default();
            start.place_handicap(&points).ok();
            position = *start.start();
        }
        start.set_up(position, first_player.unwrap_or(start.to_move()));
        Ok(())
    }
}

fn read_steps(record: &Record, size: Size) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    let (mut number, mut setups) = (0, 0);
    let mut previous = None;
    for (id, node) in record.nodes() {
        let mut fork = previous.replace(id);
        if let Some(setup) = Setup::read(node, size)? {
            fork = None;
            setups += 1;
            steps.push(Step::Setup(Box::new(setup)));
        }
        let player = node.player().map(Step::Turn);
        // Beside a move, `PL` is as often the mover as the next player, so it is not believed.
        steps.extend(player.filter(|_| !node.has_move()));
        for found in node.moves(size) {
            let (color, mv) = found?;
            number += 1;
            steps.push(Step::Move(RecordedMove { number, color, mv, node: id, fork: fork.take() }));
        }
        if number.max(setups) > Game::MAX_MOVES {
            return Err(Error::TooLong);
        }
    }
    Ok(steps)
}
