//! `kosumi gtp` and `kosumi analysis`, which a client starts as it would start KataGo.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, Value};

use super::Outcome;
use super::flags::{EngineFlags, network_file, up_to};
use super::serve::{self, GtpFlags};
use crate::files;
use crate::katago::settings::{self as katago_settings, Refusal};
use crate::katago::{self, Defaults};
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Settings, cores};
use kosumi::network::Network;
use kosumi::rules::{Game, Rules};

const LONG_FLAGS: [&str; 6] = [
    "-model",
    "-config",
    "-override-config",
    "-human-model",
    "-analysis-threads",
    "-quit-without-waiting",
];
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

/// KataGo's long flags have one dash. This gives them the usual two.
pub fn with_usual_dashes(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "gtp" || command == "analysis") {
        for argument in arguments.iter_mut().filter(|it| LONG_FLAGS.iter().any(|flag| *it == flag))
        {
            *argument = format!("-{}", argument.display()).into();
        }
    }
    arguments
}

#[derive(clap::Args)]
#[command(next_help_heading = "As for KataGo, with one dash or two")]
struct KataGoFlags {
    /// The same as --network
    #[arg(long, value_name = "FILE", value_parser = network_file(), conflicts_with = "network")]
    model: Option<Network>,
    /// A KataGo config file. None is needed, and our own flags override it
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Changes to the config file
    #[arg(long, value_name = "KEY=VALUE,...")]
    override_config: Vec<String>,
    #[arg(long, value_name = "FILE", hide = true)]
    human_model: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Gtp {
    #[command(flatten)]
    katago: KataGoFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    gtp: GtpFlags,
}

#[derive(clap::Args)]
pub struct Analysis {
    /// The positions to search at once, as --threads does [default: one for each core, and at least 2]
    #[arg(long, value_name = "N", value_parser = up_to(16_384))]
    analysis_threads: Option<usize>,
    /// At the end of input, stop the queries that are not done
    #[arg(long)]
    quit_without_waiting: bool,
    #[command(flatten)]
    katago: KataGoFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn gtp(Gtp { katago, engine, gtp }: Gtp) -> Outcome {
    let (mut config, mut settings) = (katago.config()?, Settings::default());
    let rules = engine.rules.or(config.take_rules()?);
    let mut may_resign = true;
    config.apply(|key, value| match key {
        "allowResignation" => katago_settings::flag(value).map(|allowed| may_resign = allowed),
        "resignThreshold" => {
            let utility = value.parse().ok().filter(|it| (-1.0..=0.0).contains(it));
            settings.resign =
                Some(f32::midpoint(utility.ok_or(Refusal::Value("from -1 to 0"))?, 1.0));
            Ok(())
        }
        _ => katago_settings::set(&mut settings, key, value),
    })?;
    settings.resign = if may_resign { settings.resign } else { Some(0.0) };
    let game = Game::new(Size::MAX, 7.5, rules.unwrap_or(Rules::TROMP_TAYLOR));
    serve::answer(game, katago.settings(&engine, settings), rules, gtp)
}

pub fn analysis(
    Analysis { analysis_threads, quit_without_waiting, katago, engine }: Analysis,
) -> Outcome {
    let (mut defaults, mut threads) = (Defaults::new(Settings::default()), [None; 2]);
    katago.config()?.apply(|key, value| {
        let place = match key {
            "numAnalysisThreads" => 0,
            "numSearchThreadsPerAnalysisThread" | "numSearchThreads" => 1,
            _ => return defaults.set(key, value),
        };
        let count = value.parse().ok().filter(|count: &usize| *count > 0);
        threads[place] = Some(count.ok_or(Refusal::Value("a positive whole number"))?);
        Ok(())
    })?;
    defaults.settings = katago.settings(&engine, defaults.settings);
    // With two, a search that has no end does not hold up all the others.
    let most = cores().max(2);
    let asked =
        analysis_threads.or(threads[0]).map(|count| count.saturating_mul(threads[1].unwrap_or(1)));
    let workers = defaults.settings.threads.unwrap_or(asked.unwrap_or(most).min(most));
    let options =
        katago::Options { defaults, workers, quits_without_waiting: quit_without_waiting };
    // Some clients wait for this line, whatever the log's level.
    let _ = io::Write::write_all(&mut io::stderr(), b"Started, ready to begin handling requests\n");
    katago::serve(&options, &mut io::stdin().lock(), &mut io::stdout())
        .map_err(|error| format!("cannot answer queries: {error}"))?;
    Ok(ExitCode::SUCCESS)
}

impl KataGoFlags {
    fn config(&self) -> Result<Config, String> {
        let mut config = Config(BTreeMap::new());
        for path in &self.config {
            let at = |why: String| format!("{}: {why}", path.display());
            let text = files::open_regular(path)
                .and_then(files::read_text)
                .map_err(|error| at(error.to_string()))?;
            config
                .add(text.lines().map(|line| line.split('#').next().unwrap_or(line)))
                .map_err(at)?;
        }
        config.add(self.override_config.iter().flat_map(|list| list.split(',')))?;
        if self.human_model.is_some() {
            log::warn!("-human-model is ignored: kosumi does not run KataGo's human-style network");
        }
        Ok(config)
    }

    fn settings(self, flags: &EngineFlags, from_config: Settings) -> Settings {
        let settings = flags.over(from_config);
        let by_default = flags.level.is_none().then_some(Evaluator::Network);
        Settings {
            network: self.model.or(settings.network),
            evaluator: settings.evaluator.or(by_default),
            ..settings
        }
    }
}

struct Config(BTreeMap<String, String>);

impl Config {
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
                .ok_or_else(|| format!("the rules '{name:.40}' are not known"))
        };
        let named = self.0.remove("rules").map(named).transpose()?;
        let typed =
            |value: String| katago_settings::flag(&value).map_or(Value::String(value), Value::Bool);
        let field = |(key, name): (&str, &str)| Some((name.to_owned(), typed(self.0.remove(key)?)));
        let fields: Map<_, _> = RULE_KEYS.into_iter().filter_map(field).collect();
        let changed =
            named.map_or(Rules::TROMP_TAYLOR, |it| it.rules).with_katago_fields(&fields)?;
        if let Some(why) = changed.difference.or(named.and_then(|it| it.difference)) {
            log::warn!("using the nearest rules to those of the config: {why}");
        }
        Ok((named.is_some() || !fields.is_empty()).then_some(changed.rules))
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
