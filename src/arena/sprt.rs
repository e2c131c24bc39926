//! The sequential probability ratio test, on pairs of games.

use std::str::FromStr;

use super::statistics::expected_score;

/// The two leads of A over B, in Elo, that the test chooses between.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Hypotheses {
    pub elo0: f64,
    pub elo1: f64,
}

impl FromStr for Hypotheses {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        match text.split_once(',').and_then(|(elo0, elo1)| elo(elo0).zip(elo(elo1))) {
            Some((elo0, elo1)) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            _ => Err("expected two Elo leads from -1000 to 1000, the lower first, such as 0,20"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hypothesis {
    H0,
    H1,
}

/// A test in progress. Once it has accepted a hypothesis, later pairs change nothing.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Sprt {
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// The test ends when the ratio is this far from zero.
    pub bound: f64,
    pub accepted: Option<Hypothesis>,
    pub pairs: u32,
    /// The pairs in which A won 0, ½, 1, 1½ and 2 points.
    #[serde(skip)]
    counts: [f64; 5],
}

impl Sprt {
    /// `error` is the chance of accepting either hypothesis when the other is true.
    pub fn new(hypotheses: Hypotheses, error: f64) -> Self {
        let bound = ((1.0 - error) / error).ln();
        // No outcome may have a chance of exactly zero.
        Self { hypotheses, llr: 0.0, bound, accepted: None, pairs: 0, counts: [1e-3; 5] }
    }

    /// Adds a pair in which A won `half_points`, from 0 to 4.
    pub fn add_pair(&mut self, half_points: usize) {
        if self.accepted.is_some() {
            return;
        }
        self.pairs += 1;
        self.counts[half_points] += 1.0;
        let Hypotheses { elo0, elo1 } = self.hypotheses;
        self.llr = self.log_likelihood(elo1) - self.log_likelihood(elo0);
        if self.llr.abs() >= self.bound {
            self.accepted = Some(if self.llr > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 });
        }
    }

    /// The log-likelihood, up to a constant, of the counts under the likeliest distribution whose
    /// mean is `elo`'s score. That divides each count by `1 + tilt * offset` for one `tilt`.
    fn log_likelihood(&self, elo: f64) -> f64 {
        let mean = expected_score(elo);
        let cells = || self.counts.iter().zip(0..).map(|(n, i)| (n, f64::from(i) / 4.0 - mean));
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        let mut tilt = 0.0;
        for _ in 0..50 {
            let excess: f64 = cells().map(|(n, offset)| n * offset / (1.0 + tilt * offset)).sum();
            *(if excess > 0.0 { &mut low } else { &mut high }) = tilt;
            tilt = f64::midpoint(low, high);
        }
        -cells().map(|(n, offset)| n * (tilt * offset).ln_1p()).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn swept_pairs_give_the_ratio_of_coin_tosses() {
        let mut test = Sprt::new("0,20".parse().unwrap(), 1e-9);
        (0..100).for_each(|pair| test.add_pair(if pair < 60 { 4 } else { 0 }));
        let win = expected_score(20.0);
        let exact = 60.0 * (win / 0.5).ln() + 40.0 * ((1.0 - win) / 0.5).ln();
        assert!((test.llr - exact).abs() < 1e-3, "{} against {exact}", test.llr);
    }

    #[test]
    fn it_errs_about_as_often_as_it_was_told_to() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        for (elo, truth) in [(0.0, Hypothesis::H0), (60.0, Hypothesis::H1)] {
            let wrong = (0..500).filter(|_| {
                let mut test = Sprt::new("0,60".parse().unwrap(), 0.05);
                while test.accepted.is_none() {
                    let wins = (0..2).filter(|_| random.random_bool(expected_score(elo)));
                    test.add_pair(2 * wins.count());
                }
                test.accepted != Some(truth)
            });
            let wrong = wrong.count();
            assert!((8..=40).contains(&wrong), "{wrong} wrong of 500 at {elo} Elo");
        }
    }

    #[test]
    fn hypotheses_must_be_two_rising_numbers() {
        assert_eq!("-10, 5".parse(), Ok(Hypotheses { elo0: -10.0, elo1: 5.0 }));
        for text in ["", "5", "5,5", "20,0", "0,nan", "0,inf", "0,1,2"] {
            assert!(text.parse::<Hypotheses>().is_err(), "{text}");
        }
    }
}
