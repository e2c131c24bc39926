//! Choosing the rules, by name or in KataGo's JSON.

use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::Session;
use kosumi::rules::Rules;

pub fn kgs_rules(session: &mut Session, mut args: Args) -> Reply {
    let name = args.required("chinese, japanese, aga or new_zealand")?;
    args.end()?;
    let rules = named(name)?;
    choose(session, if rules == Rules::CHINESE { Rules::CHINESE_KGS } else { rules })
}

pub fn set_rules(session: &mut Session, args: Args) -> Reply {
    if args.is_empty() {
        return Err(Failure::Syntax("expected the name of a rule set or a JSON object".into()));
    }
    if !args.text().starts_with('{') {
        return choose(session, named(args.text())?);
    }
    let fields = serde_json::from_str(args.text()).map_err(|error| format!("bad JSON: {error}"));
    // KataGo gives the fields that are left out their defaults.
    let base =
        if session.options.stands_in { Rules::TROMP_TAYLOR } else { session.engine.game.rules() };
    choose(session, fields.and_then(|it| base.with_katago_fields(&it)).map_err(Failure::Rules)?)
}

pub fn set_rule(session: &mut Session, mut args: Args) -> Reply {
    let (key, value) = (args.required("a field of the rules")?, args.required("its value")?);
    args.end()?;
    let rules = session.engine.game.rules().with_katago_field(key, value);
    choose(session, rules.map_err(Failure::Rules)?)
}

pub fn get_rules(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.engine.game.rules().to_katago_json().to_string())
}

fn named(name: &str) -> Result<Rules, Failure> {
    if name.contains("komi") {
        return Err(Failure::Rules("only the komi command sets the komi".into()));
    }
    Ok(Rules::from_katago_text(name).map_err(Failure::Rules)?.0)
}

fn choose(session: &mut Session, rules: Rules) -> Reply {
    session.engine.game.set_rules(rules);
    let options = &mut session.options;
    // In KataGo a record's rules outrank these.
    let is_binding = !options.stands_in || options.chosen_rules.is_some();
    *(if is_binding { &mut options.chosen_rules } else { &mut options.default_rules }) =
        Some(rules);
    DONE
}
