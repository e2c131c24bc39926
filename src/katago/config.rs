//! What KataGo's config keys make of the settings.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::config_file;
use super::query::Defaults;
use super::settings::{self, katagos_defaults};
use crate::gtp;
use crate::gtp::parameters::{Choices, Refusal};
use kosumi::board::{Color, Size};
use kosumi::engine::Settings;
use kosumi::host::cores;
use kosumi::rules::{Game, Rules};

/// The keys of single rules, with their names in KataGo's JSON. The first three make a rule set.
const RULE_KEYS: [(&str, &str); 7] = [
    ("koRule", "ko"),
    ("scoringRule", "scoring"),
    ("multiStoneSuicideLegal", "suicide"),
    ("taxRule", "tax"),
    ("hasButton", "hasButton"),
    ("whiteHandicapBonus", "whiteHandicapBonus"),
    ("friendlyPassOk", "friendlyPassOk"),
];

pub struct Config {
    /// In the order in which they were set, since two keys may set the same thing.
    entries: Vec<(String, String)>,
    has_file: bool,
}

impl Config {
    /// Each of `overrides` is a list of `KEY=VALUE` with commas between.
    pub fn read(paths: &[PathBuf], overrides: &[String]) -> Result<Self, String> {
        let mut entries = Vec::new();
        for path in paths {
            entries.extend(config_file::read(path)?);
        }
        let changes = overrides.iter().flat_map(|list| list.split(','));
        for change in changes.filter(|change| !change.trim().is_empty()) {
            let (key, value) = config_file::pair(change)?;
            entries.push((key.into(), value.trim_matches('"').into()));
        }
        Ok(Self { entries: last_words(entries), has_file: !paths.is_empty() })
    }

    /// The first game, the settings and the options for GTP.
    pub fn for_gtp(mut self) -> Result<(Game, Settings, gtp::Options), String> {
        let (rules, komi) = self.take_rules()?;
        let (mut settings, mut choices) = katagos_defaults();
        let (mut forced_komi, mut size, mut width, mut height) = (None, Size::MAX, None, None);
        let mut is_never_bold = false;
        self.apply(|key, value| {
            let side =
                || value.parse().ok().and_then(Size::new).ok_or(Refusal::Value("from 2 to 19"));
            match key {
                "defaultBoardSize" => (size, width, height) = (side()?, None, None),
                "defaultBoardXSize" => width = Some(side()?),
                "defaultBoardYSize" => height = Some(side()?),
                "ignoreGTPAndForceKomi" => {
                    let komi =
                        value.parse().ok().filter(|it: &f64| it.abs() <= Rules::MOST_KATAGO_KOMI);
                    forced_komi = Some(komi.ok_or(Refusal::Value("from -400 to 400"))?);
                }
                "dynamicPlayoutDoublingAdvantageCapPerOppLead" if value.parse() == Ok(0.0) => {
                    is_never_bold = true;
                }
                _ => return settings::set(&mut settings, &mut choices, key, value),
            }
            Ok(())
        })?;
        choices.doublings = choices.doublings.or(is_never_bold.then_some(0.0));
        let [width, height] = [width, height].map(|side| side.unwrap_or(size).side());
        let size = Size::rectangle(width, height).expect("each is the side of a board");
        let options = gtp::Options {
            stands_in: true,
            is_lenient: true,
            default_rules: Some(rules),
            forced_komi,
            choices,
            ..gtp::Options::default()
        };
        Ok((Game::new(size, forced_komi.unwrap_or(komi), rules), settings, options))
    }

    /// The queries' defaults, and the threads that it asks for.
    pub fn for_analysis(self) -> Result<(Defaults, AnalysisThreads), String> {
        let (settings, choices) = katagos_defaults();
        let choices = Choices {
            // KataGo's sample config says Black, and with no config that is what scripts expect.
            perspective: (!self.has_file).then_some(Color::Black),
            variation_length: Some(15),
            ignores_history: true,
            ..choices
        };
        let mut defaults = Defaults { settings, choices, warns_of_unused_fields: true };
        let mut threads = AnalysisThreads::default();
        self.apply(|key, value| {
            let count = value.parse().ok().filter(|count: &usize| *count > 0);
            let count = count.ok_or(Refusal::Value("a positive whole number"));
            match key {
                "numAnalysisThreads" => threads.positions = Some(count?),
                "numSearchThreadsPerAnalysisThread" | "numSearchThreads" => {
                    threads.for_each = Some(count?);
                }
                "warnUnusedFields" => defaults.warns_of_unused_fields = settings::flag(value)?,
                _ => return defaults.set(key, value),
            }
            Ok(())
        })?;
        Ok((defaults, threads))
    }

    fn take(&mut self, key: &str) -> Option<String> {
        let place = self.entries.iter().position(|(it, _)| it == key)?;
        Some(self.entries.remove(place).1)
    }

    /// The rules, and the komi that comes with them.
    fn take_rules(&mut self) -> Result<(Rules, f64), String> {
        let named = |name: String| {
            Rules::from_katago_text(&name)
                .map_err(|why| format!("the rules '{name:.40}' are not known: {why}"))
        };
        let named = self.take("rules").map(named).transpose()?;
        let typed =
            |value: String| settings::flag(&value).map_or(Value::String(value), Value::Bool);
        let field = |(key, name): (&str, &str)| Some((name.to_owned(), typed(self.take(key)?)));
        let fields: Map<_, _> = RULE_KEYS.into_iter().filter_map(field).collect();
        if fields.is_empty() {
            return Ok(named.unwrap_or((Rules::CHINESE, Rules::CHINESE.katago_komi())));
        }
        let is_whole = RULE_KEYS[..3].iter().all(|(_, name)| fields.contains_key(*name));
        let base = named.filter(|_| !is_whole).map_or(Rules::TROMP_TAYLOR, |(rules, _)| rules);
        base.with_katago_fields(&fields).map(|rules| (rules, rules.katago_komi()))
    }

    /// Gives `set` each key and value, and logs in one line those that it has no setting for.
    fn apply(self, mut set: impl FnMut(&str, &str) -> Result<(), Refusal>) -> Result<(), String> {
        let mut unused = Vec::new();
        for (key, value) in &self.entries {
            match set(key, value) {
                Err(Refusal::Lacking | Refusal::Unknown) => unused.push(key.as_str()),
                set => set.map_err(|refusal| format!("in the config, {key} {refusal}"))?,
            }
        }
        if !unused.is_empty() {
            unused.sort_unstable();
            log::warn!(
                "kosumi has no use for these keys of the config: {:.2000}",
                unused.join(", ")
            );
        }
        Ok(())
    }
}

/// Leaves out what a later entry replaces. An empty value takes a key back, and `rules` takes back
/// the single rules.
fn last_words(mut entries: Vec<(String, String)>) -> Vec<(String, String)> {
    let mut settled = std::collections::HashSet::new();
    entries.reverse();
    entries.retain(|(key, value)| {
        if key == "rules" && !value.is_empty() {
            settled.extend(RULE_KEYS.map(|(key, _)| key.to_owned()));
        }
        settled.insert(key.clone()) && !value.is_empty()
    });
    entries.reverse();
    entries
}

/// KataGo searches some positions at once, with some threads for each.
#[derive(Clone, Copy, Default)]
pub struct AnalysisThreads {
    pub positions: Option<usize>,
    for_each: Option<usize>,
}

impl AnalysisThreads {
    /// The threads of all searches together.
    pub fn in_all(self) -> usize {
        // With two, a search that has no end does not hold up all the others.
        let most = cores().max(2);
        let asked = self.positions.map(|count| count.saturating_mul(self.for_each.unwrap_or(1)));
        asked.unwrap_or(most).min(most)
    }

    /// The positions that are searched at once. A core is best spent on one of its own, but whoever
    /// asks for just one expects the replies in order.
    pub fn workers(self) -> usize {
        if self.positions == Some(1) { 1 } else { self.in_all() }
    }
}
