//! What a run's simulations add up to at the root, beside the values that the tree keeps.

use crate::board::{Bitboard, ByColor, Color, Size, WORD_BITS};
use crate::network::service::OWNED;

/// What a simulation found at its leaf.
pub trait Finding<const N: usize> {
    fn add_to(&self, ownership: &mut OwnershipSums<N>);
}

pub struct Totals<const N: usize> {
    pub ownership: OwnershipSums<N>,
    /// By location, or empty if that is not wanted.
    ownership_by_move: Vec<Option<Box<OwnershipSums<N>>>>,
    pub playouts: u64,
}

impl<const N: usize> Totals<N> {
    pub fn new(locations: usize, with_ownership_by_move: bool) -> Self {
        Self {
            ownership: OwnershipSums::new(),
            ownership_by_move: vec![None; if with_ownership_by_move { locations } else { 0 }],
            playouts: 0,
        }
    }

    /// Adds a simulation that began with the move at `location`.
    #[inline(always)]
    pub fn add(&mut self, location: u16, finding: &impl Finding<N>) {
        self.playouts += 1;
        finding.add_to(&mut self.ownership);
        if let Some(own) = self.ownership_by_move.get_mut(usize::from(location)) {
            finding.add_to(own.get_or_insert_with(|| Box::new(OwnershipSums::new())));
        }
    }

    /// If that was wanted. A move with no simulation of its own has the ownership of all.
    pub fn ownership_after(&self, location: u16) -> Option<&OwnershipSums<N>> {
        let own = self.ownership_by_move.get(usize::from(location))?;
        Some(own.as_deref().unwrap_or(&self.ownership))
    }
}

/// Who has ended up with each point. It stops counting before its sums overflow.
#[derive(Clone)]
pub struct OwnershipSums<const N: usize> {
    /// For each bit of a bitboard, Black's share less White's.
    sums: [[i32; 64]; N],
    /// The same for the predicted shares' squares. A playout's share is always whole.
    squares: Option<[[f32; 64]; N]>,
    /// The sum of a point that was always Black's.
    total: i32,
}

impl<const N: usize> OwnershipSums<N> {
    fn new() -> Self {
        Self { sums: [[0; 64]; N], squares: None, total: 0 }
    }

    #[inline(always)]
    pub fn add_areas(&mut self, areas: &ByColor<Bitboard<N>>) {
        let Some(total) = self.total.checked_add(1) else { return };
        self.total = total;
        for (word, sums) in self.sums.iter_mut().enumerate() {
            for (half, sums) in sums.chunks_exact_mut(32).enumerate() {
                let bits = |color| (areas[color].0[word] >> (32 * half)) as u32;
                let (black, white) = (bits(Color::Black), bits(Color::White));
                for (bit, sum) in sums.iter_mut().enumerate() {
                    *sum += (black >> bit & 1) as i32 - (white >> bit & 1) as i32;
                }
            }
        }
    }

    /// `shares` has one for each location, up to [`OWNED`] for `color`.
    pub fn add_prediction(&mut self, color: Color, shares: &[i8]) {
        let Some(total) = self.total.checked_add(OWNED.into()) else { return };
        self.total = total;
        let words = self.sums.iter_mut().zip(self.squares.get_or_insert([[0.0; 64]; N]));
        for ((sums, squares), shares) in words.zip(shares.chunks(WORD_BITS)) {
            for ((sum, square), &share) in sums.iter_mut().zip(squares).zip(shares) {
                *sum += if color == Color::Black { i32::from(share) } else { -i32::from(share) };
                *square += f32::from(share) * f32::from(share);
            }
        }
    }

    /// Each point's mean from -1 to 1 for `color`, and its standard deviation, in reading order.
    pub fn for_player(&self, color: Color, size: Size) -> (Vec<f32>, Vec<f32>) {
        let total = self.total.max(1) as f32;
        let at = |point| {
            let location = Bitboard::<N>::location(point);
            let (word, bit) = (location / WORD_BITS, location % WORD_BITS);
            let mean = self.sums[word][bit] as f32 / total;
            let square =
                self.squares.as_ref().map_or(1.0, |it| it[word][bit] / total / f32::from(OWNED));
            (color.sign() * mean + 0.0, (square - mean * mean).max(0.0).sqrt())
        };
        size.points().map(at).unzip()
    }
}
