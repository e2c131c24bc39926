//! Time controls in the three dialects. Any time may have a fraction.

use std::time::Duration;

use crate::gtp::args::{Args, Argument, Int};
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::Session;
use kosumi::board::{ByColor, Color};
use kosumi::clock::{Clock, TimeControl};

const KGS_SYSTEMS: &[&str] = &["none", "absolute", "byoyomi", "canadian"];
const KATA_SYSTEMS: &[&str] =
    &["none", "absolute", "byoyomi", "canadian", "fischer", "fischer-capped"];
const MOST_SECONDS: f64 = i32::MAX as f64;

pub fn time_settings(session: &mut Session, args: Args) -> Reply {
    let (main, period, Int(stones)) = args.exactly()?;
    set_clocks(session, TimeControl::from_time_settings(main, period, stones))
}

pub fn kgs_time_settings(session: &mut Session, args: Args) -> Reply {
    set_clocks(session, read_control(args, KGS_SYSTEMS)?)
}

pub fn kata_time_settings(session: &mut Session, args: Args) -> Reply {
    set_clocks(session, read_control(args, KATA_SYSTEMS)?)
}

pub fn list_time_settings(_: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(KATA_SYSTEMS.join(" "))
}

pub fn time_left(session: &mut Session, args: Args) -> Reply {
    let (color, Signed(seconds), Int(count)) = args.exactly::<(Color, _, _)>()?;
    session.engine.clocks[color].correct(seconds, count);
    DONE
}

fn set_clocks(session: &mut Session, control: TimeControl) -> Reply {
    session.engine.clocks = ByColor::from_fn(|_| Clock::new(control));
    DONE
}

fn read_control(mut args: Args, systems: &[&str]) -> Result<TimeControl, Failure> {
    let expected = format!("one of {}", systems.join(", "));
    let control = match args.parse(&expected, |word| systems.contains(&word).then_some(word))? {
        "none" => TimeControl::None,
        "absolute" => TimeControl::Absolute { main: args.take()? },
        "byoyomi" => {
            let (main, period, Int(periods)) = args.take()?;
            TimeControl::ByoYomi { main, period, periods }
        }
        "canadian" => {
            let (main, period, Int(stones)) = args.take()?;
            TimeControl::from_time_settings(main, period, stones)
        }
        fischer => {
            let (main, increment) = args.take()?;
            let limits: Option<(Signed, Signed)> =
                (fischer == "fischer-capped").then(|| args.take()).transpose()?;
            let (cap, per_move) = limits.map_or((None, None), |(a, b)| (a.limit(), b.limit()));
            TimeControl::Fischer { main, increment, cap, per_move }
        }
    };
    args.end().map(|()| control)
}

impl Argument for Duration {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("seconds from 0 to 2147483647", |word| Signed::read(word)?.limit())
    }
}

/// Seconds that may be negative.
#[derive(Clone, Copy)]
struct Signed(f64);

impl Signed {
    fn read(word: &str) -> Option<Self> {
        word.parse().ok().filter(|seconds: &f64| seconds.abs() <= MOST_SECONDS).map(Self)
    }

    /// A negative limit is no limit.
    fn limit(self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.0).ok()
    }
}

impl Argument for Signed {
    fn take(args: &mut Args) -> Result<Self, Failure> {
        args.parse("seconds up to 2147483647", Self::read)
    }
}
