//! The positions of a record that a review looks at.

use crate::board::{Color, Move};
use crate::rules::Game;
use crate::sgf::{self, MainLine, RecordedMove, Step};
use crate::tactics;

/// A position, and the player to move in it.
#[derive(Clone, Copy)]
pub struct Site {
    pub color: Color,
    /// It leads to the next site. There is none at the end, nor before setup stones or a move out
    /// of turn.
    pub played: Option<RecordedMove>,
    stretch: usize,
    turns: usize,
}

pub struct Replay {
    /// Never empty.
    pub sites: Vec<Site>,
    /// The game at the end of each run of moves. Setup stones start another.
    stretches: Vec<Game>,
}

impl Replay {
    pub fn new(line: &MainLine) -> Result<Self, sgf::Error> {
        let mut game = line.start.clone();
        let (mut sites, mut stretches) = (Vec::<Site>::new(), Vec::new());
        let site = |game: &Game, color, stretch| Site {
            color,
            played: None,
            stretch,
            turns: game.turns().len(),
        };
        for step in &line.steps {
            let stretch = stretches.len();
            let latest = sites.last().filter(|it| it.stretch == stretch).map(|it| it.color);
            if let Step::Move(played) = *step {
                if latest == Some(played.color) {
                    sites.pop();
                }
                sites.push(Site { played: Some(played), ..site(&game, played.color, stretch) });
                played.play(&mut game)?;
                sites.push(site(&game, !played.color, stretch));
            } else {
                let before = game.clone();
                step.apply(&mut game)?;
                stretches.extend((latest.is_some() && game != before).then_some(before));
            }
        }
        if sites.is_empty() {
            sites.push(site(&game, game.to_move(), 0));
        }
        stretches.push(game);
        Ok(Self { sites, stretches })
    }

    pub fn game_at(&self, site: usize) -> Game {
        let Site { stretch, turns, .. } = self.sites[site];
        let mut game = self.stretches[stretch].clone();
        while game.turns().len() > turns {
            game.undo();
        }
        game
    }

    /// Each move with its site.
    pub fn moves(&self) -> impl Iterator<Item = (usize, RecordedMove)> {
        self.sites.iter().enumerate().filter_map(|(site, it)| Some((site, it.played?)))
    }
}

/// The move, and its mirror images on a symmetrical board.
pub fn equivalents(game: &Game, color: Color, mv: Move) -> Vec<Move> {
    tactics::symmetries(game, color).iter().map(|it| it.apply_to_move(mv, game.size())).collect()
}
