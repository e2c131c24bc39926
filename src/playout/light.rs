//! The benchmark's policy: uniformly random over the legal moves that fill no own eye.

use super::board::Boards;
use super::lane_loop::{FREE, Policy, Step};
use super::simd::Vector;
use crate::board::Bitboard;

pub struct Light;

impl<const N: usize> Policy<N> for Light {
    type Memory<V: Vector> = ();

    fn blank<V: Vector>() {}

    fn restart<V: Vector>((): &mut (), _mask: V) {}

    #[inline(always)]
    fn step<V: Vector>(
        &mut self,
        (): &mut (),
        boards: &mut Boards<N, V>,
        edge: Bitboard<N, V>,
        forced: V,
        random: V,
    ) -> Step<N, V> {
        let drawn = (boards.legal() - boards.eyes(edge)).random_location(random);
        let preview = boards.preview(forced.is(FREE).select(drawn, forced));
        let moved = V::splat(!0);
        boards.play(moved, &preview);
        Step { moved, stone: preview.stone }
    }
}
