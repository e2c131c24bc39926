//! Reading and changing how the engine thinks.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use super::rule_set;
use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply, joined};
use crate::gtp::session::Session;
use kosumi::engine::{Level, Rank, Settings};

/// The value that leaves a setting to the level.
const AUTO: &str = "auto";
const NO_RANK: &str = "none";
const USUAL_RULES: [&str; 6] =
    ["simple", "chinese", "japanese", "tromp-taylor", "aga", "new-zealand"];

pub fn level(session: &mut Session, mut args: Args) -> Reply {
    if args.is_empty() {
        return Ok(session.engine.settings.level.name().into());
    }
    let level = args.parse("easy, medium, hard or max", |word| {
        Level::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(word))
    })?;
    args.end()?;
    (session.engine.settings.level, session.engine.settings.rank) = (level, None);
    session.options.choices.human = None;
    DONE
}

pub fn rank(session: &mut Session, args: Args) -> Reply {
    let rank = &mut session.engine.settings.rank;
    *rank = match args.text().trim() {
        "" => return Ok(rank.map_or(NO_RANK.into(), |rank| rank.to_string())),
        text if text.eq_ignore_ascii_case(NO_RANK) => None,
        text => Some(Rank::to_play(text).map_err(|_| {
            Failure::expected(
                &format!("{NO_RANK} or a rank from {} to {}", Rank::WEAKEST, Rank::STRONGEST),
                text,
            )
        })?),
    };
    session.options.choices.human = None;
    DONE
}

pub fn playouts(session: &mut Session, args: Args) -> Reply {
    if args.is_empty() {
        return Ok(session.engine.playouts().map_or("unlimited".into(), |count| count.to_string()));
    }
    session.engine.settings.playouts = number_or_auto(args, 1..=Settings::MAX_PLAYOUTS)?;
    (session.engine.settings.most_visits, session.options.choices.most_playouts) = (None, None);
    DONE
}

/// Lists the settings in the form that GoGui edits, or changes one.
pub fn params(session: &mut Session, mut args: Args) -> Reply {
    let Some(key) = args.word() else { return Ok(list(session)) };
    if args.is_empty() {
        return Err(Failure::Syntax("expected a setting and its value".into()));
    }
    let settings = &mut session.engine.settings;
    match key {
        "level" => return level(session, args),
        "rank" => return rank(session, args),
        "rules" => return rule_set::set_rules(session, args),
        "playouts" => return playouts(session, args),
        "move_time" => {
            let seconds = number_or_auto(args, 0.001..=Settings::MAX_MOVE_TIME.as_secs_f64())?;
            settings.move_time = seconds.map(Duration::from_secs_f64);
        }
        "threads" => settings.threads = number_or_auto(args, 1..=Settings::MAX_THREADS)?,
        "resign" => settings.resign = number_or_auto(args, 0.0..=1.0)?,
        "ponder" => settings.ponder = args.exactly()?,
        _ => {
            let known = "level, rank, rules, playouts, move_time, threads, resign or ponder";
            return Err(Failure::expected(known, key));
        }
    }
    DONE
}

fn list(session: &Session) -> String {
    let settings = &session.engine.settings;
    let rules = session.engine.game.rules().name().unwrap_or("custom");
    // GoGui can show only a value that is among the choices.
    let unusual = (!USUAL_RULES.contains(&rules)).then_some(rules);
    let rule_choices = joined(USUAL_RULES.into_iter().chain(unusual), "/");
    let levels = joined(Level::ALL.map(Level::name), "/");
    let rank = settings.rank.map_or(NO_RANK.into(), |rank| rank.to_string());
    let lines = [
        format!("[list/{levels}] level {}", settings.level.name()),
        format!("[list/{rule_choices}] rules {rules}"),
        format!("[string] playouts {}", or_auto(settings.playouts)),
        format!(
            "[string] move_time {}",
            or_auto(settings.move_time.map(|time| time.as_secs_f64()))
        ),
        format!("[string] threads {}", or_auto(settings.threads)),
        format!("[string] resign {}", or_auto(settings.resign)),
        format!("[bool] ponder {}", u8::from(settings.ponder)),
        format!("[list/{NO_RANK}/{}] rank {rank}", joined(Rank::playable(), "/")),
    ];
    lines.join("\n")
}

fn or_auto(value: Option<impl Display>) -> String {
    value.map_or(AUTO.into(), |value| value.to_string())
}

fn number_or_auto<T: FromStr + PartialOrd + Display>(
    mut args: Args,
    range: RangeInclusive<T>,
) -> Result<Option<T>, Failure> {
    let expected = format!("a number from {} to {} or {AUTO}", range.start(), range.end());
    let value = args.parse(&expected, |word| match word {
        AUTO => Some(None),
        _ => word.parse().ok().filter(|number| range.contains(number)).map(Some),
    })?;
    args.end().map(|()| value)
}
