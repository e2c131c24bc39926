//! When a search ends.

use std::time::Duration;

/// Without a count or a time, a search goes on until its watcher stops it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub playouts: Option<u64>,
    /// Whether it may stop short of `playouts` once the rest could not change its choice, or the
    /// game is decided.
    pub thrifty: bool,
    /// It never runs longer than this.
    pub most_time: Option<Duration>,
    /// Under a clock: it runs about this long, less if the choice is clear, more if it is not.
    pub usual_time: Option<Duration>,
}

/// How the two leading moves stand.
pub struct Standing {
    pub playouts: u64,
    pub elapsed: Duration,
    pub best_visits: u32,
    /// `None` when there is only one move.
    pub second_visits: Option<u32>,
    /// Whether the second move's value is above the first's.
    pub second_looks_better: bool,
    pub win_rate: f32,
}

impl Limits {
    /// Enough for a report to mean something when there is only one move.
    const FEWEST_PLAYOUTS: u64 = 256;
    /// The runner-up never gets all that is left, so this share of it is the most that it needs.
    const CATCH_UP: f64 = 0.7;

    pub fn playouts(count: u64) -> Self {
        Self { playouts: Some(count), ..Self::default() }
    }

    /// Whether a first look that is worth `playouts` and takes `time` is a small part of the search.
    pub fn has_room_for(&self, playouts: u64, time: Duration) -> bool {
        self.most_time.is_none_or(|most| time.saturating_mul(8) <= most)
            && self.playouts.is_none_or(|limit| limit >= playouts * 2)
    }

    /// Whether searching on would be wasted.
    pub fn is_settled(&self, standing: &Standing) -> bool {
        let second = standing.second_visits.unwrap_or(0);
        let lead = standing.best_visits.saturating_sub(second);
        let is_out_of_reach = |left: f64| {
            standing.playouts >= Self::FEWEST_PLAYOUTS
                && (standing.second_visits.is_none() || f64::from(lead) > left * Self::CATCH_UP)
        };
        let is_decided = (standing.win_rate - 0.5).abs() > 0.44;
        let by_count = self.playouts.filter(|_| self.thrifty).is_some_and(|playouts| {
            let planned = if is_decided { playouts as f64 * 0.3 } else { playouts as f64 };
            is_out_of_reach(planned - standing.playouts as f64)
        });
        let by_time = self.usual_time.is_some_and(|usual| {
            let is_contested =
                standing.second_looks_better || second > standing.best_visits / 3 * 2;
            let stretch = match (standing.win_rate - 0.5).abs() {
                0.42.. => 0.4,
                ..0.3 if is_contested => 2.5,
                _ => 1.3,
            };
            let planned = usual.mul_f32(stretch).min(self.most_time.unwrap_or(Duration::MAX));
            let left = planned.saturating_sub(standing.elapsed);
            let playouts_left = standing.playouts as f64 * left.div_duration_f64(standing.elapsed);
            left.is_zero() || is_out_of_reach(playouts_left)
        });
        by_count || by_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_one_second(best_visits: u32, second_visits: u32, win_rate: f32) -> Standing {
        Standing {
            playouts: 10_000,
            elapsed: Duration::from_secs(1),
            best_visits,
            second_visits: Some(second_visits),
            second_looks_better: false,
            win_rate,
        }
    }

    #[test]
    fn a_clock_is_spent_on_close_choices_in_close_games() {
        let usual = |millis| Limits {
            usual_time: Some(Duration::from_millis(millis)),
            ..Limits::default()
        };
        assert!(!usual(700).is_settled(&after_one_second(4000, 3900, 0.5)));
        assert!(usual(700).is_settled(&after_one_second(4000, 1000, 0.5)));
        assert!(!usual(2000).is_settled(&after_one_second(4000, 1000, 0.5)));
        assert!(usual(2000).is_settled(&after_one_second(4000, 3900, 0.97)));
        assert!(usual(1200).is_settled(&after_one_second(9000, 100, 0.5)));
    }

    #[test]
    fn an_exact_count_is_never_cut_short() {
        let clear = after_one_second(9000, 100, 0.5);
        assert!(!Limits::playouts(12_000).is_settled(&clear));
        assert!(Limits { thrifty: true, ..Limits::playouts(12_000) }.is_settled(&clear));
    }
}
