//! All that the play screen shows.

use kosumi::board::{Color, Point};
use kosumi::review::page::{self, grid, stones};
use kosumi::rules::Counting;
use kosumi::sitting::{Opponent, Question, Sitting, help};
use serde_json::{Value, json};

pub fn of(sitting: &Sitting, pending: Option<Question>) -> Value {
    let (game, size) = (sitting.game(), sitting.game().size());
    let index = |point: Point| size.index(point);
    let indices = |points| page::indices(points, size);
    let (score, territory) = (sitting.score(), sitting.territory());
    let side = |color: Color| {
        json!({
            "name": name(sitting, color),
            "captures": game.captures(color),
            "points": score.points[color],
            "territory": indices(territory[color]),
        })
    };
    let result = sitting
        .result()
        .map(|(headline, _)| json!({"headline": headline, "remarks": sitting.remarks_on_result()}));
    json!({
        "grid": grid(size),
        "stones": stones(game.position()),
        "moves": game.turns().len(),
        "last": game.last_move().and_then(|mv| mv.point()).map(index),
        "toMove": game.to_move().letter(),
        "hint": sitting.hinted().map(index),
        "dead": indices(sitting.dead()),
        "sides": {"B": side(Color::Black), "W": side(Color::White)},
        "komi": score.compensation,
        "lead": score.winner().map(|_| score.to_string()),
        "countsArea": game.rules().counting == Counting::Area,
        "removesDead": game.rules().removes_dead,
        "terms": sitting.terms(),
        "turn": sitting.turn(pending),
        "notices": sitting.notices(),
        "pending": pending,
        "awaitsPerson": sitting.awaits_person(),
        "isOver": sitting.is_over(),
        "isCounted": sitting.can_play_on(),
        "result": result,
        "help": [help::rules(game), help::tips()],
    })
}

fn name(sitting: &Sitting, color: Color) -> String {
    let seats = sitting.seats();
    match seats.opponent {
        Opponent::Friend => color.name().into(),
        Opponent::Computer if color == seats.person => "You".into(),
        Opponent::Computer => seats.strength(),
    }
}
