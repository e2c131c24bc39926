//! What a position is worth where a pass may end the game, or two have.

use crate::board::Move;
use crate::network::service::{GameState, Outcome};
use crate::search::tally::Estimate;
use crate::search::utility::for_player;

/// The count, if the last `passes` moves were passes and every stone counts as alive.
fn count_after<const N: usize>(state: &GameState<N>, passes: usize) -> Option<Estimate> {
    let are_passes =
        state.history[..passes].iter().all(|turn| matches!(turn, Some((_, Move::Pass))));
    (are_passes && !state.terms.rules.removes_dead)
        .then(|| Estimate::count(&state.position, state.terms.komi_on_area))
}

/// The result of a game that is over and needs no network to count it.
pub fn final_count<const N: usize>(state: &GameState<N>) -> Option<Estimate> {
    count_after(state, 2)
}

/// The count, if the player to move wins by it with a pass.
pub fn win_by_passing<const N: usize>(state: &GameState<N>) -> Option<Estimate> {
    count_after(state, 1).filter(|count| for_player(state.to_move, count.win_rate) == 1.0)
}

/// What the network expects, unless a pass wins on the spot.
pub fn estimate<const N: usize>(outcome: &Outcome, state: &GameState<N>) -> Estimate {
    let sign = state.to_move.sign();
    if let Some(count) = win_by_passing(state) {
        return Estimate { margin: sign * outcome.margin.max(sign * count.margin), ..count };
    }
    Estimate {
        win_rate: for_player(state.to_move, outcome.win_rate(state.smooth_komi())),
        margin: sign * outcome.margin,
        deviation: outcome.deviation(state.position.size().area()),
    }
}
