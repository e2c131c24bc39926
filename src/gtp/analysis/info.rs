//! Writes a search report as one `info` line.

use super::options::{Dialect, Options};
use super::shortlist;
use crate::gtp::output::{decimal, joined};
use kosumi::board::Move;
use kosumi::engine::{Candidate, Report};

/// The line for `report`. A move that is about to be `played` comes first, whatever its visits.
pub fn info_line(report: &Report, played: Option<Move>, options: &Options) -> String {
    let first = played.map(|mv| {
        let searched = report.candidates.iter().find(|candidate| candidate.mv == mv);
        searched.cloned().unwrap_or_else(|| report.unsearched(mv))
    });
    let others = shortlist(report, options.min_moves).into_iter();
    let candidates = first.iter().chain(others.filter(|other| Some(other.mv) != played));

    let mut parts = Vec::new();
    for (order, candidate) in candidates.take(options.max_moves).enumerate() {
        parts.push(format!("info move {} visits {}", candidate.mv, candidate.visits));
        parts.push(figures(candidate, options));
        let line = &candidate.variation;
        parts.push(format!("order {order} pv {}", joined(line.iter().map(|(mv, _)| mv), " ")));
        // The tree has no transpositions, so a node and the edge to it have the same visits.
        let visits = || joined(line.iter().map(|(_, visits)| visits), " ");
        if options.extras.variation_visits {
            parts.push(format!("pvVisits {}", visits()));
        }
        if options.extras.variation_edge_visits {
            parts.push(format!("pvEdgeVisits {}", visits()));
        }
    }
    parts.extend(root_parts(report, options));
    parts.join(" ")
}

fn figures(candidate: &Candidate, options: &Options) -> String {
    let shares = [candidate.win_rate, candidate.prior, candidate.lower_bound];
    if options.dialect == Dialect::LeelaZero {
        let [win_rate, prior, bound] = shares.map(|share| (share * 10_000.0).round() as u32);
        return format!("winrate {win_rate} prior {prior} lcb {bound}");
    }
    let [win_rate, prior, bound] = shares.map(|share| decimal(share, 4));
    let score = score_fields(candidate.score_lead, candidate.score_deviation);
    // Every simulation ends in a count, so none is without a result.
    let no_result = if options.extras.no_result { " noResultValue 0.0" } else { "" };
    format!("winrate {win_rate} {score} prior {prior} lcb {bound}{no_result}")
}

/// Lizzie reads `scoreMean` and Sabaki `scoreLead`.
fn score_fields(lead: f32, deviation: f32) -> String {
    let (lead, deviation) = (decimal(lead, 2), decimal(deviation, 2));
    format!("scoreMean {lead} scoreStdev {deviation} scoreLead {lead}")
}

/// What follows the last candidate.
fn root_parts(report: &Report, options: &Options) -> Vec<String> {
    let by_point = |values: &[f32]| joined(values.iter().map(|&value| decimal(value, 3)), " ");
    let mut parts = Vec::new();
    if options.extras.root_info {
        let (visits, win_rate) = (report.visits, decimal(report.win_rate, 4));
        let score = score_fields(report.score_lead, report.score_deviation);
        parts.push(format!("rootInfo visits {visits} winrate {win_rate} {score}"));
    }
    if options.extras.ownership {
        parts.push(format!("ownership {}", by_point(&report.ownership)));
    }
    if options.extras.ownership_deviation {
        parts.push(format!("ownershipStdev {}", by_point(&report.ownership_deviation)));
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gtp::args::Args;
    use kosumi::board::{Color, Size};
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
        let options = Options::read(Args::new(args), dialect, Size::NINE).unwrap();
        info_line(&report(), played.map(mv), &options)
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
    fn lucky_and_barely_visited_moves_are_left_out_unless_asked_for() {
        assert_eq!(moves("", None), "E5 C3 G7");
        assert_eq!(moves("minmoves 4", None), "E5 C3 A1 G7");
        assert_eq!(moves("minmoves 99", None), "E5 C3 A1 B1 G7 C1");
        assert_eq!(moves("minmoves 99 maxmoves 2", None), "E5 C3");
    }

    #[test]
    fn the_move_that_is_played_comes_first() {
        assert_eq!(moves("", Some("G7")), "G7 E5 C3");
        assert_eq!(moves("maxmoves 2", Some("C1")), "C1 E5");
        assert_eq!(moves("", Some("pass")), "pass E5 C3 G7");
    }
}
