//! Which moves are listed, and in what order.

use super::line::are_within;
use super::mistake::Mistake;
use super::standing::Loss;
use super::verdict::{Review, Verdict};
use crate::board::{Color, Size};

/// A point is still the same open matter if it is the better move again within this many moves.
const LONGEST_GAP: usize = 8;

/// The move that lost the lead for good, if it was ever lost. Of the loser's moves from the last
/// that began in the lead, it is the one that lost most of the chance to win.
pub fn turning_point(review: &Review) -> Option<usize> {
    let standings: Vec<_> = review.standings().collect();
    let loser = if standings.last()?.win_rate < 0.5 { Color::Black } else { Color::White };
    let last_lead = standings.iter().rposition(|it| it.win_rate_of(loser) > 0.5)?;
    let later = review.verdicts.iter().enumerate().skip(last_lead);
    let own = later.filter(|(_, it)| it.played.color == loser);
    let worst = own.max_by(|a, b| a.1.loss.win_rate.total_cmp(&b.1.loss.win_rate));
    worst.filter(|(_, it)| it.loss.win_rate >= 0.15).map(|(place, _)| place)
}

/// Losing a won game weighs as much as a point for each line of the board.
fn weight(loss: Loss, size: Size) -> f32 {
    loss.points + loss.win_rate * (size.area() as f32).sqrt()
}

/// Whether one player missed the same point with both moves.
fn is_the_same_matter(a: &Verdict, b: &Verdict) -> bool {
    a.played.color == b.played.color
        && a.played.number.abs_diff(b.played.number) <= LONGEST_GAP
        && are_within(1, a.best_line[0], b.best_line[0])
}

/// The places of the moves that may be listed, the weightiest first. A point that a player misses
/// for several moves stands once.
pub fn suspects(review: &Review, bar: f32) -> Vec<usize> {
    let (turning_point, verdicts) = (turning_point(review), &review.verdicts);
    let key = |place: usize| {
        (Some(place) == turning_point, weight(verdicts[place].loss, review.size).to_bits())
    };
    // The last move of each matter, and its weightiest.
    let mut matters: Vec<(usize, usize)> = Vec::new();
    for (place, verdict) in verdicts.iter().enumerate().filter(|(_, it)| it.loss.reaches(bar)) {
        let mut recent = matters.iter_mut().rev().take(4 * LONGEST_GAP);
        match recent.find(|(last, _)| is_the_same_matter(&verdicts[*last], verdict)) {
            Some(same) => *same = (place, std::cmp::max_by_key(place, same.1, |&it| key(it))),
            None => matters.push((place, place)),
        }
    }
    let mut places: Vec<_> = matters.into_iter().map(|(_, weightiest)| weightiest).collect();
    places.sort_by_key(|&place| std::cmp::Reverse(key(place)));
    places
}

/// Lists the `most` weightiest of each side's examined mistakes. The turning point comes first,
/// and then those that a slightly stronger player would not make.
pub fn list(
    review: &Review,
    mut mistakes: Vec<Mistake>,
    turning_point: Option<usize>,
    most: usize,
) -> Vec<Mistake> {
    mistakes.iter_mut().for_each(|it| it.is_turning_point = Some(it.place) == turning_point);
    let key = |it: &Mistake| (it.is_turning_point, weight(it.loss, review.size).to_bits());
    mistakes.sort_by_key(|it| std::cmp::Reverse(key(it)));
    let mut listed: Vec<Mistake> = Vec::new();
    for mistake in mistakes {
        let own = || listed.iter().filter(|it| it.played.color == mistake.played.color);
        if own().count() < most && !own().any(|it| tells_the_same(it, &mistake)) {
            listed.push(Mistake { repeats: repeats(review, &mistake), ..mistake });
        }
    }
    listed.sort_by_key(|it| (!it.is_turning_point, !it.is_avoidable));
    listed
}

fn tells_the_same(a: &Mistake, b: &Mistake) -> bool {
    let stones = |it: &Mistake| it.stake.map(|stake| stake.stones());
    let is_one_group = stones(a).zip(stones(b)).is_some_and(|(a, b)| (a & b).any());
    let [one, other] = [a, b].map(|it| it.suggestion().mv());
    let is_soon = a.place.abs_diff(b.place) <= LONGEST_GAP;
    (one == other && (is_soon || is_one_group)) || (is_one_group && are_within(1, one, other))
}

/// The player's other mistakes before and after it, for as long as the same point was the best.
fn repeats(review: &Review, mistake: &Mistake) -> Vec<usize> {
    let is_repeat = |it: &&Verdict| {
        it.is_mistake
            && it.played.color == mistake.played.color
            && it.best_line[0] == mistake.suggestion().mv()
    };
    let run = |verdicts: &mut dyn Iterator<Item = &Verdict>| -> Vec<usize> {
        let mut last = mistake.played.number;
        let numbers = verdicts.filter(is_repeat).map(|it| it.played.number);
        numbers
            .take_while(|&it| std::mem::replace(&mut last, it).abs_diff(it) <= LONGEST_GAP)
            .collect()
    };
    let mut numbers = run(&mut review.verdicts[..mistake.place].iter().rev());
    numbers.reverse();
    numbers.extend(run(&mut review.verdicts[mistake.place + 1..].iter()));
    numbers
}
