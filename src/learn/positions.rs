//! Varied positions for a teacher to label: games that its own answers steer.

use rand::Rng as _;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::board::{Bitboard, Color, LARGE, Move, Point, Size};
use crate::network::{Input, Ladders};
use crate::playout::Rng;
use crate::rules::{Game, Position, Rules, fixed_handicap};
use crate::tactics::unconditional_area;

const FAIR_KOMI: f32 = 6.5;
/// The teacher has seen little komi beyond this.
const MOST_KOMI: f32 = 50.0;
/// The moves before a position that the teacher is shown.
const HISTORY: usize = 5;

/// A position to label.
pub struct Question {
    /// For each point in reading order, a bit for each plane: ours, the legal moves, and then
    /// those that only the teacher reads. `train/positions.py` names them.
    pub points: Vec<u32>,
    /// What the player to move adds to their area.
    pub komi: f32,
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
        let styles = [(0.8, 0.0), (1.0, 0.01), (1.0, 0.04), (1.4, 0.0), (1.4, 0.02), (2.0, 0.1)];
        let (temperature, blunders) = styles[rng.random_range(..styles.len())];
        Self { temperature, blunders, plays_to_the_end: rng.random_bool(0.07) }
    }
}

/// An endless series of games. A decided one mostly goes back to where it was still close and
/// takes another way, as a search does.
pub struct Explorer {
    pub game: Game,
    style: Style,
    /// Black's expected area less White's, when the teacher last looked.
    margin: f32,
    /// Moves that were not taken in close positions, with the turn and the margin there.
    forks: Vec<(usize, Move, f32)>,
}

impl Explorer {
    pub fn new(size: Size, rng: &mut Rng) -> Self {
        let mut game = Game::new(size, FAIR_KOMI.into(), Rules::SIMPLE);
        let mut style = Style::draw(rng);
        let handicap = fixed_handicap(size, rng.random_range(2..=size.side().max(4) / 2));
        if rng.random_bool(0.06) && handicap.is_ok_and(|at| game.place_handicap(&at).is_ok()) {
            style.plays_to_the_end = true;
        }
        let inner = |point: &Point| size.line(*point) > 1 + usize::from(size.side() > 7);
        for _ in 0..rng.random_range(0..=4) {
            if let Some(point) = game.position().empty().points().filter(inner).choose(rng) {
                // A refused stone only makes the opening shorter.
                let _ = game.play(game.to_move(), point.into());
            }
        }
        Self { game, style, margin: FAIR_KOMI, forks: Vec::new() }
    }

    /// The current position. A komi that keeps it close gets the most out of the teacher.
    pub fn question(&self, rng: &mut Rng) -> Question {
        let is_close = (self.margin - FAIR_KOMI).abs() < 6.0;
        let komi = if is_close && rng.random_bool(0.6) {
            FAIR_KOMI
        } else {
            (self.margin + rng.random_range(-4.0..4.0)).clamp(-MOST_KOMI, MOST_KOMI).floor() + 0.5
        };
        Question { points: describe(&self.game), komi: -self.game.to_move().sign() * komi }
    }

    /// Moves on to the next position. `policy` has each point in reading order and then a pass,
    /// and `margin` is the teacher's, for the player to move and before komi.
    pub fn advance(&mut self, policy: &[f32], margin: f32, rng: &mut Rng) {
        let (size, color, turn) = (self.game.size(), self.game.to_move(), self.game.turns().len());
        self.margin = color.sign() * margin;
        let lead = (self.margin - FAIR_KOMI).abs() / size.side() as f32;
        let is_blunder = rng.random_bool(self.style.blunders);
        let power = if is_blunder { 0.0 } else { 1.0 / self.style.temperature };
        let moves = size.points().map(Move::Place).chain([Move::Pass]).zip(policy);
        let mut moves: Vec<(Move, f32)> =
            moves.filter(|(_, share)| **share > 0.0).map(|(mv, p)| (mv, p.powf(power))).collect();
        let mut draw = || {
            let mv = moves.choose_weighted(rng, |(_, weight)| *weight).ok()?.0;
            moves.retain(|(other, _)| *other != mv);
            Some(mv)
        };
        let (mv, other) = (draw().unwrap_or(Move::Pass), draw());
        if lead < 0.6 {
            self.forks.extend(other.map(|other| (turn, other, self.margin)));
        }
        let is_settled = size.points().count() < 3 * self.game.position().occupied().count() / 2;
        let is_dull = lead > 1.0 + turn as f32 / 150.0 || (is_settled && size.side() <= 9);
        let gives_up = !self.style.plays_to_the_end && is_dull && rng.random_bool(0.2);
        let goes_on = !gives_up && turn < 3 * size.area() && self.game.play(color, mv).is_ok();
        if !goes_on || self.game.is_over() {
            self.start_again(rng);
        }
    }

    fn start_again(&mut self, rng: &mut Rng) {
        if let Some(&(turn, mv, margin)) = self.forks.choose(rng).filter(|_| rng.random_bool(0.7)) {
            self.forks.retain(|fork| fork.0 < turn);
            while self.game.turns().len() > turn {
                self.game.undo();
            }
            (self.style, self.margin) = (Style::draw(rng), margin);
            if self.game.play(self.game.to_move(), mv).is_ok() && !self.game.is_over() {
                return;
            }
        }
        *self = Self::new(self.game.size(), rng);
    }
}

/// The planes of a game's position, as in [`Question::points`].
pub fn describe(game: &Game) -> Vec<u32> {
    let (position, color) = (game.position(), game.to_move());
    // History stops at a pass, so the teacher never counts on ending the game. The search does.
    let stones = game.turns().iter().rev().map_while(|turn| turn.mv.point());
    let history: Vec<Point> = stones.take(HISTORY).collect();
    let played = |back: usize| history.get(back).copied();
    let mut recent = game.turns().iter().rev().map(|turn| turn.mv.point());
    let input = Input::<LARGE>::new(position, color, [(); 2].map(|_| recent.next().flatten()));
    let laddered = |back: usize| {
        let earlier = game.situations().rev().nth(back.min(history.len()));
        Ladders::of(earlier.map_or(position, |(earlier, _)| earlier)).stones
    };
    let mut planes = input.planes.to_vec();
    planes.push(input.legal);
    planes.extend((1..HISTORY).map(|back| played(back).into_iter().collect::<Bitboard>()));
    planes.extend([laddered(1), laddered(2)]);
    planes.extend(proven_areas(position, color));
    let bits =
        |point| planes.iter().rev().fold(0, |bits, set| bits << 1 | u32::from(set.contains(point)));
    game.size().points().map(bits).collect()
}

/// The area of `color` and of its opponent, with stones that can never live counted as taken.
fn proven_areas(position: &Position, color: Color) -> [Bitboard; 2] {
    let [own, enemy] = [color, !color].map(|color| unconditional_area(position, color));
    [(position.area(color) - enemy) | own, (position.area(!color) - own) | enemy]
}
