//! An opponent whose rank follows the person's results.

use super::state::Session;
use crate::play::progress::Progress;
use kosumi::sitting::{Notice, Opponent, RankChoice, Seats, Sitting};

impl Session {
    fn progress(&self) -> Progress {
        Progress(self.autosave.beside("results.json"))
    }

    /// The seats against the computer at this rank.
    pub fn seats_at(&self, choice: RankChoice) -> Result<Seats, String> {
        let rank = choice.fixed().map_or_else(|| self.progress().rank(), Ok)?;
        let follows_results = choice == RankChoice::Auto;
        Ok(Seats {
            opponent: Opponent::Computer,
            rank: Some(rank),
            follows_results,
            ..self.sitting.seats()
        })
    }

    pub fn with_seats(self, seats: Seats) -> Self {
        let mut sitting = Sitting::new(self.sitting.game().clone(), seats);
        self.sitting.notices().iter().for_each(|notice| sitting.tell_also(notice.clone()));
        Self { sitting, ..self }
    }

    pub(super) fn set_rank(&mut self, choice: RankChoice) {
        match self.seats_at(choice) {
            Ok(seats) => self.act(|sitting| sitting.reseat(seats)),
            Err(why) => {
                self.sitting.tell(Notice::warning(format!("Cannot read your results: {why}.")))
            }
        }
    }

    pub(super) fn note_result(&mut self) {
        let progress = self.progress();
        self.sitting.rate(self.id, |played| progress.add(played));
    }
}
