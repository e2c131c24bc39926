//! Playing as the stronger side of a handicap game.
//!
//! A network that expects its equal sees White's game as lost, and takes small sure profits such as
//! the 3-3 points. Told that White searches more, it sees chances and plays to keep them.

use crate::board::Color;
use crate::network::service::Knowledge;
use crate::search::{Report, Task};

/// KataGo's networks have not been trained on many more doublings than this.
const MOST_DOUBLINGS: f32 = 2.75;
/// Each change costs the kept tree and the cache, so they come in steps.
const STEP: f32 = 0.25;
const POINTS_PER_STONE: f32 = 14.0;
/// The win rates between which the doublings are left as they are.
const KEPT_BETWEEN: (f32, f32) = (0.05, 0.25);

/// The doublings for White's next turn, once it has had one.
#[derive(Default)]
pub struct Boldness(Option<f32>);

impl Boldness {
    /// Those that the player of `task` takes itself to have.
    pub fn doublings(&self, task: &Task) -> f32 {
        let (game, size) = (task.game, task.game.size());
        let is_heeded = task.network.is_some_and(|it| Knowledge::of(it).unequal_players);
        if !is_heeded || task.color == Color::Black || game.handicap() < 2 {
            return 0.0;
        }
        let deficit = POINTS_PER_STONE * (game.handicap() as f32 - 1.0) - game.komi() as f32;
        // A point counts for more on a small board.
        let most =
            task.params().doublings_per_point * deficit * (361.0 / size.area() as f32).powf(0.75);
        let most = (most.clamp(0.0, MOST_DOUBLINGS) / STEP).round() * STEP;
        let has_begun = game.position().stones(Color::White).any();
        self.0.filter(|_| has_begun).map_or(most, |doublings| doublings.clamp(0.0, most))
    }

    /// White grows careful as it catches up.
    pub fn learn(&mut self, report: &Report, doublings: f32) {
        if report.color == Color::White {
            let steps = f32::from(report.win_rate < KEPT_BETWEEN.0)
                - f32::from(report.win_rate > KEPT_BETWEEN.1);
            self.0 = Some(doublings + steps * STEP);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::network::Network;
    use crate::network::tests::tiny;
    use crate::rules::diagram::mv;
    use crate::rules::{Game, Rules};
    use crate::search::{Limits, Tuning};

    #[test]
    fn white_is_bolder_the_more_stones_it_gives_until_it_catches_up() {
        let (tuning, katagos, mut boldness) = (Tuning::default(), tiny(3), Boldness::default());
        let game = |stones| Game::with_handicap(Size::MAX, None, stones, Rules::JAPANESE).unwrap();
        let of = |boldness: &Boldness, game: &Game, color, network| {
            let task = Task::new(game, Limits::default(), &tuning);
            boldness.doublings(&Task { color, network: Some(network), ..task })
        };
        let by_stones = [0, 2, 4, 9].map(|it| of(&boldness, &game(it), Color::White, &katagos));
        assert_eq!(by_stones, [0.0, 0.5, 1.75, 2.75]);
        let mut four = game(4);
        assert_eq!(of(&boldness, &four, Color::Black, &katagos), 0.0);
        assert_eq!(of(&boldness, &four, Color::White, Network::built_in(Size::NINE)), 0.0);

        boldness.learn(&Report { win_rate: 0.4, ..Report::blank(Color::White) }, 1.0);
        four.play(Color::White, mv("C6")).unwrap();
        assert_eq!(of(&boldness, &four, Color::White, &katagos), 0.75);
        assert_eq!(of(&boldness, &game(4), Color::White, &katagos), 1.75);
    }
}
