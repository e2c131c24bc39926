//! Our settings by the names that KataGo has for them, in its config files and its protocols.

use std::time::Duration;

use crate::gtp::parameters::{Parameters, Refusal};
use kosumi::engine::{Evaluator, Settings};
use kosumi::host::cores;

/// What KataGo says of a count and of a time that have no limit.
const NO_MOST_VISITS: u64 = 1 << 50;
const NO_MOST_SECONDS: f64 = 1e20;
/// How much `wideRootNoise` raises the temperature of the root's priors.
const TEMPERATURE_PER_NOISE: f32 = 4.0;

pub const PARAMETERS: Parameters = Parameters { names: &NAMES, get, set };

const NAMES: [&str; 8] = [
    "maxVisits",
    "maxPlayouts",
    "maxTime",
    "numSearchThreads",
    "ponderingEnabled",
    "wideRootNoise",
    "analysisWideRootNoise",
    "playoutDoublingAdvantage",
];

fn get(settings: &Settings, name: &str) -> Option<String> {
    Some(match name {
        "maxVisits" | "maxPlayouts" => settings.playouts.unwrap_or(NO_MOST_VISITS).to_string(),
        "maxTime" => {
            format!("{:?}", settings.move_time.map_or(NO_MOST_SECONDS, |it| it.as_secs_f64()))
        }
        "numSearchThreads" => settings.threads.unwrap_or(1).to_string(),
        "ponderingEnabled" => settings.ponder.to_string(),
        "wideRootNoise" | "analysisWideRootNoise" => {
            format!(
                "{:?}",
                ((settings.root_temperature - 1.0) / TEMPERATURE_PER_NOISE * 1e4).round() / 1e4
            )
        }
        "playoutDoublingAdvantage" => "0.0".into(),
        _ => return None,
    })
}

/// A refusal changes nothing.
pub fn set(settings: &mut Settings, name: &str, value: &str) -> Result<(), Refusal> {
    let number = |least: f64, most: f64, expected| {
        let number = value.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or(Refusal::Value(expected))
    };
    match name {
        "maxVisits" | "maxPlayouts" => {
            let count = number(1.0, f64::MAX, "a number from 1 up")? as u64;
            settings.playouts = Some(count).filter(|&count| count < NO_MOST_VISITS);
            // They are a network's visits.
            settings.evaluator.get_or_insert(Evaluator::Network);
        }
        "maxTime" => {
            let time =
                Duration::try_from_secs_f64(number(0.0, f64::MAX, "seconds from 0 up")?).ok();
            settings.move_time = time.filter(|time| *time <= Settings::MAX_MOVE_TIME);
        }
        "numSearchThreads" => {
            let count = number(1.0, 4096.0, "a number from 1 to 4096")? as usize;
            // KataGo's counts are mostly meant to keep a GPU busy.
            settings.threads = Some(count.min(cores()));
        }
        "ponderingEnabled" => settings.ponder = flag(value)?,
        "wideRootNoise" | "analysisWideRootNoise" => {
            let noise = number(0.0, 5.0, "a number from 0 to 5")? as f32;
            settings.root_temperature = 1.0 + TEMPERATURE_PER_NOISE * noise;
        }
        "playoutDoublingAdvantage" if value.parse() == Ok(0.0) => {}
        _ => return Err(Refusal::Lacking),
    }
    Ok(())
}

pub fn flag(value: &str) -> Result<bool, Refusal> {
    value.to_ascii_lowercase().parse().map_err(|_| Refusal::Value("true or false"))
}
