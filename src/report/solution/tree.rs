//! An answer as a tree that problem apps can use.

use kosumi::life::Attempt;
use kosumi::sgf::{self, Collection, Details};
use kosumi::solve::{Answer, Problem};

use super::words::{certainty, consequence, verdict};

/// The position, with the right first moves and then the wrong ones. Apps look for `RIGHT` or
/// `Correct` at a line's end, or for `TE`, `BM` and `WV`.
pub fn sgf(problem: &Problem, answer: &Answer) -> Result<String, sgf::Error> {
    let (game, solution) = (&problem.game, &answer.solution);
    let first = game.to_move();
    let comment = format!("{} to play.", first.name());
    let root = sgf::write(game, &Details { comment: Some(comment), ..Details::default() });
    let mut file = Collection::parse(root.as_bytes())?;
    let mut attempts: Vec<&Attempt> = answer.survey.iter().collect();
    attempts.sort_by_key(|it| !it.is_right);
    for (place, attempt) in attempts.into_iter().enumerate() {
        let Attempt { is_right, reading, .. } = attempt;
        // A right line ends with the pupil's move, and a wrong one with its refutation.
        let is_too_long =
            reading.line.len() > 1 && reading.line.len() % 2 != usize::from(*is_right);
        let line = &reading.line[..reading.line.len() - usize::from(is_too_long)];
        let (mut last, mut mover) = (Collection::ROOT, first);
        for (depth, &mv) in line.iter().enumerate() {
            last = file.add(Some(last));
            file[last].set_move(mover, mv, game.size());
            if depth == 0 {
                file[last].set(if *is_right { "TE" } else { "BM" }, ["1"]);
                file[last].set("WV", (!is_right).then_some(""));
            }
            mover = !mover;
        }
        let words = if place == 0 {
            verdict(first, solution)
        } else {
            consequence(first, solution, attempt)
        };
        let (grade, tag) = if *is_right { ("Correct", " RIGHT") } else { ("Wrong", "") };
        file[last].set("C", [format!("{grade}. {words} {}{tag}", certainty(reading))]);
    }
    Ok(file.to_string())
}
