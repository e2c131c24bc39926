//! The review for scripts.

use serde_json::{Value, json};

use super::game::ReviewedGame;
use kosumi::board::{Color, Move};
use kosumi::review::{Lost, Verdict};

pub const FORMAT_VERSION: u32 = 1;

pub fn report(game: &ReviewedGame) -> Value {
    let player = |color| {
        let worst: Vec<_> = game
            .review
            .worst_mistakes(color, game.listed)
            .iter()
            .map(|it| it.played.number)
            .collect();
        json!({
            "name": game.players[color],
            "worst_mistakes": worst,
            "costliest_moves": game.costliest(color).iter().map(|it| it.verdict.played.number).collect::<Value>(),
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
