use std::ops::ControlFlow;

use super::analyst::Analyst;
use super::verdict::Loss;
use super::*;
use crate::board::Color::{self, Black, White};
use crate::engine::{Candidate, Report};
use crate::rules::diagram::mv;
use crate::rules::{Game, Score};
use crate::sgf::{Collection, MainLine, RecordedMove, Terms};

/// Answers each search with the next best move and Black's win rate and lead from its list.
struct Script {
    answers: std::vec::IntoIter<(&'static str, f32, f32)>,
    visits: u64,
}

impl Analyst for Script {
    fn search(&mut self, _: &Game, color: Color) -> Report {
        let (best, win_rate, lead) = self.answers.next().expect("one search too many");
        let Standing { win_rate, lead: score_lead } = Standing::new(color, win_rate, lead);
        let (visits, score_deviation) = (self.visits, 15.0);
        let candidate = Candidate {
            visits,
            win_rate,
            score_lead,
            variation: vec![(mv(best), visits), (mv("B2"), 50), (mv("B3"), 2)],
            ..Candidate::blank(mv(best))
        };
        Report { visits, score_deviation, candidates: vec![candidate], ..Report::blank(color) }
    }

    fn result(&mut self, game: &Game) -> Score {
        game.count()
    }

    fn network(&self, _: &Game) -> Option<crate::network::Network> {
        None
    }
}

fn review_with(text: &str, visits: u64, answers: &[(&'static str, f32, f32)]) -> Review {
    let line = MainLine::new(&Collection::parse(text.as_bytes()).unwrap(), Terms::default());
    let mut script = Script { answers: Vec::from(answers).into_iter(), visits };
    let review =
        Review::new(&line.unwrap(), &mut script, || ControlFlow::Continue(())).unwrap().unwrap();
    assert_eq!(script.answers.len(), 0, "searches were left over");
    review
}

/// The loss of the only move, White's C7, and whether it is a mistake.
fn verdict(visits: u64, answers: &[(&'static str, f32, f32)]) -> (f32, f32, bool) {
    let Verdict { loss, is_mistake, .. } =
        review_with("(;SZ[9];W[cc])", visits, answers).verdicts[0];
    (loss.win_rate, loss.points, is_mistake)
}

const BLUNDER: [(&str, f32, f32); 4] =
    [("E5", 0.25, -4.0), ("E5", 0.875, 9.0), ("C3", 0.25, -3.0), ("E5", 0.75, 8.0)];

#[test]
fn a_loss_that_a_second_look_confirms_is_a_mistake() {
    assert_eq!(verdict(10_000, &BLUNDER), (0.5, 11.0, true));
}

#[test]
fn the_engines_own_move_and_its_mirror_image_lose_nothing() {
    for best in ["C7", "G3"] {
        assert_eq!(verdict(10_000, &[(best, 0.1, -20.0), ("E5", 0.9, 20.0)]), (0.0, 0.0, false));
    }
}

#[test]
fn a_drop_that_does_not_repeat_is_noise() {
    let answers = [BLUNDER[0], BLUNDER[1], ("C3", 0.25, -3.0), ("E5", 0.25, -2.0)];
    assert_eq!(verdict(10_000, &answers), (0.0, 1.0, false));
}

#[test]
fn bad_news_that_the_best_move_brings_too_is_no_mistake() {
    let answers = [BLUNDER[0], BLUNDER[1], ("C3", 0.875, 10.0), BLUNDER[1]];
    assert_eq!(verdict(10_000, &answers), (0.0, 0.0, false));
}

#[test]
fn a_short_search_needs_a_larger_loss() {
    assert!(!verdict(8, &BLUNDER[..2]).2);
}

#[test]
fn points_lost_in_a_decided_game_count_unless_they_buy_safety() {
    let (better, wasteful) = (("E5", 0.1, -30.0), ("E5", 0.1, -20.0));
    assert!(verdict(10_000, &[better, wasteful, better, wasteful]).2);
    assert!(!verdict(10_000, &[better, ("E5", 0.02, -20.0)]).2);
}

#[test]
fn a_finished_game_is_counted_and_not_searched() {
    let review = review_with("(;SZ[9]KM[7];B[];W[])", 100, &[("pass", 0.5, 0.0); 2]);
    assert_eq!(review.verdicts[1].after, Standing { win_rate: 0.0, lead: -7.0 });
}

#[test]
fn a_move_out_of_turn_or_after_setup_gets_its_own_search() {
    let answers = ["A9", "J1", "B8", "J1", "C7", "J1"].map(|best| (best, 0.5, 0.0));
    let review = review_with("(;SZ[9];W[aa];W[bb];AB[ee];B[cc])", 100, &answers);
    assert!(review.verdicts.iter().all(|verdict| verdict.best_line[0] == verdict.played.mv));
}

#[test]
fn mistakes_are_listed_by_player_worst_first() {
    let mut review = review_with("(;SZ[9];W[cc])", 10_000, &BLUNDER);
    let first = review.verdicts[0].clone();
    for win_rate in [0.25, 0.75] {
        review.verdicts.push(Verdict { loss: Loss { win_rate, ..first.loss }, ..first.clone() });
    }
    let worst: Vec<_> = review.worst_mistakes(White, 2).iter().map(|it| it.loss.win_rate).collect();
    assert_eq!(worst, [0.75, 0.5]);
    assert!(review.worst_mistakes(Black, 2).is_empty());
}

/// White's C7 is no mistake after all.
const SECOND_THOUGHTS: [(&str, f32, f32); 2] = [("C7", 0.25, -4.0), ("E5", 0.25, -4.0)];

fn annotated(text: &str, answers: &[(&'static str, f32, f32)]) -> String {
    let mut file = Collection::parse(text.as_bytes()).unwrap();
    let assumed = MainLine::new(&file, Terms::for_review()).unwrap().assumed;
    annotate(&mut file, Collection::ROOT, &review_with(text, 10_000, answers), &assumed);
    file.to_string()
}

#[test]
fn annotating_keeps_the_original_and_twice_is_the_same_as_once() {
    let original = "From: a club\n(;SZ[9]XY[z](;W[cc]C[mine \\] ]DO[])(;W[dd]))(;SZ[5])";
    let once = annotated(original, &BLUNDER);
    let expected = "(;SZ[9]XY[z]CA[UTF-8]C[From: a club\n\n\
        kosumi review: Assumed komi 6.5. Assumed chinese rules.]\n\
        (;W[cc]C[mine \\] \n\nkosumi review: Black wins 88%, B+9.0. \
        A mistake that loses 11.0 points and 50%. Better: E5.]DO[]SBKV[87.50]SBKS[9.00]\
        KOSUMIVALUES[87.50 9.00 -])\n(;W[dd])\n\
        (;W[ee]C[kosumi review: Better than C7.]KOSUMILINE[2]\n;B[bh]))\n(;SZ[5]CA[UTF-8])\n";
    assert_eq!(once, expected);
    assert_eq!(annotated(&once, &BLUNDER), once);
}

#[test]
fn a_second_review_is_that_of_the_original_whoever_wrote_its_values() {
    for theirs in ["", "BM[1]", "SBKV[87.50]SBKS[1]", "C[kosumi review: too harsh\n]"] {
        let original = format!("(;SZ[9];W[cc]{theirs})");
        let second = annotated(&annotated(&original, &BLUNDER), &SECOND_THOUGHTS);
        assert_eq!(second, annotated(&original, &SECOND_THOUGHTS));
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
    let fresh = annotated("(;SZ[9];W[cc])", &SECOND_THOUGHTS);
    assert_eq!(annotated(&stored("SBKV[87.50]SBKS[-9.04]BM[1]"), &SECOND_THOUGHTS), fresh);
    let kept = annotated(&stored("SBKV[12]BM[2]"), &SECOND_THOUGHTS);
    assert!(kept.contains("SBKV[12]BM[2]"), "{kept}");
}

#[test]
fn what_a_person_adds_to_a_review_outlives_the_next() {
    let first = annotated("(;SZ[9];W[cc])", &BLUNDER);
    for (ours, edited, kept) in [
        ("Better: E5.", "Better: E5. Really?", "C[Really?\n\nkosumi"),
        ("Better: E5.", "Better: E5.\n\nAsk Ann", "C[Ask Ann\n\nkosumi"),
        ("SBKV[87.50]", "SBKV[87.60]", "SBKV[87.60]"),
        ("BM[1]", "BM[2]", "BM[2]"),
        ("than C7.", "than C7.\nI see", "(;W[ee]C[I see]\n;B[bh])"),
        (";B[bh]", ";B[bh]TR[aa]", "(;W[ee]\n;B[bh]TR[aa])"),
        (";B[bh]", ";B[bh];W[aa]", "(;W[ee]\n;B[bh]\n;W[aa])"),
        (";B[bh]", "(;B[bh])(;B[aa])", "(;B[aa])"),
    ] {
        let second = annotated(&first.replace(ours, edited), &SECOND_THOUGHTS);
        assert!(second.contains(kept) && !second.contains("Better"), "{edited}: {second}");
    }
}

#[test]
fn the_costliest_moves_are_listed_however_small_and_an_ignored_point_once() {
    let mut review = review_with("(;SZ[9];W[cc])", 10_000, &BLUNDER);
    let first = review.verdicts[0].clone();
    let turns = [
        ("C3", 2.0),
        ("H8", 0.1),
        ("E5", 9.0),
        ("E6", 11.0),
        ("E5", 10.0),
        ("A1", 1.0),
        ("J9", 3.0),
    ];
    let verdict = |(number, (best, points)): (usize, (&str, f32))| Verdict {
        played: RecordedMove { number, color: [White, Black][number % 2], ..first.played },
        best_line: vec![mv(best)],
        loss: Loss { win_rate: 0.0, points },
        is_mistake: false,
        ..first.clone()
    };
    review.verdicts = (1..).zip(turns).chain([(12, ("E5", 4.0))]).map(verdict).collect();
    let listed = |color| {
        let costliest = review.costliest(color, 5).into_iter();
        costliest.map(|it| (it.verdict.played.number, it.first, it.last)).collect::<Vec<_>>()
    };
    assert_eq!(listed(Black), [(7, 7, 7), (1, 1, 1)]);
    assert_eq!(listed(White), [(4, 3, 5), (12, 12, 12), (6, 6, 6)]);
    let lost = review.lost_by_phase(White).map(|lost| lost.mean().map(f32::round));
    assert_eq!(lost, [Some(4.0), Some(4.0), None]);
}
