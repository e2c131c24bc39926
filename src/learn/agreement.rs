//! How often a network's first choice is the move that was played.

use kosumi::board::{Move, Symmetry};
use kosumi::network::{Query, Runner};
use kosumi::sgf::{MainLine, Step};

/// The moves that were found, and those that were asked for: one in `every` of each game.
pub fn agreement(games: &[MainLine], every: usize, runner: &mut Runner) -> (usize, usize) {
    let (mut found, mut asked) = (0, 0);
    for (number, line) in games.iter().enumerate() {
        let mut game = line.start.clone();
        for step in &line.steps {
            if let Step::Move(played) = step
                && (played.number + number) % every == 0
                && played.mv != Move::Pass
            {
                let query: Query = Query::of(&game, played.color);
                let moves = runner.evaluate(&query, Symmetry::IDENTITY).moves;
                let first = moves.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
                found += usize::from(first.is_some_and(|(mv, _)| mv == played.mv));
                asked += 1;
            }
            if step.apply(&mut game).is_err() {
                break;
            }
        }
    }
    (found, asked)
}
