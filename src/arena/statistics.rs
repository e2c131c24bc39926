//! A match score, its 95% interval, and Elo.

/// The normal distribution's two-sided 95% point.
const Z: f64 = 1.959_964;
/// How many independent games' worth of variance is assumed before any is seen. Without it, a
/// few pairs that all split 1-1 would claim an interval of no width.
const PRIOR_GAMES: f64 = 6.0;

/// Points won in games that depend on each other: a pair on one opening, or a game alone.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub points: f64,
    pub games: f64,
}

/// A value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Points a game, with Wilson's interval for as many independent games as would vary as
    /// much as these samples do. `None` without games.
    pub fn of_score(samples: &[Sample]) -> Option<Self> {
        let games: f64 = samples.iter().map(|sample| sample.games).sum();
        if games == 0.0 {
            return None;
        }
        let value = samples.iter().map(|sample| sample.points).sum::<f64>() / games;
        let coin_variance = value * (1.0 - value);
        let independent_games = if coin_variance == 0.0 {
            games
        } else {
            let error = |sample: &Sample| (sample.points - sample.games * value).powi(2);
            let seen = samples.iter().map(error).sum::<f64>() / coin_variance;
            games * (games + PRIOR_GAMES) / (seen + PRIOR_GAMES)
        };
        let pull = Z * Z / independent_games;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * coin_variance + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if value == 0.0 { 0.0 } else { centre - reach };
        let high = if value == 1.0 { 1.0 } else { centre + reach };
        Some(Self { value, low, high })
    }

    /// The same score as a lead in Elo, which is infinite at 0% and 100%.
    pub fn as_elo(self) -> Self {
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        Self { value: elo(self.value), low: elo(self.low), high: elo(self.high) }
    }
}

/// The points a game that a lead of `elo` is worth.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn score(groups: &[(usize, f64, f64)]) -> Estimate {
        let repeated = |&(count, points, games)| vec![Sample { points, games }; count];
        Estimate::of_score(&groups.iter().flat_map(repeated).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn independent_games_get_wilsons_interval() {
        let score = score(&[(80, 1.0, 1.0), (20, 0.0, 1.0)]);
        assert_eq!(format!("{:.4} {:.4}", score.low, score.high), "0.7112 0.8666");
        assert_eq!(score.as_elo().value.round(), 241.0);
    }

    #[test]
    fn a_clean_sweep_has_a_finite_lower_bound() {
        let sweep = score(&[(50, 2.0, 2.0)]);
        assert_eq!(format!("{:.4} {:.4}", sweep.low, sweep.high), "0.9630 1.0000");
        assert_eq!((sweep.as_elo().low.round(), sweep.as_elo().high), (566.0, f64::INFINITY));
        assert_eq!(score(&[(50, 0.0, 2.0)]).as_elo().high.round(), -566.0);
    }

    #[test]
    fn split_pairs_narrow_the_interval_but_never_close_it() {
        let swept = score(&[(25, 2.0, 2.0), (25, 0.0, 2.0)]);
        let split = score(&[(50, 1.0, 2.0)]);
        assert!(swept.high > 0.62 && (0.51..0.53).contains(&split.high), "{swept:?} {split:?}");
    }

    #[test]
    fn the_interval_holds_the_true_score_about_95_times_in_100() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // `bias` is how far the opening favours one colour.
        for (truth, bias) in [(0.5, 0.0), (0.5, 0.35), (0.8, 0.15), (0.95, 0.0)] {
            let covered = (0..4000).filter(|_| {
                let mut game = |chance| f64::from(u8::from(random.random_bool(chance)));
                let pair =
                    |_| Sample { points: game(truth + bias) + game(truth - bias), games: 2.0 };
                let score = Estimate::of_score(&(0..50).map(pair).collect::<Vec<_>>()).unwrap();
                (score.low..=score.high).contains(&truth)
            });
            let share = covered.count() as f64 / 4000.0;
            assert!((0.93..0.975).contains(&share), "{truth} {bias}: {share}");
        }
    }
}
