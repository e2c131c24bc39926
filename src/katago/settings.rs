//! Our settings by the names that KataGo has for them, in its config files and its protocols.

use std::time::Duration;

use serde_json::{Value, json};

use crate::gtp::parameters::{Choices, Parameters, Refusal};
use kosumi::engine::{Evaluator, Settings};
use kosumi::host::cores;

/// What KataGo says of a count and of a time that have no limit.
const NO_MOST_VISITS: u64 = 1 << 50;
const NO_MOST_SECONDS: f64 = 1e20;
/// How much `wideRootNoise` raises the temperature of the root's priors.
const TEMPERATURE_PER_NOISE: f32 = 4.0;
/// The other parameters of KataGo's search, so that they can be told from a slip of the hand.
const LACKING: &str = include_str!("lacking.txt");

pub const PARAMETERS: Parameters = Parameters { names: &NAMES, get, set };

const NAMES: [&str; 14] = [
    "maxVisits",
    "maxPlayouts",
    "maxTime",
    "numSearchThreads",
    "ponderingEnabled",
    "allowResignation",
    "wideRootNoise",
    "analysisWideRootNoise",
    "playoutDoublingAdvantage",
    "playoutDoublingAdvantagePla",
    "conservativePass",
    "ignorePreRootHistory",
    "analysisIgnorePreRootHistory",
    "humanSLProfile",
];

/// Where KataGo's defaults differ from ours.
pub fn katagos_defaults() -> (Settings, Choices) {
    let mut settings = Settings::default();
    settings.tuning.conservative_pass = true;
    (settings, Choices { ignores_history_when_live: true, ..Choices::default() })
}

/// `maxVisits` and `maxPlayouts`. A count that was set in another way stands for the first.
fn limits(settings: &Settings, choices: &Choices) -> [Option<u64>; 2] {
    let both = [settings.most_visits, choices.most_playouts];
    let are_in_force = both.into_iter().flatten().min() == settings.playouts;
    if are_in_force { both } else { [settings.playouts, None] }
}

/// Each has the type that KataGo gives it, which for some is a string.
fn get(settings: &Settings, choices: &Choices, name: &str) -> Option<Value> {
    let rounded = |number: f32| (f64::from(number) * 1e4).round() / 1e4;
    let noise = rounded((settings.root_temperature - 1.0) / TEMPERATURE_PER_NOISE);
    let [visits, playouts] = limits(settings, choices).map(|it| it.unwrap_or(NO_MOST_VISITS));
    Some(match name {
        "maxVisits" => json!(visits),
        "maxPlayouts" => json!(playouts),
        "maxTime" => json!(settings.move_time.map_or(NO_MOST_SECONDS, |it| it.as_secs_f64())),
        "numSearchThreads" => json!(settings.threads.unwrap_or(1)),
        "ponderingEnabled" => json!(settings.ponder.to_string()),
        "allowResignation" => json!((settings.resign != Some(0.0)).to_string()),
        "wideRootNoise" => json!(noise),
        "analysisWideRootNoise" => json!(format!("{noise:?}")),
        "playoutDoublingAdvantage" => json!(rounded(choices.doublings.unwrap_or(0.0))),
        "playoutDoublingAdvantagePla" => {
            json!(choices.stronger_player.map_or('E', |it| it.letter()))
        }
        "conservativePass" => json!(settings.tuning.conservative_pass),
        "ignorePreRootHistory" => json!(choices.ignores_history),
        "analysisIgnorePreRootHistory" => json!(choices.ignores_history_when_live.to_string()),
        "humanSLProfile" => json!(choices.human.as_ref().map_or("", |it| &it.name)),
        _ => return None,
    })
}

/// An empty value is the default. A refusal changes nothing.
pub fn set(
    settings: &mut Settings,
    choices: &mut Choices,
    name: &str,
    value: &str,
) -> Result<(), Refusal> {
    let number = |least: f64, most: f64, expected| {
        let number = value.parse().ok().filter(|number| (least..=most).contains(number));
        (!value.is_empty()).then(|| number.ok_or(Refusal::Value(expected))).transpose()
    };
    let flag_or = |default| if value.is_empty() { Ok(default) } else { flag(value) };
    let color_or = |nobody: &str, expected| {
        let is_nobody = value.is_empty() || value.eq_ignore_ascii_case(nobody);
        (!is_nobody).then(|| value.parse().map_err(|_| Refusal::Value(expected))).transpose()
    };
    match name {
        "maxVisits" | "maxPlayouts" => {
            let count = number(1.0, f64::MAX, "a number from 1 up")?.map(|it| it as u64);
            let mut both = limits(settings, choices);
            both[usize::from(name == "maxPlayouts")] = count.filter(|&it| it < NO_MOST_VISITS);
            [settings.most_visits, choices.most_playouts] = both;
            settings.playouts = both.into_iter().flatten().min();
            // They are a network's visits.
            settings.evaluator.get_or_insert(Evaluator::Network);
        }
        "maxTime" => {
            let seconds = number(0.0, f64::MAX, "seconds from 0 up")?;
            let time = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
            settings.move_time = time.filter(|time| *time <= Settings::MAX_MOVE_TIME);
        }
        "numSearchThreads" => {
            let count = number(1.0, 4096.0, "a number from 1 to 4096")?;
            // KataGo's counts are mostly meant to keep a GPU busy.
            settings.threads = count.map(|count| cores().min(count as usize));
        }
        "ponderingEnabled" => settings.ponder = flag_or(false)?,
        "allowResignation" => match (flag_or(true)?, settings.resign == Some(0.0)) {
            (true, true) => settings.resign = choices.resign_below,
            (false, false) => choices.resign_below = settings.resign.replace(0.0),
            _ => {}
        },
        "resignThreshold" => {
            let chance = number(-1.0, 0.0, "from -1 to 0")?.map(|it| it.midpoint(1.0) as f32);
            let is_allowed = settings.resign != Some(0.0);
            *(if is_allowed { &mut settings.resign } else { &mut choices.resign_below }) = chance;
        }
        "wideRootNoise" | "analysisWideRootNoise" => {
            let noise = number(0.0, 5.0, "a number from 0 to 5")?.unwrap_or(0.0) as f32;
            settings.root_temperature = 1.0 + TEMPERATURE_PER_NOISE * noise;
        }
        "playoutDoublingAdvantage" => {
            choices.doublings = number(-3.0, 3.0, "a number from -3 to 3")?.map(|it| it as f32);
            settings.doublings = choices.doublings;
        }
        "playoutDoublingAdvantagePla" => choices.stronger_player = color_or("E", "BLACK or WHITE")?,
        "conservativePass" => settings.tuning.conservative_pass = flag_or(true)?,
        "ignorePreRootHistory" => choices.ignores_history = flag_or(false)?,
        "analysisIgnorePreRootHistory" => choices.ignores_history_when_live = flag_or(true)?,
        "humanSLProfile" => {
            let human = (!value.is_empty()).then(|| value.parse()).transpose()?;
            if std::mem::replace(&mut choices.human, human).is_some() {
                settings.rank = None;
            }
        }
        "reportAnalysisWinratesAs" => {
            choices.perspective = color_or("SIDETOMOVE", "BLACK, WHITE or SIDETOMOVE")?;
        }
        "analysisPVLen" => {
            let length = number(1.0, 1000.0, "a number from 1 to 1000")?;
            choices.variation_length = length.map(|it| it as usize);
        }
        _ if LACKING.split_whitespace().any(|it| it == name) => return Err(Refusal::Lacking),
        _ => return Err(Refusal::Unknown),
    }
    Ok(())
}

pub fn flag(value: &str) -> Result<bool, Refusal> {
    value.to_ascii_lowercase().parse().map_err(|_| Refusal::Value("true or false"))
}
