//! What a move looks like before any playout: a handful of features whose learned weights add up
//! to the logarithm of its prior.

use crate::board::{Bitboard, Color, Move, Point};
use crate::playout::{AROUND, CATALOGUE, Rows, Start};
use crate::rules::{Game, Position};
use crate::tactics::{is_caught, is_doomed_in_atari};

/// A position with what led to it.
#[derive(Clone, Copy)]
pub struct Situation<const N: usize> {
    pub position: Position<N>,
    pub to_move: Color,
    /// The last move, then the one before it.
    pub recent: [Option<Point>; 2],
}

impl<const N: usize> Situation<N> {
    pub fn of(game: &Game, to_move: Color) -> Self {
        let mut recent = game.turns().iter().rev().map(|turn| turn.mv.point());
        let recent = [recent.next().flatten(), recent.next().flatten()];
        Self { position: game.position().convert(), to_move, recent }
    }

    /// The same in another geometry, which must be large enough.
    pub fn convert<const M: usize>(&self) -> Situation<M> {
        Situation { position: self.position.convert(), to_move: self.to_move, recent: self.recent }
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub fn advance(&mut self, mv: Move) {
        let next = self.position.after(self.to_move, mv, false);
        debug_assert!(next.is_ok(), "the tree holds an illegal move: {next:?}");
        self.position = next.unwrap_or(self.position);
        self.to_move = !self.to_move;
        self.recent = [mv.point(), self.recent[0]];
    }
}

/// How many values each feature has, but for the two pattern features, which come last.
const SIZES: [usize; 11] =
    [16, 16, 3 * 25, 4 * 8, 4 * 3, 5 * 3, 5 * 4 * 3, 5 * 3 * 5, 5 * 5, 3 * 81, 3 * 36];
pub const FEATURES: usize = SIZES.len() + 2;
const FIRST_SHAPE: usize = {
    let (mut sum, mut i) = (0, 0);
    while i < SIZES.len() {
        sum += SIZES[i];
        i += 1;
    }
    sum
};

/// The 5×5 window's four points straight out, eight a knight's move away, and eight inner ones.
const RINGS: [u32; 3] = [
    0b00100_00000_10001_00000_00100,
    0b01010_10001_00000_10001_01010,
    0b00000_01110_01010_01110_00000,
];

/// One weight for each value of each feature.
#[derive(Clone, Debug, PartialEq)]
pub struct PriorWeights(pub Vec<f32>);

impl PriorWeights {
    /// Weights that like every move the same.
    pub fn untrained() -> Self {
        Self(vec![0.0; FIRST_SHAPE + CATALOGUE.shapes + CATALOGUE.replies + 1])
    }

    /// The weights of the shapes, and after them those of the replies.
    pub fn patterns(&self) -> &[f32] {
        &self.0[FIRST_SHAPE..self.0.len() - 1]
    }

    #[inline]
    pub fn logit(&self, features: &[u16; FEATURES]) -> f32 {
        features.iter().map(|&feature| self.0[usize::from(feature)]).sum()
    }
}

/// What a stone on one point would touch.
#[derive(Clone, Copy)]
struct Contact<const N: usize> {
    /// The liberties of the own chains beside it.
    liberties: Bitboard<N>,
    own_stones: u16,
    own_chains: u8,
    enemy_chains: u8,
    /// The fewest liberties of an own chain, and of an enemy chain, beside it; at most 4, and 0
    /// for no chain.
    fewest: [u8; 2],
    captured: u16,
    /// The stones in atari that capturing here sets free.
    frees: bool,
    /// The stones of enemy chains that it puts in atari.
    threatened: u16,
}

impl<const N: usize> Situation<N> {
    /// Calls `each` with every move worth a look and its features.
    #[inline(always)]
    pub fn describe_moves(&self, mut each: impl FnMut(Point, [u16; FEATURES])) {
        let (position, color) = (&self.position, self.to_move);
        let start = Start::new(position, color);
        let (size, rows) = (position.size(), Rows::new(position, color));
        let contacts = self.contacts(start.in_atari() & position.stones(color));
        let phase = (position.occupied().count() * 8 / size.area()).div_ceil(2).min(2);
        let catalogue = &*CATALOGUE;
        for point in start.sensible_moves().points() {
            let stone = Bitboard::single(point);
            let contact = &contacts[Bitboard::<N>::location(point)];
            let [own_fewest, enemy_fewest] = contact.fewest.map(usize::from);
            let liberties = ((contact.liberties | position.liberties(stone)) - stone).count()
                + usize::from(contact.captured.min(2));
            let bucket = |stones: u16| [0, 1, 2, 2, 3][usize::from(stones).min(4)];

            let capture = bucket(contact.captured) * 8
                + usize::from(contact.frees) * 4
                + usize::from(contact.captured > 0 && own_fewest == 0 && liberties == 1) * 2
                + usize::from(contact.captured > 0 && enemy_fewest == 1 && own_fewest == 1);
            let after = || position.after(color, point.into(), false);
            let escape = match own_fewest == 1 {
                true if liberties == 2
                    && after().is_ok_and(|next| is_caught(&next, color, point)) =>
                {
                    1
                }
                true if liberties > 1 => 2,
                _ => 0,
            };
            let atari = match contact.threatened {
                0 => 0,
                _ if liberties > 1
                    && after().is_ok_and(|next| wins_ladder(&next, !color, stone)) =>
                {
                    1
                }
                _ => 2,
            };
            let lines = [(point.column(), size.width()), (point.row(), size.height())]
                .map(|(at, length)| at.min(length - 1 - at).min(4));
            let (line, other_line) = (lines[0].min(lines[1]), lines[0].max(lines[1]));
            let [jumps, knights, inner] = rows.stones_around(point, RINGS);
            let pair = |[own, enemy]: [usize; 2]| own.min(2) * 3 + enemy.min(2);
            let room = liberties.clamp(1, 5) - 1;

            let values = [
                distance(self.recent[0], point),
                distance(self.recent[1], point),
                phase * 25 + line * 5 + other_line,
                capture,
                bucket(contact.own_stones) * 3 + escape,
                (bucket(contact.threatened) + usize::from(atari > 0 && liberties == 1)) * 3 + atari,
                (room * 4 + bucket(contact.own_stones)) * 3
                    + usize::from(contact.own_chains.clamp(1, 3))
                    - 1,
                (enemy_fewest * 3 + usize::from(contact.enemy_chains.min(2))) * 5 + room,
                own_fewest * 5 + room,
                line.min(2) * 81 + pair(jumps) * 9 + pair(knights),
                line.min(2) * 36
                    + (usize::from(inner[0] > 0) * 2 + usize::from(inner[1] > 0)) * 9
                    + pair([jumps[0] + knights[0], jumps[1] + knights[1]]),
            ];
            let (mut features, mut first) = ([0; FEATURES], 0);
            for i in 0..SIZES.len() {
                debug_assert!(values[i] < SIZES[i], "feature {i}");
                features[i] = (first + values[i]) as u16;
                first += SIZES[i];
            }
            let entry = catalogue.entry(rows.pattern(point));
            let reply = self.recent[0].and_then(|last| entry.replies[direction(last, point)?]);
            features[FEATURES - 2] = FIRST_SHAPE as u16 + entry.shape;
            features[FEATURES - 1] =
                (FIRST_SHAPE + catalogue.shapes) as u16 + reply.unwrap_or(catalogue.replies as u16);
            each(point, features);
        }
    }

    /// A contact for each location.
    #[inline(always)]
    fn contacts(&self, own_in_atari: Bitboard<N>) -> Vec<Contact<N>> {
        let untouched = Contact {
            liberties: Bitboard::none(),
            own_stones: 0,
            own_chains: 0,
            enemy_chains: 0,
            fewest: [0; 2],
            captured: 0,
            frees: false,
            threatened: 0,
        };
        let mut contacts = vec![untouched; self.position.size().height() * Bitboard::<N>::STRIDE];
        for (color, chain) in self.position.chains() {
            let liberties = self.position.liberties(chain);
            let (count, stones) = (liberties.count().min(4) as u8, chain.count() as u16);
            for point in liberties.points() {
                let contact = &mut contacts[Bitboard::<N>::location(point)];
                let fewest = &mut contact.fewest[usize::from(color != self.to_move)];
                *fewest = if *fewest == 0 { count } else { count.min(*fewest) };
                if color == self.to_move {
                    contact.liberties |= liberties;
                    contact.own_stones += stones;
                    contact.own_chains += 1;
                    continue;
                }
                contact.enemy_chains += 1;
                if count == 1 {
                    contact.captured += stones;
                    contact.frees |= (chain.neighbours() & own_in_atari).any();
                } else if count == 2 {
                    contact.threatened += stones;
                }
            }
        }
        contacts
    }
}

/// Whether a chain of `victim` that `stone` has just put in atari cannot get away.
fn wins_ladder<const N: usize>(position: &Position<N>, victim: Color, stone: Bitboard<N>) -> bool {
    position.stones(victim).components_at(stone.neighbours()).any(|chain| {
        position.liberties(chain).count() == 1
            && chain.first().is_some_and(|point| is_doomed_in_atari(position, victim, point))
    })
}

/// A roughly round measure from 2 to 15, or 0 from nowhere.
#[inline]
fn distance(from: Option<Point>, to: Point) -> usize {
    from.map_or(0, |from| {
        let (x, y) = (from.column().abs_diff(to.column()), from.row().abs_diff(to.row()));
        (x + y + x.max(y)).min(15)
    })
}

/// The place in [`AROUND`] of the step between two points, if they are that close.
#[inline]
fn direction(from: Point, to: Point) -> Option<usize> {
    let step = |from: usize, to: usize| to as isize - from as isize;
    let (x, y) = (step(from.column(), to.column()), step(from.row(), to.row()));
    if x.abs() > 1 || y.abs() > 1 { None } else { AROUND.iter().position(|&known| known == (x, y)) }
}
