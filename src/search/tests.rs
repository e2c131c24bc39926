use std::cell::Cell;
use std::sync::LazyLock;
use std::time::Duration;

use super::moves::repeating_captures;
use super::*;
use crate::board::{Bitboard, Color, Move, Point, Size};
use crate::host::Host;
use crate::network::Network;
use crate::rules::diagram::{at, diagram, mv};
use crate::rules::{Game, Position, Rules};

static TUNING: LazyLock<Tuning> = LazyLock::new(Tuning::default);

pub fn task(game: &Game, playouts: u64) -> Task<'_> {
    let plain = Task::new(game, Limits::playouts(playouts), &TUNING);
    Task { memory_mb: 64, seed: 1, keep_tree: true, ..plain }
}

pub fn search(task: &Task) -> Report {
    Search::default().run(task, &mut ())
}

fn both_evaluators() -> [Option<&'static Network>; 2] {
    [None, Some(Network::built_in(Size::NINE))]
}

#[test]
fn the_built_in_weights_fit_the_features_and_survive_a_save() {
    let text = include_str!("learned/weights.json");
    assert_eq!(RaveWeights::parse(text).unwrap().to_json(), text);
    assert!(RaveWeights::parse(r#"{"prior":[1],"policy":[2]}"#).is_err());
}

#[test]
fn it_runs_exactly_the_playouts_asked_for_on_any_number_of_threads() {
    let game = Game::default();
    for (playouts, threads) in [(1, 1), (7, 1), (1001, 1), (1, 4), (1001, 3)] {
        for network in both_evaluators() {
            let report = search(&Task { threads, network, ..task(&game, playouts) });
            assert_eq!((report.playouts, report.visits), (playouts, playouts));
        }
    }
}

#[test]
fn a_seed_repeats_and_another_differs() {
    let game = Game::default();
    let candidates = |seed| search(&Task { seed, ..task(&game, 500) }).candidates;
    assert_eq!(candidates(4), candidates(4));
    assert_ne!(candidates(4), candidates(5));
}

#[test]
fn it_finds_the_vital_point_to_kill_and_to_live() {
    let game = diagram(
        "7 . X . X . X .
         6 X X X X X X X
         5 . X . X . X .
         4 X X X X X X X
         3 X X X X X X X
         2 O O O O O O X
         1 O . . . O O X",
    );
    for color in Color::BOTH {
        for network in both_evaluators() {
            let report = search(&Task { color, network, ..task(&game, 2000) });
            assert_eq!(report.candidates[0].mv, mv("C1"), "{color} with {network:?}");
        }
    }
}

#[test]
fn a_finished_game_is_counted_and_the_network_is_not_asked() {
    // The network sees that B2 is dead, but after a second pass it counts.
    let mut game = diagram(
        "5 . X . X .
         4 X X X X X
         3 . . . . X
         2 . O . . X
         1 . . . . X",
    );
    game.play(Color::White, Move::Pass).unwrap();
    let passing =
        &[Restriction { color: Color::Black, moves: vec![Move::Pass], allow: true, depth: 1 }];
    let network = Some(Network::built_in(Size::NINE));
    let report = search(&Task { network, restrictions: passing, ..task(&game, 10) });
    assert_eq!(f64::from(report.score_lead), game.count().lead());
    assert_eq!((report.win_rate, report.score_deviation), (1.0, 0.0));
    assert!(report.ownership[3 * 5 + 1] > 0.0, "B2 is shown as alive");
}

#[test]
fn the_tree_is_reused_until_komi_or_rules_change() {
    let changes: [fn(&mut Game); 3] =
        [|_| {}, |game| game.set_komi(0.5), |game| game.set_rules(Rules::TROMP_TAYLOR)];
    let reused = changes.map(|change| {
        let (mut game, mut search) = (Game::default(), Search::default());
        let best = search.run(&task(&game, 3000), &mut ()).candidates[0].mv;
        game.play(Color::Black, best).unwrap();
        change(&mut game);
        search.run(&task(&game, 300), &mut ()).visits > 300
    });
    assert_eq!(reused, [true, false, false]);
}

#[test]
fn the_search_goes_on_in_a_full_tree_and_the_next_move_finds_room() {
    for network in both_evaluators() {
        let (mut game, mut search) = (Game::default(), Search::default());
        for _ in 0..6 {
            let report = search.run(&Task { memory_mb: 1, network, ..task(&game, 3000) }, &mut ());
            assert_eq!(report.playouts, 3000);
            assert!(report.candidates[0].variation.len() > 1);
            game.play(game.to_move(), report.candidates[0].mv).unwrap();
        }
    }
}

#[test]
fn a_tree_that_was_full_many_times_chooses_as_a_roomy_one_does() {
    let game = Game::new(Size::new(13).unwrap(), 6.5, Rules::SIMPLE);
    for network in both_evaluators() {
        let report = search(&Task { memory_mb: 1, network, ..task(&game, 30_000) });
        let best = &report.candidates[0];
        assert!(game.size().line(best.mv.point().unwrap()) >= 3 && best.prior > 0.01, "{best:?}");
        // Every well-visited move has a node below it.
        let mut visited = report.candidates.iter().filter(|it| it.visits > 3000);
        assert!(visited.all(|it| it.variation.len() > 1));
    }
}

#[test]
fn a_deadline_is_read_from_the_time_that_is_passed_in() {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    let time = || NOW.replace(NOW.get() + Duration::from_secs(1));
    let (game, tuning) = (
        Game::default(),
        &Tuning { host: Host { now: time, ..Host::default() }, ..Tuning::default() },
    );
    let limits = Limits { most_time: Some(Duration::from_secs(100)), ..Limits::playouts(u64::MAX) };
    for network in both_evaluators() {
        let report = search(&Task { limits, network, tuning, ..task(&game, 1) });
        assert!((100..104).contains(&report.elapsed.as_secs()), "{:?}", report.elapsed);
        assert!(report.playouts > 20);
    }
}

#[test]
fn a_move_that_is_asked_for_is_searched_though_it_fills_an_eye() {
    let game = diagram("3 . X . \n 2 X X X \n 1 . X .");
    let restrictions = &[Restriction {
        color: Color::Black,
        moves: vec![mv("A1"), mv("B2")],
        allow: true,
        depth: 1,
    }];
    for network in both_evaluators() {
        let report =
            search(&Task { color: Color::Black, network, restrictions, ..task(&game, 20) });
        assert_eq!(report.candidates.iter().map(|it| it.mv).collect::<Vec<_>>(), [mv("A1")]);
    }
}

#[test]
fn restrictions_narrow_the_root() {
    let game = Game::default();
    let moves_under = |allow| {
        let moves = vec![mv("A1"), mv("E5")];
        let restrictions = &[Restriction { color: Color::Black, moves, allow, depth: 1 }];
        let report = search(&Task { restrictions, ..task(&game, 500) });
        report.candidates.into_iter().map(|candidate| candidate.mv).collect::<Vec<Move>>()
    };
    assert!(moves_under(true).iter().all(|&found| found == mv("A1") || found == mv("E5")));
    assert!(!moves_under(false).contains(&mv("E5")));
}

#[test]
fn a_capture_that_brings_back_a_position_is_barred() {
    let mut game = diagram(
        "4 . X O .
         3 X O . O
         2 . X O .
         1 . . . .",
    );
    for name in ["C3", "pass", "pass"] {
        game.play(game.to_move(), mv(name)).unwrap();
    }
    assert!(game.preview(Color::White, mv("B3")).is_ok());
    assert!(crate::tactics::forbidden_moves(&game, Color::White).contains(at("B3")));
    let barred = repeating_captures(game.position(), Color::White, &[*game.start()]);
    assert_eq!(barred, Bitboard::single(at("B3")));
}

#[test]
fn every_size_gets_a_legal_move_and_figures_in_range() {
    let rectangles =
        [(9, 13), (13, 9), (5, 19), (19, 2), (2, 7)].map(|(w, h)| Size::rectangle(w, h));
    for size in (2..=19).map(Size::new).chain(rectangles).flatten() {
        let game = Game::new(size, 6.5, Rules::SIMPLE);
        for network in both_evaluators() {
            let report = search(&Task { network, ..task(&game, 100) });
            assert!(game.preview(Color::Black, report.candidates[0].mv).is_ok());
            assert!((0.0..=1.0).contains(&report.win_rate));
            assert_eq!(report.ownership.len(), size.area());
            assert!(report.ownership.iter().all(|owner| owner.abs() <= 1.0));
        }
    }
}

#[test]
fn moves_from_a_kept_tree_all_have_true_figures() {
    let mut game = Game::default();
    game.play(Color::Black, mv("C4")).unwrap();
    let mut search = Search::default();
    let mut checked = 0;
    for _ in 0..10 {
        search.run(&task(&game, 50), &mut ());
        let mut barely_visited = search.run(&task(&game, 1), &mut ()).candidates;
        barely_visited.retain(|candidate| candidate.visits < 4);
        // Only the move of the one new playout may have a single result behind it.
        assert!(barely_visited.iter().filter(|it| it.score_deviation == 0.0).count() <= 1);
        checked = checked.max(barely_visited.len());
    }
    assert!(checked > 1);
}

#[test]
fn a_report_has_the_roots_evaluation_on_request_and_is_the_same_otherwise() {
    let (game, by) = (Game::default(), Some(Network::built_in(Size::NINE)));
    for network in both_evaluators() {
        let plain = Task { network, keep_tree: false, ..task(&game, 50) };
        let mut search = Search::default();
        let without = search.run(&plain, &mut ());
        let with = search.run(&Task { root_evaluation_by: by, ..plain }, &mut ());
        assert_eq!((without.root_evaluation, without.candidates), (None, with.candidates));
        assert_eq!(with.root_evaluation.unwrap().moves.len(), 82);
    }
}

#[test]
fn a_host_with_no_threads_and_no_clock_still_ends_a_search() {
    let (game, tuning) = (Game::default(), &Tuning { host: Host::BARE, ..Tuning::default() });
    let by_time = Limits { most_time: Some(Duration::from_millis(10)), ..Limits::default() };
    for network in both_evaluators() {
        let task = Task { network, tuning, threads: 4, ..task(&game, 100) };
        assert_eq!(search(&task).playouts, 100);
        assert!(search(&Task { limits: by_time, ..task }).elapsed >= Duration::from_millis(10));
    }
}

#[test]
fn the_vital_point_is_found_on_a_tall_and_on_a_wide_board() {
    let rows = ["O...OOX", "OOOOOOX", "XXXXXXX", "X.X.X.X"];
    let place = [Point::new, |row, column| Point::new(column, row)];
    for (size, at) in
        [Size::rectangle(7, 4), Size::rectangle(4, 7)].into_iter().flatten().zip(place)
    {
        let [black, white] = [b'X', b'O'].map(|mark| {
            let all = (0..4).flat_map(|row| (0..7).map(move |column| (column, row)));
            all.filter(|&(column, row)| rows[row].as_bytes()[column] == mark)
                .map(|(x, y)| at(x, y))
                .collect()
        });
        let mut game = Game::new(size, 6.5, Rules::SIMPLE);
        game.set_up(Position::with_stones(size, black, white), Color::Black);
        for network in both_evaluators() {
            let report = search(&Task { network, ..task(&game, 1000) });
            assert_eq!(report.candidates[0].mv, at(2, 0).into(), "{size} with {network:?}");
            assert!(report.ownership[size.index(at(0, 1))] > 0.5, "{size} with {network:?}");
        }
    }
}

#[test]
fn short_searches_spend_no_more_than_the_main_one_has_set_aside() {
    let (game, mut search, mut watcher) = (Game::default(), Search::default(), ());
    let task = task(&game, 32);
    let mut thinking = Thinking::new(&mut search, task, (None, u64::MAX), &mut watcher);
    thinking.set_aside(16);
    assert_eq!(thinking.fully().playouts, 16);
    let short = std::iter::from_fn(|| thinking.briefly(task, 200)).map(|report| report.playouts);
    assert_eq!(short.collect::<Vec<_>>(), [6, 6, 4]);
}
