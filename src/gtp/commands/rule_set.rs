//! Choosing the rules, by name or in KataGo's JSON.

use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::Session;
use kosumi::rules::{Nearest, Rules, UnknownRules};

pub fn kgs_rules(session: &mut Session, mut args: Args) -> Reply {
    let name = args.required("chinese, japanese, aga or new_zealand")?;
    args.end()?;
    let rules = named(name)?;
    choose(session, if rules == Rules::CHINESE { Rules::CHINESE_KGS } else { rules })
}

pub fn set_rules(session: &mut Session, mut args: Args) -> Reply {
    if args.text().starts_with('{') {
        let fields =
            serde_json::from_str(args.text()).map_err(|error| format!("bad JSON: {error}"));
        let nearest = fields.and_then(|it| session.engine.game.rules().with_katago_fields(&it));
        return choose(session, exactly(nearest.map_err(Failure::Rules)?)?);
    }
    let name = args.required("the name of a rule set or a JSON object")?;
    args.end()?;
    choose(session, named(name)?)
}

pub fn get_rules(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.engine.game.rules().to_katago_json().to_string())
}

fn named(name: &str) -> Result<Rules, Failure> {
    exactly(Rules::from_katago_text(name).ok_or_else(|| Failure::Rules(UnknownRules.to_string()))?)
}

/// A game must not be played under other rules than its controller thinks.
fn exactly(nearest: Nearest) -> Result<Rules, Failure> {
    nearest.difference.map_or(Ok(nearest.rules), |why| Err(Failure::Rules(why.into())))
}

fn choose(session: &mut Session, rules: Rules) -> Reply {
    session.engine.game.set_rules(rules);
    session.options.chosen_rules = Some(rules);
    DONE
}
