//! Time controls, and how long a move may take.

mod control;
#[cfg(test)]
mod tests;

use std::time::Duration;

use control::Period;
pub use control::TimeControl;

/// Time is kept back for this many moves beyond those expected, for a long clean-up.
const CLEAN_UP_MOVES: f64 = 200.0;
/// However near the end seems, main time is shared among at least this many moves.
const FEWEST_MOVES: u32 = 8;
/// How many usual moves' time a close decision may take.
const STRETCH: f64 = 2.5;
/// The largest share of the spare main time that one move may take.
const LARGEST_SHARE: f64 = 0.25;
/// With overtime to come, main time is worth using at this multiple of the overtime pace.
const MAIN_TIME_PACE: f64 = 1.75;
/// No allowance is longer, so that adding one to an instant cannot overflow.
const LONGEST_MOVE: f64 = 86_400.0;

/// How long to think about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// What an ordinary move should take.
    pub usual: Duration,
    /// What a close decision may take. The margin for lag is already off it.
    pub most: Duration,
}

impl Allowance {
    fn from_seconds(usual: f64, most: f64) -> Self {
        let time = |seconds: f64| Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_MOVE));
        Self { usual: time(usual.min(most)), most: time(most) }
    }
}

/// One player's cautious estimate of their own clock. The default has no limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clock {
    /// What the controller announced, if it did.
    announced: Option<TimeControl>,
    /// What is in force: the announced control, or a guess from the time left.
    control: TimeControl,
    /// Seconds of main time left.
    main: f64,
    /// What is left of the current period, once overtime has begun.
    period: Option<Period>,
    /// Whether the controller has given the time left since the last move.
    confirmed: bool,
    /// Whether that time was negative.
    overdrawn: bool,
}

impl Clock {
    /// A full clock.
    pub fn new(control: TimeControl) -> Self {
        let main = control.main();
        let period = control.overtime().filter(|_| main == 0.0);
        Self { announced: Some(control), control, main, period, ..Self::default() }
    }

    /// Fills the clock for a new game.
    pub fn refill(&mut self) {
        *self = self.announced.map(Self::new).unwrap_or_default();
    }

    /// Takes the controller's word, as in GTP's `time_left`. `count` is 0 in main time; in
    /// overtime it is the stones left to play, or the byo-yomi periods left. Negative `seconds`
    /// mean "move now", and `0 0` that overtime begins.
    pub fn correct(&mut self, seconds: f64, count: u32) {
        // Some servers fill in zeros for a game that they have said has no limit.
        let has_no_limit = self.announced.is_some() && self.control == TimeControl::None;
        if has_no_limit && seconds == 0.0 && count == 0 {
            return;
        }
        self.confirmed = true;
        self.overdrawn = seconds < 0.0;
        let left =
            Duration::try_from_secs_f64(seconds.min(f64::from(u32::MAX))).unwrap_or_default();
        if self.announced.unwrap_or_default() == TimeControl::None {
            self.guess_control(left, count);
        }
        let seconds = left.as_secs_f64();
        (self.main, self.period) = match (self.control, self.control.overtime()) {
            // Whole seconds were probably rounded down, so our own count is the better one.
            (_, None) if seconds >= 1.0 && seconds == self.main.floor() => (self.main, None),
            (_, None) => (seconds, None),
            (_, fresh) if count == 0 => (seconds, fresh.filter(|_| left.is_zero())),
            (TimeControl::ByoYomi { .. }, _) => (0.0, Some(Period { seconds, stones: 1 })),
            _ => (0.0, Some(Period { seconds, stones: count })),
        };
    }

    /// With nothing announced, assumes that no more time will come than has been shown.
    fn guess_control(&mut self, left: Duration, stones: u32) {
        self.control = match self.control {
            _ if stones > 0 => TimeControl::Canadian { main: Duration::ZERO, period: left, stones },
            TimeControl::Absolute { main } => TimeControl::Absolute { main: main.max(left) },
            _ => TimeControl::Absolute { main: left },
        };
    }

    /// The time for the next move if the player has about `moves_left` more to make.
    pub fn allowance(&self, moves_left: u32) -> Option<Allowance> {
        let moves = f64::from(moves_left.max(FEWEST_MOVES));
        let (usual, most) = match (self.control.overtime(), self.period) {
            _ if self.control == TimeControl::None => return None,
            _ if self.overdrawn => (0.0, 0.0),
            (None, _) => self.without_overtime(moves),
            (Some(fresh), None) => self.before_overtime(fresh, moves),
            (Some(fresh), Some(left)) => self.in_overtime(fresh, left),
        };
        Some(Allowance::from_seconds(usual, most))
    }

    /// Absolute and Fischer time, where an empty clock loses.
    fn without_overtime(&self, moves: f64) -> (f64, f64) {
        let (increment, per_move) = match self.control {
            TimeControl::Fischer { increment, per_move, .. } => (increment.as_secs_f64(), per_move),
            _ => (0.0, None),
        };
        let full = self.control.main() + increment;
        let gain = increment - self.lag();
        let reserve = margin(full) + (-gain).max(0.0) * (moves + CLEAN_UP_MOVES);
        let spare = (self.main - reserve.min(full / 2.0)).max(0.0);
        let usual = spare / moves + gain.max(0.0);
        let most = (STRETCH * usual).min(LARGEST_SHARE * spare + gain.max(0.0)).min(spare);
        (usual, per_move.map_or(most, |limit| most.min(less_margin(limit.as_secs_f64()))))
    }

    fn before_overtime(&self, fresh: Period, moves: f64) -> (f64, f64) {
        let pace = less_margin(fresh.per_stone());
        let usual = (self.main / moves).max(MAIN_TIME_PACE * pace);
        let most = (STRETCH * usual).min(LARGEST_SHARE * self.main + pace).max(usual);
        // Unseen lag adds up, so our own count of the main time may be too high.
        let doubt = if self.confirmed { 0.0 } else { CLEAN_UP_MOVES * self.lag() };
        (usual, most.min((self.main - doubt).max(0.0) + pace))
    }

    fn in_overtime(&self, fresh: Period, left: Period) -> (f64, f64) {
        let stones = f64::from(left.stones);
        let spare = left.seconds - stones * margin(fresh.per_stone());
        let usual = spare / stones;
        let most = (STRETCH * usual).min(usual.midpoint(spare));
        // Unless told, we cannot be sure on which move main time ran out, and so where a period
        // ends. An even pace is safe wherever it does.
        let is_in_step = self.confirmed || self.control.main() == 0.0;
        (usual, if is_in_step { most } else { most.min(less_margin(fresh.per_stone())) })
    }

    /// The seconds that a move is taken to cost beyond its thinking time. Slower games tend to
    /// be played over a network.
    fn lag(&self) -> f64 {
        (self.control.main() / 4000.0).clamp(0.004, 0.2)
    }

    /// Charges one move that took `elapsed`, and the lag that cannot be seen from here.
    pub fn spend(&mut self, elapsed: Duration) {
        (self.confirmed, self.overdrawn) = (false, false);
        let fresh = self.control.overtime();
        let lag = match (fresh, self.period) {
            (Some(fresh), Some(_)) => margin(fresh.per_stone()),
            _ => self.lag(),
        };
        let beyond_main = elapsed.as_secs_f64() + lag - self.main;
        self.main = (-beyond_main).max(0.0);
        if let TimeControl::Fischer { increment, cap, .. } = self.control {
            let cap = cap.unwrap_or(Duration::MAX).as_secs_f64();
            self.main = (self.main + increment.as_secs_f64()).min(cap);
        }
        if let Some(fresh) = fresh.filter(|_| beyond_main >= 0.0) {
            let Period { seconds, stones } = self.period.unwrap_or(fresh);
            let rest = Period { seconds: seconds - beyond_main, stones: stones - 1 };
            self.period = Some(if rest.stones == 0 { fresh } else { rest });
        }
    }
}

/// What is kept back from a deadline `seconds` away, for lag and a busy machine.
fn margin(seconds: f64) -> f64 {
    (0.02 + 0.07 * seconds).min(1.0).min(seconds / 2.0)
}

fn less_margin(seconds: f64) -> f64 {
    seconds - margin(seconds)
}
