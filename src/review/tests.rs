use std::ops::ControlFlow;

use super::finding::{Finding, Prospect};
use super::probe::{Planner, Question};
use super::sheet::{Entry, conclude};
use super::stake::{Contrast, Variation};
use super::*;
use crate::board::Color::{self, Black, White};
use crate::board::{Bitboard, Move, Size};
use crate::engine::Settings;
use crate::life::Ownership;
use crate::rules::Game;
use crate::rules::diagram::{at, diagram, mv, points};
use crate::sgf::{Collection, MainLine, RecordedMove, Terms};

fn moves(names: &str) -> Vec<Move> {
    names.split(' ').map(mv).collect()
}

/// A site where the search likes `best` and gives Black this lead. Black moves at the even ones.
fn entries(sites: &[(&str, &str, f32)]) -> Vec<Entry> {
    let entry = |(place, &(played, best, lead)): (usize, &(&str, &str, f32))| {
        let prospects = vec![prospect(best, lead, 0)];
        Entry {
            position: *Game::default().position(),
            color: [Black, White][place % 2],
            played: if played.is_empty() { Vec::new() } else { moves(played) },
            finding: Finding { prospects, others: Vec::new(), ownership: Vec::new(), visits: 10 },
            tried: Vec::new(),
            probes: 0,
        }
    };
    sites.iter().enumerate().map(entry).collect()
}

fn prospect(line: &str, lead: f32, hidden: usize) -> Prospect {
    Prospect { line: moves(line), standing: Standing { win_rate: 0.5, lead }, hidden }
}

fn losses(entries: &[Entry]) -> Vec<f32> {
    conclude(entries).iter().map(|it| it.loss.without_gains().points).collect()
}

/// White's B2 kills something, and the searches see that only afterwards.
const OVERLOOKED: [(&str, &str, f32); 5] =
    [("G7", "G7", 0.0), ("F7", "F6", 0.0), ("H3", "H4", 0.0), ("B2", "G3", 0.0), ("", "C2", -20.0)];

#[test]
fn a_move_that_the_search_overlooked_shows_the_one_before_it_to_be_a_mistake() {
    assert_eq!(losses(&entries(&OVERLOOKED)), [0.0, 0.0, 20.0, 0.0, 0.0]);
}

#[test]
fn the_overlooked_move_is_tried_earlier_as_a_defence_and_against_the_searchs_choice() {
    let sheet = entries(&OVERLOOKED);
    let probes = Planner::new(10, 4.0, None).next_round((&sheet, &conclude(&sheet)), (999, 999));
    for (site, tried, guide) in [(1, "B2", None), (2, "B2", None), (2, "H4", Some("B2"))] {
        let question = Question::Try { mv: mv(tried), guide: Vec::from_iter(guide.map(mv)) };
        assert!(probes.iter().any(|it| (it.site, &it.question) == (site, &question)), "{probes:?}");
    }
    let few = Planner::new(10, 4.0, None).next_round((&sheet, &conclude(&sheet)), (999, 35));
    assert!((1..=35).contains(&few.iter().map(|it| it.cost(10)).sum::<u64>()));
}

#[test]
fn bad_news_that_the_searchs_choice_brings_too_moves_the_blame_back() {
    let mut sheet = entries(&OVERLOOKED);
    sheet[2].note(prospect("H4 B2", -19.0, 2));
    assert_eq!(losses(&sheet)[2], 1.0);
    sheet[0].note(prospect("B2", -3.0, 1));
    assert_eq!(losses(&sheet)[0], 16.0);
}

#[test]
fn a_quiet_game_gets_no_probes_and_a_mirror_image_loses_nothing() {
    let sheet = entries(&[("C7 G3", "G3", 1.0), ("E5", "D5", 0.0), ("", "C3", 0.5)]);
    assert_eq!(losses(&sheet), [0.0, 0.5, 0.0]);
    assert_eq!(Planner::new(10, 4.0, None).next_round((&sheet, &conclude(&sheet)), (99, 99)), []);
}

#[test]
fn points_count_in_a_decided_game_unless_they_buy_safety_and_fewer_in_a_close_one() {
    let reaches = |points, win_rate| Loss { points, win_rate }.reaches(4.0);
    assert!(reaches(10.0, 0.0) && reaches(2.0, 0.4));
    assert!(!reaches(10.0, -0.08) && !reaches(2.0, 0.05) && !reaches(0.5, 0.4));
}

fn line(game: &Game, mut color: Color, names: &str) -> Line {
    let mut game = game.clone();
    for mv in moves(names) {
        game.play(color, mv).unwrap();
        color = !color;
    }
    Line::of(&game, game.turns().len() - moves(names).len())
}

/// Of White's move. White gets the points that are `swung` only after the better line.
fn stake(game: &Game, lines: [&str; 2], swung: Bitboard, pass: Option<f32>) -> Option<Stake> {
    let [played, better] = lines.map(|names| line(game, White, names));
    let owning =
        |owner| Ownership::from_fn(game.size(), |it| if swung.contains(it) { owner } else { 0.0 });
    let contrast = Contrast {
        before: game.position(),
        played: Variation { line: &played, ownership: owning(0.9) },
        better: Variation { line: &better, ownership: owning(-0.9) },
        lost: 8.0,
        lost_by_a_pass: pass,
    };
    contrast.stake()
}

#[test]
fn what_was_at_stake_comes_from_the_change_in_ownership() {
    let game = diagram(
        "7 . . . . . X .
         6 . . . . . X X
         5 . . . . . . .
         4 . . . . . . .
         3 X X X X X . .
         2 O O O O X . .
         1 . . . O X . .",
    );
    let group = points("A2 B2 C2 D2 D1");
    let stake = |better, swung, pass| stake(&game, ["A4 B1", better], points(swung), pass);
    assert_eq!(stake("B1", "A2 B2 C2 D2 D1 A1 B1 C1", Some(11.0)), Some(Stake::Dies(group)));
    let corner = "F7 F6 G6 G7";
    assert_eq!(stake("G5", corner, None), Some(Stake::MissesAKill(points("F7 F6 G6"))));
    assert_eq!(stake("B1", corner, None), None);
    assert_eq!(stake("G5", "A7", Some(11.0)), Some(Stake::Smaller { played: 3.0, better: 11.0 }));
    let ground = stake("B1", "A6 B6 C6", None);
    assert!(matches!(ground, Some(Stake::Ground { around, .. }) if around == at("B6")));
}

#[test]
fn running_in_a_lost_ladder_is_named() {
    let record = b"(;SZ[19]AB[cq][dr][er][cp][do]AW[dq][dp])";
    let mut game = Game::from_sgf(record).unwrap();
    game.play(Black, mv("E3")).unwrap();
    let runner = points("D3 D4");
    assert_eq!(stake(&game, ["E4 F4", "Q16"], runner, None), Some(Stake::RunsInALadder(runner)));
}

/// A review in which White's only move, C7, loses 11 points to E5, or else nothing.
fn reviewed(text: &str, is_mistake: bool) -> (Collection, ReviewedGame) {
    let file = Collection::parse(text.as_bytes()).unwrap();
    let main_line = MainLine::new(&file, Terms::for_review()).unwrap();
    let (game, played) = (&main_line.start, *main_line.moves().next().unwrap());
    let loss = if is_mistake { Loss { win_rate: 0.5, points: 11.0 } } else { Loss::default() };
    let choice = |names, cost| Choice { line: line(game, White, names), cost };
    let mistake = Mistake {
        place: 0,
        played,
        before: *game.position(),
        loss,
        refutation: line(game, White, "C7 D6"),
        choices: vec![choice("E5 B2", 0.0), choice("F5", 4.0)],
        stake: Some(Stake::Smaller { played: 3.0, better: 14.0 }),
        repeats: Vec::new(),
        is_turning_point: true,
        is_avoidable: true,
        higher_rank: None,
        prices: Vec::new(),
    };
    let verdict = Verdict {
        played,
        before: *game.position(),
        ownership: Vec::new(),
        after: Standing { win_rate: 0.875, lead: 9.0 },
        best_line: moves(if is_mistake { "E5 B2" } else { "C7" }),
        loss,
        is_mistake,
    };
    let review = Review {
        size: Size::NINE,
        start: Standing { win_rate: 0.375, lead: -2.0 },
        verdicts: vec![verdict],
        end: *game.position(),
        end_ownership: Vec::new(),
        mistakes: Vec::from_iter(is_mistake.then_some(mistake)),
        ranks: Default::default(),
        network: None,
    };
    let game = ReviewedGame::new(&file.record_through(Collection::ROOT), &main_line, review);
    (file, game)
}

fn annotated(text: &str, is_mistake: bool) -> String {
    let (mut file, game) = reviewed(text, is_mistake);
    annotate(&mut file, Collection::ROOT, &game);
    file.to_string()
}

#[test]
fn the_story_has_the_leader_the_turning_point_and_the_result_in_words() {
    let story = |result| reviewed(&format!("(;SZ[9]{result};W[cc])"), true).1.story();
    let expected = [
        "Black led all the way, by up to 9 points.",
        "The game turned at move 1, where White played C7 instead of E5 and lost 11 points.",
        "Black won by resignation, with Black about 9 points ahead.",
    ];
    assert_eq!(story("RE[B+Resign]"), expected);
    assert_eq!(story("RE[W+0.50]")[2], "White won by 0.5 points.");
    assert_eq!(story("RE[<b>]")[2], "The record ends with Black about 9 points ahead.");
}

#[test]
fn annotating_keeps_the_original_and_twice_is_the_same_as_once() {
    let original = "From: a club\n(;SZ[9]XY[z](;W[cc]C[mine \\] ]DO[])(;W[dd]))(;SZ[5])";
    let once = annotated(original, true);
    for part in [
        "XY[z]CA[UTF-8]C[From: a club\n\nkosumi review: Assumed komi 6.5. Assumed chinese rules.",
        "\nThe game turned at move 1, ",
        "(;W[cc]C[mine \\] \n\nkosumi review: Black wins 88%, B+9.0. A mistake that loses 11.0 \
        points and 50%. Better: E5.\nC7 is worth about 3 points, and E5 about 14.\n\
        What goes wrong: White C7, Black D6.\nBetter: White E5, Black B2.\n",
        "SBKV[87.50]SBKS[9.00]KOSUMIVALUES[87.50 9.00 -])\n(;W[dd])\n",
        "(;W[ee]C[kosumi review: Better than C7.]KOSUMILINE[2]\n;B[bh])",
        "(;W[cc]C[kosumi review: What goes wrong after C7.]KOSUMILINE[2]\n;B[dd]))\n(;SZ[5]",
    ] {
        assert!(once.contains(part), "{part} is not in {once}");
    }
    assert_eq!(annotated(&once, true), once);
}

#[test]
fn a_second_review_is_that_of_the_original_whoever_wrote_its_values() {
    for theirs in ["", "BM[1]", "SBKV[87.50]SBKS[1]", "C[kosumi review: too harsh\n]"] {
        let original = format!("(;SZ[9];W[cc]{theirs})");
        assert_eq!(annotated(&annotated(&original, true), false), annotated(&original, false));
    }
}

#[test]
fn a_stored_review_with_no_list_of_its_values_is_replaced_too() {
    let stored = |values: &str| {
        format!(
            "(;SZ[9](;W[cc]C[kosumi review: Black wins 88%, W+9.0. A mistake that loses 11.0 points \
            and 50%. Better: E5.]{values})(;W[ee]C[kosumi review: Better than C7.];B[bh]))"
        )
    };
    let fresh = annotated("(;SZ[9];W[cc])", false);
    assert_eq!(annotated(&stored("SBKV[87.50]SBKS[-9.04]BM[1]"), false), fresh);
    let kept = annotated(&stored("SBKV[12]BM[2]"), false);
    assert!(kept.contains("SBKV[12]BM[2]"), "{kept}");
}

#[test]
fn what_a_person_adds_to_a_review_outlives_the_next() {
    let first = annotated("(;SZ[9];W[cc])", true);
    for (ours, edited, kept) in [
        ("Better: E5.", "Better: E5. Really?", "C[Really?\n\nkosumi"),
        ("Better: E5.", "Better: E5.\n\nAsk Ann", "C[Ask Ann\n\nkosumi"),
        ("Black D6.", "Black D6. Why D6?", "C[Why D6?\n\nkosumi"),
        ("about 14.", "about 12, I say.", "C[C7 is worth about 3 points, and E5 about 12, I say."),
        ("SBKV[87.50]", "SBKV[87.60]", "SBKV[87.60]"),
        ("BM[1]", "BM[2]", "BM[2]"),
        ("than C7.", "than C7.\nI see", "(;W[ee]C[I see]\n;B[bh])"),
        (";B[bh]", ";B[bh]TR[aa]", "(;W[ee]\n;B[bh]TR[aa])"),
        (";B[bh]", ";B[bh];W[aa]", "(;W[ee]\n;B[bh]\n;W[aa])"),
        (";B[bh]", "(;B[bh])(;B[aa])", "(;B[aa])"),
    ] {
        let second = annotated(&first.replace(ours, edited), false);
        assert!(second.contains(kept) && !second.contains("Better"), "{edited}: {second}");
    }
}

#[test]
fn a_drill_has_the_position_the_right_answer_first_and_the_games_move_last() {
    let (_, game) = reviewed("(;SZ[9]AB[gg]PL[W];W[cc])", true);
    let problem = drill(&game, &game.review.mistakes[0]).unwrap().to_string();
    let parts = [
        "AB[gg]PL[W]C[White to play.",
        "(;W[ee]TE[1]",
        ";B[bh]C[RIGHT.",
        "(;W[fe]DO[]",
        "(;W[cc]BM[1]",
    ];
    let places = parts.map(|part| problem.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{problem}");
}

#[test]
fn a_missed_point_is_a_suspect_once_for_each_player_and_the_turning_point_comes_first() {
    let mut review = reviewed("(;SZ[9];W[cc])", true).1.review;
    let first = review.verdicts[0].clone();
    let turns = [
        ("C3", 3.0, 0.9),
        ("H8", 0.1, 0.9),
        ("E5", 9.0, 0.8),
        ("E6", 11.0, 0.9),
        ("E5", 10.0, 0.8),
        ("A1", 1.0, 0.8),
        ("J9", 4.0, 0.2),
    ];
    let mut before = review.start.win_rate;
    let verdict = |(number, (best, points, win_rate)): (usize, (&str, f32, f32))| Verdict {
        played: RecordedMove { number, color: [White, Black][number % 2], ..first.played },
        best_line: moves(best),
        after: Standing { win_rate, lead: 0.0 },
        loss: Loss {
            win_rate: (std::mem::replace(&mut before, win_rate) - win_rate).max(0.0),
            points,
        },
        ..first.clone()
    };
    review.verdicts = (1..).zip(turns).map(verdict).collect();
    assert_eq!(ranking::suspects(&review, 2.0), [6, 3, 4, 0]);
}

fn review_of(
    text: &str,
    threads: usize,
    watch: impl FnMut(&Progress) -> ControlFlow<()>,
) -> Option<Review> {
    let line =
        MainLine::new(&Collection::parse(text.as_bytes()).unwrap(), Terms::default()).unwrap();
    let settings = Settings {
        seed: Some(1),
        playouts: Some(120),
        threads: Some(threads),
        ..Settings::default()
    };
    Review::new(&line, settings, Options { listed: 1, with_quiz: true }, watch).unwrap()
}

/// Black passes while its group in the corner needs a move at B1.
const HANGING: &str = "(;SZ[7]KM[0.5]RU[Chinese]AB[af][bf][cf][df][dg][ab][bb][cb][db][eb][fb][gb]\
    AW[ae][be][ce][de][ee][ef][eg][fe][ge][ac][bc][cc][dc][ec][fc][gc];B[];W[bg])";

#[test]
fn a_group_that_is_left_to_die_is_named_and_every_legal_move_has_a_price() {
    let mut shares = Vec::new();
    let review = review_of(HANGING, 1, |progress| {
        shares.push((progress.share(), progress.review().verdicts.len()));
        ControlFlow::Continue(())
    });
    assert!(shares.is_sorted() && shares[0].1 == 0 && shares[shares.len() - 1].0 > 0.99);
    let mistake = review.as_ref().unwrap().mistakes_of(Black).next().unwrap();
    let expected = "Black's 5 stones at C2 die, and B1 would have saved them.";
    assert_eq!(mistake.explanation()[0], expected, "{:?}", mistake.explanation());
    assert_eq!(mistake.refutation.moves()[..2], moves("pass B1"));
    assert_eq!(mistake.prices.len(), mistake.before.empty().count() + 1);
    let right = mistake.prices.iter().filter(|it| mistake.is_solved_by(it.cost));
    assert_eq!(right.map(|it| it.mv).collect::<Vec<_>>(), moves("B1"));
    assert_eq!(review_of(HANGING, 3, |_| ControlFlow::Continue(())), review);
}

#[test]
fn a_review_can_be_broken_off() {
    assert_eq!(review_of(HANGING, 2, |_| ControlFlow::Break(())), None);
}

#[test]
fn a_move_out_of_turn_or_after_setup_has_its_own_position_and_the_end_is_counted() {
    let text = "(;SZ[5]KM[7]RU[Tromp-Taylor];W[aa];W[bb];AB[ee];B[cc];W[];B[])";
    let review = review_of(text, 1, |_| ControlFlow::Continue(())).unwrap();
    let stones: Vec<_> = review.verdicts.iter().map(|it| it.before.occupied().count()).collect();
    assert_eq!(stones, [0, 1, 3, 4, 4]);
    assert_eq!(review.verdicts[4].after, Standing { win_rate: 0.0, lead: -7.0 });
}
