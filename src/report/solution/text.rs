//! An answer for a person to read.

use kosumi::board::{Color, Move};
use kosumi::life::Attempt;
use kosumi::solve::{Answer, Finding, Problem};

use super::words::{certainty, consequence, verdict};
use crate::report::diagram::Excerpt;
use crate::report::printable;

/// The moves that a diagram has digits for.
const MOST_SHOWN: usize = 9;

pub fn text(name: &str, problem: &Problem, answer: &Answer) -> String {
    let (first, solution, name) = (problem.game.to_move(), &answer.solution, printable::line(name));
    let explained = |heading: String, attempt: &Attempt| {
        let Attempt { reading, .. } = attempt;
        let words = consequence(first, solution, attempt);
        format!(
            "{name}: {heading} {words}\n{}\n{}\n\n",
            certainty(reading),
            drawing(problem, &reading.line)
        )
    };
    let (verdict, sure) = (verdict(first, solution), certainty(&solution.reading));
    let solved = |heading: &str| {
        format!(
            "{name}: {heading}{verdict}\n{sure}\n{}\n\n",
            drawing(problem, &solution.reading.line)
        )
    };
    let mut text = String::new();
    if let Some(tried) = &answer.tried {
        let grade = if tried.is_right { "right" } else { "wrong" };
        text += &explained(format!("{} is {grade}.", tried.reading.line[0]), tried);
    }
    let Some(findings) = &answer.findings else {
        return if answer.tried.is_some() { text } else { solved("") };
    };
    for finding in findings {
        text += &match finding {
            Finding::WrongSolution(it) => {
                explained(format!("The file's solution, {}, is wrong.", it.reading.line[0]), it)
            }
            Finding::IllegalSolution(_, why) => {
                format!("{name}: The file's solution is wrong: {why}.\n")
            }
            Finding::SecondSolution(it) => {
                explained(format!("{} is a second solution.", it.reading.line[0]), it)
            }
            Finding::Unsolvable => solved("It has no solution: every move fails. "),
            Finding::NoSolutionGiven => format!("{name}: The file gives no solution.\n"),
        };
    }
    let is_at_fault = |it: &Finding| !matches!(it, Finding::SecondSolution(_));
    if findings.is_empty() {
        text += &format!("{name}: The file's solution holds. {verdict} {sure}\n");
    } else if findings.iter().any(is_at_fault) && !findings.contains(&Finding::Unsolvable) {
        text += &solved("");
    }
    text
}

/// A line on a diagram, and then in words, which also has the moves that it cannot show.
fn drawing(problem: &Problem, line: &[Move]) -> String {
    let (position, shown) = (problem.game.position(), &line[..line.len().min(MOST_SHOWN)]);
    let focus = position.occupied() | shown.iter().filter_map(|mv| mv.point()).collect();
    let excerpt = Excerpt { position, focus, margin: 1, line: shown, played: None };
    let movers = [problem.game.to_move(), !problem.game.to_move()].into_iter().cycle();
    let spell = |((number, mv), mover): ((usize, &Move), Color)| {
        format!("{number} {} {mv}", mover.letter())
    };
    let moves: Vec<String> = (1..).zip(line).zip(movers).map(spell).collect();
    format!("{}\n    {}", excerpt.lines().join("\n"), moves.join(", "))
}
