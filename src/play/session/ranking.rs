//! An opponent whose rank follows the person's results.

use super::notice::Notice;
use super::state::{End, NextRank, Session};
use crate::play::progress::{Played, Progress};
use crate::play::seats::{Opponent, RankChoice, Seats};

impl Session {
    fn progress(&self) -> Progress {
        Progress(self.autosave.beside("results.json"))
    }

    /// The seats against the computer at this rank.
    pub fn seats_at(&self, choice: RankChoice) -> Result<Seats, String> {
        let rank = choice.fixed().map_or_else(|| self.progress().rank(), Ok)?;
        let follows_results = choice == RankChoice::Auto;
        Ok(Seats { opponent: Opponent::Computer, rank: Some(rank), follows_results, ..self.seats })
    }

    pub fn with_seats(self, seats: Seats) -> Self {
        Self { seats, ..self }
    }

    pub(super) fn set_rank(&mut self, choice: RankChoice) {
        match self.seats_at(choice) {
            Ok(seats) => self.reseat(seats),
            Err(why) => self.tell(Notice::warning(format!("Cannot read your results: {why}."))),
        }
    }

    /// Keeps the result of a game that has ended, unless it had hardly begun.
    pub(super) fn note_result(&mut self) {
        let Seats { opponent, rank, follows_results, person, .. } = self.seats;
        let winner = self.end.and_then(|end| match end {
            End::Resigned(loser) => Some(!loser),
            End::Counted(_) => self.score().winner(),
        });
        let was_played = self.touched && self.game.turns().len() >= self.game.size().side();
        let counts =
            follows_results && self.is_rated && opponent == Opponent::Computer && was_played;
        self.next_rank = rank.zip(winner).filter(|_| counts).map(|(rank, winner)| {
            if !self.game.is_even() {
                return NextRank::NotEven;
            }
            let (id, size) = (self.id, self.game.size());
            let played = Played { id, rank: rank.to_string(), size, won: winner == person };
            self.progress().add(played).map_or_else(NextRank::NotKept, NextRank::Moved)
        });
    }

    /// What the last result has changed.
    pub(super) fn rank_news(&self) -> Option<String> {
        Some(match (self.next_rank.as_ref()?, self.seats.rank?) {
            (NextRank::Moved(next), rank) if *next > rank => format!("Next game: up to {next}."),
            (NextRank::Moved(next), rank) if *next < rank => format!("Next game: down to {next}."),
            (NextRank::Moved(next), _) => format!("Next game: {next} again, the end of the scale."),
            (NextRank::NotEven, rank) => format!("Next game: {rank} again. Only even games count."),
            (NextRank::NotKept(why), _) => {
                Notice::plain(format!("The result is not kept: {why}.")).text
            }
        })
    }
}
