use super::handicap::{HandicapError, HandicapMoves, fixed_handicap};
use super::position::{IllegalMove, MAX_MOVES, Position};
use super::rule_set::{KoRule, Rules};
use crate::board::{Bitboard, ByColor, Color, Move, Point, Size};

/// A move that was played, and what it led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub color: Color,
    pub mv: Move,
    pub position: Position,
    captures: ByColor<u32>,
}

/// The half point that goes to whoever passes first, where the rules have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Absent,
    Free,
    TakenBy(Color),
}

impl Button {
    /// What it has added to Black's lead.
    pub fn lead(self) -> f32 {
        match self {
            Self::TakenBy(color) => color.sign() / 2.0,
            Self::Absent | Self::Free => 0.0,
        }
    }

    pub fn after_a_pass_by(self, color: Color) -> Self {
        if self == Self::Free { Self::TakenBy(color) } else { self }
    }
}

/// A game: its terms, its starting position and its moves. Either colour may move at any time,
/// also after two passes.
///
/// ```
/// # use kosumi::*;
/// let mut game = Game::default();
/// for text in ["E5", "C3", "pass"] {
///     game.play(game.to_move(), text.parse()?)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    rules: Rules,
    komi: f64,
    start: Position,
    start_captures: ByColor<u32>,
    first_player: Color,
    placed_handicap: usize,
    turns: Vec<Turn>,
}

impl Default for Game {
    /// The default game: 9×9, komi 6.5, [`Rules::SIMPLE`].
    fn default() -> Self {
        Self::new(Size::NINE, Self::usual_komi(false), Rules::default_for(Size::NINE))
    }
}

impl Game {
    pub const MAX_MOVES: usize = MAX_MOVES;

    /// The komi when nothing gives another. With a handicap it only rules out a draw.
    pub const fn usual_komi(has_handicap: bool) -> f64 {
        if has_handicap { 0.5 } else { 6.5 }
    }

    /// An empty board. `komi` must be finite.
    ///
    /// ```
    /// # use kosumi::*;
    /// let game = Game::new(Size::MAX, 7.5, Rules::CHINESE);
    /// assert_eq!(game.count().to_string(), "W+7.5");
    /// ```
    pub fn new(size: Size, komi: f64, rules: Rules) -> Self {
        Self {
            rules,
            komi,
            start: Position::new(size),
            start_captures: ByColor::default(),
            first_player: Color::Black,
            placed_handicap: 0,
            turns: Vec::new(),
        }
    }

    /// A game with `stones` on the standard points. A handicap of one stone only lowers the komi.
    pub fn with_handicap(
        size: Size,
        komi: Option<f64>,
        stones: usize,
        rules: Rules,
    ) -> Result<Self, HandicapError> {
        let mut game = Self::new(size, komi.unwrap_or(Self::usual_komi(stones > 0)), rules);
        if stones >= 2 {
            let points = fixed_handicap(size, stones).map_err(|_| {
                let most = (2..stones.min(10)).rfind(|&fewer| fixed_handicap(size, fewer).is_ok());
                HandicapError::NoRoom { size, most: most.unwrap_or(1) }
            })?;
            game.place_handicap(&points)?;
        }
        Ok(game)
    }

    /// Whether it starts on an empty board with Black to move, and a komi that makes up for that.
    pub fn is_even(&self) -> bool {
        let first = self.turns.first().map_or(self.first_player, |turn| turn.color);
        let is_plain = !self.start.occupied().any() && self.handicap() == 0;
        is_plain && first == Color::Black && (5.5..=7.5).contains(&self.komi)
    }

    /// The board's size.
    ///
    /// ```
    /// # use kosumi::*;
    /// assert_eq!(Game::default().size(), Size::NINE);
    /// ```
    pub fn size(&self) -> Size {
        self.start.size()
    }

    /// What White adds to the count, apart from any bonus for a handicap.
    ///
    /// ```
    /// assert_eq!(kosumi::Game::default().komi(), 6.5);
    /// ```
    pub fn komi(&self) -> f64 {
        self.komi
    }

    /// `komi` must be finite.
    pub fn set_komi(&mut self, komi: f64) {
        self.komi = komi;
    }

    /// The rules that moves are checked and counted by.
    ///
    /// ```
    /// # use kosumi::*;
    /// assert_eq!(Game::default().rules(), Rules::SIMPLE);
    /// ```
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Changes the rules from here on; the moves so far stand.
    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn position(&self) -> &Position {
        self.turns.last().map_or(&self.start, |turn| &turn.position)
    }

    /// The stone on `point`, if any.
    ///
    /// ```
    /// # use kosumi::*;
    /// # let mut game = Game::default();
    /// game.play(Color::Black, "E5".parse()?)?;
    /// assert_eq!(game.color_at("E5".parse()?), Some(Color::Black));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn color_at(&self, point: Point) -> Option<Color> {
        self.position().color_at(point)
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn last_move(&self) -> Option<Move> {
        self.turns.last().map(|turn| turn.mv)
    }

    /// The opponent of whoever moved last.
    ///
    /// ```
    /// # use kosumi::*;
    /// assert_eq!(Game::default().to_move(), Color::Black);
    /// ```
    pub fn to_move(&self) -> Color {
        self.turns.last().map_or(self.first_player, |turn| !turn.color)
    }

    /// Whether the last two moves were passes, apart from one that took the button.
    ///
    /// ```
    /// # use kosumi::*;
    /// # let mut game = Game::default();
    /// game.play(Color::Black, Move::Pass)?;
    /// game.play(Color::White, Move::Pass)?;
    /// assert!(game.is_over());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_over(&self) -> bool {
        self.ending_passes() == 2
    }

    /// The latest passes in a row that count towards the end, up to two.
    pub fn ending_passes(&self) -> usize {
        let since_button = &self.turns[self.button_turn().map_or(0, |turn| turn + 1)..];
        since_button.iter().rev().take(2).take_while(|turn| turn.mv == Move::Pass).count()
    }

    pub fn button(&self) -> Button {
        match self.button_turn() {
            Some(turn) => Button::TakenBy(self.turns[turn].color),
            None if self.rules.has_button => Button::Free,
            None => Button::Absent,
        }
    }

    fn button_turn(&self) -> Option<usize> {
        self.rules.has_button.then(|| self.turns.iter().position(|it| it.mv == Move::Pass))?
    }

    /// The number of enemy stones that `color` has taken.
    ///
    /// ```
    /// # use kosumi::*;
    /// let game = Game::from_sgf(b"(;SZ[9];B[ba];W[aa];B[ab])")?;
    /// assert_eq!(game.captures(Color::Black), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn captures(&self, color: Color) -> u32 {
        self.turns.last().map_or(self.start_captures, |turn| turn.captures)[color]
    }

    /// Makes `position` the start of the game. Earlier moves can no longer be undone; their
    /// captures and the handicap still count.
    pub fn set_up(&mut self, position: Position, to_move: Color) {
        self.placed_handicap = self.handicap();
        self.start_captures = ByColor::from_fn(|color| self.captures(color));
        self.start = position;
        self.first_player = to_move;
        self.turns.clear();
    }

    /// Starts an empty game from `position`. As in KataGo, black stones alone are a handicap.
    pub fn start_from(&mut self, position: Position) {
        if !position.stones(Color::White).any() {
            // One stone, or a full board, is only a position.
            self.place_handicap(&position.occupied().points().collect::<Vec<_>>()).ok();
        }
        self.set_up(position, self.to_move());
    }

    /// Places Black's handicap stones on an empty board and gives White the move.
    pub fn place_handicap(&mut self, points: &[Point]) -> Result<(), HandicapError> {
        if self.position().occupied().any() {
            return Err(HandicapError::BoardNotEmpty);
        }
        let stones: Bitboard = points.iter().copied().collect();
        if stones.count() != points.len() || (stones - self.start.whole()).any() {
            return Err(HandicapError::BadPoints);
        }
        if !(2..self.size().area()).contains(&points.len()) {
            return Err(HandicapError::StoneCount);
        }
        self.set_up(Position::with_stones(self.size(), stones, Bitboard::none()), Color::White);
        self.placed_handicap = points.len();
        Ok(())
    }

    /// Black's handicap: stones placed as such, or two or more opening moves that White does not
    /// answer with a stone. If White then also moves twice in a row, a position is being set up.
    pub fn handicap(&self) -> usize {
        if self.start.occupied().any() {
            return self.placed_handicap;
        }
        let placing = HandicapMoves::opening(self.turns.iter().map(|turn| (turn.color, turn.mv)));
        if placing.is_handicap() { placing.stones } else { 0 }
    }

    /// The position that a move would lead to, if the rules allow it.
    pub fn preview(&self, color: Color, mv: Move) -> Result<Position, IllegalMove> {
        if self.turns.len() >= Self::MAX_MOVES {
            return Err(IllegalMove::GameTooLong);
        }
        let next = self.position().after(color, mv, self.rules.suicide)?;
        let Move::Place(point) = mv else { return Ok(next) };
        // A position with the button gone is not one that still had it.
        let mut earlier = self.situations().skip(self.button_turn().map_or(0, |turn| turn + 1));
        let repeats = match self.rules.ko {
            KoRule::Simple => false,
            KoRule::Positional => earlier.any(|(seen, _)| seen.same_stones(&next)),
            KoRule::Situational => {
                earlier.any(|(seen, to_move)| to_move != color && seen.same_stones(&next))
            }
        };
        if repeats { Err(IllegalMove::Superko(point)) } else { Ok(next) }
    }

    /// Whether a stone is legal, and brings back no position of the game.
    pub fn makes_new_position(&self, color: Color, point: Point) -> bool {
        self.preview(color, point.into()).is_ok_and(|next| !self.has_seen(&next))
    }

    /// Whether these stones have stood on the board before, or do now.
    pub fn has_seen(&self, position: &Position) -> bool {
        self.situations().any(|(seen, _)| seen.same_stones(position))
    }

    /// Every position so far, oldest first, with the player who was to move in it.
    pub fn situations(&self) -> impl DoubleEndedIterator<Item = (&Position, Color)> {
        let later = self.turns.iter().map(|turn| (&turn.position, !turn.color));
        std::iter::once((&self.start, self.first_player)).chain(later)
    }

    /// Plays a move, or changes nothing and says why not.
    ///
    /// ```
    /// # use kosumi::*;
    /// # let mut game = Game::default();
    /// assert!(game.play(Color::Black, "E5".parse()?).is_ok());
    /// assert!(game.play(Color::White, "E5".parse()?).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        self.preview(color, mv).map(|position| self.push(color, mv, position))
    }

    /// Plays a move that others have accepted. It stands even where our rules would call it a
    /// repetition or the suicide of a group.
    pub fn play_as_recorded(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        self.preview(color, Move::Pass)?;
        let position = self.position().without_ko().after(color, mv, true)?;
        self.push(color, mv, position);
        Ok(())
    }

    fn push(&mut self, color: Color, mv: Move, position: Position) {
        let captures = ByColor::from_fn(|taker| {
            let placed = usize::from(taker != color && mv != Move::Pass);
            let before = self.position().stones(!taker).count() + placed;
            self.captures(taker) + (before - position.stones(!taker).count()) as u32
        });
        self.turns.push(Turn { color, mv, position, captures });
    }

    /// Takes back the last move and returns it.
    ///
    /// ```
    /// # use kosumi::*;
    /// # let mut game = Game::default();
    /// game.play(Color::Black, Move::Pass)?;
    /// assert_eq!(game.undo(), Some((Color::Black, Move::Pass)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<(Color, Move)> {
        self.turns.pop().map(|turn| (turn.color, turn.mv))
    }
}
