//! A game and a search: levels, analysis, and when to pass or resign.

mod boldness;
mod handicap;
mod installed;
mod judging;
mod outlook;
mod passing;
mod profile;
mod rank;
mod request;
mod resigning;
mod settings;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use installed::{Installed, NetworkSource};
pub use rank::{Calibration, Rank};
pub use request::{Kind, Request};
pub use settings::{Evaluator, Level, Settings};

use crate::board::{ByColor, Color, Move, Point, Size, Symmetry};
use crate::clock::Clock;
use crate::life::Judgement;
use crate::network::Network;
use crate::network::service::{Evaluation, GameState};
use crate::rules::{Game, HandicapError, Position, Score, Status};
pub use crate::search::{Candidate, Report, Restriction, Watcher};
use crate::search::{Fact, Limits, Search, Task, Thinking};
use boldness::Boldness;
use profile::{MAIN_SHARE, Profile};
use resigning::Despair;

/// An opponent who has walked away must not keep a core busy for ever.
const LONGEST_PONDER: Duration = Duration::from_secs(300);

/// What the engine does on its turn.
///
/// ```
/// use kosumi::{Action, Move};
///
/// let text = |action| match action {
///     Action::Play(mv) => format!("{mv}"),
///     Action::Resign => "resign".to_owned(),
/// };
/// assert_eq!(text(Action::Play(Move::Pass)), "pass");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play(Move),
    Resign,
}

/// What kind of turn it is. Both obey the level and the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Turn,
    /// It never resigns, and does not pass while dead enemy stones remain.
    Cleanup,
}

/// An action and the search behind it.
#[derive(Clone, Debug)]
pub struct Decision {
    pub action: Action,
    pub report: Report,
}

/// Plays Go. It notices by itself what has changed in its game, and keeps what is still of use
/// from its last search.
///
/// ```
/// use kosumi::{Color, Engine, Game, Level, Settings};
///
/// let mut engine = Engine::new(Game::default(), Settings::default());
/// engine.settings.level = Level::Easy;
/// engine.game.play(Color::Black, "E5".parse()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub game: Game,
    pub settings: Settings,
    pub clocks: ByColor<Clock>,
    search: Search,
    /// Moves on only with the engine's own turns, so that advice changes nothing.
    seed: u64,
    despair: Despair,
    boldness: Boldness,
    /// The last position whose dead stones were judged, and under which settings.
    judged: Option<(Position, Settings, Judgement, Status)>,
    /// Those that the kept tree was grown under.
    kept_facts: Vec<Fact>,
}

impl Engine {
    /// It takes no memory for searching until it is asked something.
    ///
    /// ```
    /// # use kosumi::{Engine, Game, Settings};
    /// let engine = Engine::new(Game::default(), Settings::default());
    /// assert_eq!(engine.game.size().side(), 9);
    /// ```
    pub fn new(game: Game, settings: Settings) -> Self {
        Self {
            game,
            seed: settings.seed.unwrap_or_else(settings.tuning.host.seed),
            settings,
            clocks: ByColor::default(),
            search: Search::default(),
            despair: Despair::default(),
            boldness: Boldness::default(),
            judged: None,
            kept_facts: Vec::new(),
        }
    }

    /// Chooses an action for `color` without playing it.
    ///
    /// ```
    /// # use kosumi::{Action, Color, Engine, Game, Level, Settings};
    /// # let mut engine = Engine::new(Game::default(), Settings::default());
    /// # engine.settings.level = Level::Medium;
    /// if let Action::Play(mv) = engine.choose(Color::Black) {
    ///     engine.game.play(Color::Black, mv)?;
    /// }
    /// assert_eq!(engine.game.to_move(), Color::White);
    /// # Ok::<(), kosumi::IllegalMove>(())
    /// ```
    pub fn choose(&mut self, color: Color) -> Action {
        self.decide(color, Purpose::Turn, &[], &mut ()).action
    }

    /// Searches the position, and changes nothing. The first candidate is the move to play.
    ///
    /// ```
    /// # use kosumi::{Color, Engine, Game, Request, Settings};
    /// let mut engine = Engine::new(Game::default(), Settings::default());
    /// let mut request = Request::new(Color::Black);
    /// request.playouts = Some(200);
    /// let analysis = engine.analyse(&request);
    /// println!("{} wins {:.0}%", analysis.candidates[0].mv, 100.0 * analysis.win_rate);
    /// assert!(analysis.score_lead.abs() < 5.0);
    /// ```
    pub fn analyse(&mut self, request: &Request) -> Report {
        self.analyse_watched(request, &mut ())
    }

    /// The stones that a person would take off the board if the game ended now, whatever the rules.
    ///
    /// ```
    /// # use kosumi::{Engine, Game, Settings};
    /// let game = Game::from_sgf(b"(;SZ[5]AB[ca][cb][cc][cd][ce][dc][ec]AW[aa])")?;
    /// let mut engine = Engine::new(game, Settings::default());
    /// assert_eq!(engine.dead_stones(), ["A5".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dead_stones(&mut self) -> Vec<Point> {
        let dead = self.life_and_death(&mut ()).dead;
        self.game.size().points().filter(|&point| dead.contains(point)).collect()
    }

    /// The result if the game ended now. Dead stones come off if the rules say so.
    ///
    /// ```
    /// # use kosumi::{Engine, Game, Settings};
    /// let record = b"(;SZ[5]KM[0.5]RU[Chinese]AB[ca][cb][cc][cd][ce][dc][ec]AW[aa])";
    /// let mut engine = Engine::new(Game::from_sgf(record)?, Settings::default());
    /// assert_eq!(engine.final_score().to_string(), "B+24.5");
    /// # Ok::<(), kosumi::SgfError>(())
    /// ```
    pub fn final_score(&mut self) -> Score {
        let status = self.final_status(&mut ());
        self.game.score(status)
    }
}

/// For the front ends, which can watch and stop what they ask for.
impl Engine {
    /// Chooses an action for `color` without playing it or charging the clock. A chosen move is
    /// the first of the report's candidates.
    pub fn decide(
        &mut self,
        color: Color,
        purpose: Purpose,
        restrictions: &[Restriction],
        watcher: &mut dyn Watcher,
    ) -> Decision {
        let request = Request { restrictions: restrictions.to_vec(), ..Request::new(color) };
        self.decide_as_asked(&request, purpose, watcher)
    }

    /// The same, with what `request` wants in the reports. The effort is that of any turn.
    pub fn decide_as_asked(
        &mut self,
        request: &Request,
        purpose: Purpose,
        watcher: &mut dyn Watcher,
    ) -> Decision {
        let (color, restrictions) = (request.color, &request.restrictions[..]);
        let profile = self.turn_profile(color);
        let is_placing = purpose == Purpose::Turn && handicap::is_placing(&self.game, color);
        let of_handicap = is_placing.then(|| handicap::restriction(&self.game, restrictions));
        let restrictions = &[restrictions, of_handicap.as_slice()].concat();
        let facts = &self.facts(&profile, color, !profile.is_held_back);
        let task = task(&self.game, &self.settings, &profile, color, self.seed);
        let doublings = self.settings.doublings.unwrap_or_else(|| self.boldness.doublings(&task));
        let task = with_extras(task, request, &self.settings);
        let task =
            Task { restrictions, facts, doublings, keep_tree: !profile.is_held_back, ..task };
        let must_capture = purpose == Purpose::Cleanup || !self.game.rules().removes_dead;
        let imitated = profile.rank.and_then(|rank| {
            let calibration = self.settings.calibration.as_ref().unwrap_or(Calibration::built_in());
            let task = Task { network: Some(Network::built_in(Size::MAX)), ..task };
            rank::imitate(
                (&mut self.search, &task),
                calibration.manner(rank),
                must_capture,
                watcher,
            )
        });
        let report = imitated
            .unwrap_or_else(|| recommend(&mut self.search, task, &profile, must_capture, watcher));
        self.seed = self.seed.wrapping_add(1 << 32);
        self.boldness.learn(&report, doublings);
        let resigns = purpose == Purpose::Turn
            && !is_placing
            && self.despair.should_resign(&self.game, &report, &profile);
        let action = if resigns { Action::Resign } else { Action::Play(report.candidates[0].mv) };
        Decision { action, report }
    }

    pub fn analyse_watched(&mut self, request: &Request, watcher: &mut dyn Watcher) -> Report {
        let Request { color, playouts, time, kind, ref restrictions, .. } = *request;
        let mut profile = Profile::for_advice(&self.settings, self.game.size());
        if kind == Kind::Live {
            profile = profile.without_limits();
            if !restrictions.is_empty() {
                // It cannot build on the kept tree, and needs the room.
                self.search.forget();
            }
        }
        let profile = profile.with_effort(playouts, time);
        let facts = &self.facts(&profile, color, kind == Kind::Live);
        let task = task(&self.game, &self.settings, &profile, color, self.seed);
        let (root_temperature, keep_tree) = (self.settings.root_temperature, kind == Kind::Live);
        let task = with_extras(task, request, &self.settings);
        let task = Task { restrictions, facts, root_temperature, keep_tree, ..task };
        match kind {
            Kind::Advice => recommend(
                &mut self.search,
                task,
                &profile,
                !self.game.rules().removes_dead,
                watcher,
            ),
            Kind::Survey | Kind::Live => self.search.run(&task, watcher),
        }
    }

    /// Thinks on the opponent's time until the watcher says stop, if the settings ask for that.
    pub fn ponder(&mut self, watcher: &mut dyn Watcher) {
        let profile = Profile::for_turns(&self.settings, self.game.size());
        if self.settings.ponder && !profile.is_held_back && !self.game.is_over() {
            let limits = Limits { most_time: Some(LONGEST_PONDER), ..Limits::default() };
            let facts = &self.facts(&profile, self.game.to_move(), true);
            let task = task(&self.game, &self.settings, &profile, self.game.to_move(), self.seed);
            // The tree is for the next turn, which is the other player's.
            let own_turn = Task { color: !task.color, ..task };
            let doublings =
                -self.settings.doublings.unwrap_or_else(|| self.boldness.doublings(&own_turn));
            let task = Task {
                limits,
                facts,
                doublings,
                noise: 0.0,
                avoids_lost_ladders: false,
                keep_tree: true,
                ..task
            };
            self.search.run(&task, watcher);
        }
    }

    /// What the network says of the position in each of these views, with no search.
    pub fn ask_network(&self, color: Color, views: &[Symmetry]) -> (GameState, Vec<Evaluation>) {
        let (size, state) = (self.game.size(), self.state(color));
        let backend = self.settings.tuning.network_backend;
        let mut worker =
            self.search.service().worker(self.settings.network_for(size), size, backend);
        let evaluations = views.iter().map(|&view| worker.evaluate(&state, view)).collect();
        (state, evaluations)
    }

    /// The same, with the policy by which the engine plays at `rank` before any search.
    pub fn ask_imitator(
        &self,
        color: Color,
        rank: Rank,
        views: &[Symmetry],
    ) -> (GameState, Vec<Evaluation>) {
        let (size, state) = (self.game.size(), self.state(color));
        let state =
            if self.settings.tuning.ignores_history { state.without_history() } else { state };
        let calibration = self.settings.calibration.as_ref().unwrap_or(Calibration::built_in());
        let (manner, backend) = (calibration.manner(rank), self.settings.tuning.network_backend);
        let mut worker = self.search.service().worker(Network::built_in(Size::MAX), size, backend);
        let evaluations = views.iter().filter_map(|&it| manner.evaluate(&mut worker, &state, it));
        (state, evaluations.collect())
    }

    /// The positions that networks have evaluated since the cache was cleared, and in how many batches.
    pub fn network_usage(&self) -> (u64, u64) {
        self.search.service().usage()
    }

    /// Drops the kept tree and the network's cache.
    pub fn clear_cache(&mut self) {
        self.search = Search::default();
    }

    /// Places exactly `stones` handicap stones where the engine likes them.
    pub fn place_free_handicap(&mut self, stones: usize) -> Result<Vec<Point>, HandicapError> {
        let points = handicap::free_handicap(self.game.size(), stones)?;
        self.game.place_handicap(&points)?;
        Ok(points)
    }

    /// The simulations for each move, or `None` when only time limits them.
    pub fn playouts(&self) -> Option<u64> {
        let size = self.game.size();
        let profile = Profile::for_turns(&self.settings, size);
        profile
            .limits_with(
                self.settings.network.as_ref().filter(|_| profile.evaluator == Evaluator::Network),
                size,
            )
            .playouts
    }

    /// The one that advice comes from, unless that is by playouts.
    pub fn advising_network(&self) -> Option<&Network> {
        let size = self.game.size();
        Profile::for_advice(&self.settings, size).network(&self.settings, size)
    }

    fn state(&self, color: Color) -> GameState {
        GameState::of(&self.game, color).with_doublings(self.settings.doublings.unwrap_or(0.0))
    }

    fn turn_profile(&self, color: Color) -> Profile {
        let profile = Profile::for_turns(&self.settings, self.game.size());
        // Each side fills about a third of the empty points, and then there is the clean-up.
        let moves_left = self.game.position().empty().count() / 3 + self.game.size().side() / 2;
        let allowance = self.clocks[color].allowance(moves_left as u32);
        allowance.map_or(profile, |allowance| profile.on_clock(allowance))
    }
}

/// A search that leaves the kept tree alone.
fn task<'a>(
    game: &'a Game,
    settings: &'a Settings,
    profile: &Profile,
    color: Color,
    seed: u64,
) -> Task<'a> {
    let network = profile.network(settings, game.size());
    Task {
        color,
        network,
        most_visits: settings.most_visits,
        noise: profile.noise,
        doublings: settings.doublings.unwrap_or(0.0),
        threads: profile.thread_count(&settings.tuning.host),
        memory_mb: settings.memory_mb,
        avoids_lost_ladders: profile.avoids_lost_ladders,
        seed: seed.wrapping_add(game.turns().len() as u64),
        ..Task::new(game, profile.limits_with(network, game.size()), &settings.tuning)
    }
}

/// `task`, with what `request` wants in its reports.
fn with_extras<'a>(task: Task<'a>, request: &Request, settings: &'a Settings) -> Task<'a> {
    let network = || task.network.unwrap_or_else(|| settings.network_for(task.game.size()));
    Task {
        root_evaluation_by: request.with_root_evaluation.then(network),
        with_ownership_by_move: request.with_ownership_by_move,
        is_broad: request.is_broad,
        ..task
    }
}

/// Runs `task`, and makes the move to play the first candidate.
fn recommend(
    search: &mut Search,
    task: Task,
    profile: &Profile,
    must_capture: bool,
    watcher: &mut dyn Watcher,
) -> Report {
    let longer = |time: Duration| Duration::try_from_secs_f32(time.as_secs_f32() / MAIN_SHARE).ok();
    let bounds = (task.limits.most_time.and_then(longer), profile.most_for_checks);
    let thinking = &mut Thinking::new(search, task, bounds, watcher);
    passing::share_the_budget(thinking, profile, must_capture);
    let mut report = thinking.fully();
    let chosen = passing::choose(thinking, &report, must_capture);
    log::info!(
        "{} {}: win rate {:.3}, lead {:.1}, {} playouts in {:.3} s",
        report.color,
        chosen.mv,
        report.win_rate,
        report.score_lead,
        report.playouts,
        thinking.elapsed().as_secs_f32()
    );
    let known = report.candidates.iter().position(|candidate| candidate.mv == chosen.mv);
    let known = known.map(|place| report.candidates.remove(place));
    report.candidates.insert(0, known.filter(|it| it.visits >= chosen.visits).unwrap_or(chosen));
    report
}
