//! A game as the browser stores it.

use kosumi::rules::Status;
use kosumi::sgf::{self, Details};
use kosumi::sitting::{End, Sitting};
use serde::{Deserialize, Serialize};

use crate::players::Players;
use crate::wire::{self, WireStatus, parse};

#[derive(Serialize, Deserialize)]
pub struct Kept {
    pub id: u64,
    sgf: String,
    players: Players,
    end: Option<KeptEnd>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum KeptEnd {
    Resigned(String),
    Counted(WireStatus),
}

impl Kept {
    pub fn new(id: u64, sitting: &Sitting) -> Self {
        let [black, white] = sitting.seats().names().map(Some);
        let details = Details { black, white, result: sitting.recorded_result(), comment: None };
        let end = sitting.end().map(|end| match end {
            End::Resigned(color) => KeptEnd::Resigned(color.to_string()),
            End::Counted(status) => KeptEnd::Counted(status.into()),
        });
        Self { id, sgf: sgf::write(sitting.game(), &details), players: sitting.seats().into(), end }
    }

    pub fn sitting(&self) -> Result<Sitting, String> {
        let game = wire::game(&self.sgf)?;
        let end = match &self.end {
            None => None,
            Some(KeptEnd::Resigned(color)) => Some(End::Resigned(parse(color)?)),
            Some(KeptEnd::Counted(status)) => {
                let Status { dead, seki, claimed } = status.read()?;
                let stones = game.position().occupied();
                Some(End::Counted(Status { dead: dead & stones, seki: seki & stones, claimed }))
            }
        };
        Ok(Sitting::resumed(game, self.players.seats()?, end))
    }
}
