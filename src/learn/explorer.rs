//! Varied positions for a teacher to label.
//!
//! They come from real games, from the short lines that a search would try there, from self-play,
//! from large fights drawn over those, and from life-and-death problems. Labels a few moves apart
//! teach more than neighbours do, so moves of a record are skipped.

use std::ops::Range;

use rand::Rng as _;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::fights::with_fight;
use super::ranked_games::RankedGame;
use kosumi::board::{Move, Point, Size};
use kosumi::engine::Rank;
use kosumi::life::{Frame, outer_side};
use kosumi::network::service::GameState;
use kosumi::playout::Rng;
use kosumi::rules::{Game, Rules, fixed_handicap};
use kosumi::sgf::MainLine;

const FAIR_KOMI: f32 = 7.0;
const WITH_HANDICAP: f64 = 0.2;
/// The chance that a label of a game is followed by a fight, which makes fights a fifth of them.
const FIGHT_CHANCE: f64 = 0.015;
const FIGHT_LABELS: Range<usize> = 4..32;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The records must be of this size. This share of the games follows one.
    Games { size: Size, records: &'a [RankedGame], from_records: f64 },
    /// Positions drawn one by one, for the moves that people played. There must be a record.
    People(&'a [RankedGame]),
    /// There must be at least one.
    Problems(&'a [RankedGame]),
}

/// How loosely one line of play follows the policy.
#[derive(Clone, Copy)]
struct Style {
    temperature: f32,
    /// The chance of a move that is wholly random.
    blunders: f64,
    /// Whether it goes on through a decided game and its clean-up.
    plays_to_the_end: bool,
}

impl Style {
    fn draw(rng: &mut Rng) -> Self {
        let styles = [(0.6, 0.0), (0.8, 0.0), (1.0, 0.0), (1.0, 0.02), (1.3, 0.01), (1.8, 0.05)];
        let (temperature, blunders) = styles[rng.random_range(..styles.len())];
        Self { temperature, blunders, plays_to_the_end: rng.random_bool(0.25) }
    }

    fn choose(self, policy: &[(Move, f32)], rng: &mut Rng) -> Move {
        let power = if rng.random_bool(self.blunders) { 0.0 } else { 1.0 / self.temperature };
        policy.choose_weighted(rng, |(_, share)| share.powf(power)).map_or(Move::Pass, |it| it.0)
    }
}

/// Where the next position comes from.
enum Course<'a> {
    /// This many more moves off the record, and then back to it, past `reached`.
    Record { record: &'a RankedGame, reached: usize, off_record: usize },
    /// At most this many more labels.
    SelfPlay(usize),
}

/// An endless series of games.
pub struct Explorer<'a> {
    source: Source<'a>,
    game: Game,
    course: Course<'a>,
    style: Style,
    /// Black's expected area less White's, when the teacher last looked.
    margin: f32,
    /// The game to go back to after a fight.
    interrupted: Option<Box<Self>>,
}

impl<'a> Explorer<'a> {
    pub fn new(source: Source<'a>, rng: &mut Rng) -> Self {
        let (size, records, from_records) = match source {
            Source::Games { size, records, from_records } => (size, records, from_records),
            Source::People(records) => {
                let record = &records[rng.random_range(..records.len())];
                let reached = record.line.moves().choose(rng).map_or(1, |it| it.number);
                let game = record.line.replay(Some(reached)).map(|loaded| loaded.game);
                let (course, style) =
                    (Course::Record { record, reached, off_record: 0 }, Style::draw(rng));
                return Self {
                    source,
                    game: game.unwrap_or_default(),
                    course,
                    style,
                    margin: 0.0,
                    interrupted: None,
                };
            }
            Source::Problems(problems) => {
                return Self::at_problem(
                    source,
                    &problems[rng.random_range(..problems.len())].line,
                    rng,
                );
            }
        };
        let (mut game, style) =
            (Game::new(size, FAIR_KOMI.into(), Rules::SIMPLE), Style::draw(rng));
        let mut course = Course::SelfPlay(usize::MAX);
        if let Some(record) = records.choose(rng).filter(|_| rng.random_bool(from_records)) {
            let reached = rng.random_range(..12usize);
            game = record.line.replay(Some(reached)).map_or(game, |loaded| loaded.game);
            course = Course::Record { record, reached, off_record: 0 };
        } else {
            let stones = rng.random_range(2..=size.side().max(4) / 2);
            let handicap = fixed_handicap(size, stones).unwrap_or_default();
            let inner = |point: &Point| size.line(*point) > 1 + usize::from(size.side() > 7);
            // A refused handicap or stone only makes the opening shorter.
            if rng.random_bool(WITH_HANDICAP) {
                let _ = game.place_handicap(&handicap);
            }
            for _ in 0..rng.random_range(0..=6usize).saturating_sub(2) {
                let point = game.position().empty().points().filter(inner).choose(rng);
                let _ = game.play(game.to_move(), point.map_or(Move::Pass, Move::Place));
            }
        }
        let margin = FAIR_KOMI * (2 * game.handicap()).saturating_sub(1).max(1) as f32;
        Self { source, game, course, style, margin, interrupted: None }
    }

    fn at_problem(source: Source<'a>, problem: &MainLine, rng: &mut Rng) -> Self {
        let (position, first) = (problem.start.position(), problem.start.to_move());
        let attacker = outer_side(position);
        let frame = Frame::around(position, attacker, rng.random_range(1..=3));
        let mut game = Game::new(frame.position.size(), 0.0, Rules::SIMPLE);
        game.set_up(frame.position, if rng.random_bool(0.8) { first } else { !first });
        // A search spends most of its visits on wrong moves.
        let temperature = rng.random_range(1.0..2.0);
        let style = Style { temperature, blunders: 0.0, plays_to_the_end: true };
        let course = Course::SelfPlay(rng.random_range(3..16));
        Self {
            source,
            game,
            course,
            style,
            margin: attacker.sign() * frame.lead,
            interrupted: None,
        }
    }

    pub fn size(&self) -> Size {
        self.game.size()
    }

    /// The stone that was played in the current position, if that was by a person of known rank.
    pub fn recorded_move(&self) -> Option<(Point, Rank)> {
        let Course::Record { record, reached, .. } = self.course else { return None };
        let next = record.line.moves().find(|it| it.number == reached.max(1))?;
        let is_on_record = self.game.turns().len() + 1 == next.number;
        let stone = next.mv.point().filter(|_| is_on_record && next.color == self.game.to_move());
        stone.zip(record.ranks[next.color])
    }

    /// The current position. A komi that keeps it close gets the most out of the teacher.
    pub fn question(&self, rng: &mut Rng) -> GameState {
        // The teacher has seen little komi beyond this.
        let most = (self.size().area() as f32 / 4.0).max(50.0);
        let komi = (self.margin + rng.random_range(-5.0..5.0)).clamp(-most, most).floor() + 0.5;
        let mut state = GameState::of(&self.game, self.game.to_move());
        // With dead stones coming off, the teacher never counts on ending the game. The search does.
        state.terms.rules = Rules::CHINESE;
        state.repeats = Default::default();
        (state.terms.compensation, state.terms.komi_on_area) = (komi, komi);
        state
    }

    /// Moves on to the next position, given the teacher's policy and its margin for the mover.
    pub fn advance(&mut self, policy: &[(Move, f32)], margin: f32, rng: &mut Rng) {
        self.margin = self.game.to_move().sign() * margin;
        let goes_on = match &mut self.course {
            _ if matches!(self.source, Source::People(_)) => false,
            Course::Record { off_record: 0, .. } => self.jump_ahead(rng),
            Course::Record { off_record, .. } => {
                *off_record -= 1;
                self.play(Style { temperature: 1.4, ..self.style }.choose(policy, rng))
            }
            Course::SelfPlay(0) => false,
            Course::SelfPlay(left) => {
                *left -= 1;
                let is_decided = (self.margin - FAIR_KOMI).abs() > self.size().area() as f32 / 4.0;
                !(is_decided && !self.style.plays_to_the_end && rng.random_bool(0.1))
                    && self.play(self.style.choose(policy, rng))
            }
        };
        if !goes_on {
            *self = self.interrupted.take().map_or_else(|| Self::new(self.source, rng), |it| *it);
        } else if matches!(self.source, Source::Games { .. })
            && self.interrupted.is_none()
            && rng.random_bool(FIGHT_CHANCE)
        {
            self.start_fight(rng);
        }
    }

    fn start_fight(&mut self, rng: &mut Rng) {
        let mut game = Game::new(self.size(), 0.0, Rules::SIMPLE);
        game.set_up(with_fight(self.game.position(), rng), self.game.to_move());
        let course = Course::SelfPlay(rng.random_range(FIGHT_LABELS));
        let style = Style { plays_to_the_end: true, ..Style::draw(rng) };
        let fight = Self { game, course, style, interrupted: None, ..*self };
        self.interrupted = Some(Box::new(std::mem::replace(self, fight)));
    }

    fn play(&mut self, mv: Move) -> bool {
        self.game.turns().len() < 2 * self.size().area()
            && self.game.play(self.game.to_move(), mv).is_ok()
            && !self.game.is_over()
    }

    /// Goes back to the record, some moves on. Past its end, self-play finishes the game.
    fn jump_ahead(&mut self, rng: &mut Rng) -> bool {
        let Course::Record { record, reached, .. } = self.course else { return false };
        let line = &record.line;
        let reached = reached + rng.random_range(3..=self.size().side().max(3));
        let Ok(loaded) = line.replay(Some(reached)) else { return false };
        self.game = loaded.game;
        self.course = if line.moves().all(|it| it.number < reached) {
            Course::SelfPlay(rng.random_range(1..20))
        } else {
            let off_record = rng.random_range(0..6usize).saturating_sub(2);
            Course::Record { record, reached, off_record }
        };
        true
    }
}
