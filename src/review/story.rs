//! A game in two or three sentences: who led, where it turned, and how it ended.

use super::standing::Standing;
use super::verdict::Review;
use super::words::points;
use crate::board::Color;

/// A player with this chance to win leads.
const LEADS: f32 = 0.6;

/// `result` is the record's `RE`.
pub fn story(review: &Review, result: Option<&str>) -> Vec<String> {
    [Some(who_led(review)), chief_mistake(review), Some(ending(review, result))]
        .into_iter()
        .flatten()
        .collect()
}

fn leader(standing: Standing) -> Option<Color> {
    Color::BOTH.into_iter().find(|&color| standing.win_rate_of(color) >= LEADS)
}

fn who_led(review: &Review) -> String {
    let leaders: Vec<_> = review.verdicts.iter().map(|it| leader(it.after)).collect();
    let moves_led = |color| leaders.iter().filter(|it| **it == Some(color)).count();
    let most = if moves_led(Color::Black) >= moves_led(Color::White) {
        Color::Black
    } else {
        Color::White
    };
    let (led, other_led, all) = (moves_led(most), moves_led(!most), leaders.len());
    let margin = |color: Color| {
        points(review.standings().fold(0.0, |most: f32, it| most.max(color.sign() * it.lead)))
    };
    let (name, other) = (most.name(), (!most).name());
    if 4 * led <= all {
        "The game was close most of the way.".to_owned()
    } else if led == all {
        format!("{name} led all the way, by up to {}.", margin(most))
    } else if other_led == 0 {
        format!("{name} led for {led} of the {all} moves, by up to {}.", margin(most))
    } else {
        let margins = (margin(most), margin(!most));
        format!(
            "{name} led for {led} of the {all} moves, by up to {}, and {other} for {other_led}, by up to {}.",
            margins.0, margins.1
        )
    }
}

fn chief_mistake(review: &Review) -> Option<String> {
    let mistake = review.mistakes.first()?;
    let (played, better) = (mistake.played, mistake.suggestion().mv());
    let opening = if mistake.is_turning_point {
        "The game turned at move"
    } else {
        "The move to study first is"
    };
    Some(format!(
        "{opening} {}, where {} played {} instead of {better} and lost {}.",
        played.number,
        played.color.name(),
        played.mv,
        points(mistake.loss.points)
    ))
}

fn ending(review: &Review, result: Option<&str>) -> String {
    let lead = review.verdicts.last().map_or(review.start, |it| it.after).lead;
    let ahead = if lead > 0.0 { Color::Black } else { Color::White };
    let standing = match lead.abs() {
        ..0.5 => "the game about level".to_owned(),
        lead => format!("{} about {} ahead", ahead.name(), points(lead)),
    };
    match result.and_then(result_in_words) {
        Some(words) if result.and_then(margin).is_some() => format!("{words}."),
        Some(words) => format!("{words}, with {standing}."),
        None => format!("The record ends with {standing}."),
    }
}

fn margin(result: &str) -> Option<f32> {
    let margin = result.split_once('+')?.1.trim().parse().ok();
    margin.filter(|margin: &f32| (0.0..1e6).contains(margin))
}

/// Such as `Black won by resignation`. There are none for an `RE` that SGF does not define.
pub fn result_in_words(result: &str) -> Option<String> {
    let lower = result.trim().to_ascii_lowercase();
    let (winner, how) = match lower.split_once('+') {
        Some(("b", how)) => (Color::Black, how.trim()),
        Some(("w", how)) => (Color::White, how.trim()),
        _ if matches!(&lower[..], "0" | "draw" | "jigo") => return Some("It was a draw".into()),
        _ => return (lower == "void").then(|| "There was no result".into()),
    };
    let how = match (how, margin(result)) {
        (_, Some(1.0)) => " by 1 point".to_owned(),
        (_, Some(margin)) => format!(" by {margin} points"),
        ("r" | "resign" | "resignation", _) => " by resignation".to_owned(),
        ("t" | "time", _) => " on time".to_owned(),
        ("f" | "forfeit", _) => " by forfeit".to_owned(),
        _ => String::new(),
    };
    Some(format!("{} won{how}", winner.name()))
}
