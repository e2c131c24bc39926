//! A search's report in KataGo's fields.

use serde_json::{Value, json};

use super::queue::Job;
use kosumi::board::{Bitboard, Color, Move, Symmetry, fingerprint};
use kosumi::engine::{Candidate, Report};
use kosumi::network::service::{Evaluation, GameState};
use kosumi::rules::Game;
use kosumi::tactics::symmetries;

pub fn without_results(job: &Job) -> Value {
    json!({"id": job.query.id, "turnNumber": job.turn, "isDuringSearch": false, "noResults": true})
}

/// There is none until the search has evaluated the position.
pub fn with_results(
    job: &Job,
    game: &Game,
    report: &Report,
    is_during_search: bool,
) -> Option<Value> {
    let (raw, mover) = (report.root_evaluation.as_deref()?, game.to_move());
    let is_for_mover = job.query.choices.perspective.is_none_or(|side| side == mover);
    let mut mirrors = symmetries(game, mover).split_off(1);
    mirrors.retain(|_| job.query.restrictions.is_empty());
    let (position, sign) = (GameState::of(game, mover), if is_for_mover { 1.0 } else { -1.0 });
    let reply = Reply { job, position, raw, policy: raw.policy(), mirrors, sign };
    Some(reply.with(report, is_during_search))
}

/// What all parts of a reply share.
struct Reply<'a> {
    job: &'a Job,
    position: GameState,
    /// The network's answer with no search.
    raw: &'a Evaluation,
    policy: Vec<(Move, f32)>,
    /// The ways to mirror the position that leave it and the query's limits on moves as they are.
    mirrors: Vec<Symmetry>,
    /// Turns a figure from the mover's side to the side that the query asks for.
    sign: f32,
}

impl Reply<'_> {
    fn with(&self, report: &Report, is_during_search: bool) -> Value {
        let (includes, size) = (self.job.query.includes, self.position.position.size());
        let mut reply = json!({
            "id": self.job.query.id,
            "turnNumber": self.job.turn,
            "isDuringSearch": is_during_search,
            "moveInfos": self.move_infos(report),
            "rootInfo": self.root_info(report),
        });
        if includes.ownership {
            reply["ownership"] =
                report.ownership.iter().map(|owner| number(self.sign * owner)).collect();
        }
        if includes.ownership_deviation {
            reply["ownershipStdev"] =
                report.ownership_deviation.iter().copied().map(number).collect();
        }
        if includes.policy {
            let moves = size.points().map(Move::Place).chain([Move::Pass]);
            reply["policy"] = moves.map(|mv| number(self.prior(mv).unwrap_or(-1.0))).collect();
        }
        reply
    }

    fn prior(&self, mv: Move) -> Option<f32> {
        self.policy.iter().find(|(legal, _)| *legal == mv).map(|&(_, share)| share)
    }

    fn chance(&self, for_mover: f32) -> Value {
        number(0.5 + self.sign * (for_mover - 0.5))
    }

    /// KataGo's runs from -1 to 1.
    fn utility(&self, for_mover: f32) -> Value {
        number(self.sign * (2.0 * for_mover - 1.0))
    }

    fn root_info(&self, report: &Report) -> Value {
        let (Evaluation { outcome, extras, .. }, size) = (self.raw, self.position.position.size());
        let weight = |it: &Candidate| it.visits.max(1) as f32;
        let utility = report.candidates.iter().map(|it| weight(it) * it.utility).sum::<f32>()
            / report.candidates.iter().map(weight).sum::<f32>();
        let raw_lead = outcome.lead(&self.position);
        json!({
            "currentPlayer": report.color.letter(),
            "visits": report.visits,
            "weight": report.visits,
            "winrate": self.chance(report.win_rate),
            "scoreLead": number(self.sign * report.score_lead),
            "scoreSelfplay": number(self.sign * (report.score_lead + extras.self_play_surplus)),
            "scoreStdev": number(report.score_deviation),
            "utility": self.utility(utility),
            "thisHash": self.hash(Symmetry::IDENTITY),
            "symHash": size.symmetries().map(|view| self.hash(view)).min(),
            "rawWinrate": self.chance(outcome.win_rate(self.position.smooth_komi())),
            "rawLead": number(self.sign * raw_lead),
            "rawScoreSelfplay": number(self.sign * (raw_lead + extras.self_play_surplus)),
            "rawScoreSelfplayStdev": number(outcome.deviation(size.area())),
            "rawNoResultProb": number(extras.no_result),
            "rawStWrError": number(extras.value_error / 2.0),
            "rawStScoreError": number(extras.score_error),
            "rawVarTimeLeft": number(extras.variance_time),
        })
    }

    /// Of the stones, the ko and the player to move, as seen through `view`.
    fn hash(&self, view: Symmetry) -> String {
        let GameState { position, to_move, .. } = self.position;
        let sets =
            [position.stones(Color::Black), position.stones(Color::White), position.ko(to_move)];
        let seen: [Bitboard; 3] = sets.map(|set| view.apply_to_set(set, position.size()));
        let half =
            |salt| fingerprint(&seen, &[to_move as u64, position.size().side() as u64, salt]);
        format!("{:016X}{:016X}", half(0), half(1))
    }

    /// The search tries one of the moves that are mirror images. The others follow it here.
    fn move_infos(&self, report: &Report) -> Vec<Value> {
        let size = self.position.position.size();
        let mut listed: Vec<Move> = report.candidates.iter().map(|it| it.mv).collect();
        let mut infos = Vec::new();
        for candidate in &report.candidates {
            infos.push(self.move_info(candidate, Symmetry::IDENTITY, infos.len()));
            for &view in &self.mirrors {
                let image = view.apply_to_move(candidate.mv, size);
                if !listed.contains(&image) && self.prior(image).is_some() {
                    listed.push(image);
                    infos.push(self.move_info(candidate, view, infos.len()));
                }
            }
        }
        infos
    }

    fn move_info(&self, candidate: &Candidate, view: Symmetry, order: usize) -> Value {
        let Candidate { mv, visits, win_rate, lower_bound, score_lead, .. } = *candidate;
        let (query, size) = (&self.job.query, self.position.position.size());
        let line =
            candidate.variation.iter().take(query.choices.variation_length.saturating_add(1));
        let name = |mv| view.apply_to_move(mv, size).to_string();
        let mut info = json!({
            "move": name(mv),
            "order": order,
            "visits": visits,
            "edgeVisits": visits,
            "weight": visits,
            "edgeWeight": visits,
            "playSelectionValue": visits,
            "prior": number(self.prior(view.apply_to_move(mv, size)).unwrap_or(candidate.prior)),
            "winrate": self.chance(win_rate),
            "lcb": self.chance(lower_bound),
            "scoreLead": number(self.sign * score_lead),
            "scoreMean": number(self.sign * score_lead),
            "scoreSelfplay": number(self.sign * (score_lead + self.raw.extras.self_play_surplus)),
            "scoreStdev": number(candidate.score_deviation),
            "utility": self.utility(candidate.utility),
            "utilityLcb": self.utility(candidate.utility_lower_bound),
            "pv": line.clone().map(|&(mv, _)| name(mv)).collect::<Vec<_>>(),
        });
        if view != Symmetry::IDENTITY {
            info["isSymmetryOf"] = json!(mv.to_string());
        }
        if query.includes.variation_visits {
            info["pvVisits"] = line.map(|&(_, visits)| visits).collect();
            info["pvEdgeVisits"] = info["pvVisits"].clone();
        }
        if query.includes.no_result {
            info["noResultValue"] = number(self.raw.extras.no_result);
        }
        let turned = |values: &[f32], sign: f32| {
            let mut turned = vec![Value::Null; values.len()];
            size.points()
                .zip(values)
                .for_each(|(at, it)| turned[size.index(view.apply(at, size))] = number(sign * it));
            Value::Array(turned)
        };
        if query.includes.moves_ownership {
            info["ownership"] = turned(&candidate.ownership, self.sign);
        }
        if query.includes.moves_ownership_deviation {
            info["ownershipStdev"] = turned(&candidate.ownership_deviation, 1.0);
        }
        info
    }
}

/// With no more digits than it has.
fn number(value: f32) -> Value {
    json!((value + 0.0).to_string().parse::<f64>().unwrap_or_default())
}
