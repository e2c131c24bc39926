//! The three ways to place a handicap.

use crate::gtp::args::{Args, Int};
use crate::gtp::output::{DONE, Reply, joined};
use crate::gtp::session::Session;
use kosumi::board::Move;
use kosumi::rules::{HandicapError, fixed_handicap};

pub fn fixed(session: &mut Session, args: Args) -> Reply {
    let game = &mut session.engine.game;
    let points = fixed_handicap(game.size(), args.exactly::<Int>()?.count())?;
    game.place_handicap(&points)?;
    Ok(joined(points, " "))
}

pub fn place_free(session: &mut Session, args: Args) -> Reply {
    let points = session.engine.place_free_handicap(args.exactly::<Int>()?.count())?;
    Ok(joined(points, " "))
}

pub fn set_free(session: &mut Session, args: Args) -> Reply {
    let points: Option<Vec<_>> =
        args.exactly::<Vec<Move>>()?.into_iter().map(Move::point).collect();
    session.engine.game.place_handicap(&points.ok_or(HandicapError::BadPoints)?)?;
    DONE
}
