//! The replies that GoGui draws on its board.

use crate::gtp::analysis::shortlist;
use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply, decimal, joined};
use crate::gtp::session::{Session, Until};
use kosumi::engine::{Kind, Report, Request};

/// More labels than this hide the position.
const MOST_LABELS: usize = 10;

/// Only tells GoGui that the comment line `# interrupt` is understood.
pub fn interrupt(_: &mut Session, args: Args) -> Reply {
    args.end()?;
    DONE
}

/// Win rates in percent on the candidates, with the best one in green.
pub fn best_moves(session: &mut Session, args: Args) -> Reply {
    let report = evaluate(session, args)?;
    let mut lines = Vec::new();
    for (order, candidate) in shortlist(&report, 0).into_iter().take(MOST_LABELS).enumerate() {
        let (mv, percent) = (candidate.mv, 100.0 * candidate.win_rate);
        if let Some(point) = mv.point() {
            lines.push(format!("COLOR {} {point}", if order == 0 { "#7fdf7f" } else { "#bfdfff" }));
            lines.push(format!("LABEL {point} {percent:.0}"));
        }
        if order == 0 {
            let (color, lead) = (report.color, decimal(candidate.score_lead, 1));
            lines.push(format!("TEXT Best for {color}: {mv}, wins {percent:.0}%, lead {lead}"));
        }
    }
    Ok(lines.join("\n"))
}

pub fn variation(session: &mut Session, args: Args) -> Reply {
    let report = evaluate(session, args)?;
    let line = report.candidates.iter().take(1).flat_map(|best| &best.variation);
    Ok(joined(line.map(|(mv, _)| mv), " "))
}

/// Who is likely to own each point, top row first. Black is positive whoever is to move.
pub fn territory(session: &mut Session, args: Args) -> Reply {
    let report = evaluate(session, args)?;
    let for_black = |owner: &f32| decimal(owner * report.color.sign(), 2);
    let rows = report.ownership.chunks(session.engine.game.size().width());
    Ok(joined(rows.map(|row| joined(row.iter().map(for_black), " ")), "\n"))
}

fn evaluate(session: &mut Session, args: Args) -> Result<Report, Failure> {
    let color = session.or_to_move(args.exactly()?);
    session.prepare(color);
    Ok(session.engine.analyse_watched(
        &Request::of_kind(color, Kind::Survey),
        &mut Until::Interrupt.on(&session.inbox),
    ))
}
