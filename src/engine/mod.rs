//! A game and a search: levels, when to pass or resign, hints and dead stones.

mod abandoned;
mod finishing;
mod handicap;
mod judge;
mod outlook;
mod settings;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use settings::{Evaluator, Level, Settings};

use crate::board::{ByColor, Color, Move, Point};
use crate::clock::Clock;
use crate::rules::{Game, HandicapError, Position, Score, Status};
pub use crate::search::{Candidate, Report, Restriction, Watcher};
use crate::search::{Limits, Search, Task};
use finishing::{Care, Finisher};

/// An opponent who has walked away must not keep a core busy for ever.
const LONGEST_PONDER: Duration = Duration::from_secs(300);
/// The playouts, times the board's area, for each side when judging life and death.
const JUDGING_WORK: u64 = if cfg!(fuzzing) { 3000 } else { 1_500_000 };
/// In that work, one of the network's visits stands for this many playouts.
const PLAYOUTS_PER_VISIT: u64 = 25;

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
    search: Search,
    /// Moves on only with the engine's own turns, so that advice changes nothing.
    seed: u64,
    /// The length of the game when each side last saw it as lost.
    despaired_at: ByColor<Option<usize>>,
    judged: Option<(Position, Status)>,
}

impl Engine {
    pub fn new(game: Game, settings: Settings) -> Self {
        Self {
            game,
            seed: settings.seed.unwrap_or_else(rand::random),
            settings,
            clocks: ByColor::default(),
            search: Search::default(),
            despaired_at: ByColor::default(),
            judged: None,
        }
    }

    /// Chooses an action for `color` without playing it.
    pub fn choose(&mut self, color: Color) -> Action {
        self.decide(color, Purpose::Turn, &[], &mut ()).action
    }

    /// Chooses an action for `color` without playing it or charging the clock. A chosen move is
    /// the first of the report's candidates.
    pub(crate) fn decide(
        &mut self,
        color: Color,
        purpose: Purpose,
        restrictions: &[Restriction],
        watcher: &mut dyn Watcher,
    ) -> Decision {
        let began = Instant::now();
        let is_turn = purpose != Purpose::Hint;
        let limits = if is_turn { self.turn_limits(color) } else { self.advice_limits() };
        let evaluator = if is_turn {
            self.settings.evaluator_for_turns()
        } else {
            self.settings.evaluator_for_advice()
        };
        // Searching as deep as an earlier analysis did would make a low level strong.
        let keep_tree = is_turn && !self.is_held_back();
        let task = Task {
            restrictions,
            keep_tree,
            noise: if is_turn { self.turn_noise() } else { 0.0 },
            ..task(&self.game, &self.settings, evaluator, color, limits, self.seed)
        };
        let mut report = self.search.run(&task, watcher);

        let care = &Care::with(evaluator);
        let mut search_briefly = |only: &[Restriction]| {
            let limits = finishing_limits(&limits, care, report.playouts, began.elapsed());
            let restrictions = &[restrictions, only].concat();
            self.search.run(
                &Task { limits, restrictions, keep_tree: false, threads: 1, noise: 0.0, ..task },
                &mut (),
            )
        };
        let must_capture = purpose == Purpose::Cleanup || !self.game.rules().removes_dead;
        let chosen =
            Finisher { game: &self.game, color, must_capture, care, search: &mut search_briefly }
                .choose(&report);
        let mv = chosen.mv;
        let known = report.candidates.iter().position(|candidate| candidate.mv == mv);
        let known = known.map(|place| report.candidates.remove(place));
        report
            .candidates
            .insert(0, known.filter(|known| known.visits >= chosen.visits).unwrap_or(chosen));
        log::info!(
            "{color} {mv}: win rate {:.3}, lead {:.1}, {} playouts in {:.3} s",
            report.win_rate,
            report.score_lead,
            report.playouts,
            began.elapsed().as_secs_f32()
        );

        if is_turn {
            self.seed = self.seed.wrapping_add(1 << 32);
        }
        let resigns = purpose == Purpose::Turn && self.should_resign(mv, &report);
        Decision { action: if resigns { Action::Resign } else { Action::Play(mv) }, report }
    }

    /// Judges the position with `color` to move, as long and as strongly as for a hint.
    pub(crate) fn evaluate(&mut self, color: Color, watcher: &mut dyn Watcher) -> Report {
        let (evaluator, limits) = (self.settings.evaluator_for_advice(), self.advice_limits());
        self.search
            .run(&task(&self.game, &self.settings, evaluator, color, limits, self.seed), watcher)
    }

    /// Searches with `color` to move until the watcher says stop.
    pub(crate) fn analyze(
        &mut self,
        color: Color,
        restrictions: &[Restriction],
        watcher: &mut dyn Watcher,
    ) -> Report {
        if !restrictions.is_empty() {
            // It cannot build on the kept tree, and needs the room.
            self.search.forget();
        }
        let evaluator = self.settings.evaluator_for_advice();
        let task = task(&self.game, &self.settings, evaluator, color, Limits::default(), self.seed);
        self.search.run(&Task { restrictions, keep_tree: true, ..task }, watcher)
    }

    /// Thinks on the opponent's time until the watcher says stop, if the settings ask for that.
    pub(crate) fn ponder(&mut self, watcher: &mut dyn Watcher) {
        if self.settings.ponder && !self.is_held_back() && !self.game.is_over() {
            let limits = Limits { most_time: Some(LONGEST_PONDER), ..Limits::default() };
            let (evaluator, color) = (self.settings.evaluator_for_turns(), self.game.to_move());
            let task = task(&self.game, &self.settings, evaluator, color, limits, self.seed);
            self.search.run(&Task { keep_tree: true, ..task }, watcher);
        }
    }

    /// Which stones are dead or in seki as a person would see it, whatever the rules. The same
    /// position always gets the same answer.
    pub(crate) fn life_and_death(&mut self) -> Status {
        let position = self.game.position().without(Default::default());
        if let Some((_, status)) = self.judged.filter(|(judged, _)| *judged == position) {
            return status;
        }
        let playouts = JUDGING_WORK / position.size().area().max(81) as u64;
        let status = judge::judge(&position, playouts, &mut |game, restrictions, playouts| {
            let mut search = |evaluator| {
                let cost = if evaluator == Evaluator::Network { PLAYOUTS_PER_VISIT } else { 1 };
                let limits = Limits::playouts(playouts / cost);
                let task = task(game, &self.settings, evaluator, game.to_move(), limits, 0);
                self.search.run(&Task { threads: 1, restrictions, ..task }, &mut ())
            };
            match self.settings.evaluator {
                Some(evaluator) => search(evaluator),
                None => judge::blend(search(Evaluator::Network), &search(Evaluator::Playouts)),
            }
        });
        self.judged = Some((position, status));
        status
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
        let points = handicap::free_handicap(self.game.size(), stones)?;
        self.game.place_handicap(&points)?;
        Ok(points)
    }

    /// The simulations for each move, or `None` when only time limits them.
    pub(crate) fn playouts(&self) -> Option<u64> {
        self.limits_at(self.settings.level, self.settings.evaluator_for_turns()).playouts
    }

    fn limits_at(&self, level: Level, evaluator: Evaluator) -> Limits {
        let by_level = || level.limits(self.game.size(), evaluator, self.settings.seed.is_some());
        self.settings.explicit_limits().unwrap_or_else(by_level)
    }

    fn is_held_back(&self) -> bool {
        matches!(self.settings.level, Level::Easy | Level::Medium)
            && self.settings.explicit_limits().is_none()
    }

    fn advice_limits(&self) -> Limits {
        let level = if self.is_held_back() { Level::Hard } else { self.settings.level };
        self.limits_at(level, self.settings.evaluator_for_advice())
    }

    fn turn_noise(&self) -> f32 {
        match self.settings.evaluator_for_turns() {
            _ if self.settings.level == Level::Easy && self.is_held_back() => 2.0,
            Evaluator::Network => 0.15,
            // Playouts are random enough.
            Evaluator::Playouts => 0.0,
        }
    }

    fn turn_limits(&self, color: Color) -> Limits {
        let limits = self.limits_at(self.settings.level, self.settings.evaluator_for_turns());
        // Each side fills about a third of the empty points, and then there is the clean-up.
        let moves_left = self.game.position().empty().count() / 3 + self.game.size().side() / 2;
        let Some(allowance) = self.clocks[color].allowance(moves_left as u32) else {
            return limits;
        };
        // The rest is for the searches that decide on a pass.
        let most = allowance.most.mul_f32(0.85);
        let most_time = Some(self.settings.move_time.map_or(most, |time| time.min(most)));
        let is_short = most_time != self.settings.move_time;
        let usual_time = (self.settings.explicit_limits().is_none()
            || is_short && limits.playouts.is_none())
        .then_some(allowance.usual);
        Limits { most_time, usual_time, ..limits }
    }

    /// Only a game that is well under way, and lost twice running or beyond doubt, is resigned.
    fn should_resign(&mut self, mv: Move, report: &Report) -> bool {
        let (game, turns) = (&self.game, self.game.turns().len());
        let is_lost = report.win_rate < self.settings.resign_below();
        let despaired_at =
            std::mem::replace(&mut self.despaired_at[report.color], is_lost.then_some(turns));
        let stays_lost = despaired_at.is_some_and(|then| then + 2 == turns);
        let beyond_doubt =
            report.score_lead + 3.0 * report.score_deviation < -(game.size().side() as f32);
        let progress =
            turns.max(game.position().occupied().count()) as f32 / game.size().area() as f32;
        let under_way = progress >= if game.handicap() > 0 { 0.6 } else { 0.35 };
        let ends_the_game = mv == Move::Pass && game.last_move() == Some(Move::Pass);
        let wins_as_it_stands = ends_the_game && game.count().winner() != Some(!report.color);
        is_lost && under_way && (stays_lost || beyond_doubt) && !wins_as_it_stands
    }
}

/// A search that leaves the kept tree alone.
fn task<'a>(
    game: &'a Game,
    settings: &'a Settings,
    evaluator: Evaluator,
    color: Color,
    limits: Limits,
    seed: u64,
) -> Task<'a> {
    Task {
        game,
        color,
        limits,
        network: settings.network_of(evaluator, game.size()),
        noise: 0.0,
        threads: settings.thread_count(),
        memory_mb: settings.memory_mb,
        restrictions: &[],
        seed: seed.wrapping_add(game.turns().len() as u64),
        keep_tree: false,
        avoids_lost_ladders: false,
        tuning: &settings.tuning,
    }
}

/// The limit on one of the at most five short searches that may follow a search.
fn finishing_limits(main: &Limits, care: &Care, playouts: u64, elapsed: Duration) -> Limits {
    let share_of_time = |most: Duration| most.mul_f32(1.17).saturating_sub(elapsed) / 2;
    Limits {
        most_time: main.most_time.map(share_of_time),
        ..Limits::playouts(care.enough.max(playouts / 10))
    }
}
