//! The answer to a problem as text, JSON and SGF.

use std::path::Path;

use kosumi::board::{Color, Move};
use kosumi::life::{Fate, Solution};
use kosumi::sgf::{self, Details};
use kosumi::solve::Problem;
use serde_json::json;

use super::diagram::Excerpt;
use super::printable;

/// The moves that a diagram has digits for.
const MOST_SHOWN: usize = 9;

pub fn text(name: &str, problem: &Problem, solution: &Solution) -> String {
    let heading = printable::line(format_args!("{name}: {}", verdict(problem, solution)));
    format!("{heading}\n{}\n\n", drawing(problem, solution))
}

/// One line.
pub fn json(path: &Path, number: usize, problem: &Problem, solution: &Solution) -> String {
    let line: Vec<String> = solution.reading.line.iter().map(Move::to_string).collect();
    let result = match solution.reading.fate {
        Fate::Lives => "lives",
        Fate::Seki => "seki",
        Fate::Ko => "ko",
        Fate::Dies => "dies",
    };
    let answer = json!({
        "file": path.to_string_lossy(),
        "problem": number,
        "to_play": problem.game.to_move().to_string(),
        "group": solution.owner.to_string(),
        "move": line[0],
        "line": line,
        "result": result,
    });
    format!("{answer}\n")
}

/// The position and the main line.
pub fn sgf(problem: &Problem, solution: &Solution) -> String {
    let mut game = problem.game.clone();
    for &mv in &solution.reading.line {
        if game.play(game.to_move(), mv).is_err() {
            break;
        }
    }
    sgf::write(&game, &Details { comment: Some(verdict(problem, solution)), ..Details::default() })
}

/// Such as "Black plays B1, and White dies."
fn verdict(problem: &Problem, Solution { owner, reading }: &Solution) -> String {
    let (first, owner) = (problem.game.to_move().name(), owner.name());
    let opening = match reading.line[0] {
        Move::Pass => format!("{first} needs no move"),
        mv => format!("{first} plays {mv}"),
    };
    match reading.fate {
        Fate::Lives => format!("{opening}, and {owner} lives."),
        Fate::Seki => format!("{opening}, and {owner} lives in seki."),
        Fate::Ko => format!("{opening}, and {owner}'s life depends on a ko."),
        Fate::Dies => format!("{opening}, and {owner} dies."),
    }
}

/// The main line on a diagram, and then in words, which also has the moves that it cannot show.
fn drawing(problem: &Problem, solution: &Solution) -> String {
    let (position, line) = (problem.game.position(), &solution.reading.line);
    let shown = &line[..line.len().min(MOST_SHOWN)];
    let focus = position.occupied() | shown.iter().filter_map(|mv| mv.point()).collect();
    let excerpt = Excerpt { position, focus, margin: 1, line: shown, played: None };
    let movers = [problem.game.to_move(), !problem.game.to_move()].into_iter().cycle();
    let spell = |((number, mv), mover): ((usize, &Move), Color)| {
        format!("{number} {} {mv}", mover.letter())
    };
    let moves: Vec<String> = (1..).zip(line).zip(movers).map(spell).collect();
    format!("{}\n    {}", excerpt.lines().join("\n"), moves.join(", "))
}
