//! KataGo's config files, and what they make of the settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::query::Defaults;
use super::settings;
use crate::files;
use crate::gtp::parameters::Refusal;
use kosumi::engine::Settings;
use kosumi::host::cores;
use kosumi::rules::Rules;

/// The keys of single rules, with their names in KataGo's JSON.
const RULE_KEYS: [(&str, &str); 7] = [
    ("koRule", "ko"),
    ("scoringRule", "scoring"),
    ("taxRule", "tax"),
    ("multiStoneSuicideLegal", "suicide"),
    ("hasButton", "hasButton"),
    ("whiteHandicapBonus", "whiteHandicapBonus"),
    ("friendlyPassOk", "friendlyPassOk"),
];

pub struct Config(BTreeMap<String, String>);

impl Config {
    /// Each of `overrides` is a list of `KEY=VALUE` with commas between.
    pub fn read(paths: &[PathBuf], overrides: &[String]) -> Result<Self, String> {
        let mut config = Self(BTreeMap::new());
        for path in paths {
            let at = |why: String| format!("{}: {why}", path.display());
            let text = files::open_regular(path)
                .and_then(files::read_text)
                .map_err(|error| at(error.to_string()))?;
            config
                .add(text.lines().map(|line| line.split('#').next().unwrap_or(line)))
                .map_err(at)?;
        }
        config.add(overrides.iter().flat_map(|list| list.split(',')))?;
        Ok(config)
    }

    /// The settings for GTP, and the rules if it names any.
    pub fn for_gtp(mut self) -> Result<(Settings, Option<Rules>), String> {
        let (rules, mut chosen) = (self.take_rules()?, Settings::default());
        let mut may_resign = true;
        self.apply(|key, value| match key {
            "allowResignation" => settings::flag(value).map(|allowed| may_resign = allowed),
            "resignThreshold" => {
                let utility = value.parse().ok().filter(|it| (-1.0..=0.0).contains(it));
                chosen.resign =
                    Some(f32::midpoint(utility.ok_or(Refusal::Value("from -1 to 0"))?, 1.0));
                Ok(())
            }
            _ => settings::set(&mut chosen, key, value),
        })?;
        chosen.resign = if may_resign { chosen.resign } else { Some(0.0) };
        Ok((chosen, rules))
    }

    /// The queries' defaults, and the threads that it asks for.
    pub fn for_analysis(self) -> Result<(Defaults, AnalysisThreads), String> {
        let (mut defaults, mut threads) =
            (Defaults::new(Settings::default()), AnalysisThreads::default());
        self.apply(|key, value| {
            let place = match key {
                "numAnalysisThreads" => &mut threads.positions,
                "numSearchThreadsPerAnalysisThread" | "numSearchThreads" => &mut threads.for_each,
                _ => return defaults.set(key, value),
            };
            let count = value.parse().ok().filter(|count: &usize| *count > 0);
            *place = Some(count.ok_or(Refusal::Value("a positive whole number"))?);
            Ok(())
        })?;
        Ok((defaults, threads))
    }

    fn add<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Result<(), String> {
        for line in lines.map(str::trim).filter(|line| !line.is_empty()) {
            // An @include has no value, and is reported with the keys that are not used.
            let pair = line.split_once('=').or(line.starts_with('@').then_some((line, "-")));
            let (key, value) =
                pair.ok_or_else(|| format!("expected KEY = VALUE, not '{line:.40}'"))?;
            self.0.insert(key.trim().to_owned(), value.trim().trim_matches('"').to_owned());
        }
        // An empty value takes a key back.
        self.0.retain(|_, value| !value.is_empty());
        Ok(())
    }

    fn take_rules(&mut self) -> Result<Option<Rules>, String> {
        let named = |name: String| {
            Rules::from_katago_text(&name)
                .map_err(|why| format!("the rules '{name:.40}' are not known: {why}"))
        };
        let named = self.0.remove("rules").map(named).transpose()?;
        let typed =
            |value: String| settings::flag(&value).map_or(Value::String(value), Value::Bool);
        let field = |(key, name): (&str, &str)| Some((name.to_owned(), typed(self.0.remove(key)?)));
        let fields: Map<_, _> = RULE_KEYS.into_iter().filter_map(field).collect();
        let changed = named.map_or(Rules::TROMP_TAYLOR, |it| it.0).with_katago_fields(&fields)?;
        Ok((named.is_some() || !fields.is_empty()).then_some(changed))
    }

    /// Gives `set` each key and value, and logs in one line those that it has no setting for.
    fn apply(self, mut set: impl FnMut(&str, &str) -> Result<(), Refusal>) -> Result<(), String> {
        let mut unused = Vec::new();
        for (key, value) in &self.0 {
            match set(key, value) {
                Err(Refusal::Lacking) => unused.push(key.as_str()),
                set => set.map_err(|refusal| format!("in the config, {key} {refusal}"))?,
            }
        }
        if !unused.is_empty() {
            log::warn!(
                "kosumi has no use for these keys of the config: {:.2000}",
                unused.join(", ")
            );
        }
        Ok(())
    }
}

/// KataGo searches some positions at once, with some threads for each.
#[derive(Clone, Copy, Default)]
pub struct AnalysisThreads {
    pub positions: Option<usize>,
    for_each: Option<usize>,
}

impl AnalysisThreads {
    /// The positions that we search at once, each on one thread.
    pub fn workers(self) -> usize {
        // With two, a search that has no end does not hold up all the others.
        let most = cores().max(2);
        let asked = self.positions.map(|count| count.saturating_mul(self.for_each.unwrap_or(1)));
        asked.unwrap_or(most).min(most)
    }
}
