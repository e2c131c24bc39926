use super::*;
use crate::board::{Bitboard, Color, Move, Size, Symmetry};
use crate::engine::Settings;
use crate::life::{Fate, Solution};
use crate::rules::diagram::{diagram, mv, points};
use crate::rules::{Game, Position, Rules};
use crate::sgf::Collection;

/// These rows in the bottom left corner of a 19×19 board.
fn corner(rows: &str) -> Position {
    let rows: Vec<String> = rows.lines().map(|row| row.split_whitespace().collect()).collect();
    let empty = vec![String::new(); 19 - rows.len()];
    let text: Vec<_> = empty.iter().chain(&rows).map(|row| format!("{row:.<19}")).collect();
    let spaced = text.iter().map(|row| row.chars().flat_map(|it| [it, ' ']).collect::<String>());
    *diagram(&spaced.collect::<Vec<_>>().join("\n")).position()
}

fn solved(position: Position, first: Color) -> Solution {
    let mut game = Game::new(position.size(), 6.5, Rules::CHINESE);
    game.set_up(position, first);
    let settings = Settings { playouts: Some(300), ..Settings::default() };
    let problem = Problem { game, marked: Bitboard::none(), given: Vec::new() };
    problem.answer(&settings, Questions::default()).unwrap().solution
}

fn answer(rows: &str, first: Color) -> (Move, Fate) {
    let Solution { reading, .. } = solved(corner(rows), first);
    (reading.line[0], reading.fate)
}

const BULKY_FIVE: &str = "X X X X X X .
                          O O O O O X .
                          . . O O O X .
                          . . . O O X .";

#[test]
fn the_vital_point_decides_whoever_plays_it() {
    assert_eq!(answer(BULKY_FIVE, Color::Black), (mv("B1"), Fate::Dies));
    assert_eq!(answer(BULKY_FIVE, Color::White), (mv("B1"), Fate::Lives));
}

#[test]
fn the_answer_is_the_same_in_every_corner_and_for_both_colours() {
    let position = corner(BULKY_FIVE);
    for (view, attacker) in Symmetry::all().zip(Color::BOTH.into_iter().cycle()) {
        let turned = |color: Color| {
            let stones = position.stones(if attacker == Color::Black { color } else { !color });
            stones.points().map(|point| view.apply(point, Size::MAX)).collect()
        };
        let position = Position::with_stones(Size::MAX, turned(Color::Black), turned(Color::White));
        let Solution { owner, reading, .. } = solved(position, attacker);
        assert_eq!((owner, reading.fate), (!attacker, Fate::Dies));
        assert_eq!(reading.line[0], view.apply_to_move(mv("B1"), Size::MAX));
    }
}

#[test]
fn six_in_the_corner_die_or_get_a_ko_or_live_by_their_outside_liberties() {
    let fate = |beside: [&str; 2]| {
        let [upper, lower] = beside.map(|it| format!(". . . O {it} X X"));
        answer(&format!("X X X X X X .\nO O O O X X X\n{upper}\n{lower}"), Color::Black)
    };
    assert_eq!(fate(["X", "X"]), (mv("B2"), Fate::Dies));
    assert_eq!(fate(["X", "."]), (mv("B1"), Fate::Ko));
    assert_eq!(fate([".", "."]).1, Fate::Lives);
}

#[test]
fn a_seki_is_told_from_two_eyes() {
    let rows = "X X X X X X X X .
                O O O O O O O X .
                O O O O O O O X .
                O . X X . . O X .";
    assert_eq!(answer(rows, Color::Black), (mv("E1"), Fate::Seki));
}

fn problem(text: &str) -> Result<Problem, Error> {
    let file = Collection::parse(text.as_bytes()).unwrap();
    Problem::new(&file, problems_in(&file)[0], None)
}

/// Each problem's side to move and stones, as in `B A9, W B8 C7`.
fn contents(book: &str) -> String {
    let file = Collection::parse(book.as_bytes()).unwrap();
    let describe = |node| {
        let game = Problem::new(&file, node, None).unwrap().game;
        let stones = game.position().occupied().points().map(|point| format!(" {point}"));
        format!("{}{}", game.to_move().letter(), stones.collect::<String>())
    };
    problems_in(&file).into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_side_to_move_comes_from_the_file() {
    for (rest, color) in [
        ("", Color::Black),
        ("PL[W]", Color::White),
        (";W[ba];B[ca]", Color::White),
        ("(;W[ba])(;W[ab])", Color::White),
        ("C[Problem 7. White to kill the black stones.]", Color::White),
        ("C[白先]", Color::White),
        ("PL[B]C[White to live, unless Black is quick]", Color::Black),
        (";PL[W]", Color::White),
    ] {
        let game = problem(&format!("(;SZ[19]CA[UTF-8]AB[aa]AW[dd]{rest})")).unwrap().game;
        assert_eq!(
            (game.to_move(), game.position().occupied()),
            (color, points("A19 D16")),
            "{rest}"
        );
    }
}

#[test]
fn a_solution_in_the_file_is_ignored_even_if_it_is_illegal() {
    let found = problem("(;SZ[9]AB[aa]AW[dd]TR[dd];B[dd]TR[aa];W[ee])").unwrap();
    assert_eq!((found.game.position().occupied(), found.marked), (points("A9 D6"), points("D6")));
}

#[test]
fn the_files_solution_is_what_it_marks_as_right_or_does_not_mark_as_wrong() {
    for (tree, given) in [
        ("", ""),
        ("(;B[ba])(;B[ca])", "B9"),
        ("(;B[ba];W[ee]C[Incorrect])(;B[ca];W[ee];B[ff]C[Correct. White fails])", "C9"),
        ("(;B[ba])(;B[ca](;W[ee]C[no])(;W[ff];B[ee]C[wellRIGHT]))(;B[da]TE[1])", "C9 D9"),
        ("(;B[ba]BM[1];W[ee]TE[1])(;B[ca];W[ee]BM[1])(;B[da]WV[])(;B[ea])", "C9 E9"),
        ("(;N[失败];B[ba]C[失败])(;C[1];B[ca]N[正解])", "C9"),
    ] {
        let found = problem(&format!("(;SZ[9]CA[UTF-8]AB[aa]AW[dd]{tree})")).unwrap().given;
        assert_eq!(found, given.split_whitespace().map(mv).collect::<Vec<_>>(), "{tree}");
    }
}

#[test]
fn a_game_with_no_set_up_stones_is_taken_at_its_end() {
    let game = problem("(;SZ[9];B[aa];W[dd];B[ee])").unwrap().game;
    assert_eq!((game.position().occupied().count(), game.to_move()), (3, Color::White));
}

#[test]
fn each_game_and_each_variation_of_a_book_is_a_problem() {
    let book = "(;SZ[9](;AB[aa];B[cc](;W[dd])(;W[ee]))(;AW[bb]))(;SZ[13]AB[cc](;B[aa])(;B[bb]))";
    assert_eq!(contents(book), "B A9, B B8, B C11");
}

#[test]
fn titles_and_chapters_hide_no_problem_and_are_none() {
    for book in [
        "(;SZ[9](;C[1];AB[aa])(;C[2];N[hard];AW[bb])(;C[The end]))",
        "(;SZ[9];C[Preface](;C[Thanks])(;C[Part 1](;AB[aa])(;C[Notes]))(;C[Part 2];AW[bb]))",
        "(;SZ[9]C[Title page])(;SZ[9]AB[aa])(;SZ[9];AW[bb])",
        "(;SZ[9](;W[]C[1];AB[aa])(;B[]C[2];AW[bb]))",
        "(;SZ[9];AB[aa];C[Next];AE[aa]AW[bb])",
        "(;SZ[9];AB[aa];B[cc];AE[aa][cc];AW[bb])",
    ] {
        assert_eq!(contents(book), "B A9, B B8", "{book}");
    }
    assert_eq!(contents("(;SZ[9];AB[aa];AW[ab])"), "B A8 A9");
    assert_eq!(contents("(;SZ[9]AB[aa](;AW[ab])(;AW[ac]))"), "B A8 A9, B A7 A9");
}

#[test]
fn a_problems_own_words_outrank_its_chapters_and_its_books() {
    let book = "(;SZ[9]PL[B]C[Black to play](;C[White to play]AB[aa])(;N[White first];AB[bb])\
        (;AB[cc];C[White\nto kill])(;AB[dd])(;C[White to live](;AB[ee])(;AB[ff]C[Black to kill])))";
    assert_eq!(contents(book), "W A9, W B8, W C7, B D6, W E5, B F4");
}

#[test]
fn a_handicap_game_is_a_game_and_a_forked_game_is_its_setup() {
    for game in ["(;SZ[9]HA[2]AB[aa][ab];W[ac])", "(;SZ[9]HA[2];B[aa];W[];B[ab];W[ac])"] {
        assert_eq!(contents(game), "B A7 A8 A9");
    }
    assert_eq!(contents("(;SZ[9];B[aa][ab]AW[ac];W[ee])"), "W A7 A8 A9");
}

#[test]
fn a_position_that_is_no_problem_says_why() {
    let empty = problem("(;SZ[9])").unwrap().answer(&Settings::default(), Questions::default());
    assert_eq!(empty.err().unwrap().to_string(), "it has no stones");
    let smothered = problem("(;SZ[9]AB[aa]AW[ab][ba])").err().unwrap();
    assert_eq!(smothered.to_string(), "the stone at A9 has no liberty");
}
