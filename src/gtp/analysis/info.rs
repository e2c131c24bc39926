//! Writes a search report as one `info` line.

use super::options::{Dialect, Extras, Options};
use super::presentation::{Listed, Presentation};
use super::shortlist::shortlist;
use crate::gtp::output::{decimal, joined};
use crate::gtp::parameters::Choices;
use kosumi::board::{Color, Move};
use kosumi::engine::{Candidate, Kind, Report, Request};
use kosumi::rules::Game;

pub struct InfoWriter {
    pub options: Options,
    pub color: Color,
    presentation: Presentation,
}

impl InfoWriter {
    pub fn new(options: Options, game: &Game, color: Color, choices: &Choices) -> Self {
        let with_images = options.stands_in && options.restrictions.is_empty();
        Self { presentation: Presentation::new(game, color, choices, with_images), options, color }
    }

    /// Asks for what the lines need.
    pub fn request(&self, kind: Kind) -> Request {
        let Options { extras, min_moves, stands_in, .. } = self.options;
        Request {
            restrictions: self.options.restrictions.clone(),
            is_broad: stands_in || kind == Kind::Live,
            with_ownership_by_move: extras.moves_ownership || extras.moves_ownership_deviation,
            with_root_evaluation: stands_in || extras.no_result || min_moves > 0,
            ..Request::of_kind(self.color, kind)
        }
    }

    /// A move that is about to be `played` comes first, whatever its visits.
    pub fn line(&self, report: &Report, played: Option<Move>) -> String {
        let first = played.map(|mv| {
            let searched = report.candidates.iter().find(|candidate| candidate.mv == mv);
            searched.cloned().unwrap_or_else(|| report.unsearched(mv))
        });
        let others = shortlist(report, self.options.min_moves).into_iter();
        let candidates = first.iter().chain(others.filter(|other| Some(other.mv) != played));
        let mut list = self.presentation.list(&candidates.collect::<Vec<_>>());
        self.add_unsearched(&mut list, report);
        let shown = list.iter().take(self.options.max_moves).enumerate();
        let parts = shown.flat_map(|(order, listed)| self.move_parts(report, listed, order));
        joined(parts.chain(self.root_parts(report)), " ")
    }

    /// Makes up `minmoves` with the policy's next choices.
    fn add_unsearched(&self, list: &mut Vec<Listed>, report: &Report) {
        let missing = self.options.min_moves.saturating_sub(list.len());
        let Some(raw) = report.root_evaluation.as_ref().filter(|_| missing > 0) else { return };
        let mut policy = raw.policy();
        policy.retain(|&(mv, _)| {
            list.iter().all(|it| it.candidate.mv != mv)
                && self.options.restrictions.iter().all(|rule| rule.permits(self.color, mv, 0))
        });
        policy.sort_by(|a, b| b.1.total_cmp(&a.1));
        list.extend(policy.into_iter().take(missing).map(|(mv, prior)| Listed {
            candidate: Candidate { prior, ..report.unsearched(mv) },
            image_of: None,
        }));
    }

    fn move_parts(&self, report: &Report, listed: &Listed, order: usize) -> Vec<String> {
        let (candidate, extras) = (&listed.candidate, self.options.extras);
        let mut parts = vec![format!("info move {} visits {}", candidate.mv, candidate.visits)];
        parts.extend(self.figures(report, listed));
        let line = &candidate.variation;
        parts.push(format!("order {order} pv {}", joined(line.iter().map(|(mv, _)| mv), " ")));
        // The tree has no transpositions, so a node and the edge to it have the same visits.
        let visits = || joined(line.iter().map(|(_, visits)| visits), " ");
        parts.extend(extras.variation_visits.then(|| format!("pvVisits {}", visits())));
        parts.extend(extras.variation_edge_visits.then(|| format!("pvEdgeVisits {}", visits())));
        let (owners, deviations) = match candidate.ownership[..] {
            [] => (&report.ownership, &report.ownership_deviation),
            _ => (&candidate.ownership, &candidate.ownership_deviation),
        };
        if extras.moves_ownership {
            parts.push(format!("movesOwnership {}", self.owners(owners)));
        }
        if extras.moves_ownership_deviation {
            parts.push(format!("movesOwnershipStdev {}", by_point(deviations.iter().copied())));
        }
        parts
    }

    fn figures(&self, report: &Report, listed: &Listed) -> Vec<String> {
        let (candidate, seen) = (&listed.candidate, &self.presentation);
        let shares =
            [seen.chance(candidate.win_rate), candidate.prior, seen.chance(candidate.lower_bound)];
        if self.options.dialect == Dialect::LeelaZero {
            let [win_rate, prior, bound] = shares.map(|share| (share * 10_000.0).round() as u32);
            return vec![format!("winrate {win_rate} prior {prior} lcb {bound}")];
        }
        let [win_rate, prior, bound] = shares.map(|share| decimal(share, 4));
        let score = self.score_fields(candidate.score_lead, candidate.score_deviation);
        let mut parts = vec![format!("winrate {win_rate} {score} prior {prior} lcb {bound}")];
        if self.options.extras.no_result {
            let chance = report.root_evaluation.as_ref().map_or(0.0, |raw| raw.extras.no_result);
            parts.push(format!("noResultValue {}", decimal(chance, 4)));
        }
        if self.options.stands_in {
            let Candidate { visits, utility, utility_lower_bound, score_lead, .. } = *candidate;
            let bound = decimal(seen.utility(utility_lower_bound), 4);
            parts.push(self.rarer_fields(report, seen.utility(utility), score_lead, visits));
            parts.push(format!("utilityLcb {bound} edgeVisits {visits}"));
            parts.extend(listed.image_of.map(|mv| format!("isSymmetryOf {mv}")));
        }
        parts
    }

    /// Lizzie reads `scoreMean` and Sabaki `scoreLead`.
    fn score_fields(&self, lead: f32, deviation: f32) -> String {
        let (lead, deviation) = (decimal(self.presentation.signed(lead), 2), decimal(deviation, 2));
        format!("scoreMean {lead} scoreStdev {deviation} scoreLead {lead}")
    }

    fn rarer_fields(&self, report: &Report, utility: f32, lead: f32, visits: u64) -> String {
        let surplus = report.root_evaluation.as_ref().map_or(0.0, |it| it.extras.self_play_surplus);
        let self_play = decimal(self.presentation.signed(lead + surplus), 2);
        format!("scoreSelfplay {self_play} utility {} weight {visits}.0", decimal(utility, 4))
    }

    fn owners(&self, for_mover: &[f32]) -> String {
        by_point(for_mover.iter().map(|&owner| self.presentation.signed(owner)))
    }

    /// What follows the last candidate.
    fn root_parts(&self, report: &Report) -> Vec<String> {
        let Extras { root_info, ownership, ownership_deviation, .. } = self.options.extras;
        let (seen, visits, mut parts) = (&self.presentation, report.visits, Vec::new());
        if root_info {
            let win_rate = decimal(seen.chance(report.win_rate), 4);
            let score = self.score_fields(report.score_lead, report.score_deviation);
            parts.push(format!("rootInfo visits {visits} winrate {win_rate} {score}"));
        }
        if root_info && self.options.stands_in {
            let raw = report.root_evaluation.as_ref().map(|raw| raw.extras).unwrap_or_default();
            let [value, score, time] =
                [raw.value_error, raw.score_error, raw.variance_time].map(|it| decimal(it, 4));
            let utility = seen.root_utility(report);
            parts.push(self.rarer_fields(report, utility, report.score_lead, visits));
            parts.push(format!(
                "rawStWrError {value} rawStScoreError {score} rawVarTimeLeft {time}"
            ));
        }
        parts.extend(ownership.then(|| format!("ownership {}", self.owners(&report.ownership))));
        if ownership_deviation {
            let deviations = by_point(report.ownership_deviation.iter().copied());
            parts.push(format!("ownershipStdev {deviations}"));
        }
        parts
    }
}

fn by_point(values: impl Iterator<Item = f32>) -> String {
    joined(values.map(|value| decimal(value, 3)), " ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gtp::args::Args;
    use kosumi::board::Size;
    use kosumi::rules::diagram::mv;

    fn report() -> Report {
        let candidate = |(name, visits, win_rate, score_lead)| Candidate {
            visits,
            win_rate,
            lower_bound: 0.5,
            prior: 0.12,
            score_lead,
            score_deviation: 9.0,
            variation: vec![(mv(name), visits), (Move::Pass, 1)],
            ..Candidate::blank(mv(name))
        };
        let candidates = [
            ("E5", 900, 0.541, 2.0),
            ("C3", 300, 0.55, 2.0),
            ("A1", 40, 0.7, 2.0), // A lucky win rate.
            ("B1", 40, 0.5, 9.0), // A lucky score.
            ("G7", 30, 0.4, -1.0),
            ("C1", 1, 0.0, -9.0),
        ];
        Report {
            visits: 1311,
            playouts: 1311,
            win_rate: 0.53,
            score_lead: 1.5,
            score_deviation: 10.0,
            candidates: candidates.map(candidate).into(),
            ownership: vec![1.0, -0.6],
            ownership_deviation: vec![0.0, 0.8],
            ..Report::blank(Color::Black)
        }
    }

    fn line(dialect: Dialect, args: &str, played: Option<&str>) -> String {
        let options = Options::read(Args::new(args), dialect, Size::NINE, false).unwrap();
        let writer = InfoWriter::new(options, &Game::default(), Color::Black, &Choices::default());
        writer.line(&report(), played.map(mv))
    }

    fn moves(args: &str, played: Option<&str>) -> String {
        let line = line(Dialect::LeelaZero, args, played);
        joined(line.split("info move ").filter_map(|info| Some(info.split_once(' ')?.0)), " ")
    }

    #[test]
    fn leela_zero_gets_whole_numbers() {
        assert_eq!(
            line(Dialect::LeelaZero, "maxmoves 1", None),
            "info move E5 visits 900 winrate 5410 prior 1200 lcb 5000 order 0 pv E5 pass"
        );
    }

    #[test]
    fn katago_gets_decimals_and_its_extras_in_order() {
        let args = "maxmoves 1 ownershipStdev true ownership true rootInfo true pvVisits true";
        assert_eq!(
            line(Dialect::KataGo, args, None),
            "info move E5 visits 900 winrate 0.5410 scoreMean 2.00 scoreStdev 9.00 scoreLead 2.00 \
             prior 0.1200 lcb 0.5000 order 0 pv E5 pass pvVisits 900 1 \
             rootInfo visits 1311 winrate 0.5300 scoreMean 1.50 scoreStdev 10.00 scoreLead 1.50 \
             ownership 1.000 -0.600 ownershipStdev 0.000 0.800"
        );
    }

    #[test]
    fn lucky_moves_are_left_out_unless_asked_for() {
        assert_eq!(moves("", None), "E5 C3 G7 C1");
        assert_eq!(moves("minmoves 5", None), "E5 C3 A1 G7 C1");
        assert_eq!(moves("minmoves 99", None), "E5 C3 A1 B1 G7 C1");
        assert_eq!(moves("minmoves 99 maxmoves 2", None), "E5 C3");
    }

    #[test]
    fn the_move_that_is_played_comes_first() {
        assert_eq!(moves("", Some("G7")), "G7 E5 C3 C1");
        assert_eq!(moves("maxmoves 2", Some("C1")), "C1 E5");
        assert_eq!(moves("", Some("pass")), "pass E5 C3 G7 C1");
    }
}
