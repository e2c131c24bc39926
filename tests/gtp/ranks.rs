//! `--rank`, and the levels that are ranks.

use crate::common::{Gtp, kosumi, run, transcript};
use crate::is_point;

/// Every reply of a game against itself, up to two passes or a resignation.
fn game(gtp: &mut Gtp) -> Vec<String> {
    let mut moves: Vec<String> = Vec::new();
    while !matches!(&moves[..], [.., a, b] if b == "resign" || (a == "pass" && b == "pass")) {
        assert!(moves.len() < 800, "the game does not end");
        moves.push(gtp.ok(&format!("genmove {}", ["b", "w"][moves.len() % 2])));
    }
    moves
}

#[test]
fn a_rank_is_set_by_flag_or_command_and_a_level_takes_its_place() {
    let mut gtp = Gtp::start("--rank 12KYU");
    assert!(gtp.ok("kosumi-params").ends_with(" rank 12k"));
    assert_eq!(gtp.script("kosumi-params rank 1 dan").ok("kosumi-rank"), "1d");
    for bad in ["26k", "9d", "auto", "12"] {
        assert!(gtp.refusal(&format!("kosumi-rank {bad}")).contains("from 25k to"), "{bad}");
        assert_eq!(run(&mut kosumi(&format!("--rank {bad}")), "").status.code(), Some(2));
    }
    assert_eq!(gtp.ok("kosumi-rank"), "1d");
    assert_eq!(gtp.script("kosumi-level easy").ok("kosumi-rank"), "none");
}

#[test]
fn easy_and_medium_are_ranks_only_above_nine() {
    let moves = |flags: &str, size| {
        transcript(
            &format!("--seed 1 {flags}"),
            format!("boardsize {size}\n") + &"genmove b\ngenmove w\n".repeat(6),
        )
    };
    for (level, rank) in [("--level easy", "--rank 20k"), ("--level medium", "--rank 10k")] {
        assert_eq!(moves(level, 13), moves(rank, 13));
        assert_ne!(moves(level, 9), moves(rank, 9));
        assert_ne!(moves(&format!("{level} --playouts 6"), 13), moves(rank, 13));
    }
}

/// The column and the row, from 1.
fn coordinates(point: &str) -> [usize; 2] {
    ["ABCDEFGHJKLMNOPQRST".find(&point[..1]).unwrap() + 1, point[1..].parse().unwrap()]
}

#[test]
fn the_opening_is_on_the_third_and_fourth_lines_and_on_the_first_only_in_a_fight() {
    let mut gtp = Gtp::start("--rank 12k --seed 1");
    gtp.ok("boardsize 19");
    let moves: Vec<_> =
        (0..20).map(|n| coordinates(&gtp.ok(&format!("genmove {}", ["b", "w"][n % 2])))).collect();
    let line = |[x, y]: [usize; 2]| x.min(y).min(20 - x.max(y));
    assert!(moves.iter().filter(|&&at| (3..=4).contains(&line(at))).count() >= 12, "{moves:?}");
    for (n, &[x, y]) in moves.iter().enumerate().filter(|&(_, &at)| line(at) == 1) {
        let touches = |&[a, b]: &[usize; 2]| a.abs_diff(x) + b.abs_diff(y) == 1;
        assert!(moves[..n].iter().any(touches), "{moves:?}");
    }
}

#[test]
fn a_game_ends_and_captures_only_where_the_rules_ask() {
    for (rank, size) in [("25k", 9), ("10k", 13), ("1d", 9), ("15k", 5), ("5k", 2)] {
        let mut gtp = Gtp::start(&format!("--rank {rank} --seed 3 --resign 0 --rules simple"));
        game(gtp.script(&format!("boardsize {size}")));
        if size >= 9 {
            let dead = gtp.script("kata-set-rules chinese").ok("final_status_list dead");
            assert_eq!(dead, "", "{rank}");
            let stones = game(gtp.script("clear_board")).iter().filter(|it| is_point(it)).count();
            assert!((size * size / 4..size * size * 6 / 5).contains(&stones), "{rank}: {stones}");
        }
    }
}

#[test]
fn a_hopeless_game_is_resigned_but_not_a_handicap() {
    let mut gtp = Gtp::start("--rank 5k --seed 1");
    // A 9x9 game can be over before it is far enough along to resign.
    assert_eq!(game(gtp.script("boardsize 13;komi 150")).last().unwrap(), "resign");
    gtp.script("boardsize 19;komi 0.5;fixed_handicap 9");
    for _ in 0..40 {
        assert!(is_point(&gtp.ok("genmove w")) && is_point(&gtp.ok("genmove b")));
    }
}

#[test]
fn a_rank_keeps_to_the_moves_that_a_request_allows() {
    let mut gtp = Gtp::start("--rank 8k --seed 1");
    assert!(gtp.ask("kata-genmove_analyze b allow b A1,B9 1").ends_with(['1', '9']));
    assert!(["A1", "B9"].contains(&gtp.ok("list_stones b").as_str()));
}
