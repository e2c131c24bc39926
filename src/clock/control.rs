use std::time::Duration;

/// The time that each player is given for a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeControl {
    #[default]
    None,
    /// `main` for the whole game.
    Absolute { main: Duration },
    /// After `main`, `stones` moves in every `period`.
    Canadian { main: Duration, period: Duration, stones: u32 },
    /// After `main`, `period` for every move. A longer move uses up one of the `periods`.
    ByoYomi { main: Duration, period: Duration, periods: u32 },
    /// `increment` is added after every move, up to `cap`. No move may take over `per_move`.
    Fischer {
        main: Duration,
        increment: Duration,
        cap: Option<Duration>,
        per_move: Option<Duration>,
    },
}

impl TimeControl {
    /// What GTP's `time_settings` means: no period is absolute time, and a period with no stones
    /// is no limit.
    pub fn from_time_settings(main: Duration, period: Duration, stones: u32) -> Self {
        if period.is_zero() {
            Self::Absolute { main }
        } else if stones == 0 {
            Self::None
        } else {
            Self::Canadian { main, period, stones }
        }
    }

    /// The seconds on the clock when a game starts.
    pub(super) fn main(self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Fischer { main, cap: Some(cap), .. } => main.min(cap).as_secs_f64(),
            Self::Absolute { main }
            | Self::Canadian { main, .. }
            | Self::ByoYomi { main, .. }
            | Self::Fischer { main, .. } => main.as_secs_f64(),
        }
    }

    /// A fresh period of overtime, if there is such a thing. Byo-yomi counts as one stone a
    /// period, because its spare periods are kept for accidents and never planned with.
    pub(super) fn overtime(self) -> Option<Period> {
        let (period, stones) = match self {
            Self::Canadian { period, stones, .. } => (period, stones),
            Self::ByoYomi { period, periods, .. } => (period, periods.min(1)),
            _ => return None,
        };
        (stones > 0 && !period.is_zero())
            .then_some(Period { seconds: period.as_secs_f64(), stones })
    }
}

/// Overtime: so many seconds for so many moves, at least one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Period {
    pub seconds: f64,
    pub stones: u32,
}

impl Period {
    pub fn per_stone(self) -> f64 {
        self.seconds / f64::from(self.stones)
    }
}
