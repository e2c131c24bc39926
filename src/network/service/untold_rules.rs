//! The points that a network which is not told the rules leaves out: the button and the group tax.

use super::knowledge::Knowledge;
use crate::board::{Bitboard, Size};
use crate::network::Network;
use crate::network::evaluation::Evaluation;
use crate::network::game_state::GameState;
use crate::rules::Tax;

/// Groups are counted at each of these degrees of ownership, so that one in doubt pays a part.
const DEGREES: [f32; 3] = [0.2, 0.5, 0.8];
/// Less area than this is no living group.
const LEAST_AREA: usize = 6;
const TAX_PER_GROUP: f32 = 2.0;

pub fn make_up_for<const N: usize>(
    network: &Network,
    state: &GameState<N>,
    evaluation: &mut Evaluation,
) {
    if Knowledge::of(network).rules {
        return;
    }
    evaluation.outcome.margin += state.to_move.sign() * state.button.lead();
    if state.terms.rules.tax == Tax::All {
        let groups = |side| groups::<N>(&evaluation.ownership, side, state.position.size());
        evaluation.outcome.margin -= TAX_PER_GROUP * (groups(1.0) - groups(-1.0));
    }
}

/// How many the player whose ownership has the sign of `side` is expected to end with.
fn groups<const N: usize>(ownership: &[f32], side: f32, size: Size) -> f32 {
    let count = |degree: f32| {
        let owned = size.points().zip(ownership).filter(|(_, owner)| side * *owner > degree);
        let area: Bitboard<N> = owned.map(|(point, _)| point).collect();
        area.components().filter(|group| group.count() >= LEAST_AREA).count() as f32
    };
    DEGREES.into_iter().map(count).sum::<f32>() / DEGREES.len() as f32
}
