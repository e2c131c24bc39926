//! What each side must achieve, and who has the ko threats.

use super::arena::{Arena, Board};
use crate::board::{Bitboard, Color, Move};
use crate::life::fate::Fate;

/// A game with one winner. The challenger must kill the group, or give it two eyes. The other side
/// wins if that never happens, as when play goes round in a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contest {
    pub mover: Color,
    pub challenger: Color,
    /// Who has threats without end, and so may retake any ko at once.
    pub ko_master: Option<Color>,
    /// Who may do so once, and keeps that ko for a turn even against a master.
    pub has_one_ko: Option<Color>,
}

impl Contest {
    /// The one that `first` wins if the group's fate can be made `fate`, or better. There is none
    /// for the worst.
    pub fn for_fate(fate: Fate, first: Color, owner: Color) -> Option<Self> {
        let needs_two_eyes = fate == if first == owner { Fate::Lives } else { Fate::Seki };
        (!fate.is_a_failure(first, owner)).then_some(Self {
            mover: first,
            challenger: if needs_two_eyes { owner } else { !owner },
            ko_master: Some(if fate == Fate::ApproachKo { first } else { !first }),
            has_one_ko: (fate == Fate::Ko).then_some(first),
        })
    }

    /// The attacker must kill, though the owner wins every ko.
    pub fn to_kill_outright(first: Color, owner: Color) -> Self {
        Self { ko_master: Some(owner), ..Self::to_kill_without_threats(first, owner) }
    }

    /// As at the end of a game.
    pub fn to_kill_without_threats(first: Color, owner: Color) -> Self {
        Self { mover: first, challenger: !owner, ko_master: None, has_one_ko: None }
    }

    fn has_threats(self, color: Color) -> bool {
        self.ko_master == Some(color) || self.has_one_ko == Some(color)
    }
}

#[derive(Clone, Copy)]
pub struct State<const N: usize> {
    pub board: Board<N>,
    pub contest: Contest,
}

impl<const N: usize> State<N> {
    #[inline]
    pub fn key(&self) -> u64 {
        let Contest { mover, challenger, ko_master, has_one_ko } = self.contest;
        let digit = |color: Option<Color>| color.map_or(2, |it| it as u64);
        let terms = mover as u64 + 2 * challenger as u64 + 4 * digit(ko_master);
        let mix = |hash: u64, word: u64| {
            let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        };
        let [black, white] = self.board.stones.0;
        // No point has both colours, so that can stand for the ko.
        let words = (black | self.board.ko).0.into_iter().chain((white | self.board.ko).0);
        mix(words.fold(mix(0, terms + 16 * digit(has_one_ko)), mix), 0)
    }

    /// Otherwise the other side would pass too, and nothing would have changed.
    pub fn may_gain_by_passing(&self, owner: Color) -> bool {
        let Contest { mover, challenger, .. } = self.contest;
        mover != challenger || self.board.ko.any() || self.contest.has_threats(owner)
    }

    /// An owner who can only wait gives the attacker time to remove all ko threats. So a bent four
    /// in the corner is dead.
    #[inline]
    pub fn after(&self, mv: Move, arena: &Arena<N>) -> Option<Self> {
        let (mover, mut contest) = (self.contest.mover, self.contest);
        contest.mover = !mover;
        let Move::Place(point) = mv else {
            if mover == arena.owner {
                contest.ko_master.take_if(|it| *it == mover);
                contest.has_one_ko.take_if(|it| *it == mover);
            }
            return Some(Self { board: Board { ko: Bitboard::none(), ..self.board }, contest });
        };
        let mut board = arena.after(&self.board, mover, point)?;
        if self.board.ko.contains(point) {
            contest.has_one_ko.take_if(|it| *it == mover)?;
        } else if contest.ko_master == Some(!mover) {
            board.ko = Bitboard::none();
        }
        Some(Self { board, contest })
    }
}
