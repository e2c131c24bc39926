//! Commands that search: for a move, for a hint, or for as long as the client watches.

use std::time::{Duration, Instant};

use crate::gtp::analysis::{Broadcaster, Dialect, Options, info_line};
use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::{Session, Until};
use kosumi::board::{Color, Move};
use kosumi::engine::{Action, Kind, Purpose, Request};

/// For an analysis that names no interval, which would otherwise never say anything.
const DEFAULT_INTERVAL: Duration = Duration::from_secs(1);

pub fn genmove(session: &mut Session, args: Args) -> Reply {
    take_turn(session, args.exactly()?, Purpose::Turn)
}

pub fn genmove_cleanup(session: &mut Session, args: Args) -> Reply {
    take_turn(session, args.exactly()?, Purpose::Cleanup)
}

pub fn reg_genmove(session: &mut Session, args: Args) -> Reply {
    Ok(action_name(decide(session, args.exactly()?, Purpose::Turn)))
}

pub fn hint(session: &mut Session, args: Args) -> Reply {
    let color = session.or_to_move(args.exactly()?);
    let mut watcher = Until::Interrupt.on(&session.inbox);
    Ok(session.engine.analyse_watched(&Request::new(color), &mut watcher).candidates[0]
        .mv
        .to_string())
}

/// Ends pondering. The board stays, since an adjourned game may go on.
pub fn rest(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    session.ponder_after = None;
    DONE
}

pub fn clear_cache(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    session.engine.clear_cache();
    DONE
}

pub fn lz_analyze(session: &mut Session, args: Args) -> Reply {
    analyze(session, args, Dialect::LeelaZero)
}

pub fn kata_analyze(session: &mut Session, args: Args) -> Reply {
    analyze(session, args, Dialect::KataGo)
}

pub fn lz_genmove_analyze(session: &mut Session, args: Args) -> Reply {
    genmove_analyze(session, args, Dialect::LeelaZero)
}

pub fn kata_genmove_analyze(session: &mut Session, args: Args) -> Reply {
    genmove_analyze(session, args, Dialect::KataGo)
}

pub fn kata_search_analyze(session: &mut Session, args: Args) -> Reply {
    let (_, action) = decide_aloud(session, args, Dialect::KataGo)?;
    Ok(format!("play {}", action_name(action)))
}

fn analyze(session: &mut Session, args: Args, dialect: Dialect) -> Reply {
    let mut options = Options::read(args, dialect, session.engine.game.size())?;
    options.interval.get_or_insert(DEFAULT_INTERVAL);
    let color = session.or_to_move(options.color);
    // Whoever stops an analysis expects the engine to rest.
    session.ponder_after = None;
    let Session { engine, inbox, output, .. } = session;
    output.open_stream();
    let mut watcher = Broadcaster { options: &options, output, stopper: Until::AnyInput.on(inbox) };
    let restrictions = options.restrictions.clone();
    engine.analyse_watched(
        &Request { restrictions, ..Request::of_kind(color, Kind::Live) },
        &mut watcher,
    );
    DONE
}

fn genmove_analyze(session: &mut Session, args: Args, dialect: Dialect) -> Reply {
    let started = Instant::now();
    let (color, action) = decide_aloud(session, args, dialect)?;
    Ok(format!("play {}", carry_out(session, color, action, started)?))
}

/// Chooses a move, and streams reports of the search.
fn decide_aloud(
    session: &mut Session,
    args: Args,
    dialect: Dialect,
) -> Result<(Color, Action), Failure> {
    let options = Options::read(args, dialect, session.engine.game.size())?;
    let color = session.or_to_move(options.color);
    // A game at its limit must be refused before the header goes out.
    session.engine.game.preview(color, Move::Pass)?;
    let Session { engine, inbox, output, .. } = session;
    output.open_stream();
    let mut watcher =
        Broadcaster { options: &options, output, stopper: Until::Interrupt.on(inbox) };
    let decision = engine.decide(color, Purpose::Turn, &options.restrictions, &mut watcher);
    let played = match decision.action {
        Action::Play(mv) => Some(mv),
        Action::Resign => None,
    };
    output.stream(&info_line(&decision.report, played, &options));
    Ok((color, decision.action))
}

fn take_turn(session: &mut Session, color: Color, purpose: Purpose) -> Reply {
    let started = Instant::now();
    session.engine.game.preview(color, Move::Pass)?;
    let action = decide(session, color, purpose);
    carry_out(session, color, action, started)
}

fn decide(session: &mut Session, color: Color, purpose: Purpose) -> Action {
    let mut watcher = Until::Interrupt.on(&session.inbox);
    session.engine.decide(color, purpose, &[], &mut watcher).action
}

/// Plays the move and charges the clock. Resigning changes neither.
fn carry_out(session: &mut Session, color: Color, action: Action, started: Instant) -> Reply {
    session.ponder_after = None;
    if let Action::Play(mv) = action {
        session.engine.game.play(color, mv)?;
        session.engine.clocks[color].spend(started.elapsed());
        session.ponder_after = session.engine.game.turns().last().copied();
    }
    Ok(action_name(action))
}

fn action_name(action: Action) -> String {
    match action {
        Action::Play(mv) => mv.to_string(),
        Action::Resign => "resign".into(),
    }
}
