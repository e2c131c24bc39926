//! The count, and which stones it takes as dead.

use super::board::point_list;
use crate::gtp::args::Args;
use crate::gtp::output::{Reply, joined};
use crate::gtp::session::Session;

pub fn count(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.engine.game.count().to_string())
}

pub fn final_score(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    let status = session.final_status();
    Ok(session.engine.game.score(status).to_string())
}

enum Fate {
    Alive,
    Seki,
    Dead,
}

/// One chain a line.
pub fn status_list(session: &mut Session, mut args: Args) -> Reply {
    let fate = args.parse("alive, seki or dead", |word| match word {
        "alive" => Some(Fate::Alive),
        "seki" => Some(Fate::Seki),
        "dead" => Some(Fate::Dead),
        _ => None,
    })?;
    args.end()?;
    let status = session.final_status();
    let position = session.engine.game.position();
    let stones = match fate {
        Fate::Alive => position.occupied() - status.dead - status.seki,
        Fate::Seki => status.seki - status.dead,
        Fate::Dead => status.dead,
    };
    let chains = position.chains().map(|(_, chain)| chain & stones).filter(|chain| chain.any());
    Ok(joined(chains.map(|chain| point_list(position.size(), chain)), "\n"))
}
