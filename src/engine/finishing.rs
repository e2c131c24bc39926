//! When to pass, and how to get there.
//!
//! To a playout, filling one's own territory is as good as capturing a dead stone or passing, as
//! it captures dead stones in the end anyway. So once the search's choice is such an idle move,
//! short searches test whether a move that brings the end nearer, or a pass, is as good.

use super::outlook::Outlook;
use crate::board::{Bitboard, Color, Move};
use crate::rules::{Counting, Game};
use crate::search::{Candidate, Report, Restriction};

/// Fewer playouts than this cannot be trusted to tell dead stones or a seki.
pub const CAREFUL_PLAYOUTS: u64 = 3000;
/// With so few points open, a weak level takes care as well, lest it break a seki.
const FEW_OPEN_POINTS: usize = 6;
/// With a better chance than this, playing on beats passing into a loss.
const HOPE: f32 = 0.2;

/// How much worse than the best move another may look and still count as equal. Playouts
/// sometimes spoil a safe area, so every stone added to one seems to gain a little.
#[derive(Clone, Copy)]
struct Tolerance {
    win_rate: f32,
    points: f32,
}

const FOR_A_STONE: Tolerance = Tolerance { win_rate: 0.04, points: 0.9 };
const FOR_A_PASS: Tolerance = Tolerance { win_rate: 0.1, points: 1.7 };

impl Tolerance {
    fn admits(self, candidate: &Candidate, best: &Candidate) -> bool {
        candidate.win_rate >= best.win_rate - self.win_rate
            && candidate.score_lead >= best.score_lead - self.points
    }
}

pub struct Finisher<'a> {
    pub game: &'a Game,
    pub color: Color,
    /// Whether dead enemy stones must be taken off the board before passing.
    pub must_capture: bool,
    /// Runs a short search of the position under these restrictions.
    pub search: &'a mut dyn FnMut(&[Restriction]) -> Report,
}

impl Finisher<'_> {
    /// The move to play, given the search behind `report`.
    pub fn choose(&mut self, report: &Report) -> Candidate {
        let position = self.game.position();
        let (outlook, first) = (Outlook::new(position, report), &report.candidates[0]);
        let is_hasty = report.visits < CAREFUL_PLAYOUTS / 2;
        let wins_by_passing =
            self.opponent_passed() && self.count() > 0.0 && self.counts_every_stone();
        if wins_by_passing && first.win_rate < 0.8 {
            return self.best_of(vec![Move::Pass], true);
        }
        if self.is_useful(first.mv, &outlook)
            && !(is_hasty && outlook.open.count() <= FEW_OPEN_POINTS)
        {
            return first.clone();
        }
        if !is_hasty {
            return self.wind_up(first, &outlook);
        }
        let careful = (self.search)(&[]);
        let outlook = Outlook::new(position, &careful);
        if outlook.open.count() > FEW_OPEN_POINTS {
            // The game is not ending, so the level plays at its own strength.
            let useful = report.candidates.iter().find(|it| self.is_useful(it.mv, &outlook));
            if let Some(useful) = useful {
                return useful.clone();
            }
        }
        match &careful.candidates[0] {
            best if self.is_useful(best.mv, &outlook) => best.clone(),
            best => self.wind_up(best, &outlook),
        }
    }

    /// Replaces an idle `best` move, if that costs nothing.
    fn wind_up(&mut self, best: &Candidate, outlook: &Outlook) -> Candidate {
        let useful = self.useful_points(outlook);
        if useful.any() {
            let candidate = self.best_of(useful.points().map(Move::Place).collect(), true);
            if candidate.mv != Move::Pass && FOR_A_STONE.admits(&candidate, best) {
                return candidate;
            }
        }
        let captures_remain = self.must_capture && self.dead_enemy(outlook).any();
        let would_lose = self.counts_every_stone()
            && match self.count() {
                ..0.0 => best.win_rate > HOPE,
                0.0 => best.win_rate > 0.5 + HOPE,
                _ => false,
            };
        if captures_remain || would_lose {
            let stone = if best.mv == Move::Pass {
                self.best_of(vec![Move::Pass], false)
            } else {
                best.clone()
            };
            let beats_passing = would_lose && self.opponent_passed();
            return if beats_passing || FOR_A_PASS.admits(&stone, best) {
                stone
            } else {
                best.clone()
            };
        }
        if best.mv == Move::Pass {
            return best.clone();
        }
        let pass = self.best_of(vec![Move::Pass], true);
        // After the opponent's pass ours ends the game, so no weakness can be used any more.
        let ends_in_a_win = self.opponent_passed() && best.win_rate > 0.5 && !useful.any();
        if ends_in_a_win || FOR_A_PASS.admits(&pass, best) { pass } else { best.clone() }
    }

    /// The points where a stone brings the end nearer.
    fn useful_points(&self, outlook: &Outlook) -> Bitboard {
        let position = self.game.position();
        if self.must_capture {
            return outlook.open | position.liberties(self.dead_enemy(outlook));
        }
        // Neutral points are worth nothing as territory, and the opponent has declined them.
        let beside = |color| position.liberties(position.stones(color) - outlook.dead);
        let only_neutral = !(outlook.open - (beside(Color::Black) & beside(Color::White))).any();
        let is_territory = self.game.rules().counting == Counting::Territory;
        if is_territory && self.opponent_passed() && only_neutral {
            Bitboard::none()
        } else {
            outlook.open
        }
    }

    fn is_useful(&self, mv: Move, outlook: &Outlook) -> bool {
        mv.point().is_some_and(|point| self.useful_points(outlook).contains(point))
    }

    fn dead_enemy(&self, outlook: &Outlook) -> Bitboard {
        outlook.dead & self.game.position().stones(!self.color)
    }

    /// The best of these moves, or of all others.
    fn best_of(&mut self, moves: Vec<Move>, allow: bool) -> Candidate {
        let restriction = Restriction { color: self.color, moves, allow, depth: 1 };
        (self.search)(&[restriction]).candidates.swap_remove(0)
    }

    fn opponent_passed(&self) -> bool {
        self.game.last_move() == Some(Move::Pass)
    }

    fn counts_every_stone(&self) -> bool {
        !self.game.rules().removes_dead
    }

    /// Our lead on the board as it stands.
    fn count(&self) -> f64 {
        self.game.count().lead() * f64::from(self.color.sign())
    }
}
