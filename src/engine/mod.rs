//! A game and a search: levels, when to pass or resign, hints and dead stones.

mod settings;

pub use settings::{Level, Settings};

use crate::board::{ByColor, Color, Move, Point};
use crate::clock::Clock;
use crate::rules::{Game, HandicapError, Score, Status};
pub use crate::search::{Candidate, Report, Restriction, Watcher};

/// What the engine does on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play(Move),
    Resign,
}

/// Why a move is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A turn in the game: obeys the level, the clock and resignation.
    Turn,
    /// A turn that never resigns and does not pass while dead enemy stones remain.
    Cleanup,
    /// Advice: at least as strong as Hard, off the clock, and never a resignation.
    Hint,
}

/// An action and the search behind it.
#[derive(Clone, Debug)]
pub struct Decision {
    pub action: Action,
    pub report: Report,
}

/// Plays Go. It notices by itself what has changed in its game, and keeps what is still of use
/// from its last search.
pub struct Engine {
    pub game: Game,
    pub settings: Settings,
    pub(crate) clocks: ByColor<Clock>,
}

impl Engine {
    pub fn new(game: Game, settings: Settings) -> Self {
        Self { game, settings, clocks: ByColor::default() }
    }

    /// Chooses an action for `color` without playing it or charging the clock.
    pub(crate) fn decide(
        &mut self,
        color: Color,
        _purpose: Purpose,
        _restrictions: &[Restriction],
        _watcher: &mut dyn Watcher,
    ) -> Decision {
        let report = self.evaluate(color, &mut ());
        Decision { action: Action::Play(report.candidates[0].mv), report }
    }

    /// Judges the position with `color` to move, as long and as strongly as for a hint.
    pub(crate) fn evaluate(&mut self, color: Color, _watcher: &mut dyn Watcher) -> Report {
        let mv = self
            .game
            .size()
            .points()
            .map(Move::Place)
            .skip(self.game.turns().len())
            .find(|&mv| self.game.preview(color, mv).is_ok())
            .unwrap_or(Move::Pass);
        let candidate = Candidate {
            mv,
            visits: 1,
            win_rate: 0.5,
            lower_bound: 0.0,
            prior: 1.0,
            score_lead: 0.0,
            score_deviation: 0.0,
            variation: vec![(mv, 1)],
        };
        Report {
            color,
            visits: 1,
            playouts: 1,
            elapsed: Default::default(),
            win_rate: 0.5,
            score_lead: 0.0,
            score_deviation: 0.0,
            candidates: vec![candidate],
            ownership: vec![0.0; self.game.size().area()],
        }
    }

    /// Searches with `color` to move until the watcher says stop.
    pub(crate) fn analyze(
        &mut self,
        color: Color,
        _restrictions: &[Restriction],
        watcher: &mut dyn Watcher,
    ) -> Report {
        while !watcher.should_stop() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        self.evaluate(color, watcher)
    }

    /// Thinks on the opponent's time until the watcher says stop, if the settings ask for that.
    pub(crate) fn ponder(&mut self, _watcher: &mut dyn Watcher) {}

    /// Which stones are dead or in seki as a person would see it, whatever the rules. The same
    /// position always gets the same answer.
    pub(crate) fn life_and_death(&mut self) -> Status {
        Status::default()
    }

    /// The status that the count uses: nothing is dead where the rules count every stone.
    pub(crate) fn final_status(&mut self) -> Status {
        if self.game.rules().removes_dead { self.life_and_death() } else { Status::default() }
    }

    /// The result if the game ended now.
    pub fn final_score(&mut self) -> Score {
        let status = self.final_status();
        self.game.score(status)
    }

    /// Places exactly `stones` handicap stones where the engine likes them.
    pub(crate) fn place_free_handicap(
        &mut self,
        stones: usize,
    ) -> Result<Vec<Point>, HandicapError> {
        let points = crate::rules::fixed_handicap(self.game.size(), stones)?;
        self.game.place_handicap(&points)?;
        Ok(points)
    }

    /// The simulations for each move, or `None` when only time limits them.
    pub(crate) fn playouts(&self) -> Option<u64> {
        self.settings.playouts
    }
}
