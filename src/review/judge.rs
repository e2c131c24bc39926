//! The searches of a review, and what they have to show for a move to be a mistake.

use std::ops::ControlFlow;

use super::analyst::{Analyst, worth_of_a_visit};
use super::verdict::{LINE_LENGTH, Loss, Review, Standing, Verdict};
use crate::board::{Color, Move, Size};
use crate::engine::Report;
use crate::rules::{Game, Score};
use crate::sgf::{self, MainLine, Step};
use crate::tactics;

/// The least drop in the chance to win that is a mistake.
const MISTAKE_WIN_RATE: f32 = 0.1;
/// The least loss in points that is a mistake, for each line of the board.
const MISTAKE_POINTS_PER_LINE: f32 = 0.4;
/// A loss must also be this many standard errors of the searches that found it.
const STANDARD_ERRORS: f32 = 3.0;
/// A variation is cut where it has fewer visits than this.
const LINE_VISITS: u64 = 20;

impl Standing {
    pub(super) fn new(color: Color, win_rate: f32, lead: f32) -> Self {
        let win_rate = if color == Color::Black { win_rate } else { 1.0 - win_rate };
        Self { win_rate, lead: color.sign() * lead }
    }

    /// What the mover can reach, by the move that the engine recommends.
    fn expected(report: &Report) -> Self {
        let best = &report.candidates[0];
        Self::new(report.color, best.win_rate, best.score_lead)
    }

    fn counted(score: Score) -> Self {
        let win_rate = score.winner().map_or(0.5, |winner| f32::from(winner == Color::Black));
        Self { win_rate, lead: score.lead().clamp(f32::MIN.into(), f32::MAX.into()) as f32 }
    }
}

impl Loss {
    fn between(better: Standing, played: Standing, color: Color) -> Self {
        let win_rate = color.sign() * (better.win_rate - played.win_rate);
        Self { win_rate, points: color.sign() * (better.lead - played.lead) }
    }

    fn each(self, other: Self, pick: fn(f32, f32) -> f32) -> Self {
        let win_rate = pick(self.win_rate, other.win_rate);
        Self { win_rate, points: pick(self.points, other.points) }
    }

    /// The least losses that count as a mistake, given the noise of searches like `report`.
    fn threshold(report: &Report, visit_worth: u64, size: Size) -> Self {
        let noise = STANDARD_ERRORS * (2.0 / (report.visits.max(1) * visit_worth) as f32).sqrt();
        let points = MISTAKE_POINTS_PER_LINE * (size.area() as f32).sqrt();
        Self {
            win_rate: MISTAKE_WIN_RATE.max(0.5 * noise),
            points: points.max(report.score_deviation * noise),
        }
    }

    /// Giving up points to make the win surer is no mistake.
    fn reaches(self, threshold: Self) -> bool {
        self.win_rate >= threshold.win_rate
            || (self.points >= threshold.points && self.win_rate > -threshold.win_rate / 10.0)
    }
}

impl Review {
    /// Judges every move, and calls `progress` after each. There is no review if that breaks it off.
    pub fn new(
        line: &MainLine,
        analyst: &mut impl Analyst,
        mut progress: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Self>, sgf::Error> {
        let mut game = line.start.clone();
        let network = analyst.network(&game);
        let visit_worth = network.as_ref().map_or(1, |it| worth_of_a_visit(it, game.size()));
        let opening = analyst.search(&game, game.to_move());
        let start = Standing::expected(&opening);
        let mut latest = Some(opening);
        let mut verdicts = Vec::new();
        for step in &line.steps {
            let Step::Move(played) = *step else {
                step.apply(&mut game)?;
                latest = None;
                continue;
            };
            let report = latest.filter(|report| report.color == played.color);
            let report = report.unwrap_or_else(|| analyst.search(&game, played.color));
            let (before, position) = (game.clone(), *game.position());
            played.play(&mut game)?;
            let after;
            (after, latest) = assess(analyst, &game);
            let threshold = Loss::threshold(&report, visit_worth, game.size());
            let (loss, is_mistake) = judge(analyst, before, &report, played.mv, after, threshold);
            verdicts.push(Verdict {
                played,
                before: position,
                ownership: report
                    .ownership
                    .iter()
                    .map(|owner| played.color.sign() * owner)
                    .collect(),
                after,
                best_line: best_line(&report, visit_worth),
                loss,
                is_mistake,
            });
            if progress().is_break() {
                return Ok(None);
            }
        }
        let network = network.map(|it| it.label());
        Ok(Some(Self { size: game.size(), start, verdicts, end: *game.position(), network }))
    }
}

/// How a game stands, and the search behind that unless two passes have ended it.
fn assess(analyst: &mut impl Analyst, game: &Game) -> (Standing, Option<Report>) {
    if game.is_over() {
        return (Standing::counted(analyst.result(game)), None);
    }
    let report = analyst.search(game, game.to_move());
    (Standing::expected(&report), Some(report))
}

/// What `played` lost in `game`, and whether that is a mistake.
fn judge(
    analyst: &mut impl Analyst,
    mut game: Game,
    report: &Report,
    played: Move,
    after: Standing,
    threshold: Loss,
) -> (Loss, bool) {
    let (color, best) = (report.color, report.candidates[0].mv);
    if are_equivalent(&game, color, played, best) {
        return (Loss::default(), false);
    }
    let mut loss = Loss::between(Standing::expected(report), after, color);
    if loss.reaches(threshold) {
        // The drop may be noise, or bad news that any move would have brought. So both moves
        // get a search of their own, from the same depth, and the smaller loss stands.
        let [better, again] = [best, played].map(|mv| {
            game.play(color, mv).ok()?;
            let standing = assess(analyst, &game).0;
            game.undo();
            Some(standing)
        });
        let again = again.unwrap_or(after);
        loss = loss.each(Loss::between(better.unwrap_or(again), again, color), f32::min);
    }
    (loss.each(Loss::default(), f32::max), loss.reaches(threshold))
}

/// Whether two moves are the same, or mirror images on a symmetrical board.
fn are_equivalent(game: &Game, color: Color, a: Move, b: Move) -> bool {
    a == b
        || tactics::symmetries(game, color).iter().any(|it| it.apply_to_move(a, game.size()) == b)
}

fn best_line(report: &Report, visit_worth: u64) -> Vec<Move> {
    let best = &report.candidates[0];
    let rest =
        best.variation.iter().skip(1).take_while(|(_, visits)| visits * visit_worth >= LINE_VISITS);
    std::iter::once(best.mv).chain(rest.map(|(mv, _)| *mv)).take(LINE_LENGTH).collect()
}
