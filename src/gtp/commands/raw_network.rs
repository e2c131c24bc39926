//! `kata-raw-nn`: the network's answer with no search, in KataGo's format.

use crate::gtp::args::Args;
use crate::gtp::output::{Reply, joined};
use crate::gtp::session::Session;
use kosumi::board::{Color, Move, Size, Symmetry};
use kosumi::network::service::{Evaluation, GameState};

pub fn raw_nn(session: &mut Session, mut args: Args) -> Reply {
    let color = session.or_to_move(args.take_if());
    let numbers: Vec<u8> = args.parse("a symmetry from 0 to 7, or all", |word| match word {
        "all" => Some((0..8).collect()),
        _ => word.parse().ok().filter(|number| *number < 8).map(|number| vec![number]),
    })?;
    args.end()?;
    let views: Vec<_> = numbers.iter().map(|&number| Symmetry::from_katago(number)).collect();
    let (state, evaluations) = session.engine.ask_network(color, &views);
    let describe = |(number, evaluation)| describe(number, &evaluation, &state);
    // KataGo puts an empty line between them, which to any other reader ends the reply.
    Ok(joined(numbers.into_iter().zip(evaluations).map(describe), "\n"))
}

fn describe(symmetry: u8, evaluation: &Evaluation, state: &GameState) -> String {
    let Evaluation { outcome, extras, ownership, .. } = evaluation;
    let (size, for_white) = (state.position.size(), -state.to_move.sign());
    let win = outcome.win_rate(state.smooth_komi()) - extras.no_result / 2.0;
    let mut chances = [win, 1.0 - win - extras.no_result].map(|chance| chance.max(0.0));
    if state.to_move == Color::Black {
        chances.reverse();
    }
    let lead = for_white * outcome.lead(state);
    let self_play = lead + for_white * extras.self_play_surplus;
    let policy = evaluation.policy();
    let share = |mv: Move| {
        let found = policy.iter().find(|(legal, _)| *legal == mv);
        found.map_or("    NAN".into(), |(_, share)| format!("{share:8.6}"))
    };
    let lines = [
        format!("symmetry {symmetry}"),
        format!("whiteWin {:.6}", chances[0]),
        format!("whiteLoss {:.6}", chances[1]),
        format!("noResult {:.6}", extras.no_result),
        format!("whiteLead {lead:.3}"),
        format!("whiteScoreSelfplay {self_play:.3}"),
        format!(
            "whiteScoreSelfplaySq {:.3}",
            self_play.powi(2) + outcome.deviation(size.area()).powi(2)
        ),
        format!("varTimeLeft {:.3}", extras.variance_time),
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
