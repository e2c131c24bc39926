use super::*;
use crate::board::Color::{Black, White};
use crate::board::{Bitboard, Size};
use crate::rules::diagram::{diagram, points};
use crate::rules::{Rules, fixed_handicap};

const PASS: Action = Action::Play(Move::Pass);

/// Black has 41 points and White 40, once A8 and J8 are taken.
const FINISHED: &str = "
    9 . . . X O . . . .
    8 O . X X O O O . X
    7 . . . X O . . . .
    6 . X . X O O . O .
    5 . X X X X O O O .
    4 . . . . X O . . .
    3 . X X . X O . O .
    2 . . . X X O O . .
    1 . . . . X O . . .";

/// The two lower groups have an eye each, and whoever fills D1 is captured.
const SEKI: &str = "
    7 . X . X O . O
    6 X X X X O O .
    5 X X X X O O O
    4 X X X X O O O
    3 O O O O X X X
    2 O O O O X X X
    1 . O O . X X .";

fn engine(game: Game, playouts: u64, seed: u64) -> Engine {
    let (playouts, seed, threads) = (Some(playouts), Some(seed), Some(1));
    Engine::new(game, Settings { playouts, seed, threads, ..Settings::default() })
}

/// Easy, Medium, and short searches that are treated as Hard's and Max's are. None resigns.
fn every_level(game: &Game) -> [Engine; 4] {
    Level::ALL.map(|level| {
        let playouts = match level {
            Level::Easy | Level::Medium => None,
            Level::Hard => Some(5000),
            Level::Max => Some(400),
        };
        let mut engine = engine(game.clone(), 1, 1);
        engine.settings = Settings { level, playouts, resign: Some(0.0), ..engine.settings };
        engine
    })
}

fn game_of(text: &str, komi: f64, rules: Rules) -> Game {
    let mut game = diagram(text);
    game.set_komi(komi);
    game.set_rules(rules);
    game
}

fn take_turn(engine: &mut Engine, color: Color, purpose: Purpose) -> Move {
    let Action::Play(mv) = engine.decide(color, purpose, &[], &mut ()).action else {
        panic!("{color} resigned")
    };
    engine.game.play(color, mv).unwrap();
    mv
}

/// The stones that `color` plays before it passes, against a side that only passes.
fn against_passes(engine: &mut Engine, color: Color, purpose: Purpose) -> Bitboard {
    let mut played = Bitboard::none();
    loop {
        engine.game.play(!color, Move::Pass).unwrap();
        match take_turn(engine, color, purpose) {
            Move::Place(point) => played |= Bitboard::single(point),
            Move::Pass => return played,
        }
    }
}

fn status(text: &str) -> Status {
    let by_both = engine(diagram(text), 1, 1).life_and_death();
    for evaluator in [Evaluator::Playouts, Evaluator::Network] {
        let mut engine = engine(diagram(text), 1, 1);
        engine.settings.evaluator = Some(evaluator);
        assert_eq!(engine.life_and_death(), by_both, "{evaluator:?}");
    }
    by_both
}

#[test]
fn every_level_captures_the_dead_stones_and_plays_nothing_else() {
    for (color, komi, liberties) in [(Black, 0.5, "A9 B8 A7"), (White, 6.5, "J9 H8 J7")] {
        for mut engine in every_level(&game_of(FINISHED, komi, Rules::SIMPLE)) {
            let level = engine.settings.level;
            assert_eq!(
                against_passes(&mut engine, color, Purpose::Turn),
                points(liberties),
                "{level:?}"
            );
            assert_eq!(engine.final_score().winner(), Some(color));
        }
    }
}

#[test]
fn two_engines_finish_with_the_full_score_under_every_rule_set() {
    for name in ["simple", "tromp-taylor", "chinese", "aga", "new-zealand", "japanese"] {
        let rules: Rules = name.parse().unwrap();
        let [.., hard, max] = every_level(&game_of(FINISHED, 0.5, rules));
        for mut engine in [hard, max] {
            while !engine.game.is_over() {
                let color = engine.game.to_move();
                take_turn(&mut engine, color, Purpose::Turn);
            }
            let case = format!("{name} at {:?}", engine.settings.level);
            assert_eq!(engine.final_score().to_string(), "B+0.5", "{case}");
            assert_eq!(engine.game.turns().len(), if rules.removes_dead { 2 } else { 8 }, "{case}");
        }
    }
}

#[test]
fn a_cutting_point_is_defended_before_a_pass() {
    let game = diagram(
        "9 . . . . . . . . .
         8 . . . . . . . O .
         7 O O O O . . . . O
         6 O X X X O O O O X
         5 O X . X O O O X X
         4 X . X . X O X . .
         3 . . . . . X . X .
         2 . . . . . . . . .
         1 . . . . . . . . .",
    );
    for seed in 0..3 {
        assert_ne!(engine(game.clone(), 10_000, seed).choose(Black), PASS);
    }
}

#[test]
fn a_cleanup_captures_what_a_turn_would_leave() {
    let game = game_of(FINISHED, 0.5, Rules::CHINESE);
    for (purpose, stones) in [(Purpose::Turn, ""), (Purpose::Cleanup, "A9 B8 A7")] {
        for mut engine in every_level(&game) {
            assert_eq!(against_passes(&mut engine, Black, purpose), points(stones));
        }
    }
}

#[test]
fn a_neutral_point_is_taken_where_it_counts() {
    let text = "7 . X . X O . O
                6 X X X X O O .
                5 . X X X O O O
                4 X X X . O . O
                3 . X X X O O O
                2 X X . X O O .
                1 . X X X O . O";
    for (rules, stones) in [(Rules::SIMPLE, "D4"), (Rules::CHINESE, "D4"), (Rules::JAPANESE, "")] {
        for mut engine in every_level(&game_of(text, -20.5, rules)) {
            assert_eq!(against_passes(&mut engine, Black, Purpose::Turn), points(stones));
        }
    }
}

#[test]
fn neither_winner_nor_loser_breaks_a_seki_or_fills_an_eye() {
    for rules in [Rules::SIMPLE, Rules::JAPANESE] {
        for color in Color::BOTH {
            for mut engine in every_level(&game_of(SEKI, 6.5, rules)) {
                assert_eq!(engine.choose(color), PASS, "{color} at {:?}", engine.settings.level);
            }
        }
    }
}

#[test]
fn an_early_pass_is_punished_or_accepted_as_the_count_says() {
    for mut engine in every_level(&Game::new(Size::NINE, 0.5, Rules::SIMPLE)) {
        engine.game.play(Black, Move::Pass).unwrap();
        assert_eq!(engine.choose(White), PASS);
        engine.game.play(White, Move::Pass).unwrap();
        assert_ne!(engine.choose(Black), PASS);
    }
}

#[test]
fn tiny_games_end_and_never_repeat_a_position() {
    for (side, seed) in (2..=4).flat_map(|side| (0..6).map(move |seed| (side, seed))) {
        let mut engine = engine(Game::new(Size::new(side).unwrap(), 0.5, Rules::SIMPLE), 100, seed);
        engine.settings.resign = Some(0.0);
        engine.settings.level = if seed < 3 { Level::Hard } else { Level::Max };
        while !engine.game.is_over() {
            let before = engine.game.clone();
            let mv = take_turn(&mut engine, before.to_move(), Purpose::Turn);
            assert!(mv == Move::Pass || !before.has_seen(engine.game.position()));
            assert!(before.turns().len() < 200, "{side}×{side} does not end");
        }
    }
}

#[test]
fn only_a_turn_in_a_lost_game_that_is_under_way_resigns() {
    let mut lost = engine(game_of(SEKI, 40.5, Rules::SIMPLE), 2000, 1);
    assert_eq!(lost.choose(Black), Action::Resign);
    assert_eq!(lost.choose(White), PASS);
    for purpose in [Purpose::Hint, Purpose::Cleanup] {
        assert_eq!(lost.decide(Black, purpose, &[], &mut ()).action, PASS);
    }
    lost.settings.resign = Some(0.0);
    assert_eq!(lost.choose(Black), PASS);
}

#[test]
fn a_lopsided_opening_is_played_off_the_edge() {
    for (komi, handicap) in [(60.5, 0), (0.5, 5)] {
        let mut game = Game::new(Size::NINE, komi, Rules::CHINESE);
        if let Ok(stones) = fixed_handicap(Size::NINE, handicap) {
            game.place_handicap(&stones).unwrap();
        }
        let mut engine = engine(game, 3000, 1);
        for _ in 0..4 {
            let color = engine.game.to_move();
            let mv = take_turn(&mut engine, color, Purpose::Turn);
            assert!(mv.point().is_some_and(|point| Size::NINE.line(point) > 1), "{color} {mv}");
        }
    }
}

#[test]
fn hard_has_a_time_limit_unless_a_seed_or_a_count_fixes_its_moves() {
    let most_time = |seed, playouts| {
        let settings = Settings { seed, playouts, ..Settings::default() };
        Engine::new(Game::default(), settings).turn_limits(Black).most_time
    };
    assert_eq!(most_time(None, None), Some(Duration::from_millis(1500)));
    assert_eq!(most_time(Some(1), None), None);
    assert_eq!(most_time(None, Some(80_000)), None);
}

#[test]
fn a_seed_repeats_a_game_and_advice_changes_nothing() {
    let opening = |seed, asks_advice| {
        let mut engine = engine(Game::default(), 300, seed);
        for color in Color::BOTH.repeat(5) {
            if asks_advice {
                let before = engine.game.clone();
                engine.decide(color, Purpose::Hint, &[], &mut ());
                assert_eq!(engine.game, before);
            }
            take_turn(&mut engine, color, Purpose::Turn);
        }
        engine.game
    };
    assert_eq!(opening(1, false), opening(1, true));
    assert_ne!(opening(1, false), opening(2, false));
}

#[test]
fn lone_stones_in_a_territory_are_dead_only_where_the_rules_say_so() {
    let dead = Status { dead: points("A8 J8"), ..Status::default() };
    for (rules, status) in [(Rules::SIMPLE, Status::default()), (Rules::JAPANESE, dead)] {
        assert_eq!(engine(game_of(FINISHED, 0.5, rules), 1, 1).final_status(), status);
    }
}

#[test]
fn a_seki_lives_and_its_eyes_are_no_territory() {
    let seki = points("A3 B3 C3 D3 A2 B2 C2 D2 B1 C1 E3 F3 G3 E2 F2 G2 E1 F1");
    assert_eq!(status(SEKI), Status { dead: Bitboard::none(), seki });
    let mut engine = engine(game_of(SEKI, 6.5, Rules::JAPANESE), 1, 1);
    assert_eq!(engine.final_score().points, ByColor([2, 2]));
}

#[test]
fn a_seki_that_playouts_break_still_lives() {
    let status = status(
        "7 . O O X . X .
         6 O O O X X O O
         5 . O O X X X .
         4 O O O O O X X
         3 . O . . O O X
         2 O O . O . O O
         1 . O . O . . .",
    );
    let seki = points("D7 F7 D6 E6 D5 E5 F5 F4 G4 G3 F6 G6");
    assert_eq!(status, Status { dead: Bitboard::none(), seki });
}

#[test]
fn a_group_is_dead_though_the_attacker_must_connect_first() {
    let found = status(
        "9 O . X . . . . . .
         8 . O O X . . . . .
         7 O . X . X . . . .
         6 X O O . X . . . .
         5 X X X X X X X X X
         4 O O O O O O O O O
         3 . . . . . . . . .
         2 . O . . O . . O .
         1 . . . . . . . . .",
    );
    assert_eq!(found.dead, points("A9 B8 C8 A7 B6 C6"));
}

#[test]
fn a_group_with_one_big_eye_is_dead() {
    let status = status(
        "7 . X . X . X .
         6 X X X X X X X
         5 . . . . . X .
         4 X X X X X X .
         3 O O O O O X .
         2 O O O O O X .
         1 O . X . O X .",
    );
    assert_eq!(
        status,
        Status { dead: points("A1 A2 A3 B3 C3 D3 E3 B2 C2 D2 E2 E1"), ..Status::default() }
    );
}

#[test]
fn a_bent_four_in_the_corner_is_dead() {
    let status = status(
        "7 . X . X . X .
         6 X X X X X X X
         5 . . . . X . .
         4 X X X X X . .
         3 O O O O X X .
         2 . O . O X . .
         1 X X X O X . .",
    );
    assert_eq!(status, Status { dead: points("A3 B3 C3 D3 B2 D2 D1"), ..Status::default() });
}

#[test]
fn an_intruder_is_dead_on_every_size() {
    for side in [5, 8, 13, 19] {
        // Each side has half of the board, crossed by a wall on every third row.
        let mark = |row: usize, column: usize| match (column.cmp(&(side / 2)), row % 3 == 1) {
            _ if (row, column) == (0, 0) => 'O',
            (std::cmp::Ordering::Equal, _) | (std::cmp::Ordering::Less, true) => 'X',
            (std::cmp::Ordering::Greater, wall) if wall || column == side / 2 + 1 => 'O',
            _ => '.',
        };
        let text: String = (0..side * side).map(|at| mark(at / side, at % side)).collect();
        let dead = points(&format!("A{side}"));
        assert_eq!(status(&text), Status { dead, ..Status::default() }, "{side}×{side}");
    }
}
