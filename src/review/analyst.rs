use crate::board::Color;
use crate::engine::{Engine, Report, Request, Settings};
use crate::rules::{Game, Score};

/// What a review asks of an engine.
pub trait Analyst {
    /// A search whose first candidate is the move that the engine would play.
    fn search(&mut self, game: &Game, color: Color) -> Report;
    fn result(&mut self, game: &Game) -> Score;
}

/// Asks a new engine with a new seed each time. One engine gives the same advice for the same
/// position, so its second look would only repeat the noise of its first.
pub struct FreshSearches(pub Settings);

impl FreshSearches {
    fn engine(&mut self, game: &Game) -> Engine {
        // Far apart, because the engine derives other seeds by adding small numbers.
        self.0.seed = self.0.seed.map(|seed| seed.wrapping_add(1 << 40));
        Engine::new(game.clone(), self.0.clone())
    }
}

impl Analyst for FreshSearches {
    fn search(&mut self, game: &Game, color: Color) -> Report {
        self.engine(game).analyse(&Request::new(color))
    }

    fn result(&mut self, game: &Game) -> Score {
        self.engine(game).final_score()
    }
}
