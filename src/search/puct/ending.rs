//! What a position is worth where a pass may end the game, or two have.

use crate::board::Color;
use crate::network::service::{GameState, Outcome};
use crate::rules::area_as_it_stands;
use crate::search::tally::Estimate;
use crate::search::utility::for_player;

/// The count, if the last `passes` moves were passes and every stone counts as alive.
fn count_after<const N: usize>(state: &GameState<N>, passes: u8) -> Option<Estimate> {
    let rules = state.terms.rules;
    (state.passes >= passes && !rules.removes_dead).then(|| {
        let [black, white] =
            Color::BOTH.map(|color| area_as_it_stands(&state.position, color, rules.tax) as f32);
        Estimate::exactly(black - white + state.button.lead(), state.terms.komi_on_area)
    })
}

/// The result of a game that is over and needs no network to count it.
pub fn final_count<const N: usize>(state: &GameState<N>) -> Option<Estimate> {
    count_after(state, 2)
}

/// It is worth as much as a draw.
pub fn no_result<const N: usize>(state: &GameState<N>) -> Estimate {
    Estimate::exactly(state.terms.komi_on_area, state.terms.komi_on_area)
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
