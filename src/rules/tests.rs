use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::diagram::{at, diagram, mv, points};
use super::reference::Reference;
use super::*;
use crate::board::Color::{Black, White};
use crate::board::{ByColor, Color, Move, Size, with_geometry};

/// Plays random moves, legal or not and some out of turn, with undos between them.
fn agrees_with_the_reference(size: Size, rules: Rules, seed: u64) -> Vec<IllegalMove> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut game = Game::new(size, 6.5, rules);
    let (mut references, mut refusals) = (vec![Reference::new(size, rules)], Vec::new());
    for _ in 0..size.area() * 2 + 100 {
        if rng.random_bool(0.03) {
            assert_eq!(game.undo().is_some(), references.len() > 1);
            references.truncate((references.len() - 1).max(1));
        } else {
            let color = if rng.random_bool(0.05) { !game.to_move() } else { game.to_move() };
            let choices = if rng.random_bool(0.1) {
                game.position().whole()
            } else {
                game.position().empty()
            };
            let point = choices.points().choose(&mut rng).filter(|_| rng.random_bool(0.96));
            let mv = point.map_or(Move::Pass, Move::Place);
            let mut reference = references.last().unwrap().clone();
            let before = *game.position();
            let played = game.play(color, mv);
            assert_eq!(played, reference.play(color, mv), "{color} {mv}, size {size}, seed {seed}");
            match played {
                Ok(()) => references.push(reference),
                Err(refusal) => refusals.push(refusal),
            }
            with_geometry!(size, N => {
                let fast = before.convert::<N>().after(color, mv, rules.suicide);
                assert_eq!(fast.map(|next| next.convert()), before.after(color, mv, rules.suicide));
            });
        }
        let reference = references.last().unwrap();
        assert!(size.points().all(|point| game.color_at(point) == reference.at(point)));
        assert_eq!(ByColor::from_fn(|color| game.captures(color)), reference.captures);
        if size <= Size::NINE || game.turns().len() > size.area() {
            assert_eq!(game.count().points, ByColor::from_fn(|color| reference.area(color)));
        }
    }
    refusals
}

#[test]
fn the_home_game_agrees_with_the_reference_on_every_size() {
    let mut refusals = Vec::new();
    for side in 2..=19 {
        for seed in 0..if side <= 9 { 20 } else { 1 } {
            refusals.extend(agrees_with_the_reference(
                Size::new(side).unwrap(),
                Rules::SIMPLE,
                seed,
            ));
        }
    }
    assert!(refusals.iter().any(|refusal| matches!(refusal, IllegalMove::Ko(_))));
    assert!(refusals.iter().any(|refusal| matches!(refusal, IllegalMove::Suicide(_))));
}

#[test]
fn superko_and_suicide_agree_with_the_reference() {
    for rules in [Rules::TROMP_TAYLOR, Rules::AGA, Rules::NEW_ZEALAND, Rules::CHINESE_KGS] {
        let games =
            (2..=5).flat_map(|side| (0..30).map(move |seed| (Size::new(side).unwrap(), seed)));
        let refusals: Vec<_> =
            games.flat_map(|(size, seed)| agrees_with_the_reference(size, rules, seed)).collect();
        assert!(refusals.iter().any(|refusal| matches!(refusal, IllegalMove::Superko(_))));
    }
}

#[test]
fn a_ko_cannot_be_retaken_until_another_move_is_played() {
    let mut game = diagram(
        "4 . X O .
         3 X O . O
         2 . X O .
         1 . . . .",
    );
    game.play(Black, mv("C3")).unwrap();
    assert_eq!(game.play(White, mv("B3")), Err(IllegalMove::Ko(at("B3"))));
    game.play(White, Move::Pass).unwrap();
    assert_eq!(game.play(White, mv("B3")), Ok(()));
}

#[test]
fn a_score_prints_with_the_decimals_of_its_komi() {
    let mut game = Game::default();
    assert_eq!(game.count().to_string(), "W+6.5");
    game.play(Black, mv("E5")).unwrap();
    for (komi, score) in [(81.0, "0"), (6.1, "B+74.9"), (-3.0, "B+84"), (81.25, "W+0.25")] {
        game.set_komi(komi);
        assert_eq!(game.count().to_string(), score);
    }
}

#[test]
fn territory_counts_prisoners_but_not_eyes_in_seki() {
    let mut game = diagram(
        "5 . X . O .
         4 . X . O .
         3 O X . O .
         2 . X . O .
         1 . X . O .",
    );
    game.set_rules(Rules::JAPANESE);
    let dead = points("A3");
    assert_eq!(game.score(Status { dead, ..Status::default() }).points, ByColor([6, 5]));
    let seki = points("D1 D2 D3 D4 D5");
    assert_eq!(game.score(Status { dead, seki, ..Status::default() }).points, ByColor([6, 0]));
}

#[test]
fn each_rule_set_has_its_bonus_for_a_handicap_however_it_was_sent() {
    let stones = fixed_handicap(Size::NINE, 3).unwrap();
    for (rules, bonus) in
        [(Rules::CHINESE, 3.0), (Rules::AGA, 2.0), (Rules::JAPANESE, 0.0), (Rules::SIMPLE, 0.0)]
    {
        let (mut placed, mut played) =
            (Game::new(Size::NINE, 0.5, rules), Game::new(Size::NINE, 0.5, rules));
        placed.place_handicap(&stones).unwrap();
        stones.iter().for_each(|&stone| played.play(Black, stone.into()).unwrap());
        assert_eq!([placed.compensation(), played.compensation()], [0.5 + bonus; 2]);
        assert_eq!((placed.to_move(), placed.undo()), (White, None));
    }
}

#[test]
fn fixed_handicap_follows_the_protocol() {
    let stones = |side, count| {
        fixed_handicap(Size::new(side).unwrap(), count).map(|all| all.into_iter().collect())
    };
    assert_eq!(stones(19, 3), Ok(points("D4 Q16 D16")));
    assert_eq!(stones(19, 7), Ok(points("D4 Q16 D16 Q4 D10 Q10 K10")));
    assert_eq!(stones(9, 8), Ok(points("C3 G7 C7 G3 C5 G5 E3 E7")));
    for (side, count) in [(6, 2), (7, 5), (12, 5), (19, 10), (19, 1)] {
        assert_eq!(stones(side, count), Err(HandicapError::StoneCount));
    }
}

#[test]
fn a_game_past_the_limit_refuses_more_moves() {
    let mut game = Game::default();
    let pass = |game: &mut Game, color: Color| game.play(color, Move::Pass);
    (0..Game::MAX_MOVES).for_each(|_| pass(&mut game, Black).unwrap());
    assert_eq!(pass(&mut game, White), Err(IllegalMove::GameTooLong));
}

#[test]
fn opening_moves_are_a_handicap_unless_they_set_up_a_position() {
    for (moves, handicap) in [
        ("bC3 wpass bG7 wpass bC7 wG3", 3),
        ("bC3 bG7 bC7 wG3 bE5 wE3 wE2", 3),
        ("bC3 bC7 bC5 wG3 wG7 wG5", 0),
        ("bC3 bC7 wpass wG7", 0),
        ("bC3 wG3 bC7 bC5", 0),
        ("bC3 wpass bpass", 0),
        ("bC3 wpass bC7 wG3 bpass wG7", 0),
        ("bA3 bB3 bC3 bD3 bE3 bF3 bG3 bH3 bJ3 bA7 bB7 wG7 bC7", 11),
    ] {
        let mut game = Game::default();
        for (color, mv) in moves.split(' ').map(|turn| turn.split_at(1)) {
            game.play(color.parse().unwrap(), mv.parse().unwrap()).unwrap();
        }
        assert_eq!(game.handicap(), handicap, "{moves}");
    }
}

#[test]
fn a_rectangle_has_edges_captures_and_a_count_of_its_own() {
    let mut game = diagram(
        ". X O . O X
         . X O . . .",
    );
    assert_eq!(game.size(), Size::rectangle(6, 2).unwrap());
    assert_eq!(game.play(White, at("A3").into()), Err(IllegalMove::OffBoard(at("A3"))));
    game.play(White, at("F1").into()).unwrap();
    assert_eq!((game.captures(White), game.count().points.0), (1, [4, 8]));
}
