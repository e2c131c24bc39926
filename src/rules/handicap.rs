use crate::board::{Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HandicapError {
    #[error("board not empty")]
    BoardNotEmpty,
    #[error("invalid number of stones")]
    StoneCount,
    #[error("bad vertex list: the points must be on the board and all different")]
    BadPoints,
}

/// The standard points for a handicap of `stones`, as GTP 2 lays them down.
pub fn fixed_handicap(size: Size, stones: usize) -> Result<Vec<Point>, HandicapError> {
    let side = size.side();
    let most = match side {
        ..7 => 0,
        _ if side == 7 || side.is_multiple_of(2) => 4,
        _ => 9,
    };
    if !(2..=most).contains(&stones) {
        return Err(HandicapError::StoneCount);
    }
    let near = if side < 13 { 2 } else { 3 };
    let (mid, far) = (side / 2, side - 1 - near);
    let corners = [(near, near), (far, far), (near, far), (far, near)];
    let sides = [(near, mid), (far, mid), (mid, near), (mid, far)];
    let centre = (stones > 4 && stones % 2 == 1).then_some((mid, mid));
    let outer = corners.into_iter().chain(sides).take(stones - usize::from(centre.is_some()));
    Ok(outer.chain(centre).map(|(column, row)| Point::new(column, row)).collect())
}
