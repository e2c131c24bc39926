//! The review for scripts.

use serde_json::{Value, json};

use kosumi::board::{Color, Move};
use kosumi::review::{Choice, Line, Lost, Mistake, RankEvidence, ReviewedGame, Stake, Verdict};

pub const FORMAT_VERSION: u32 = 1;

pub fn report(game: &ReviewedGame) -> Value {
    let player = |color| {
        let listed: Vec<_> = game.review.mistakes_of(color).map(|it| it.played.number).collect();
        json!({
            "name": game.players[color],
            "worst_mistakes": listed,
            "costliest_moves": listed,
            "rank": game.ranks[color],
            "estimated_rank": estimated_rank(&game.review.ranks[color]),
            "mean_points_lost": mean_losses(game.review.lost_by_phase(color)),
        })
    };
    let assumed = [game.assumed.komi.and(Some("komi")), game.assumed.rules.and(Some("rules"))];
    let start = game.review.start;
    json!({
        "format_version": FORMAT_VERSION,
        "size": game.start.size(),
        "komi": game.start.komi(),
        "handicap": game.start.handicap(),
        "rules": game.start.rules().name(),
        "assumed": assumed.into_iter().flatten().collect::<Value>(),
        "network": game.review.network,
        "result": game.result,
        "date": game.date,
        "story": game.story(),
        "mistakes": game.review.mistakes.iter().map(mistake).collect::<Value>(),
        "black": player(Color::Black),
        "white": player(Color::White),
        "start": { "black_win_rate": rounded(start.win_rate), "black_lead": rounded(start.lead) },
        "moves": game.review.verdicts.iter().map(verdict).collect::<Vec<_>>(),
    })
}

pub fn mean_losses(by_phase: [Lost; 3]) -> Value {
    let [opening, middle_game, endgame] = by_phase.map(|lost| lost.mean().map(rounded));
    json!({ "opening": opening, "middle_game": middle_game, "endgame": endgame })
}

pub fn estimated_rank(evidence: &RankEvidence) -> Value {
    let Some(it) = evidence.estimate() else { return Value::Null };
    let [rank, lowest, highest] = [it.rank, it.lowest, it.highest].map(|rank| rank.to_string());
    json!({ "rank": rank, "lowest": lowest, "highest": highest })
}

fn mistake(mistake: &Mistake) -> Value {
    let line = |line: &Line| line.moves().iter().map(Move::to_string).collect::<Value>();
    let candidate = |it: &Choice| json!({ "move": it.mv().to_string(), "cost": rounded(it.cost), "line": line(&it.line) });
    json!({
        "number": mistake.played.number,
        "color": mistake.played.color.to_string(),
        "move": mistake.played.mv.to_string(),
        "points_lost": rounded(mistake.loss.points),
        "win_rate_lost": rounded(mistake.loss.win_rate),
        "played_line": line(&mistake.refutation),
        "candidates": mistake.choices.iter().map(candidate).collect::<Value>(),
        "stake": mistake.stake.map(stake),
        "repeats": mistake.repeats,
        "turning_point": mistake.is_turning_point,
        "avoidable": mistake.is_avoidable,
        "explanation": mistake.explanation(),
    })
}

fn stake(stake: Stake) -> Value {
    let kind = match stake {
        Stake::Dies(_) => "dies",
        Stake::Endangers(_) => "endangers",
        Stake::MissesAKill(_) => "misses_a_kill",
        Stake::MissesAnAttack(_) => "misses_an_attack",
        Stake::RunsInALadder(_) => "runs_in_a_ladder",
        Stake::ChasesInALadder(_) => "chases_in_a_ladder",
        Stake::Smaller { .. } => "smaller",
        Stake::Ground { .. } => "ground",
    };
    json!({ "kind": kind, "stones": stake.stones().points().map(|it| it.to_string()).collect::<Value>() })
}

fn verdict(verdict: &Verdict) -> Value {
    json!({
        "number": verdict.played.number,
        "color": verdict.played.color.to_string(),
        "move": verdict.played.mv.to_string(),
        "black_win_rate": rounded(verdict.after.win_rate),
        "black_lead": rounded(verdict.after.lead),
        "best_move": verdict.best_line[0].to_string(),
        "best_line": verdict.best_line.iter().map(Move::to_string).collect::<Vec<_>>(),
        "win_rate_lost": rounded(verdict.loss.win_rate),
        "points_lost": rounded(verdict.loss.points),
        "mistake": verdict.is_mistake,
    })
}

/// Three decimals. Adding zero turns -0 into 0.
pub fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0 + 0.0
}
