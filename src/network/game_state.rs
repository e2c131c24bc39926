//! A position with all that a network may be told about it.

use crate::board::{Bitboard, Color, LARGE, Move, Point};
use crate::rules::{Button, Counting, Game, KoRule, Position, Rules};

/// The moves before a position that a network may see.
pub const HISTORY: usize = 5;

/// What stays the same throughout one search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scoring {
    pub rules: Rules,
    /// All that White adds to the count, but for the button.
    pub compensation: f32,
    /// How much more area than White Black needs for a draw.
    pub komi_on_area: f32,
    /// How many doublings of search Black is taken to have over White.
    pub doublings: f32,
}

#[derive(Clone, Copy)]
pub struct GameState<const N: usize = LARGE> {
    pub position: Position<N>,
    pub to_move: Color,
    /// The latest first.
    pub history: [Option<(Color, Move)>; HISTORY],
    /// The positions one and two moves ago.
    pub earlier: [Position<N>; 2],
    /// The moves that superko forbids, as far as they are known.
    pub repeats: Bitboard<N>,
    /// The stones that Black has put on the board in the whole game, less White's.
    pub stone_balance: i32,
    /// The latest passes in a row that count towards the end, up to two.
    pub passes: u8,
    pub button: Button,
    pub terms: Scoring,
}

impl<const N: usize> GameState<N> {
    pub fn of(game: &Game, to_move: Color) -> Self {
        let (position, rules) = (game.position(), game.rules());
        let mut turns = game.turns().iter().rev().map(|turn| (turn.color, turn.mv));
        let earlier = |back| game.situations().rev().nth(back).map_or(position, |(then, _)| then);
        let is_repeat = |point: &Point| {
            position.after(to_move, (*point).into(), rules.suicide).is_ok()
                && game.preview(to_move, (*point).into()).is_err()
        };
        let has_superko = rules.ko != KoRule::Simple;
        Self {
            position: position.convert(),
            to_move,
            history: std::array::from_fn(|_| turns.next()),
            earlier: [earlier(1).convert(), earlier(2).convert()],
            repeats: position.empty().points().filter(|at| has_superko && is_repeat(at)).collect(),
            stone_balance: game.stone_balance(),
            passes: game.ending_passes() as u8,
            button: game.button(),
            terms: Scoring {
                rules,
                compensation: game.compensation().clamp(-1e9, 1e9) as f32,
                komi_on_area: game.komi_on_area(to_move),
                doublings: 0.0,
            },
        }
    }

    /// With the player to move taken to have this many doublings of search over the other.
    pub fn with_doublings(mut self, doublings: f32) -> Self {
        self.terms.doublings = self.to_move.sign() * doublings + 0.0;
        self
    }

    /// The same position, as if it had been set up. A pass may still end the game.
    pub fn without_history(self) -> Self {
        Self { history: [None; HISTORY], earlier: [self.position; 2], ..self }
    }

    /// With the latest passes forgotten, so that another does not end the game.
    pub fn without_passes(self) -> Self {
        if self.passes == 0 { self } else { Self { passes: 0, ..self.without_history() } }
    }

    /// The count of passes once `mv` is played.
    fn passes_after(&self, mv: Move) -> u8 {
        if mv == Move::Pass && self.button != Button::Free { (self.passes + 1).min(2) } else { 0 }
    }

    /// Plays a move that is known to be legal.
    #[inline]
    pub fn advance(&mut self, mv: Move) {
        let next = self.position.after(self.to_move, mv, false);
        debug_assert!(next.is_ok(), "an illegal move: {next:?}");
        self.earlier = [self.position, self.earlier[0]];
        self.position = next.unwrap_or(self.position);
        self.history.rotate_right(1);
        self.history[0] = Some((self.to_move, mv));
        self.repeats = Bitboard::none();
        self.stone_balance += if mv == Move::Pass { 0 } else { self.to_move.sign() as i32 };
        self.passes = self.passes_after(mv);
        if mv == Move::Pass {
            self.button = self.button.after_a_pass_by(self.to_move);
        }
        self.to_move = !self.to_move;
    }

    /// The point of the last move, then that of the one before.
    pub fn recent(&self) -> [Option<Point>; 2] {
        [0, 1].map(|back| self.history[back].and_then(|(_, mv)| mv.point()))
    }

    /// What the mover's margin in area is to be raised by, to tell how safe a win is.
    pub fn smooth_komi(&self) -> f32 {
        let Scoring { rules, komi_on_area: komi, .. } = self.terms;
        let shift = match rules.counting {
            Counting::Area if !rules.has_button => parity_shift(komi, self.position.size().area()),
            Counting::Area | Counting::Territory => 0.0,
        };
        -self.to_move.sign() * (komi + shift)
    }
}

/// By area, results nearly always come two points apart. So on 9×9 a komi of 5.5 or 6.5 is worth 6,
/// and this is what it differs from that by.
pub fn parity_shift(komi: f32, area: usize) -> f32 {
    let above_draw = komi - (area % 2) as f32;
    ((above_draw - 0.5).rem_euclid(2.0) - 1.0).abs() - 0.5
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::rules::diagram::mv;

    #[test]
    fn a_komi_is_worth_the_middle_of_those_that_give_the_same_results() {
        let smoothed = |area| [5.5, 6.5, 7.0, 7.5].map(|komi| komi + parity_shift(komi, area));
        assert_eq!(smoothed(81), [6.0, 6.0, 7.0, 8.0]);
        assert_eq!(smoothed(64), [5.0, 7.0, 7.0, 7.0]);
    }

    #[test]
    fn advancing_a_state_is_the_same_as_asking_later() {
        let mut game = Game::new(Size::NINE, 6.5, Rules::JAPANESE);
        let mut state = GameState::<LARGE>::of(&game, Color::Black);
        for text in ["A2", "A1", "B1", "pass", "E5", "C3", "D4"] {
            game.play(game.to_move(), mv(text)).unwrap();
            state.advance(mv(text));
        }
        let later = GameState::<LARGE>::of(&game, Color::White);
        assert_eq!((state.position, state.earlier), (later.position, later.earlier));
        assert_eq!((state.history, state.to_move), (later.history, later.to_move));
        assert_eq!((state.stone_balance, later.stone_balance), (2, 2));
    }
}
