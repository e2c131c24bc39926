//! The networks, and their answers with no search, in KataGo's formats.

use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::models;
use crate::gtp::output::{Reply, joined};
use crate::gtp::session::Session;
use kosumi::board::{Color, Move, Size, Symmetry};
use kosumi::network::service::{Evaluation, GameState};

pub fn get_models(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(models::models(&session.engine.settings, session.engine.game.size()).to_string())
}

pub fn raw_nn(session: &mut Session, mut args: Args) -> Reply {
    let (color, numbers, views) = read_views(session, &mut args)?;
    let share = |word: &str| word.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    let optimism: f32 =
        if args.is_empty() { 0.0 } else { args.parse("an optimism from 0 to 1", share)? };
    args.end()?;
    session.prepare(color);
    let (state, mut evaluations) = session.engine.ask_network(color, &views);
    for Evaluation { moves, optimistic, .. } in &mut evaluations {
        for ((_, logit), hopeful) in moves.iter_mut().zip(optimistic) {
            *logit += optimism * (*hopeful - *logit);
        }
    }
    Ok(describe_all(&numbers, &evaluations, &state, false))
}

pub fn raw_human_nn(session: &mut Session, mut args: Args) -> Reply {
    let (color, numbers, views) = read_views(session, &mut args)?;
    args.end()?;
    let rank = session.options.choices.human.as_ref().ok_or(Failure::NoHumanProfile)?.ranks[color];
    session.prepare(color);
    let (state, evaluations) = session.engine.ask_imitator(color, rank, &views);
    Ok(describe_all(&numbers, &evaluations, &state, true))
}

/// Reads `[COLOUR] SYMMETRY`. A rectangle cannot be transposed, so it is only mirrored.
fn read_views(
    session: &Session,
    args: &mut Args,
) -> Result<(Color, Vec<u8>, Vec<Symmetry>), Failure> {
    let color = session.or_to_move(args.take_if());
    let numbers: Vec<u8> = args.parse("a symmetry from 0 to 7, or all", |word| match word {
        "all" => Some((0..8).collect()),
        _ => word.parse().ok().filter(|number| *number < 8).map(|number| vec![number]),
    })?;
    let count = session.engine.game.size().symmetries().len() as u8;
    let views = numbers.iter().map(|number| Symmetry::from_katago(number % count)).collect();
    Ok((color, numbers, views))
}

/// KataGo puts an empty line between them, which to any other reader ends the reply.
fn describe_all(numbers: &[u8], all: &[Evaluation], state: &GameState, is_human: bool) -> String {
    let one = |(number, it)| format!("symmetry {number}\n{}", describe(it, state, is_human));
    joined(numbers.iter().zip(all).map(one), "\n")
}

fn describe(evaluation: &Evaluation, state: &GameState, is_human: bool) -> String {
    let Evaluation { outcome, extras, ownership, .. } = evaluation;
    let (size, for_white) = (state.position.size(), -state.to_move.sign());
    let win = outcome.win_rate(state.smooth_komi()) - extras.no_result / 2.0;
    let mut chances = [win, 1.0 - win - extras.no_result].map(|chance| chance.max(0.0));
    if state.to_move == Color::Black {
        chances.reverse();
    }
    let lead = for_white * outcome.lead(state);
    let self_play = lead + for_white * extras.self_play_surplus;
    let square = self_play.powi(2) + outcome.deviation(size.area()).powi(2);
    let policy = evaluation.policy();
    let share = |mv: Move| {
        let found = policy.iter().find(|(legal, _)| *legal == mv);
        found.map_or("    NAN".into(), |(_, share)| format!("{share:8.6}"))
    };
    let lines = [
        format!("whiteWin {:.6}", chances[0]),
        format!("whiteLoss {:.6}", chances[1]),
        format!("noResult {:.6}", extras.no_result),
        if is_human {
            format!("whiteScore {lead:.3}\nwhiteScoreSq {square:.3}")
        } else {
            format!(
                "whiteLead {lead:.3}\nwhiteScoreSelfplay {self_play:.3}\n\
                 whiteScoreSelfplaySq {square:.3}\nvarTimeLeft {:.3}",
                extras.variance_time
            )
        },
        format!("shorttermWinlossError {:.3}", extras.value_error),
        format!("shorttermScoreError {:.3}", extras.score_error),
        format!("policy\n{}", rows(size, size.points().map(|point| share(point.into())))),
        format!("policyPass {}", share(Move::Pass)),
        format!(
            "whiteOwnership\n{}",
            rows(size, ownership.iter().map(|it| format!("{:9.7}", for_white * it)))
        ),
    ];
    lines.join("\n")
}

fn rows(size: Size, cells: impl Iterator<Item = String>) -> String {
    joined(cells.collect::<Vec<_>>().chunks(size.width()).map(|row| row.join(" ")), "\n")
}
