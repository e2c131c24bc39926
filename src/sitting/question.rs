//! What a sitting asks of the engine.

use serde::{Deserialize, Serialize};

use crate::engine::{Action, Engine, Purpose, Request, Watcher};
use crate::rules::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    Turn,
    Hint,
    /// Which stones would a pass leave standing, though they are dead?
    BeforePass,
    /// Which stones does the final count treat as dead?
    Count,
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a game has only one at a time")]
pub enum Answer {
    Turn(Action),
    Hint(Action),
    BeforePass(Status),
    /// With the stones that a person would have taken off, which the rules may count as alive.
    Count(Status, Status),
}

impl Question {
    /// For the engine's game as it stands.
    pub fn put_to(self, engine: &mut Engine, watcher: &mut dyn Watcher) -> Answer {
        let color = engine.game.to_move();
        match self {
            Self::Turn => Answer::Turn(engine.decide(color, Purpose::Turn, &[], watcher).action),
            Self::Hint => {
                let advice = engine.analyse_watched(&Request::new(color), watcher);
                Answer::Hint(Action::Play(advice.candidates[0].mv))
            }
            Self::BeforePass => Answer::BeforePass(engine.life_and_death(watcher)),
            Self::Count => {
                Answer::Count(engine.final_status(watcher), engine.life_and_death(watcher))
            }
        }
    }
}
