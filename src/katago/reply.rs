//! A search's report in KataGo's fields.

use serde_json::{Value, json};

use super::queue::Job;
use crate::gtp::analysis::{Listed, Presentation};
use kosumi::board::{Bitboard, Color, Move, Symmetry, fingerprint};
use kosumi::engine::{Candidate, Report};
use kosumi::network::service::{Evaluation, GameState};
use kosumi::rules::Game;

type Policy = [(Move, f32)];

pub fn without_results(job: &Job) -> Value {
    json!({"id": job.query.id, "turnNumber": job.turn, "isDuringSearch": false, "noResults": true})
}

/// What all replies about one position share.
pub struct Subject<'a> {
    job: &'a Job,
    position: GameState,
    seen: Presentation,
    /// The imitator's answer with its policy, if the query names a profile.
    human: Option<(Vec<(Move, f32)>, Evaluation)>,
}

impl<'a> Subject<'a> {
    pub fn new(job: &'a Job, game: &Game, human: Option<Evaluation>) -> Self {
        let (query, mover) = (&job.query, game.to_move());
        Self {
            job,
            position: GameState::of(game, mover),
            seen: Presentation::new(game, mover, &query.choices, query.restrictions.is_empty()),
            human: human.map(|it| (it.policy(), it)),
        }
    }

    /// There is none until the search has evaluated the position.
    pub fn reply(&self, report: &Report, is_during_search: bool) -> Option<Value> {
        let raw = report.root_evaluation.as_deref()?;
        let (includes, policy) = (self.job.query.includes, raw.policy());
        let list = self.seen.list(&report.candidates.iter().collect::<Vec<_>>());
        let infos =
            list.iter().enumerate().map(|(order, it)| self.move_info(it, order, raw, &policy));
        let mut reply = json!({
            "id": self.job.query.id,
            "turnNumber": self.job.turn,
            "isDuringSearch": is_during_search,
            "moveInfos": infos.collect::<Value>(),
            "rootInfo": self.root_info(report, raw),
        });
        if includes.ownership {
            reply["ownership"] = report.ownership.iter().map(|&it| self.signed(it)).collect();
        }
        if includes.ownership_deviation {
            reply["ownershipStdev"] =
                report.ownership_deviation.iter().copied().map(number).collect();
        }
        if includes.policy {
            reply["policy"] = self.by_point(&policy);
            if let Some((policy, _)) = &self.human {
                reply["humanPolicy"] = self.by_point(policy);
            }
        }
        Some(reply)
    }

    /// The pass is last, and an illegal move has -1.
    fn by_point(&self, policy: &Policy) -> Value {
        let moves = self.position.position.size().points().map(Move::Place).chain([Move::Pass]);
        moves.map(|mv| number(share(policy, mv).unwrap_or(-1.0))).collect()
    }

    fn chance(&self, for_mover: f32) -> Value {
        number(self.seen.chance(for_mover))
    }

    fn signed(&self, for_mover: f32) -> Value {
        number(self.seen.signed(for_mover))
    }

    fn root_info(&self, report: &Report, raw: &Evaluation) -> Value {
        let (Evaluation { outcome, extras, .. }, size) = (raw, self.position.position.size());
        let (komi, raw_lead) = (self.position.smooth_komi(), outcome.lead(&self.position));
        let mut info = json!({
            "currentPlayer": report.color.letter(),
            "visits": report.visits,
            "weight": report.visits as f64,
            "winrate": self.chance(report.win_rate),
            "scoreLead": self.signed(report.score_lead),
            "scoreSelfplay": self.signed(report.score_lead + extras.self_play_surplus),
            "scoreStdev": number(report.score_deviation),
            "utility": number(self.seen.root_utility(report)),
            "thisHash": self.hash(Symmetry::IDENTITY),
            "symHash": size.symmetries().map(|view| self.hash(view)).min(),
            "rawWinrate": self.chance(outcome.win_rate(komi)),
            "rawLead": self.signed(raw_lead),
            "rawScoreSelfplay": self.signed(raw_lead + extras.self_play_surplus),
            "rawScoreSelfplayStdev": number(outcome.deviation(size.area())),
            "rawNoResultProb": number(extras.no_result),
            "rawStWrError": number(extras.value_error / 2.0),
            "rawStScoreError": number(extras.score_error),
            "rawVarTimeLeft": number(extras.variance_time),
        });
        if let Some((_, Evaluation { outcome, extras, .. })) = &self.human {
            info["humanWinrate"] = self.chance(outcome.win_rate(komi));
            info["humanScoreMean"] = self.signed(outcome.lead(&self.position));
            info["humanScoreStdev"] = number(outcome.deviation(size.area()));
            info["humanStWrError"] = number(extras.value_error / 2.0);
            info["humanStScoreError"] = number(extras.score_error);
        }
        info
    }

    /// Of the stones, the ko and the player to move, as seen through `view`.
    fn hash(&self, view: Symmetry) -> String {
        let GameState { position, to_move, .. } = self.position;
        let size = position.size();
        let sets =
            [position.stones(Color::Black), position.stones(Color::White), position.ko(to_move)];
        let seen: [Bitboard; 3] = sets.map(|set| view.apply_to_set(set, size));
        // A square's is its side.
        let shape = (size.width() | (size.width() ^ size.height()) << 8) as u64;
        let half = |salt| fingerprint(&seen, &[to_move as u64, shape, salt]);
        format!("{:016X}{:016X}", half(0), half(1))
    }

    fn move_info(&self, listed: &Listed, order: usize, raw: &Evaluation, policy: &Policy) -> Value {
        let (candidate, includes) = (&listed.candidate, self.job.query.includes);
        let Candidate { mv, visits, win_rate, lower_bound, score_lead, .. } = *candidate;
        let mut info = json!({
            "move": mv.to_string(),
            "order": order,
            "visits": visits,
            "edgeVisits": visits,
            "weight": visits as f64,
            "edgeWeight": visits as f64,
            "playSelectionValue": visits as f64,
            "prior": number(share(policy, mv).unwrap_or(candidate.prior)),
            "winrate": self.chance(win_rate),
            "lcb": self.chance(lower_bound),
            "scoreLead": self.signed(score_lead),
            "scoreMean": self.signed(score_lead),
            "scoreSelfplay": self.signed(score_lead + raw.extras.self_play_surplus),
            "scoreStdev": number(candidate.score_deviation),
            "utility": number(self.seen.utility(candidate.utility)),
            "utilityLcb": number(self.seen.utility(candidate.utility_lower_bound)),
            "pv": candidate.variation.iter().map(|(mv, _)| mv.to_string()).collect::<Value>(),
        });
        if let Some(searched) = listed.image_of {
            info["isSymmetryOf"] = json!(searched.to_string());
        }
        if let Some((policy, _)) = &self.human {
            info["humanPrior"] = number(share(policy, mv).unwrap_or(0.0));
        }
        if includes.variation_visits {
            info["pvVisits"] = candidate.variation.iter().map(|&(_, visits)| visits).collect();
            info["pvEdgeVisits"] = info["pvVisits"].clone();
        }
        if includes.no_result {
            info["noResultValue"] = number(raw.extras.no_result);
        }
        if includes.moves_ownership {
            info["ownership"] = candidate.ownership.iter().map(|&it| self.signed(it)).collect();
        }
        if includes.moves_ownership_deviation {
            info["ownershipStdev"] =
                candidate.ownership_deviation.iter().copied().map(number).collect();
        }
        info
    }
}

fn share(policy: &Policy, mv: Move) -> Option<f32> {
    policy.iter().find(|(legal, _)| *legal == mv).map(|&(_, share)| share)
}

/// With no more digits than it has.
fn number(value: f32) -> Value {
    json!((value + 0.0).to_string().parse::<f64>().unwrap_or_default())
}
