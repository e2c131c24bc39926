use std::time::Duration;

use crate::board::{Color, Size};
use crate::engine::{Engine, Report, Request, Settings};
use crate::network::Network;
use crate::rules::{Game, Score};

/// The visits for each position times the board's area, above 9×9.
const VISITS_TIMES_AREA: u64 = 40_000;
/// A costly network gets only the visits that it makes in this time, but no fewer than the fewest.
const USUAL_SEARCH: Duration = Duration::from_millis(330);
const FEWEST_VISITS: u64 = 2;
const LONGEST_SEARCH: Duration = Duration::from_millis(1500);

/// What a review asks of an engine.
pub trait Analyst {
    /// A search whose first candidate is the move that the engine would play.
    fn search(&mut self, game: &Game, color: Color) -> Report;
    fn result(&mut self, game: &Game) -> Score;
    /// The one that it searches with, unless that is by playouts.
    fn network(&self, game: &Game) -> Option<Network>;
}

/// Asks a new engine with a new seed each time. One engine gives the same advice for the same
/// position, so its second look would only repeat the noise of its first.
pub struct FreshSearches(pub Settings);

impl FreshSearches {
    /// With the visits that suit the board and the network. Above 9×9, a hint's would take minutes.
    pub fn with_usual_effort(settings: Settings, game: &Game) -> Self {
        let size = game.size();
        if size <= Size::NINE {
            return Self(settings);
        }
        let move_time = settings.seed.is_none().then_some(LONGEST_SEARCH);
        let timed = Self(Settings { move_time, ..settings });
        let affordable = |it: Network| it.cost().evaluations_in(USUAL_SEARCH, size);
        let most = timed.network(game).map_or(u64::MAX, affordable).max(FEWEST_VISITS);
        let playouts = Some(most.min(VISITS_TIMES_AREA / size.area() as u64));
        Self(Settings { playouts, ..timed.0 })
    }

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

    fn network(&self, game: &Game) -> Option<Network> {
        Engine::new(game.clone(), self.0.clone()).advising_network().cloned()
    }
}

/// The visits of the large built-in network that one of this network's stands for. The noise of a
/// search is known for those, and a costlier network is at least as good in the same time.
pub(super) fn worth_of_a_visit(network: &Network, size: Size) -> u64 {
    if network == Network::built_in(size) {
        return 1;
    }
    let usual = Network::built_in(Size::MAX).cost();
    (network.cost().products_per_point / usual.products_per_point).max(1)
}
