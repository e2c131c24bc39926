use super::*;
use crate::board::Color::{Black, White};
use crate::board::{Bitboard, Size};
use crate::clock::TimeControl;
use crate::life::{Fate, GroupStatus, Solution};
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

/// White's corner has too much room for a proof, and its life is in doubt.
const UNSETTLED: &str = "
    9 . . . . . . . . .
    8 . . . . . . O . .
    7 . . X . . X O . .
    6 . . . . . X O . .
    5 . . X . . X O . .
    4 . . . X . X O . .
    3 . . O X . X O . .
    2 . . O . . X O . .
    1 . . . . . . . . .";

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
    Engine::new(diagram(text), Settings::default()).life_and_death(&mut ())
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
    const DEFENCES: &str = "D4 D3 E3 C3";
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
        let mv = take_turn(&mut engine(game.clone(), 10_000, seed), Black, Purpose::Turn);
        assert!(mv.point().is_some_and(|point| points(DEFENCES).contains(point)), "{mv}");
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
    assert_eq!(lost.decide(Black, Purpose::Cleanup, &[], &mut ()).action, PASS);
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
        Engine::new(Game::default(), settings).turn_profile(Black).limits.most_time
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
                engine.analyse(&Request::new(color));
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
        assert_eq!(engine(game_of(FINISHED, 0.5, rules), 1000, 1).final_status(&mut ()), status);
    }
}

#[test]
fn a_seki_lives_and_its_eyes_are_no_territory() {
    let seki = points("A3 B3 C3 D3 A2 B2 C2 D2 B1 C1 E3 F3 G3 E2 F2 G2 E1 F1");
    assert_eq!(status(SEKI), Status { seki, ..Status::default() });
    let mut engine = engine(game_of(SEKI, 6.5, Rules::JAPANESE), 1000, 1);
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
    assert_eq!(status, Status { seki, ..Status::default() });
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

#[test]
fn a_level_plays_the_same_when_its_own_effort_is_spelled_out() {
    let game = |playouts| {
        let settings =
            Settings { level: Level::Easy, playouts, seed: Some(1), ..Settings::default() };
        let mut engine = Engine::new(Game::default(), settings);
        Color::BOTH
            .repeat(15)
            .into_iter()
            .for_each(|it| _ = take_turn(&mut engine, it, Purpose::Turn));
        engine.game
    };
    assert_eq!(game(Some(6)), game(None));
}

#[test]
fn hard_takes_the_network_above_nine_unless_playouts_are_counted() {
    let evaluator = |side, playouts| {
        let settings = Settings { playouts, ..Settings::default() };
        Profile::for_turns(&settings, Size::new(side).unwrap()).evaluator
    };
    assert_eq!([evaluator(10, None), evaluator(19, None)], [Evaluator::Network; 2]);
    assert_eq!([evaluator(9, None), evaluator(19, Some(1000))], [Evaluator::Playouts; 2]);
}

#[test]
fn a_clock_never_lifts_a_cap_and_a_move_takes_a_minute_at_most() {
    let seconds = |level, move_time: Option<u64>, playouts| {
        let move_time = move_time.map(Duration::from_secs);
        let mut engine = Engine::new(
            Game::default(),
            Settings { level, move_time, playouts, ..Settings::default() },
        );
        engine.clocks[Black] =
            Clock::new(TimeControl::Absolute { main: Duration::from_secs(259_200) });
        engine.turn_profile(Black).limits.most_time.unwrap().as_secs_f32()
    };
    assert_eq!(seconds(Level::Hard, None, None), 1.5);
    assert_eq!(seconds(Level::Max, Some(120), None), 120.0);
    for playouts in [None, Some(u64::MAX)] {
        assert_eq!((seconds(Level::Max, None, playouts) / MAIN_SHARE).round(), 60.0);
    }
}

/// Says stop from its question number `.0` on, and counts them.
struct StopsAt(u64, u64);

impl Watcher for StopsAt {
    fn should_stop(&mut self) -> bool {
        self.1 += 1;
        self.1 >= self.0
    }
}

#[test]
fn the_searches_for_a_pass_and_for_dead_stones_hear_the_stop_signal() {
    type Ask = fn(&mut Engine, &mut StopsAt);
    let pass: Ask = |engine, watcher| _ = engine.decide(Black, Purpose::Turn, &[], watcher);
    let judge: Ask = |engine, watcher| _ = engine.life_and_death(watcher);
    for (text, evaluator, ask) in
        [(FINISHED, None, pass), (UNSETTLED, Some(Evaluator::Network), judge)]
    {
        let [mut easy, ..] = every_level(&game_of(text, 0.5, Rules::CHINESE));
        easy.settings.evaluator = evaluator;
        let (mut stopped, mut left_alone) = (StopsAt(5, 0), StopsAt(u64::MAX, 0));
        ask(&mut easy, &mut stopped);
        ask(&mut easy, &mut left_alone);
        assert!(stopped.1 == 5 && left_alone.1 > 10, "{} and {}", stopped.1, left_alone.1);
    }
}

#[test]
fn a_rank_passes_once_the_borders_are_closed() {
    for (rank, side) in [(Rank::kyu(25), 9), (Rank::kyu(10), 13), (Rank::dan(1), 9)] {
        let game = Game::new(Size::new(side).unwrap(), 7.5, Rules::CHINESE);
        let (rank, seed, resign) = (Some(rank), Some(3), Some(0.0));
        let mut engine = Engine::new(game, Settings { rank, seed, resign, ..Settings::default() });
        let (mut color, mut passes) = (Black, 0);
        while passes < 2 {
            let is_pass = take_turn(&mut engine, color, Purpose::Turn) == Move::Pass;
            (color, passes) = (!color, if is_pass { passes + 1 } else { 0 });
        }
        let dead = engine.life_and_death(&mut ()).dead;
        let neutral = engine.game.position().without(dead).neutral_points();
        assert!(neutral.count() <= 2, "{rank:?}: {neutral:?}");
    }
}

#[test]
fn no_rule_of_the_ending_plays_a_move_that_the_request_forbids() {
    let mut won_by_a_pass = Game::new(Size::NINE, 0.5, Rules::SIMPLE);
    won_by_a_pass.play(Black, Move::Pass).unwrap();
    for game in [won_by_a_pass, game_of(FINISHED, 6.5, Rules::CHINESE)] {
        for (mv, allow) in [("G4".parse().unwrap(), true), (Move::Pass, false)] {
            let only = [Restriction { color: White, moves: vec![mv], allow, depth: 1 }];
            for mut engine in every_level(&game) {
                let action = engine.decide(White, Purpose::Turn, &only, &mut ()).action;
                assert_eq!(action == Action::Play(mv), allow, "{:?}", engine.settings.level);
            }
        }
    }
}

/// White has run twice already towards the upper right, and has a further stone at this SGF point.
fn long_ladder(stone: &str) -> Game {
    let stones = format!("AB[dq][ep][cp][co][fo][dn][dd]AW[dp][do][eo][qq][oq][{stone}]");
    Game::from_sgf(format!("(;SZ[19]KM[7.5]{stones}PL[W])").as_bytes()).unwrap()
}

#[test]
fn no_level_above_easy_runs_on_in_a_lost_ladder() {
    let game = long_ladder("qm");
    let run_on = "E6".parse::<Point>().unwrap();
    assert_eq!(crate::tactics::lost_ladder_moves(game.position(), White), Bitboard::single(run_on));
    let nearby = [Restriction {
        color: White,
        moves: vec![run_on.into(), "A1".parse().unwrap()],
        allow: true,
        depth: 1,
    }];
    for evaluator in [Evaluator::Playouts, Evaluator::Network] {
        for mut engine in every_level(&game).into_iter().skip(1) {
            (engine.settings.evaluator, engine.settings.playouts) = (Some(evaluator), Some(20));
            let report = engine.decide(White, Purpose::Turn, &nearby, &mut ()).report;
            assert!(report.candidates.iter().all(|it| it.mv != run_on.into()));
        }
    }
}

#[test]
fn the_network_sees_a_ladder_breaker_across_the_board() {
    // Advice bars no ladder, so the choice is the network's own.
    let advice = |stone: &str| {
        let request = Request { playouts: Some(50), ..Request::new(White) };
        engine(long_ladder(stone), 1, 1).analyse(&request).candidates[0].mv
    };
    let run_on = "E6".parse::<Move>().unwrap();
    assert_eq!(advice("qd"), run_on);
    assert_ne!(advice("qm"), run_on);
}

#[test]
fn a_large_group_with_one_killing_shape_is_dead() {
    let mark = |point: Point| match (point.column(), point.row()) {
        (3, 3) | (8 | 9, _) | (..=7, 8 | 9) => 'X',
        (2..=4, 3) | (2 | 3, 4) => '.',
        (..=7, ..=7) => 'O',
        _ => '.',
    };
    let game = diagram(&Size::new(13).unwrap().points().map(mark).collect::<String>());
    let group = game.position().stones(White);
    assert_eq!(group.count(), 59);
    assert_eq!(engine(game, 100, 1).life_and_death(&mut ()).dead, group);
}

/// Every level, two ranks and both evaluators, with little effort and quick to resign.
fn every_player(game: &Game) -> impl Iterator<Item = Engine> {
    let plain =
        Settings { seed: Some(1), threads: Some(1), resign: Some(1.0), ..Settings::default() };
    let by =
        |evaluator| Settings { evaluator: Some(evaluator), playouts: Some(30), ..plain.clone() };
    let all = [
        by(Evaluator::Playouts),
        by(Evaluator::Network),
        Settings { level: Level::Easy, ..plain.clone() },
        Settings { rank: Some(Rank::kyu(15)), ..plain.clone() },
        Settings { rank: Some(Rank::dan(2)), ..plain.clone() },
    ];
    all.map(|settings| Engine::new(game.clone(), settings)).into_iter()
}

#[test]
fn no_player_passes_or_resigns_while_it_places_a_handicap() {
    for (side, stones, white_passes) in [(9, 13, false), (9, 9, true), (13, 13, true)] {
        for rules in [Rules::SIMPLE, Rules::JAPANESE] {
            for mut engine in every_player(&Game::new(Size::new(side).unwrap(), 0.5, rules)) {
                for placed in 0..stones {
                    let mv = take_turn(&mut engine, Black, Purpose::Turn);
                    let line = mv.point().map(|point| engine.game.size().line(point));
                    assert!(
                        line > Some(2) || placed == 0,
                        "{mv} after {placed}: {:?}",
                        engine.settings
                    );
                    assert_ne!(mv, Move::Pass);
                    if white_passes {
                        engine.game.play(White, Move::Pass).unwrap();
                    }
                }
            }
        }
    }
}

#[test]
fn a_game_against_nothing_but_passes_ends_and_at_once_on_a_tiny_board() {
    for (side, stones) in [(3, 1), (5, 1), (9, 10)] {
        let mut engine = engine(Game::new(Size::new(side).unwrap(), 0.5, Rules::CHINESE), 3000, 1);
        engine.game.play(Black, Point::new(side / 2, side / 2).into()).unwrap();
        let mut with_stones = engine.game.clone();
        while {
            with_stones.play(White, Move::Pass).unwrap();
            handicap::is_placing(&with_stones, Black)
        } {
            let point = with_stones.position().empty().first().unwrap();
            with_stones.play(Black, point.into()).unwrap();
        }
        assert_eq!(with_stones.position().occupied().count(), stones);
        assert!(against_passes(&mut engine, Black, Purpose::Turn).count() < side * side / 2);
    }
}

#[test]
fn a_stone_of_whites_ends_the_handicap() {
    let mut game = Game::default();
    let turns =
        [(Black, "C3", true), (Black, "G7", true), (White, "E5", false), (Black, "G3", false)];
    for (color, point, is_placing) in turns {
        game.play(color, point.parse().unwrap()).unwrap();
        assert_eq!(handicap::is_placing(&game, Black), is_placing, "after {point}");
        assert!(!handicap::is_placing(&game, White));
    }
}

/// The point of a column and a row in a drawing.
type Place = fn(usize, usize) -> Point;

/// The board with these rows from the bottom, and the same with rows for columns.
fn rectangles(rows: &[&str]) -> [(Game, Place); 2] {
    let (width, height) = (rows[0].len(), rows.len());
    let places = [Point::new, |row, column| Point::new(column, row)];
    let sizes = [Size::rectangle(width, height), Size::rectangle(height, width)];
    std::array::from_fn(|i| {
        let (size, at) = (sizes[i].unwrap(), places[i]);
        let [black, white] = [b'X', b'O'].map(|mark| {
            let all = (0..height).flat_map(|row| (0..width).map(move |column| (column, row)));
            all.filter(|&(x, y)| rows[y].as_bytes()[x] == mark).map(|(x, y)| at(x, y)).collect()
        });
        let mut game = Game::new(size, 0.5, Rules::CHINESE);
        game.set_up(Position::with_stones(size, black, white), Black);
        (game, at)
    })
}

#[test]
fn a_rectangle_is_counted_without_its_dead_stones() {
    let (open, walled) = ("......XO.....", "XXXXXXXOOOOOO");
    let rows = ["O.....XO.....", walled, open, open, walled, open, open, walled, "......XO....X"];
    for (game, at) in rectangles(&rows) {
        for evaluator in [Evaluator::Playouts, Evaluator::Network] {
            let mut engine = engine(game.clone(), 100, 1);
            engine.settings.evaluator = Some(evaluator);
            let dead = [at(0, 0), at(12, 8)].into_iter().collect();
            assert_eq!(engine.life_and_death(&mut ()).dead, dead, "{evaluator:?}");
            assert_eq!(engine.final_score().to_string(), "B+8.5");
        }
    }
}

#[test]
fn a_problem_is_solved_on_a_long_narrow_board() {
    let mut rows = ["....."; 19];
    rows[..4].copy_from_slice(&["O...O", "OOOOO", "XXXXX", "X.X.X"]);
    for (game, at) in rectangles(&rows) {
        let (engine, vital) = (engine(game, 100, 1), at(2, 0).into());
        for (first, fate) in [(Black, Fate::Dies), (White, Fate::Lives)] {
            let Solution { owner, reading, .. } = engine.solve(first, Bitboard::none()).unwrap();
            assert_eq!((owner, reading.fate, reading.line[0]), (White, fate, vital));
        }
        let unsettled = GroupStatus::Unsettled { kill: vital, save: vital };
        assert_eq!(engine.group_status(at(0, 0), &mut ()), Some(unsettled));
    }
}

#[test]
fn every_player_finishes_a_game_on_a_rectangle() {
    for (width, height) in [(2, 7), (8, 4), (3, 11)] {
        let game = Game::new(Size::rectangle(width, height).unwrap(), 0.5, Rules::CHINESE);
        for mut engine in every_player(&game) {
            engine.settings.resign = Some(0.0);
            while !engine.game.is_over() {
                let color = engine.game.to_move();
                take_turn(&mut engine, color, Purpose::Turn);
                assert!(engine.game.turns().len() < 300, "{width}:{height} does not end");
            }
        }
    }
}
