//! What each level is, as data, and how the settings and a clock change that.

use std::time::Duration;

use super::installed::Work;
use super::rank::Rank;
use super::settings::{Evaluator, Level, Settings};
use crate::board::Size;
use crate::clock::Allowance;
use crate::host::Host;
use crate::network::Network;
use crate::network::service::Knowledge;
use crate::search::Limits;

/// The main search's share of the time for a move. The rest is for those that decide on a pass.
pub const MAIN_SHARE: f32 = 0.85;
/// A clock may allow hours, in a correspondence game.
const LONGEST_ON_A_CLOCK: Duration = Duration::from_secs(60);
/// A level's count shrinks to what a costly network makes in this time, but not below the fewest.
const TIME_FOR_A_COUNT: Duration = Duration::from_secs(1);
const FEWEST_VISITS: u64 = 2;
/// A short search is at most this many times as long as a main search of a set length.
const MOST_FOR_CHECKS: u64 = 50;

/// What Easy and Medium are above 9×9, where a few playouts make no game of Go.
const EASY_RANK: Rank = Rank::kyu(20);
const MEDIUM_RANK: Rank = Rank::kyu(10);

/// How the engine thinks about one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Profile {
    /// With one, it imitates such a player, whatever the evaluator and the count.
    pub rank: Option<Rank>,
    pub evaluator: Evaluator,
    installed: UseOfInstalled,
    pub limits: Limits,
    /// Whether a clock replaces the limit on time. If not, it can only shorten it.
    follows_the_clock: bool,
    /// The scale of the noise on the logarithms of the root's priors.
    pub noise: f32,
    /// `None` is all cores.
    pub threads: Option<usize>,
    pub resign_below: f32,
    /// Whether it is weak on purpose. It then keeps no tree, which an analysis would make deep.
    pub is_held_back: bool,
    pub avoids_lost_ladders: bool,
    /// The cap on the simulations of each search that checks a pass or dead stones.
    pub most_for_checks: u64,
}

/// Whether the installed network may stand in for the built-in ones.
#[derive(Clone, Copy, Debug, PartialEq)]
enum UseOfInstalled {
    Never,
    WhereBetter,
    /// A clock does not stop while a file is read.
    WhereBetterOnceRead,
}

impl Profile {
    /// The table of levels.
    fn of(level: Level, evaluator: Evaluator, size: Size) -> Self {
        let (area, by_network) = (size.area() as u64, evaluator == Evaluator::Network);
        let up_to = |playouts| Limits { thrifty: true, ..Limits::playouts(playouts) };
        // About a second. A playout's cost grows a little faster than the area.
        let hard_playouts = match (by_network, size.side()) {
            (true, ..=9) => 7407,
            (true, _) => 130_000 / area,
            (false, ..=9) => 80_000,
            (false, ..=14) => 4_400_000 / area,
            (false, _) => 3_200_000 / area,
        };
        let hard = Self {
            rank: None,
            evaluator,
            installed: UseOfInstalled::Never,
            limits: Limits { most_time: Some(Duration::from_millis(1500)), ..up_to(hard_playouts) },
            follows_the_clock: false,
            // It varies the network's games. Playouts are random enough.
            noise: if by_network { 0.15 } else { 0.0 },
            threads: Some(1),
            resign_below: 0.04,
            is_held_back: false,
            // On 9×9 a search reads any ladder to its end.
            avoids_lost_ladders: size > Size::NINE,
            most_for_checks: u64::MAX,
        };
        match level {
            Level::Easy => Self {
                limits: up_to(6),
                noise: 2.0,
                // A beginner learns more from a game that is played to its end.
                resign_below: 0.0,
                is_held_back: true,
                avoids_lost_ladders: false,
                ..hard
            },
            Level::Medium => Self { limits: up_to(400), is_held_back: true, ..hard },
            Level::Hard => hard,
            Level::Max => Self {
                limits: Limits { most_time: Some(Duration::from_secs(3)), ..Limits::default() },
                follows_the_clock: true,
                installed: UseOfInstalled::WhereBetter,
                threads: None,
                ..hard
            },
        }
    }

    pub fn for_turns(settings: &Settings, size: Size) -> Self {
        let by_level = match settings.level {
            Level::Max => Evaluator::Network,
            // A count that the user gives is one of playouts.
            Level::Hard if size > Size::NINE && settings.playouts.is_none() => Evaluator::Network,
            _ => Evaluator::Playouts,
        };
        let profile = Self::of(settings.level, settings.evaluator.unwrap_or(by_level), size);
        let is_plain = settings.playouts.is_none()
            && settings.move_time.is_none()
            && settings.evaluator.is_none();
        let rank = settings.rank.or(match settings.level {
            Level::Easy if is_plain && size > Size::NINE => Some(EASY_RANK),
            Level::Medium if is_plain && size > Size::NINE => Some(MEDIUM_RANK),
            _ => None,
        });
        let profile = profile.with(settings);
        if rank.is_none() {
            return profile;
        }
        let limits = Limits { most_time: profile.limits.most_time, ..Limits::playouts(1) };
        Self { rank, limits, is_held_back: true, installed: UseOfInstalled::Never, ..profile }
    }

    /// For hints, analysis and reviews: at least as strong as Hard.
    pub fn for_advice(settings: &Settings, size: Size) -> Self {
        let level = if settings.level == Level::Max { Level::Max } else { Level::Hard };
        let profile = Self::of(level, settings.evaluator.unwrap_or(Evaluator::Network), size);
        // A count that is meant for playouts would keep a costly network busy for many minutes.
        let counts_playouts =
            level != Level::Max && settings.playouts.is_some() && settings.evaluator.is_none();
        let installed =
            if counts_playouts { UseOfInstalled::Never } else { UseOfInstalled::WhereBetter };
        Self { noise: 0.0, avoids_lost_ladders: false, installed, ..profile.with(settings) }
    }

    /// For an analysis that runs until it is stopped.
    pub fn without_limits(self) -> Self {
        Self { limits: Limits::default(), installed: UseOfInstalled::WhereBetter, ..self }
    }

    /// The one that it searches with, unless that is by playouts.
    pub fn network<'a>(&self, settings: &'a Settings, size: Size) -> Option<&'a Network> {
        if self.evaluator == Evaluator::Playouts {
            return None;
        }
        let time = self.limits.usual_time.into_iter().chain(self.limits.most_time).min();
        let installed = settings.better_installed(Work::Search, size, time);
        let installed = installed.and_then(|it| match self.installed {
            UseOfInstalled::Never => None,
            UseOfInstalled::WhereBetter => it.0.network(),
            UseOfInstalled::WhereBetterOnceRead => it.0.network_if_ready(),
        });
        Some(installed.unwrap_or_else(|| settings.given_or_built_in(size)))
    }

    /// The levels' own counts, which are the thrifty ones, are made for the built-in networks.
    pub fn limits_with(&self, network: Option<&Network>, size: Size) -> Limits {
        let Some(network) = network.filter(|_| self.limits.thrifty) else { return self.limits };
        let affordable = network.cost().evaluations_in(TIME_FOR_A_COUNT, size).max(FEWEST_VISITS);
        Limits { playouts: self.limits.playouts.map(|count| count.min(affordable)), ..self.limits }
    }

    fn with(mut self, settings: &Settings) -> Self {
        // A seed promises the same moves however slow the machine is.
        if settings.seed.is_some() && self.limits.playouts.is_some() {
            self.limits.most_time = None;
        }
        self.threads = settings.threads.or(self.threads);
        self.resign_below = settings.resign.unwrap_or(self.resign_below);
        self.avoids_lost_ladders &= self.evaluator == Evaluator::Playouts
            || settings.network.as_ref().is_none_or(|network| !Knowledge::of(network).ladders);
        self.with_effort(settings.playouts, settings.move_time)
    }

    /// If either is given, they replace the level's own limits.
    pub fn with_effort(mut self, playouts: Option<u64>, time: Option<Duration>) -> Self {
        if playouts.is_some() || time.is_some() {
            self.limits = Limits { playouts, most_time: time, ..Limits::default() };
            self.follows_the_clock = false;
            let scaled = playouts.filter(|_| !self.is_held_back);
            self.most_for_checks = scaled.map_or(u64::MAX, |it| it.saturating_mul(MOST_FOR_CHECKS));
        }
        self
    }

    pub fn on_clock(mut self, allowance: Allowance) -> Self {
        let Limits { playouts, thrifty, most_time, .. } = self.limits;
        let own_most = most_time.filter(|_| !self.follows_the_clock);
        let by_clock = allowance.most.mul_f32(MAIN_SHARE);
        let most = by_clock.min(own_most.unwrap_or(LONGEST_ON_A_CLOCK.mul_f32(MAIN_SHARE)));
        // A count or a time that the user set is spent in full, for as long as the clock allows.
        let is_flexible = thrifty || (playouts.is_none() && Some(most) != own_most);
        self.limits.most_time = Some(most);
        self.limits.usual_time = is_flexible.then_some(allowance.usual);
        if self.installed == UseOfInstalled::WhereBetter {
            self.installed = UseOfInstalled::WhereBetterOnceRead;
        }
        self
    }

    pub fn thread_count(&self, host: &Host) -> usize {
        self.threads.unwrap_or_else(host.cores).clamp(1, Settings::MAX_THREADS)
    }
}

#[cfg(test)]
mod tests;
