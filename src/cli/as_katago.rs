//! `kosumi gtp` and `kosumi analysis`, which a client starts as it would start KataGo.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::flags::{AdviceFlags, EngineFlags, network_file, up_to};
use super::serve::{self, GtpFlags};
use crate::gtp;
use crate::katago::{self, Config};
use crate::process::Exit;
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Level, Settings};
use kosumi::network::Network;
use kosumi::sgf::Terms;

const RULES_HELP: &str = "simple, chinese, japanese, tromp-taylor, aga or new-zealand [default: the config's, or chinese]";
const THREADS_HELP: &str =
    "The positions to search at once [default: one for each core, and at least 2]";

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
#[command(mut_arg("rules", |it| it.help(RULES_HELP)))]
pub struct Gtp {
    #[command(flatten)]
    katago: KataGoFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    gtp: GtpFlags,
}

#[derive(clap::Args)]
#[command(mut_arg("threads", |it| it.help(THREADS_HELP)))]
pub struct Analysis {
    /// As --threads, but no more than there are cores
    #[arg(long, value_name = "N", value_parser = up_to(16_384))]
    analysis_threads: Option<usize>,
    /// At the end of input, stop the queries that are not done
    #[arg(long)]
    quit_without_waiting: bool,
    #[command(flatten)]
    katago: KataGoFlags,
    #[command(flatten)]
    engine: AdviceFlags,
}

pub fn gtp(Gtp { katago, engine, gtp }: Gtp) -> Exit {
    let (settings, rules) = katago.config()?.for_gtp()?;
    let options = gtp::Options {
        chosen_rules: engine.rules.or(rules),
        default_rules: Terms::for_review().default_rules,
        ..gtp::Options::default()
    };
    let settings = katago.with_model(engine.over(settings), engine.level);
    serve::answer(options.new_game(Size::MAX, 7.5), settings, options, gtp)
}

pub fn analysis(
    Analysis { analysis_threads, quit_without_waiting, katago, engine }: Analysis,
) -> Exit {
    let (mut defaults, mut threads) = katago.config()?.for_analysis()?;
    defaults.settings = katago.with_model(engine.over(defaults.settings), engine.level);
    threads.positions = analysis_threads.or(threads.positions);
    let workers = defaults.settings.threads.unwrap_or(threads.workers());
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
        if self.human_model.is_some() {
            log::warn!("-human-model is ignored: kosumi does not run KataGo's human-style network");
        }
        Config::read(&self.config, &self.override_config)
    }

    /// As KataGo does, it searches with the network on every board, unless a level was chosen.
    fn with_model(self, settings: Settings, level: Option<Level>) -> Settings {
        Settings {
            network: self.model.or(settings.network),
            evaluator: settings.evaluator.or(level.is_none().then_some(Evaluator::Network)),
            ..settings
        }
    }
}
