//! The referee's exact clock, and how a time control is written on the command line.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use kosumi::clock::TimeControl;

/// A time control in seconds: `60`, Fischer `60+2`, byo-yomi `60+3x10` or Canadian `60+30/10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeSpec(pub(super) TimeControl);

impl TimeSpec {
    fn parse(text: &str) -> Option<TimeControl> {
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|secs: &f64| (0.0..=86_400.0).contains(secs))?;
            Some(Duration::from_millis((seconds * 1000.0).round() as u64))
        };
        let some_time = |text: &str| seconds(text).filter(|time| !time.is_zero());
        let count = |text: &str| text.parse().ok().filter(|count| (1..=1000).contains(count));
        let Some((main, extra)) = text.split_once('+') else {
            return Some(TimeControl::Absolute { main: some_time(text)? });
        };
        Some(if let Some((periods, period)) = extra.split_once('x') {
            let (main, period, periods) = (seconds(main)?, some_time(period)?, count(periods)?);
            TimeControl::ByoYomi { main, period, periods }
        } else if let Some((period, stones)) = extra.split_once('/') {
            let (main, period, stones) = (seconds(main)?, some_time(period)?, count(stones)?);
            TimeControl::Canadian { main, period, stones }
        } else {
            let (main, increment) = (some_time(main)?, seconds(extra)?);
            TimeControl::Fischer { main, increment, cap: None, per_move: None }
        })
    }
}

impl FromStr for TimeSpec {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).map(Self).ok_or(
            "expected seconds, up to a day: 60 (absolute), 60+2 (Fischer), \
             60+3x10 (3 byo-yomi periods of 10) or 60+30/10 (Canadian, 30 for 10 moves)",
        )
    }
}

impl fmt::Display for TimeSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let secs = rounded_seconds;
        match self.0 {
            TimeControl::None => Ok(()),
            TimeControl::Absolute { main } => write!(f, "{}", secs(main)),
            TimeControl::Fischer { main, increment, .. } => {
                write!(f, "{}+{}", secs(main), secs(increment))
            }
            TimeControl::ByoYomi { main, period, periods } => {
                write!(f, "{}+{periods}x{}", secs(main), secs(period))
            }
            TimeControl::Canadian { main, period, stones } => {
                write!(f, "{}+{}/{stones}", secs(main), secs(period))
            }
        }
    }
}

/// Seconds, rounded down to a millisecond so that they print shortly.
pub(super) fn rounded_seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// One player's clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameClock {
    control: TimeControl,
    main: Duration,
    /// What is left of the current period of overtime.
    period: Duration,
    /// The moves to make in that period, or the byo-yomi periods left.
    count: u32,
}

impl GameClock {
    pub fn new(TimeSpec(control): TimeSpec) -> Self {
        let (main, period, count) = match control {
            TimeControl::None => (Duration::MAX, Duration::ZERO, 0),
            TimeControl::Absolute { main } | TimeControl::Fischer { main, .. } => {
                (main, Duration::ZERO, 0)
            }
            TimeControl::ByoYomi { main, period, periods: count }
            | TimeControl::Canadian { main, period, stones: count } => (main, period, count),
        };
        Self { control, main, period, count }
    }

    pub fn is_byo_yomi(&self) -> bool {
        matches!(self.control, TimeControl::ByoYomi { .. })
    }

    /// The longest that the next move may take.
    pub fn available(&self) -> Duration {
        self.main + self.period * if self.is_byo_yomi() { self.count } else { 1 }
    }

    /// The two numbers of GTP's `time_left`.
    pub fn left(&self) -> (Duration, u32) {
        if self.main.is_zero() { (self.period, self.count) } else { (self.main, 0) }
    }

    /// Charges a move, and says whether it was made in time.
    pub fn spend(&mut self, elapsed: Duration) -> bool {
        if elapsed >= self.available() {
            return false;
        }
        let overtime = elapsed.checked_sub(self.main);
        self.main = self.main.saturating_sub(elapsed);
        match (self.control, overtime) {
            (TimeControl::Fischer { increment, .. }, _) => self.main += increment,
            (TimeControl::ByoYomi { period, .. }, Some(overtime)) => {
                self.count -= (overtime.as_nanos() / period.as_nanos()) as u32;
            }
            (TimeControl::Canadian { period, stones, .. }, Some(overtime)) => {
                (self.period, self.count) = match self.count {
                    1 => (period, stones),
                    count => (self.period - overtime, count - 1),
                };
            }
            _ => {}
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time left after moves of these lengths, or `None` if the flag fell.
    fn after(control: &str, moves: &[u64]) -> Option<(u64, u32)> {
        let mut clock = GameClock::new(control.parse().unwrap());
        let in_time = moves.iter().all(|&secs| clock.spend(Duration::from_secs(secs)));
        in_time.then(|| (clock.left().0.as_secs(), clock.left().1))
    }

    #[test]
    fn absolute_and_fischer_time_end_with_the_main_time() {
        assert_eq!(after("10", &[4, 5]), Some((1, 0)));
        assert_eq!(after("10", &[4, 7]), None);
        assert_eq!(after("10+3", &[4, 7]), Some((5, 0)));
        assert_eq!(after("10+3", &[11]), None);
    }

    #[test]
    fn a_byo_yomi_period_is_lost_only_when_it_is_overrun() {
        assert_eq!(after("10+3x5", &[14, 4, 4]), Some((5, 3)));
        assert_eq!(after("10+3x5", &[21]), Some((5, 1)));
        assert_eq!(after("10+3x5", &[21, 6]), None);
    }

    #[test]
    fn a_canadian_period_starts_again_after_its_moves() {
        assert_eq!(after("10+9/3", &[12, 3]), Some((4, 1)));
        assert_eq!(after("10+9/3", &[12, 3, 3]), Some((9, 3)));
        assert_eq!(after("10+9/3", &[12, 3, 5]), None);
    }

    #[test]
    fn a_control_reads_back_and_nonsense_is_refused() {
        for text in ["3", "1.118+0.1", "0+1x0.5", "600+300/25"] {
            assert_eq!(text.parse::<TimeSpec>().unwrap().to_string(), text);
        }
        for text in ["", "0", "-1", "nan", "1e9", "0+1", "5+0x3", "5+3/0", "5+1x0", "5m"] {
            assert!(text.parse::<TimeSpec>().is_err(), "{text}");
        }
    }
}
