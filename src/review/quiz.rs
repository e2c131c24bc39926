//! The price of every legal move, so that a page can answer any try with no engine.

use super::analyst::Analyst;
use super::mistake::{Mistake, Price, tolerance};
use super::replay::equivalents;
use crate::board::{Move, Symmetry};
use crate::network::service::GameState;
use crate::rules::Game;

/// Of the moves that were not searched, this many that look best now are.
const SEARCHED: usize = 4;

/// Completes the mistake's prices. Each search has `visits`.
pub fn prices(analyst: &mut Analyst, mistake: &Mistake, mut game: Game, visits: u64) -> Vec<Price> {
    let (color, size) = (mistake.played.color, game.size());
    let mut prices: Vec<Price> = Vec::new();
    for price in &mistake.prices {
        for mv in equivalents(&game, color, price.mv) {
            if prices.iter().all(|it| it.mv != mv) {
                prices.push(Price { mv, ..*price });
            }
        }
    }
    let mut worker = analyst.built_in(size, size);
    let mut impression = |mv: Move| {
        game.play(color, mv).ok()?;
        let state = <GameState>::of(&game, !color);
        game.undo();
        Some(-worker.evaluate(&state, Symmetry::IDENTITY).outcome.lead(&state))
    };
    // A first impression may miss what is at stake, but then it does so after a pass too. So each
    // move is measured from a pass, whose cost is known.
    let pass = prices.iter().find(|it| it.mv == Move::Pass).map(|it| it.cost);
    let Some(level) = pass.zip(impression(Move::Pass)).map(|(cost, lead)| cost + lead) else {
        return prices;
    };
    let unknown = size.points().map(Move::from).filter(|&mv| prices.iter().all(|it| it.mv != mv));
    let guess = |mv| Some(Price { mv, cost: level - impression(mv)?, is_searched: false });
    let mut guesses: Vec<_> = unknown.filter_map(guess).collect();
    drop(worker);
    guesses.sort_by(|a, b| a.cost.total_cmp(&b.cost));

    let mut lead = |mv| {
        let prospect = analyst.try_move(&mut game, color, mv, &[], visits)?;
        Some(color.sign() * prospect.standing.lead)
    };
    let suggestion = mistake.suggestion();
    let best = lead(suggestion.mv()).map(|lead| lead + suggestion.cost);
    for (place, guess) in guesses.iter_mut().enumerate() {
        let searched =
            best.filter(|_| place < SEARCHED).and_then(|best| Some(best - lead(guess.mv)?));
        // Only a search can pass a move as right.
        let least = tolerance(mistake.loss.points) + 0.5;
        guess.cost = searched.map_or(guess.cost.max(least), |cost| cost.max(0.0));
        guess.is_searched = searched.is_some();
    }
    prices.extend(guesses);
    prices
}
