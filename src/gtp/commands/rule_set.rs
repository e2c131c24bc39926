//! Choosing the rules, by name or in KataGo's JSON.

use serde_json::{Map, Value, json};

use super::DONE;
use crate::gtp::args::Args;
use crate::gtp::failure::{Failure, shortened};
use crate::gtp::output::Reply;
use crate::gtp::session::Session;
use crate::rules::{Counting, HandicapBonus, KoRule, Rules, UnknownRules};

const KO: [(&str, KoRule); 3] = [
    ("SIMPLE", KoRule::Simple),
    ("POSITIONAL", KoRule::Positional),
    ("SITUATIONAL", KoRule::Situational),
];
const SCORING: [(&str, Counting); 2] =
    [("AREA", Counting::Area), ("TERRITORY", Counting::Territory)];
/// The tax on points in seki comes with territory counting, and only with it.
const TAX: [(&str, Counting); 2] = [("NONE", Counting::Area), ("SEKI", Counting::Territory)];
const BONUS: [(&str, HandicapBonus); 3] =
    [("0", HandicapBonus::Zero), ("N", HandicapBonus::N), ("N-1", HandicapBonus::NMinusOne)];

pub fn kgs_rules(session: &mut Session, mut args: Args) -> Reply {
    let name = args.required("chinese, japanese, aga or new_zealand")?;
    args.end()?;
    let rules = named(name)?;
    choose(session, if rules == Rules::CHINESE { Rules::CHINESE_KGS } else { rules })
}

pub fn set_rules(session: &mut Session, mut args: Args) -> Reply {
    if args.text().starts_with('{') {
        let rules = from_json(args.text(), session.engine.game.rules()).map_err(Failure::Rules)?;
        return choose(session, rules);
    }
    let name = args.required("the name of a rule set or a JSON object")?;
    args.end()?;
    choose(session, named(name)?)
}

pub fn get_rules(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    let rules = session.engine.game.rules();
    let fields = json!({
        "friendlyPassOk": rules.removes_dead && rules.counting == Counting::Area,
        "hasButton": false,
        "ko": name_of(rules.ko, &KO),
        "scoring": name_of(rules.counting, &SCORING),
        "suicide": rules.suicide,
        "tax": name_of(rules.counting, &TAX),
        "whiteHandicapBonus": name_of(rules.handicap_bonus, &BONUS),
    });
    Ok(fields.to_string())
}

fn named(name: &str) -> Result<Rules, Failure> {
    name.parse().map_err(|error: UnknownRules| Failure::Rules(error.to_string()))
}

fn choose(session: &mut Session, rules: Rules) -> Reply {
    session.engine.game.set_rules(rules);
    session.chosen_rules = Some(rules);
    DONE
}

/// `rules`, with the fields that `text` names changed.
fn from_json(text: &str, mut rules: Rules) -> Result<Rules, String> {
    let fields: Map<String, Value> =
        serde_json::from_str(text).map_err(|error| format!("bad JSON: {error}"))?;
    let mut taxed_as = None;
    for (key, value) in &fields {
        let flag = || value.as_bool().ok_or_else(|| format!("{key} is true or false"));
        match key.as_str() {
            "ko" => rules.ko = one_of(&KO, key, value)?,
            "scoring" => rules.counting = one_of(&SCORING, key, value)?,
            "tax" => taxed_as = Some(one_of(&TAX, key, value)?),
            "whiteHandicapBonus" => rules.handicap_bonus = one_of(&BONUS, key, value)?,
            "suicide" => rules.suicide = flag()?,
            "friendlyPassOk" => rules.removes_dead = flag()?,
            "hasButton" if flag()? => return Err("button Go is not supported".into()),
            "hasButton" => {}
            _ => return Err(format!("there is no field '{}'", shortened(key, 40))),
        }
    }
    if taxed_as.is_some_and(|counting| counting != rules.counting) {
        return Err("tax is NONE with AREA scoring and SEKI with TERRITORY scoring".into());
    }
    // Capturing dead stones would cost points under territory counting, so they always come off.
    rules.removes_dead |= rules.counting == Counting::Territory;
    Ok(rules)
}

fn one_of<T: Copy>(choices: &[(&str, T)], key: &str, value: &Value) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| value.as_str() == Some(name));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        format!("{key} is one of {}", names.join(", "))
    })
}

fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> Option<&'static str> {
    choices.iter().find(|(_, choice)| *choice == value).map(|(name, _)| *name)
}
