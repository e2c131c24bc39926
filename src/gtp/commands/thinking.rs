//! Commands that search: for a move, for a hint, or for as long as the client watches.

use std::time::{Duration, Instant};

use crate::gtp::analysis::{Broadcaster, Dialect, InfoWriter, Options};
use crate::gtp::args::{Args, Int};
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::{Session, Until};
use crate::gtp::speed::{Speed, sample_game};
use kosumi::board::{Color, Move};
use kosumi::engine::{Action, Kind, Purpose, Request, Settings};

/// For an analysis that names no interval, which would otherwise never say anything.
const DEFAULT_INTERVAL: Duration = Duration::from_secs(1);
const BENCHMARK_POSITIONS: usize = 10;

pub fn genmove(session: &mut Session, args: Args) -> Reply {
    take_turn(session, args.exactly()?, Purpose::Turn)
}

pub fn genmove_cleanup(session: &mut Session, args: Args) -> Reply {
    take_turn(session, args.exactly()?, Purpose::Cleanup)
}

pub fn reg_genmove(session: &mut Session, args: Args) -> Reply {
    let color = args.exactly()?;
    Ok(action_name(decide(session, color, Purpose::Turn, Until::Interrupt)))
}

pub fn kata_search(session: &mut Session, args: Args) -> Reply {
    search(session, args, Until::Interrupt)
}

pub fn kata_search_cancellable(session: &mut Session, args: Args) -> Reply {
    search(session, args, Until::AnyLine)
}

pub fn hint(session: &mut Session, args: Args) -> Reply {
    let color = session.or_to_move(args.exactly()?);
    session.prepare(color);
    let mut watcher = Until::Interrupt.on(&session.inbox);
    Ok(session.engine.analyse_watched(&Request::new(color), &mut watcher).candidates[0]
        .mv
        .to_string())
}

pub fn benchmark(session: &mut Session, args: Args) -> Reply {
    let visits = u64::from(args.exactly::<Int>()?.0).max(1);
    let settings =
        Settings { playouts: Some(visits), move_time: None, ..session.engine.settings.clone() };
    // Its search needs the memory.
    session.engine.clear_cache();
    let game = sample_game(session.engine.game.size());
    let watcher = &mut Until::Interrupt.on(&session.inbox);
    Ok(Speed::measure(&settings, &game, BENCHMARK_POSITIONS, watcher).to_string())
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
    search_analyze(session, args, Until::Interrupt)
}

pub fn kata_search_analyze_cancellable(session: &mut Session, args: Args) -> Reply {
    search_analyze(session, args, Until::AnyLine)
}

fn info_writer(session: &Session, args: Args, dialect: Dialect) -> Result<InfoWriter, Failure> {
    let game = &session.engine.game;
    let options = Options::read(args, dialect, game.size(), session.options.stands_in)?;
    let color = session.or_to_move(options.color);
    Ok(InfoWriter::new(options, game, color, &session.options.choices))
}

fn analyze(session: &mut Session, args: Args, dialect: Dialect) -> Reply {
    let mut writer = info_writer(session, args, dialect)?;
    writer.options.interval.get_or_insert(DEFAULT_INTERVAL);
    // Whoever stops an analysis expects the engine to rest.
    session.ponder_after = None;
    let Session { engine, inbox, output, options, .. } = session;
    options.choices.prepare(&mut engine.settings, writer.color, true);
    output.open_stream();
    let mut watcher = Broadcaster { writer: &writer, output, stopper: Until::AnyInput.on(inbox) };
    engine.analyse_watched(&writer.request(Kind::Live), &mut watcher);
    session.prepare(writer.color);
    DONE
}

fn genmove_analyze(session: &mut Session, args: Args, dialect: Dialect) -> Reply {
    let started = Instant::now();
    let (color, action) = decide_aloud(session, args, dialect, Until::Interrupt)?;
    Ok(format!("play {}", carry_out(session, color, action, started)?))
}

fn search_analyze(session: &mut Session, args: Args, until: Until) -> Reply {
    let (color, action) = decide_aloud(session, args, Dialect::KataGo, until)?;
    Ok(format!("play {}", offer(session, color, action)))
}

fn search(session: &mut Session, args: Args, until: Until) -> Reply {
    let color = args.exactly()?;
    let action = decide(session, color, Purpose::Turn, until);
    Ok(offer(session, color, action))
}

/// Chooses a move, unless that is cancelled, and streams reports of the search.
fn decide_aloud(
    session: &mut Session,
    args: Args,
    dialect: Dialect,
    until: Until,
) -> Result<(Color, Option<Action>), Failure> {
    let writer = &info_writer(session, args, dialect)?;
    // A game at its limit must be refused before the header goes out.
    session.engine.game.preview(writer.color, Move::Pass)?;
    session.prepare(writer.color);
    let Session { engine, inbox, output, .. } = session;
    output.open_stream();
    let mut watcher = Broadcaster { writer, output, stopper: until.on(inbox) };
    let decision =
        engine.decide_as_asked(&writer.request(Kind::Advice), Purpose::Turn, &mut watcher);
    let action = Some(decision.action).filter(|_| !watcher.stopper.has_cancelled());
    output.stream(&writer.line(&decision.report, move_of(action)));
    Ok((writer.color, action))
}

fn take_turn(session: &mut Session, color: Color, purpose: Purpose) -> Reply {
    let started = Instant::now();
    session.engine.game.preview(color, Move::Pass)?;
    let action = decide(session, color, purpose, Until::Interrupt);
    carry_out(session, color, action, started)
}

/// There is no action if the search is cancelled.
fn decide(session: &mut Session, color: Color, purpose: Purpose, until: Until) -> Option<Action> {
    session.prepare(color);
    let mut watcher = until.on(&session.inbox);
    let action = session.engine.decide(color, purpose, &[], &mut watcher).action;
    (!watcher.has_cancelled()).then_some(action)
}

/// Names the action, and leaves it to the client to play it.
fn offer(session: &mut Session, color: Color, action: Option<Action>) -> String {
    (session.ponder_after, session.offered) = (None, move_of(action).map(|mv| (color, mv)));
    action_name(action)
}

/// Plays the move and charges the clock. Resigning changes neither.
fn carry_out(
    session: &mut Session,
    color: Color,
    action: Option<Action>,
    started: Instant,
) -> Reply {
    session.ponder_after = None;
    if let Some(mv) = move_of(action) {
        session.engine.game.play(color, mv)?;
        session.engine.clocks[color].spend(started.elapsed());
        session.ponder_after = session.engine.game.turns().last().copied();
    }
    Ok(action_name(action))
}

fn move_of(action: Option<Action>) -> Option<Move> {
    match action? {
        Action::Play(mv) => Some(mv),
        Action::Resign => None,
    }
}

fn action_name(action: Option<Action>) -> String {
    match action {
        Some(Action::Play(mv)) => mv.to_string(),
        Some(Action::Resign) => "resign".into(),
        None => "cancelled".into(),
    }
}
