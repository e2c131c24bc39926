//! When to pass, and how to get there.
//!
//! To a playout, filling one's own territory is as good as capturing a dead stone or passing, and
//! a hopeless invasion is better, as playouts sometimes fail to answer it. So once the search's
//! choice is such an idle move, short searches test whether a move that brings the end nearer, or
//! a pass, gives anything away.

use super::outlook::Outlook;
use super::settings::Evaluator;
use crate::board::{Bitboard, Color, Move};
use crate::rules::{Counting, Game, Status};
use crate::search::{Candidate, Report, Restriction};

/// With no more open points than this the game is ending. A weak level then takes care as well,
/// lest it break a seki.
const FEW_OPEN_POINTS: usize = 6;
/// With a better chance than this, playing on beats passing into a loss. The playouts' blunders
/// alone give a lost game up to about a quarter.
const HOPE: f32 = 0.35;
/// The clear loss, in points, from which a move is worse than the search's choice.
const COSTLY: f32 = 1.0;

/// How far an evaluator's figures can be trusted.
pub struct Care {
    /// Fewer simulations than this cannot be trusted to tell dead stones or a seki.
    pub enough: u64,
    /// Fewer results than this say little about a move or a point.
    few: u64,
    /// The win rate that a move may seem to give up and still count as equal.
    slack_in_play: f32,
    slack_at_the_end: f32,
    /// The win rate that a defensive stone must gain to be needed, where it costs no point.
    worth_defending: f32,
    /// The points that it must save as well.
    points_worth_defending: f32,
    /// Below this win rate a game is still in doubt.
    sure: f32,
}

impl Care {
    pub fn with(evaluator: Evaluator) -> Self {
        match evaluator {
            Evaluator::Playouts => Self {
                enough: if cfg!(fuzzing) { 16 } else { 3000 },
                few: 200,
                slack_in_play: 0.05,
                slack_at_the_end: 0.3,
                worth_defending: 0.06,
                points_worth_defending: f32::MIN,
                sure: 0.8,
            },
            Evaluator::Network => Self {
                enough: if cfg!(fuzzing) { 4 } else { 200 },
                few: 20,
                slack_in_play: 0.02,
                // It is unsure of a half-point game that the count shows to be won.
                slack_at_the_end: 0.45,
                worth_defending: 0.04,
                // Its score drifts by a few tenths with any stone, and in a close game that is
                // much of the win rate.
                points_worth_defending: 0.7,
                // Its win rates are not damped by blunders, as the playouts' are.
                sure: 0.98,
            },
        }
    }

    /// Whether the choice of `trial` is as good as that of `report`, whose outlook is given.
    fn is_as_good(&self, trial: &Report, report: &Report, outlook: &Outlook) -> bool {
        let slack = if is_ending(outlook) { self.slack_at_the_end } else { self.slack_in_play };
        let tried = &trial.candidates[0];
        // The longer search may have found a refutation that the trial missed.
        let known =
            report.candidates.iter().filter(|it| it.mv == tried.mv && it.visits >= self.few);
        known.chain([tried]).all(|it| it.win_rate >= report.win_rate - slack)
            && outlook.clear_loss(trial) < COSTLY
    }
}

pub struct Finisher<'a> {
    pub game: &'a Game,
    pub color: Color,
    /// Whether dead enemy stones must be taken off the board before passing.
    pub must_capture: bool,
    pub care: &'a Care,
    /// Runs a short search of the position under these restrictions.
    pub search: &'a mut dyn FnMut(&[Restriction]) -> Report,
}

impl Finisher<'_> {
    /// The move to play, given the search behind `report`.
    pub fn choose(&mut self, report: &Report) -> Candidate {
        let position = self.game.position();
        let outlook = Outlook::new(position, report);
        if report.visits >= self.care.enough / 2 && report.playouts >= self.care.few {
            return self.choose_with_care(report, &outlook);
        }
        let first = &report.candidates[0];
        if self.is_useful(first.mv, &outlook) && !is_ending(&outlook) && !self.opponent_passed() {
            return first.clone();
        }
        let careful = (self.search)(&[]);
        let outlook = Outlook::new(position, &careful);
        if !is_ending(&outlook) && !self.should_take_the_win(&careful, &outlook) {
            // The level plays at its own strength.
            let useful = report.candidates.iter().find(|it| self.is_useful(it.mv, &outlook));
            if let Some(useful) = useful {
                return useful.clone();
            }
        }
        self.choose_with_care(&careful, &outlook)
    }

    fn choose_with_care(&mut self, report: &Report, outlook: &Outlook) -> Candidate {
        let best = &report.candidates[0];
        if self.should_take_the_win(report, outlook) {
            return self.pass(best);
        }
        let is_ko_threat = self.game.position().ko(self.color).any()
            && outlook.safe[!self.color].points().any(|point| best.mv == point.into());
        if is_ko_threat || self.is_useful(best.mv, outlook) {
            return best.clone();
        }
        self.wind_up(report, outlook)
    }

    /// Whether a pass wins on the spot a game that playing on might lose.
    fn should_take_the_win(&self, report: &Report, outlook: &Outlook) -> bool {
        let only_captures_remain = is_ending(outlook) && self.lead_without(outlook.dead) > 0.0;
        self.opponent_passed()
            && !self.game.rules().removes_dead
            && self.lead_without(Bitboard::none()) > 0.0
            && report.win_rate < if only_captures_remain { 0.5 } else { self.care.sure }
    }

    /// Replaces the search's idle choice, if that costs nothing.
    fn wind_up(&mut self, report: &Report, outlook: &Outlook) -> Candidate {
        let (best, care) = (&report.candidates[0], self.care);
        let useful = self.useful_points(outlook);
        let invasions = outlook.safe[!self.color].points().map(Move::Place);
        let mut calm = self.try_all_but(invasions.chain([Move::Pass]));
        // Searches of one length share the playouts' blunders, so a real weakness stands out.
        let defence_is_free = self.game.rules().counting == Counting::Area;
        let is_safe = |trial: &Report| {
            let needs_defence = defence_is_free
                && calm.win_rate > trial.win_rate + care.worth_defending
                && calm.score_lead - trial.score_lead > care.points_worth_defending;
            !needs_defence && care.is_as_good(trial, report, outlook)
        };
        if useful.any() {
            let mut trial = self.try_only(useful.points().map(Move::Place));
            if trial.candidates[0].mv != Move::Pass && is_safe(&trial) {
                return trial.candidates.swap_remove(0);
            }
        }
        if self.pass_spoils_the_result(best, outlook) {
            if best.mv != Move::Pass {
                return best.clone();
            }
            let mut trial = self.try_all_but([Move::Pass]);
            if self.opponent_passed() || care.is_as_good(&trial, report, outlook) {
                return trial.candidates.swap_remove(0);
            }
        }
        if !(self.must_capture && self.dead_enemy(outlook).any()) {
            // After the opponent's pass ours ends the game, so no weakness can be used any more.
            if best.mv == Move::Pass || (self.opponent_passed() && !useful.any()) {
                return self.pass(best);
            }
            let mut trial = self.try_only([Move::Pass]);
            if is_safe(&trial) {
                return trial.candidates.swap_remove(0);
            }
        }
        // A stone is needed, to defend or to prepare a capture, and an invasion does neither.
        let is_no_defence = best.mv.point().is_none_or(|at| outlook.safe[!self.color].contains(at));
        if is_no_defence && care.is_as_good(&calm, report, outlook) {
            return calm.candidates.swap_remove(0);
        }
        best.clone()
    }

    /// Whether ending the game here would lose or draw where playing on may do better.
    fn pass_spoils_the_result(&self, best: &Candidate, outlook: &Outlook) -> bool {
        let rules = self.game.rules();
        let lead =
            self.lead_without(if rules.removes_dead { outlook.dead } else { Bitboard::none() });
        // The search counts a draw as half a win, and may see one in a half-point game by territory.
        let may_be_even = lead == 0.0 || (rules.counting == Counting::Territory && lead >= -1.0);
        lead <= 0.0 && best.win_rate > if may_be_even { 0.5 + HOPE / 2.0 } else { HOPE }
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

    /// A pass, with the search's figures for it.
    fn pass(&mut self, best: &Candidate) -> Candidate {
        if best.mv == Move::Pass {
            return best.clone();
        }
        self.try_only([Move::Pass]).candidates.swap_remove(0)
    }

    fn try_only(&mut self, moves: impl IntoIterator<Item = Move>) -> Report {
        let moves = moves.into_iter().collect();
        (self.search)(&[Restriction { color: self.color, moves, allow: true, depth: 1 }])
    }

    fn try_all_but(&mut self, moves: impl IntoIterator<Item = Move>) -> Report {
        let moves = moves.into_iter().collect();
        (self.search)(&[Restriction { color: self.color, moves, allow: false, depth: 1 }])
    }

    fn opponent_passed(&self) -> bool {
        self.game.last_move() == Some(Move::Pass)
    }

    /// Our lead if the game ended now and these stones came off.
    fn lead_without(&self, dead: Bitboard) -> f64 {
        self.game.score(Status { dead, ..Status::default() }).lead() * f64::from(self.color.sign())
    }
}

fn is_ending(outlook: &Outlook) -> bool {
    outlook.open.count() <= FEW_OPEN_POINTS
}
