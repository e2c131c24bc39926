//! Whether a group lives.

use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::Reply;
use crate::gtp::session::{Session, Until};
use kosumi::board::Point;
use kosumi::life::GroupStatus;

pub fn status(session: &mut Session, args: Args) -> Reply {
    let point: Point = args.exactly()?;
    let is_on_board = session.engine.game.size().contains(point);
    let watcher = &mut Until::Interrupt.on(&session.inbox);
    let status = is_on_board.then(|| session.engine.group_status(point, watcher)).flatten();
    Ok(
        match status.ok_or_else(|| Failure::expected("a point with a stone", &point.to_string()))? {
            GroupStatus::Alive => "alive".into(),
            GroupStatus::Dead => "dead".into(),
            GroupStatus::Unsettled { kill, save } => format!("unsettled kill {kill} save {save}"),
        },
    )
}
