//! Where the engine puts a free handicap.

use crate::board::{Point, Size};
use crate::rules::{HandicapError, fixed_handicap};

/// As many standard points as there are, then always the roomiest point that is not too low.
pub fn free_handicap(size: Size, stones: usize) -> Result<Vec<Point>, HandicapError> {
    if !(2..size.area()).contains(&stones) {
        return Err(HandicapError::StoneCount);
    }
    let standard = (2..=stones.min(9)).rev().find_map(|count| fixed_handicap(size, count).ok());
    let mut placed = standard.unwrap_or_default();
    while placed.len() < stones {
        let appeal = |point: &Point| {
            let squared_distance = |other: &Point| {
                other.column().abs_diff(point.column()).pow(2)
                    + other.row().abs_diff(point.row()).pow(2)
            };
            let room = placed.iter().map(squared_distance).min().unwrap_or(1);
            room * [1, 4, 24, 26][size.line(*point).min(4) - 1]
        };
        placed.extend(size.points().max_by_key(appeal));
    }
    Ok(placed)
}
