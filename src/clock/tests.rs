use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn absolute(main: f64) -> TimeControl {
    TimeControl::Absolute { main: secs(main) }
}

fn canadian(main: f64, period: f64, stones: u32) -> TimeControl {
    TimeControl::Canadian { main: secs(main), period: secs(period), stones }
}

fn byo_yomi(main: f64, period: f64, periods: u32) -> TimeControl {
    TimeControl::ByoYomi { main: secs(main), period: secs(period), periods }
}

fn fischer(main: f64, increment: f64, cap: Option<f64>, per_move: Option<f64>) -> TimeControl {
    let (cap, per_move) = (cap.map(secs), per_move.map(secs));
    TimeControl::Fischer { main: secs(main), increment: secs(increment), cap, per_move }
}

fn most(clock: &Clock) -> f64 {
    clock.allowance(30).unwrap().most.as_secs_f64()
}

/// The controller's exact clock. It allows no byo-yomi period to be lost.
struct Referee {
    control: TimeControl,
    left: f64,
    /// The stones left in this period; 0 in main time.
    stones: u32,
}

impl Referee {
    /// Whether the move was in time.
    fn charge(&mut self, seconds: f64) -> bool {
        self.left -= seconds;
        if let Some(fresh) = self.control.overtime() {
            if self.stones == 0 && self.left < 0.0 {
                (self.left, self.stones) = (self.left + fresh.seconds, fresh.stones);
            }
            if self.stones == 1 && self.left >= 0.0 {
                (self.left, self.stones) = (fresh.seconds, fresh.stones);
            } else {
                self.stones = self.stones.saturating_sub(1);
            }
        }
        let in_time = self.left >= 0.0;
        let TimeControl::Fischer { increment, cap, per_move, .. } = self.control else {
            return in_time;
        };
        self.left += increment.as_secs_f64();
        self.left = cap.map_or(self.left, |cap| self.left.min(cap.as_secs_f64()));
        in_time && per_move.is_none_or(|limit| secs(seconds) <= limit)
    }
}

#[derive(Clone, Copy, Debug)]
struct Simulation {
    control: TimeControl,
    /// The moves that the engine expects to make, and those that it does make.
    expected: u32,
    moves: u32,
    /// The mean seconds a move that only the referee sees.
    lag: f64,
    /// Whether `time_left` comes, in whole seconds rounded down.
    told: bool,
    /// The share of moves that take the most allowed.
    close: f64,
}

impl Simulation {
    /// The time thought in all, or the move that lost on time.
    fn run(self, seed: u64) -> Result<f64, u32> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut referee = Referee { control: self.control, left: self.control.main(), stones: 0 };
        let mut clock = Clock::new(self.control);
        let mut thought = 0.0;
        for played in 0..self.moves {
            if self.told {
                clock.correct(referee.left.floor(), referee.stones);
            }
            let allowed = clock.allowance(self.expected.saturating_sub(played)).unwrap();
            assert!(allowed.usual <= allowed.most);
            let thinking = match random.random::<f64>() {
                draw if draw < self.close => allowed.most,
                draw if draw < 0.8 => allowed.usual,
                _ => allowed.usual / 3,
            };
            let elapsed = thinking.as_secs_f64() + 0.001;
            clock.spend(secs(elapsed));
            thought += elapsed;
            if !referee.charge(elapsed + random.random_range(0.0..2.0 * self.lag)) {
                return Err(played);
            }
        }
        Ok(thought)
    }
}

#[test]
fn no_game_is_lost_on_time_even_when_it_runs_far_longer_than_expected() {
    let controls = [
        (absolute(3.0), 0.004),
        (absolute(30.0), 0.008),
        (absolute(300.0), 0.08),
        (absolute(1800.0), 0.2),
        (canadian(0.0, 0.1, 1), 0.01),
        (canadian(2.0, 1.0, 10), 0.01),
        (canadian(60.0, 300.0, 25), 0.2),
        (byo_yomi(3.0, 1.0, 1), 0.01),
        (byo_yomi(600.0, 30.0, 1), 0.3),
        (fischer(3.0, 0.001, None, None), 0.004),
        (fischer(1.0, 0.1, None, None), 0.004),
        (fischer(120.0, 10.0, Some(120.0), Some(15.0)), 0.03),
    ];
    for (control, lag) in controls {
        for (expected, told) in [(40, false), (40, true), (130, false), (130, true)] {
            for (seed, close) in (0..30).zip([0.0, 0.3, 1.0].into_iter().cycle()) {
                let moves = expected + 170;
                let game = Simulation { control, expected, moves, lag, told, close };
                assert_eq!(game.run(seed).err(), None, "{game:?}, seed {seed}");
            }
        }
    }
}

#[test]
fn a_game_of_the_expected_length_uses_most_of_its_time() {
    let games = [
        (absolute(3.0), 40, 1.4),
        (absolute(300.0), 40, 240.0),
        (absolute(1800.0), 130, 1600.0),
        (fischer(60.0, 5.0, None, None), 130, 640.0),
        (canadian(600.0, 300.0, 25), 130, 1550.0),
        (byo_yomi(600.0, 10.0, 3), 130, 1150.0),
    ];
    for (control, moves, least) in games {
        let game =
            Simulation { control, expected: moves, moves, lag: 0.002, told: true, close: 0.2 };
        let thought = game.run(1).unwrap();
        assert!(thought > least, "{control:?}: {thought}");
    }
}

#[test]
fn a_fixed_time_a_move_is_nearly_all_used_on_every_move() {
    for time in [1.0, 2.0, 30.0] {
        let mut clock = Clock::new(TimeControl::from_time_settings(Duration::ZERO, secs(time), 1));
        for taken in [0.0, time * 0.9, time * 3.0, 0.0] {
            let allowed = clock.allowance(100).unwrap();
            assert_eq!(allowed.usual, allowed.most);
            assert!((0.9 * time..time - 0.05).contains(&most(&clock)), "{allowed:?}");
            clock.spend(secs(taken));
        }
    }
}

#[test]
fn a_period_with_no_stones_is_no_limit() {
    let mut clock = Clock::new(TimeControl::from_time_settings(Duration::ZERO, secs(1.0), 0));
    clock.spend(secs(5.0));
    clock.correct(0.0, 0);
    assert_eq!(clock.allowance(30), None);
    assert_eq!(Clock::default().allowance(30), None);
}

#[test]
fn a_negative_time_means_move_now_for_one_move() {
    let mut clock = Clock::new(byo_yomi(0.0, 2.0, 3));
    clock.correct(-4.0, 0);
    assert_eq!(most(&clock), 0.0);
    clock.spend(secs(0.001));
    assert!(most(&clock) > 1.8);
}

#[test]
fn two_zeros_begin_overtime_if_there_is_any() {
    for (control, allowed) in [(byo_yomi(600.0, 10.0, 5), 9.0..10.0), (absolute(600.0), 0.0..1e-9)]
    {
        let mut clock = Clock::new(control);
        clock.correct(0.0, 0);
        assert!(allowed.contains(&most(&clock)), "{control:?}");
    }
}

#[test]
fn the_count_is_periods_in_byo_yomi_and_stones_in_canadian() {
    let usual = |control| {
        let mut clock = Clock::new(control);
        clock.correct(30.0, 5);
        clock.allowance(30).unwrap().usual.as_secs_f64().ceil()
    };
    assert_eq!(usual(byo_yomi(60.0, 30.0, 5)), 29.0);
    assert_eq!(usual(canadian(60.0, 30.0, 5)), 6.0);
}

#[test]
fn time_left_with_no_settings_is_obeyed_until_the_next_game() {
    let mut clock = Clock::default();
    clock.correct(60.0, 0);
    assert_eq!(clock.allowance(30), Clock::new(absolute(60.0)).allowance(30));
    clock.correct(10.0, 1);
    assert!((9.0..10.0).contains(&most(&clock)));
    clock.refill();
    assert_eq!(clock.allowance(30), None);
}

#[test]
fn a_refill_restores_the_announced_time() {
    let mut clock = Clock::new(canadian(10.0, 5.0, 5));
    clock.spend(secs(12.0));
    clock.refill();
    assert_eq!(clock, Clock::new(canadian(10.0, 5.0, 5)));
}

#[test]
fn extreme_numbers_give_a_usable_allowance() {
    let (main, period) = (Duration::MAX, Duration::MAX);
    let controls = [
        TimeControl::None,
        absolute(0.0),
        canadian(0.0, 0.0, 0),
        byo_yomi(1.0, 1.0, 0),
        fischer(0.0, 0.0, Some(0.0), Some(0.0)),
        TimeControl::Canadian { main, period, stones: u32::MAX },
        TimeControl::Fischer { main, increment: period, cap: None, per_move: None },
    ];
    for control in controls {
        for (seconds, count) in [(f64::MAX, 0), (f64::MIN, 1), (f64::NAN, 0), (0.0, u32::MAX)] {
            let mut clock = Clock::new(control);
            clock.correct(seconds, count);
            for moves_left in [0, u32::MAX] {
                assert!(clock.allowance(moves_left).unwrap().most <= secs(LONGEST_MOVE));
                clock.spend(Duration::MAX);
            }
        }
    }
}
