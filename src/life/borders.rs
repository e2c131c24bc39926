//! Whose the points behind an open border are.

use super::scout::{Impression, Scout};
use crate::board::{Bitboard, ByColor, Color};
use crate::rules::Position;

/// How surely a side must get a point to claim it, in the mean of each side's moving first.
const CLAIMED_FROM: f32 = 0.25;
/// Fewer points than this behind a gap are neutral ones that lean to a side.
const SMALLEST_CLAIM: usize = 3;

impl Scout<'_> {
    /// `cleared` has no dead stones. Nobody claims a region that touches the `disputed` stones.
    pub(super) fn claims(&self, cleared: &Position, disputed: Bitboard) -> ByColor<Bitboard> {
        let neutral = cleared.neutral_points();
        let open = neutral - cleared.liberties(disputed).flood(neutral);
        let may_hide_territory = |region: &Bitboard| {
            let behind = |color| (*region - cleared.stones(color).neighbours()).count();
            Color::BOTH.into_iter().any(|color| behind(color) >= SMALLEST_CLAIM)
        };
        let open =
            open.components().filter(may_hide_territory).fold(Bitboard::none(), |a, b| a | b);
        if open.any() {
            claims(cleared, open, &self.look_closely(cleared))
        } else {
            ByColor::default()
        }
    }
}

fn claims(cleared: &Position, open: Bitboard, impression: &Impression) -> ByColor<Bitboard> {
    let leaning: ByColor<Bitboard> = ByColor::from_fn(|color| {
        let share = |point| impression.range(color, Bitboard::single(point)).iter().sum::<f32>();
        open.points().filter(|&point| share(point) > 2.0 * CLAIMED_FROM).collect()
    });
    let undecided = open - leaning[Color::Black] - leaning[Color::White];
    ByColor::from_fn(|color| {
        // A point that only a side's own surround is that side's, however thin the network finds it.
        let foreign = cleared.stones(!color) | leaning[!color];
        let held = leaning[color] | (undecided - foreign.flood(undecided));
        let mut claimed = Bitboard::none();
        for part in held.components_at(cleared.stones(color).neighbours()) {
            let behind = part - (cleared.stones(!color) | (open - part)).neighbours();
            for territory in behind.components().filter(|it| it.count() >= SMALLEST_CLAIM) {
                claimed |= territory | (territory.neighbours() & part);
            }
        }
        claimed
    })
}
