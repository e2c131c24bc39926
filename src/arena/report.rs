//! What a match showed, as text and as JSON.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use super::played::{Ending, PlayedGame, Side};
use super::results::Results;
use super::sprt::{Hypothesis, Sprt};
use super::statistics::{Estimate, Sample};
use super::terms::pair_of;
use kosumi::board::Size;

/// Every figure is seen from A's side.
#[derive(Serialize)]
pub struct MatchReport {
    version: u32,
    size: Size,
    komi: f64,
    #[serde(skip_serializing_if = "super::terms::is_zero")]
    handicap: usize,
    rules: String,
    time: Option<String>,
    openings: usize,
    games: usize,
    draws: usize,
    a: Performance,
    b: Performance,
    /// A draw counts as half a win.
    win_rate: Option<Estimate>,
    elo: Option<Estimate>,
    sprt: Option<Sprt>,
    move_limit_games: usize,
    /// Games with the same colours and moves as an earlier one.
    repeated_games: usize,
    /// Numbers that were skipped, in a report that should have them all.
    missing_games: usize,
    conflicting_records: usize,
    forfeits: Vec<Forfeit>,
}

#[derive(Serialize)]
struct Performance {
    command: String,
    name: String,
    wins: usize,
    wins_as_black: usize,
    wins_as_white: usize,
    moves: u64,
    seconds_per_move: Option<f64>,
    longest_move_seconds: f64,
    cpu_seconds_per_move: Option<f64>,
    losses: Losses,
}

#[derive(Serialize)]
struct Losses {
    count: usize,
    resignation: usize,
    time: usize,
    crash: usize,
    hang: usize,
    illegal_move: usize,
    bad_reply: usize,
}

#[derive(Serialize)]
struct Forfeit {
    game: u32,
    loser: Option<Side>,
    ending: Ending,
    reason: String,
}

impl Performance {
    fn new(side: Side, command: &str, results: &Results) -> Self {
        let efforts = || results.games().map(|played| played.effort(side));
        let won_by = |side| results.games().filter(move |played| played.winner == Some(side));
        let lost = |ending| won_by(!side).filter(|played| played.ending == ending).count();
        let per_move = |times: &mut dyn Iterator<Item = (f64, u32)>| {
            let (seconds, moves) = times.fold((0.0, 0.0), |(sum, count), (seconds, moves)| {
                (sum + seconds, count + f64::from(moves))
            });
            (moves > 0.0).then(|| seconds / moves)
        };
        let name = efforts().map(|effort| &effort.name).find(|name| !name.is_empty());
        Self {
            command: command.to_owned(),
            name: name.cloned().unwrap_or_default(),
            wins: won_by(side).count(),
            wins_as_black: won_by(side).filter(|played| played.black == side).count(),
            wins_as_white: won_by(side).filter(|played| played.black != side).count(),
            moves: efforts().map(|effort| u64::from(effort.moves)).sum(),
            seconds_per_move: per_move(&mut efforts().map(|effort| (effort.seconds, effort.moves))),
            longest_move_seconds: efforts()
                .fold(0.0, |longest, effort| effort.longest_move_seconds.max(longest)),
            cpu_seconds_per_move: per_move(
                &mut efforts().filter_map(|effort| Some((effort.cpu_seconds?, effort.moves))),
            ),
            losses: Losses {
                count: lost(Ending::Count) + lost(Ending::MoveLimit),
                resignation: lost(Ending::Resignation),
                time: lost(Ending::Time),
                crash: lost(Ending::Crash),
                hang: lost(Ending::Hang),
                illegal_move: lost(Ending::IllegalMove),
                bad_reply: lost(Ending::BadReply),
            },
        }
    }
}

impl MatchReport {
    /// A report on `results`. One on a single shard expects gaps in the games' numbers.
    pub fn new(results: &Results, sprt: Option<Sprt>, is_one_shard: bool) -> Self {
        let games: Vec<&PlayedGame> = results.games().collect();
        let pairs = games.chunk_by(|first, second| pair_of(first.game) == pair_of(second.game));
        let sample = |pair: &[&PlayedGame]| Sample {
            points: pair.iter().map(|played| played.half_points() as f64 / 2.0).sum(),
            games: pair.len() as f64,
        };
        let win_rate = Estimate::of_score(&pairs.map(sample).collect::<Vec<_>>());
        let (forfeits, unforfeited): (Vec<&PlayedGame>, Vec<_>) =
            games.iter().partition(|played| played.ending.is_forfeit());
        let distinct: HashSet<_> =
            unforfeited.iter().map(|played| (played.black == Side::A, &played.moves)).collect();
        let last_game = games.last().map_or(0, |played| played.game as usize);
        let forfeit = |played: &PlayedGame| Forfeit {
            game: played.game,
            loser: played.winner.map(|winner| !winner),
            ending: played.ending,
            reason: played.reason.clone().unwrap_or_default(),
        };
        let terms = &results.terms;
        Self {
            version: 1,
            size: terms.size,
            komi: terms.komi,
            handicap: terms.handicap,
            rules: terms.rules.clone(),
            time: terms.time.clone(),
            openings: terms.openings.len(),
            games: games.len(),
            draws: games.iter().filter(|played| played.winner.is_none()).count(),
            a: Performance::new(Side::A, &terms.a, results),
            b: Performance::new(Side::B, &terms.b, results),
            win_rate,
            elo: win_rate.map(Estimate::as_elo),
            sprt: sprt.map(|test| results.tested(test)),
            move_limit_games: unforfeited
                .iter()
                .filter(|game| game.ending == Ending::MoveLimit)
                .count(),
            repeated_games: unforfeited.len() - distinct.len(),
            missing_games: if is_one_shard { 0 } else { last_game - games.len() },
            conflicting_records: results.conflicts,
            forfeits: forfeits.into_iter().map(forfeit).collect(),
        }
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = [&self.a, &self.b];
        let mut row = |label: &str, [a, b]: [String; 2]| writeln!(f, "{label:<22}{a:>10}{b:>10}");
        let time = |seconds: Option<f64>| seconds.map_or("-".to_owned(), |s| format!("{s:.4}"));
        row("", Side::BOTH.map(|side| side.to_string()))?;
        row("Wins", sides.map(|side| side.wins.to_string()))?;
        row("  as Black", sides.map(|side| side.wins_as_black.to_string()))?;
        row("  as White", sides.map(|side| side.wins_as_white.to_string()))?;
        row("Seconds a move", sides.map(|side| time(side.seconds_per_move)))?;
        row("  longest", sides.map(|side| time(Some(side.longest_move_seconds))))?;
        row("CPU seconds a move", sides.map(|side| time(side.cpu_seconds_per_move)))?;
        for (label, counts) in [
            ("Resigned", sides.map(|side| side.losses.resignation)),
            ("Lost on time", sides.map(|side| side.losses.time)),
            ("Lost by a crash", sides.map(|side| side.losses.crash)),
            ("Lost by a hang", sides.map(|side| side.losses.hang)),
            ("Lost by illegal move", sides.map(|side| side.losses.illegal_move)),
            ("Lost by a bad reply", sides.map(|side| side.losses.bad_reply)),
        ] {
            if counts != [0, 0] {
                row(label, counts.map(|count| count.to_string()))?;
            }
        }
        Ok(())
    }

    fn write_estimates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Estimate { value, low, high }) = self.win_rate {
            let [value, low, high] = [value, low, high].map(|share| share * 100.0);
            writeln!(f, "Win rate of A  {value:.1}%  (95% interval {low:.1}% to {high:.1}%)")?;
        }
        if let Some(Estimate { value, low, high }) = self.elo {
            writeln!(f, "Elo of A       {value:+.0}  (95% interval {low:+.0} to {high:+.0})")?;
        }
        let Some(Sprt { hypotheses, llr, bound, accepted, pairs, .. }) = &self.sprt else {
            return Ok(());
        };
        let (elo0, elo1) = (hypotheses.elo0, hypotheses.elo1);
        let verdict = match accepted {
            Some(Hypothesis::H0) => format!("H0 accepted: {elo0:+} Elo rather than {elo1:+}"),
            Some(Hypothesis::H1) => format!("H1 accepted: {elo1:+} Elo rather than {elo0:+}"),
            None => format!("undecided between {elo0:+} and {elo1:+} Elo"),
        };
        writeln!(f, "SPRT           {verdict}  (LLR {llr:.2} of ±{bound:.2}, pairs {pairs})")
    }

    fn write_notes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 10;
        for (label, count) in [
            ("Games counted at the move limit", self.move_limit_games),
            (
                "Games that repeat another, so that the intervals are too narrow",
                self.repeated_games,
            ),
            ("Games missing from the sequence", self.missing_games),
            ("Second records of a game, left out", self.conflicting_records),
        ] {
            if count > 0 {
                writeln!(f, "{label}: {count}")?;
            }
        }
        for Forfeit { game, reason, .. } in self.forfeits.iter().take(SHOWN) {
            writeln!(f, "Game {game} forfeited by {reason}")?;
        }
        match self.forfeits.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => writeln!(f, "More forfeits, which --json lists: {more}"),
        }
    }
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, komi, rules, games, draws, .. } = self;
        writeln!(f, "A: {}\nB: {}", self.a.command, self.b.command)?;
        write!(f, "{}x{}, komi {komi}, {rules} rules", size.width(), size.height())?;
        if self.handicap > 0 {
            write!(f, ", B takes {} stones", self.handicap)?;
        }
        self.time.iter().try_for_each(|time| write!(f, ", time {time}"))?;
        writeln!(f, "; games {games}, draws {draws}\n")?;
        self.write_table(f)?;
        writeln!(f)?;
        self.write_estimates(f)?;
        self.write_notes(f)
    }
}
