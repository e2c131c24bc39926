//! The sentences that the text and the SGF share.

use kosumi::board::{Color, Move};
use kosumi::life::{Attempt, Fate, Reading, Solution, Stake};

/// Such as "Black plays B1, and White dies."
pub fn verdict(first: Color, solution: &Solution) -> String {
    let opening = match solution.reading.line[0] {
        Move::Pass => format!("{} needs no move", first.name()),
        mv => format!("{} plays {mv}", first.name()),
    };
    let gain = about(solution.gain);
    match solution.stake {
        Stake::Life => {
            format!("{opening}, and {}.", outcome(first, solution, solution.reading.fate))
        }
        Stake::Points => format!("{opening}, the best local move, and gains {gain}."),
        _ => {
            let outcome = outcome(first, solution, solution.reading.fate);
            format!("{opening}, and {outcome}. That is worth {gain}.")
        }
    }
}

/// What becomes of the stones at stake.
fn outcome(first: Color, solution: &Solution, fate: Fate) -> String {
    let Solution { stake, owner, stones, .. } = *solution;
    let (name, place) = (owner.name(), stones.first().map_or(Move::Pass, Move::Place));
    let (stones, are) = match stones.count() {
        1 => (format!("{name}'s stone at {place}"), "is"),
        count => (format!("{name}'s {count} stones at {place}"), "are"),
    };
    let approach = format!("a ko in which {} needs an extra move", first.name());
    match (stake, fate) {
        (Stake::Life, Fate::Lives) => format!("{name} lives"),
        (Stake::Life, Fate::Dies) => format!("{name} dies"),
        (Stake::Life | Stake::Race, Fate::Seki) => format!("{name} lives in seki"),
        (Stake::Life, Fate::Ko) => format!("{name}'s life depends on a ko"),
        (Stake::Life, Fate::ApproachKo) => format!("{name}'s life depends on {approach}"),
        (Stake::Race, Fate::Lives) => format!("{name} lives by winning the capturing race"),
        (Stake::Race, Fate::Dies) => format!("{name} dies by losing the capturing race"),
        (Stake::Race, Fate::Ko) => "the capturing race becomes a ko".into(),
        (Stake::Race, Fate::ApproachKo) => format!("the capturing race becomes {approach}"),
        (_, Fate::Ko | Fate::ApproachKo) => format!("a ko decides the fate of {stones}"),
        (Stake::Connection, Fate::Dies) => format!("{stones} {are} cut off"),
        (_, Fate::Dies) => format!("{stones} {are} captured"),
        (Stake::Connection, _) => format!("{stones} {are} connected"),
        _ => format!("{stones} {are} saved"),
    }
}

fn about(points: f32) -> String {
    match points.round() {
        ..1.0 => "next to nothing".into(),
        1.0 => "about 1 point".into(),
        points => format!("about {points} points"),
    }
}

/// What follows a first move, such as "White answers at B2, and White lives."
pub fn consequence(first: Color, solution: &Solution, attempt: &Attempt) -> String {
    let Attempt { is_right, reading, loss } = attempt;
    let mut result = match solution.stake {
        Stake::Points if *is_right => "it gains as much as any".into(),
        Stake::Points => format!("it gains {} less than the best move", about(*loss)),
        _ if !is_right
            && reading.fate == solution.reading.fate
            && *loss >= 1.0
            && !reading.is_proved
            && !matches!(solution.stake, Stake::Life) =>
        {
            format!("it does {} worse than the best move", about(*loss))
        }
        _ => outcome(first, solution, reading.fate),
    };
    let is_less = !is_right && !reading.fate.is_a_failure(first, solution.owner);
    if is_less && solution.stake != Stake::Points && reading.fate != solution.reading.fate {
        result += &format!(", though {} can do better", first.name());
    }
    match reading.line.get(1).filter(|_| !is_right) {
        Some(answer) => format!("{} answers at {answer}, and {result}.", (!first).name()),
        None => format!("After it, {result}."),
    }
}

pub fn certainty(reading: &Reading) -> &'static str {
    if reading.is_proved { "This is proved." } else { "This is a best guess." }
}
