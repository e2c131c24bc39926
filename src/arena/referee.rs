//! Plays one game after another between two engines, and judges them.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::counting::Claims;
use super::error::Error;
use super::played::{Ending, PlayedGame, Side};
use super::player::{Player, Stop};
use super::terms::{MatchTerms, spell};
use crate::process::Interrupt;
use kosumi::board::{ByColor, Color, Move};
use kosumi::rules::{Game, Score, Status, Tax};

/// Keeps both engines running from game to game, and replaces one that has broken down.
pub(super) struct Referee<'a> {
    terms: &'a MatchTerms,
    timeout: Duration,
    interrupt: &'a Interrupt,
    players: [Option<Player>; 2],
}

struct Ruling {
    winner: Option<Color>,
    result: String,
    ending: Ending,
    reason: Option<String>,
}

impl Ruling {
    fn counted(score: Score, ending: Ending, reason: Option<&str>) -> Self {
        let reason = reason.map(str::to_owned);
        Self { winner: score.winner(), result: score.to_string(), ending, reason }
    }

    fn lost_by(loser: Color, ending: Ending, reason: Option<String>) -> Self {
        let how = match ending {
            Ending::Resignation => 'R',
            Ending::Time => 'T',
            _ => 'F',
        };
        Self {
            winner: Some(!loser),
            result: format!("{}+{how}", (!loser).letter()),
            ending,
            reason,
        }
    }
}

impl<'a> Referee<'a> {
    pub fn new(terms: &'a MatchTerms, timeout: Duration, interrupt: &'a Interrupt) -> Self {
        Self { terms, timeout, interrupt, players: [None, None] }
    }

    /// Checks that both engines start and accept the terms, so that a mistyped command is an
    /// error and not a run of lost games.
    pub fn check_engines(&mut self) -> Result<(), Error> {
        match Side::BOTH.into_iter().try_for_each(|side| self.prepare(side)) {
            Ok(()) => Ok(()),
            Err(Stop::Abort(error)) => Err(error),
            Err(Stop::Forfeit { side, reason, .. }) => Err(Error::Engine { side, cause: reason }),
        }
    }

    fn prepare(&mut self, side: Side) -> Result<(), Stop> {
        let seat = &mut self.players[side as usize];
        // An engine that died between games has lost none, and gets a fresh start.
        if seat.as_mut().is_none_or(|player| player.new_game(self.terms).is_err()) {
            *seat = None;
            let player = Player::start(side, self.terms, self.timeout, self.interrupt)?;
            seat.insert(player).new_game(self.terms)?;
        }
        Ok(())
    }

    pub fn play(&mut self, number: u32) -> Result<(PlayedGame, Game), Error> {
        if self.interrupt.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        let black = self.terms.playing(Color::Black, number);
        let mut game = self.terms.start.clone();
        // Both are prepared even if one fails, so that neither carries its last game's times.
        let [a, b] = Side::BOTH.map(|side| self.prepare(side));
        let verdict = a.and(b).and_then(|()| {
            let [Some(a), Some(b)] = &mut self.players else { unreachable!("both are prepared") };
            let players = ByColor(if black == Side::A { [a, b] } else { [b, a] });
            let mut table = Table { players, game: &mut game, max_moves: self.terms.max_moves };
            table.play_game(self.terms.opening(number))
        });
        let (verdict, offender) = match verdict {
            Ok(verdict) => (verdict, None),
            Err(Stop::Abort(error)) => return Err(error),
            Err(Stop::Forfeit { side, ending, reason }) => {
                let loser = if side == black { Color::Black } else { Color::White };
                (Ruling::lost_by(loser, ending, Some(format!("{side}: {reason}"))), Some(side))
            }
        };
        let [a, b] = Side::BOTH.map(|side| {
            let seat = &mut self.players[side as usize];
            let (effort, is_sound) = seat.as_mut().map(Player::finish).unwrap_or_default();
            if !is_sound || offender == Some(side) {
                *seat = None;
            }
            effort
        });
        let Ruling { winner, result, ending, reason } = verdict;
        let winner = winner.map(|color| self.terms.playing(color, number));
        let moves = spell(game.turns().iter().map(|turn| turn.mv));
        Ok((PlayedGame { game: number, black, winner, result, ending, reason, a, b, moves }, game))
    }
}

/// A game in progress.
struct Table<'a> {
    players: ByColor<&'a mut Player>,
    game: &'a mut Game,
    max_moves: usize,
}

/// Why play has stopped.
#[derive(Clone, Copy, PartialEq)]
enum Pause {
    Passes,
    MoveLimit,
    Resigned(Color),
}

impl Table<'_> {
    fn play_game(&mut self, opening: &[Move]) -> Result<Ruling, Stop> {
        for &mv in opening {
            let color = self.game.to_move();
            self.game.play(color, mv).expect("openings are checked when they are read");
            Color::BOTH.into_iter().try_for_each(|told| self.players[told].play(color, mv))?;
        }
        let at_limit = Some("counted at the move limit");
        match self.play_on(false)? {
            Pause::Resigned(loser) => Ok(Ruling::lost_by(loser, Ending::Resignation, None)),
            Pause::MoveLimit => {
                let score = self.claims()?.last_word(self.game);
                Ok(Ruling::counted(score, Ending::MoveLimit, at_limit))
            }
            Pause::Passes => {
                let claims = self.claims()?;
                match claims.undisputed_score(self.game) {
                    Some(score) => Ok(Ruling::counted(score, Ending::Count, None)),
                    None => self.settle(claims),
                }
            }
        }
    }

    /// Lets the players show on the board which stones are dead.
    fn settle(&mut self, claims: Claims) -> Result<Ruling, Stop> {
        let stopped = self.game.clone();
        let reason = format!("dead stones disputed after move {}", stopped.turns().len());
        let ending = match self.play_on(true)? {
            Pause::Resigned(loser) => {
                return Ok(Ruling::lost_by(loser, Ending::Resignation, Some(reason)));
            }
            Pause::MoveLimit => Ending::MoveLimit,
            Pause::Passes => Ending::Count,
        };
        let end_claims = self.claims()?;
        let score = claims.settled_score(&stopped, self.game, &end_claims);
        Ok(Ruling::counted(score, ending, Some(&reason)))
    }

    fn play_on(&mut self, cleanup: bool) -> Result<Pause, Stop> {
        // Passes from before a dispute do not end the play that settles it.
        let earliest_end = if cleanup { self.game.turns().len() + 2 } else { 0 };
        loop {
            if self.game.is_over() && self.game.turns().len() >= earliest_end {
                return Ok(Pause::Passes);
            }
            if self.game.turns().len() >= self.max_moves {
                return Ok(Pause::MoveLimit);
            }
            let color = self.game.to_move();
            let Some(mv) = self.players[color].choose(color, cleanup)? else {
                return Ok(Pause::Resigned(color));
            };
            self.game.play(color, mv).map_err(|cause| {
                self.players[color].forfeit(Ending::IllegalMove, format!("illegal move: {cause}"))
            })?;
            self.players[!color].play(color, mv)?;
        }
    }

    fn claims(&mut self) -> Result<Claims, Stop> {
        let rules = self.game.rules();
        let mut said = ByColor::<Status>::default();
        for color in Color::BOTH.into_iter().filter(|_| rules.removes_dead) {
            said[color].dead = self.players[color].stones_called("dead")?;
            if rules.tax != Tax::None {
                said[color].seki = self.players[color].stones_called("seki")?;
            }
        }
        Ok(Claims::new(self.game.position(), said))
    }
}
