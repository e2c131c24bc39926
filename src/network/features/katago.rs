//! What KataGo's networks are shown of a position: its input features of version 7.
//!
//! Those of the encore stay zero, as our games have none.

use super::input::Input;
use crate::board::{Bitboard, ByColor, Color, Move, Point, Symmetry};
use crate::network::game_state::{GameState, parity_shift};
use crate::rules::{Button, Counting, KoRule, Position, Tax};
use crate::tactics::{LadderStyle, Ladders, proven_areas};

pub const PLANES: usize = 22;
pub const GLOBALS: usize = 19;

/// Where each feature, or the first of several, stands among the planes.
mod plane {
    pub const BOARD: usize = 0;
    pub const STONES: usize = 1;
    pub const LIBERTIES: usize = 3;
    pub const KO: usize = 6;
    pub const HISTORY: usize = 9;
    pub const LADDERED: usize = 14;
    pub const LADDER_STARTS: usize = 17;
    pub const AREAS: usize = 18;
}

/// The same among the inputs for the whole board.
mod global {
    pub const PASSES: usize = 0;
    pub const KOMI: usize = 5;
    pub const KO_RULE: usize = 6;
    pub const SUICIDE: usize = 8;
    pub const TERRITORY: usize = 9;
    pub const SEKI_TAX: usize = 10;
    pub const GROUP_TAX: usize = 11;
    pub const PASS_ENDS_PHASE: usize = 14;
    pub const DOUBLINGS: usize = 15;
    pub const BUTTON: usize = 17;
    pub const PARITY: usize = 18;
}

const POINTS_PER_UNIT: f32 = 20.0;

/// With `assumes_suicide`, the areas shown as safe are those that would be if suicide were legal.
pub fn input<const N: usize>(state: &GameState<N>, view: Symmetry, assumes_suicide: bool) -> Input {
    let GameState { position, to_move, repeats, terms, .. } = state;
    let history = shown_history(state);
    let is_legal =
        |point: &Point| position.after(*to_move, (*point).into(), terms.rules.suicide).is_ok();
    let tight = position.empty() - position.empty().neighbours();
    let legal = position.empty() - tight.points().filter(|at| !is_legal(at)).collect() - *repeats;
    Input {
        globals: globals(state, &history).into(),
        komi_on_area: -to_move.sign() * terms.komi_on_area,
        smooth_komi: state.smooth_komi(),
        may_have_no_result: terms.rules.ko == KoRule::Simple
            || terms.rules.counting == Counting::Territory,
        ..Input::new(position.size(), view, &planes(state, &history, assumes_suicide), legal)
    }
}

/// The latest moves, as far back as the players took turns.
///
/// In KataGo's training, two passes under area counting leave dead stones on the board. Where
/// they would come off, the network must not know that a pass ends the game, and is shown none.
fn shown_history<const N: usize>(state: &GameState<N>) -> Vec<Move> {
    let movers = [!state.to_move, state.to_move].into_iter().cycle();
    let in_turn = |(turn, mover): (&Option<(Color, Move)>, Color)| {
        turn.filter(|(color, _)| *color == mover).map(|(_, mv)| mv)
    };
    let history: Vec<Move> = state.history.iter().zip(movers).map_while(in_turn).collect();
    if state.passes > 0 && !may_see_the_end(state) { Vec::new() } else { history }
}

/// Whether the network is told that a pass now ends the game.
fn may_see_the_end<const N: usize>(state: &GameState<N>) -> bool {
    let rules = state.terms.rules;
    let is_in_turn = state.history[0].is_none_or(|(color, _)| color != state.to_move);
    state.passes == 1 && is_in_turn && !(rules.removes_dead && rules.counting == Counting::Area)
}

/// Each side's area. Under a tax, a group with a neutral liberty or a chain in atari has only its
/// stones.
fn shown_areas<const N: usize>(state: &GameState<N>, suicide: bool) -> ByColor<Bitboard<N>> {
    let (position, areas) = (&state.position, proven_areas(&state.position, suicide));
    if state.terms.rules.tax == Tax::None {
        return areas;
    }
    let neutral = position.empty() - areas[Color::Black] - areas[Color::White];
    ByColor::from_fn(|color| {
        let (area, stones) = (areas[color], position.stones(color));
        let in_atari = stones.components().filter(|&it| position.liberties(it).count() == 1);
        let weak = in_atari.fold(neutral.neighbours(), |all, chain| all | chain);
        area - ((weak & area).flood(area) - stones)
    })
}

fn planes<const N: usize>(
    state: &GameState<N>,
    history: &[Move],
    assumes_suicide: bool,
) -> [Bitboard<N>; PLANES] {
    let (position, to_move, rules) = (&state.position, state.to_move, state.terms.rules);
    let mut planes = [Bitboard::none(); PLANES];
    planes[plane::BOARD] = position.whole();
    planes[plane::STONES..][..2]
        .copy_from_slice(&[to_move, !to_move].map(|it| position.stones(it)));
    let mut ladders = Ladders::default();
    for (color, chain) in position.chains() {
        if let count @ 1..=3 = position.liberties(chain).count() {
            planes[plane::LIBERTIES + count - 1] |= chain;
            ladders.read(position, color, chain, LadderStyle::KATAGO);
        }
    }
    planes[plane::KO] = position.ko(to_move) | state.repeats;
    for (back, mv) in history.iter().enumerate() {
        planes[plane::HISTORY + back] = mv.point().into_iter().collect();
    }
    planes[plane::LADDERED] = ladders.stones;
    for (back, earlier) in state.earlier.iter().enumerate() {
        let laddered = |earlier: &Position<N>| Ladders::of(earlier, LadderStyle::KATAGO).stones;
        let later = planes[plane::LADDERED + back];
        planes[plane::LADDERED + back + 1] = history.get(back).map_or(later, |_| laddered(earlier));
    }
    planes[plane::LADDER_STARTS] = ladders.starts[to_move];
    if rules.counting == Counting::Area {
        let areas = shown_areas(state, rules.suicide || assumes_suicide);
        planes[plane::AREAS..][..2].copy_from_slice(&[areas[to_move], areas[!to_move]]);
    }
    planes
}

fn globals<const N: usize>(state: &GameState<N>, history: &[Move]) -> [f32; GLOBALS] {
    let (rules, area) = (state.terms.rules, state.position.size().area());
    let by_territory = rules.counting == Counting::Territory;
    let mut globals = [0.0; GLOBALS];
    for (back, &mv) in history.iter().enumerate() {
        globals[global::PASSES + back] = f32::from(mv == Move::Pass);
    }
    globals[global::PASS_ENDS_PHASE] = f32::from(may_see_the_end(state));

    // KataGo counts territory as area, with each stone costing its player a point.
    let for_stones = if by_territory { state.stone_balance as f32 } else { 0.0 };
    let most = area as f32 + POINTS_PER_UNIT;
    let for_white = state.terms.compensation + for_stones - state.button.lead();
    let komi = (-state.to_move.sign() * for_white).clamp(-most, most);
    globals[global::KOMI] = komi / POINTS_PER_UNIT;
    globals[global::PARITY] = if by_territory { 0.0 } else { parity_shift(komi, area) };

    globals[global::KO_RULE..][..2].copy_from_slice(match rules.ko {
        KoRule::Simple => &[0.0, 0.0],
        KoRule::Positional => &[1.0, 0.5],
        KoRule::Situational => &[1.0, -0.5],
    });
    let doublings = state.to_move.sign() * state.terms.doublings;
    globals[global::DOUBLINGS..][..2]
        .copy_from_slice(&[f32::from(doublings != 0.0), doublings / 2.0]);
    globals[global::SUICIDE] = f32::from(rules.suicide);
    globals[global::TERRITORY] = f32::from(by_territory);
    globals[global::SEKI_TAX] = f32::from(rules.tax != Tax::None);
    globals[global::GROUP_TAX] = f32::from(rules.tax == Tax::All);
    globals[global::BUTTON] = f32::from(state.button == Button::Free);
    globals
}
