//! The commands that a client starts as it would start KataGo.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::flags::{self, AdviceFlags, EngineFlags, NetworkFlag, network_file, up_to};
use super::serve::{self, GtpFlags};
use super::tuning;
use crate::files;
use crate::gtp::speed::sample_game;
use crate::katago::{self, Config, PROTOCOL_VERSION};
use crate::process::{self, Exit};
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Level, Settings};
use kosumi::network::Network;
use kosumi::search::Tuning;
use kosumi::sgf::{MainLine, Terms};

const RULES_HELP: &str = "A rule set, such as japanese, which outranks a loaded record's [default: the config's, or chinese]";
const THREADS_HELP: &str =
    "The threads that all searches share [default: one for each core, and at least 2]";
/// Lizzie and its kin ask for the score and ownership only if a name starts like this.
const NAME_FOR_CLIENTS: &str = "KataGo (kosumi)";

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
    /// The answer to `version`
    #[arg(long, value_name = "TEXT", value_parser = serve::one_line)]
    override_version: Option<String>,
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

#[derive(clap::Args)]
pub struct Benchmark {
    /// The most visits for each position; also -v
    #[arg(long, value_name = "N", default_value = "800", value_parser = flags::playouts())]
    visits: u64,
    /// The most time for each position
    #[arg(short = 'i', long, value_name = "SECS", default_value = "5", value_parser = flags::seconds)]
    time: Duration,
    /// The numbers of threads to try [default: 1, 2, 4 and so on, up to the cores]
    #[arg(short, long, value_name = "N,...", value_delimiter = ',', value_parser = up_to(4096))]
    threads: Vec<usize>,
    /// The positions to search
    #[arg(short, long, value_name = "N", default_value = "10", value_parser = up_to(1000))]
    numpositions: usize,
    /// A game to take them from
    #[arg(long, value_name = "FILE", conflicts_with = "boardsize")]
    sgf: Option<PathBuf>,
    /// [default: the config's, or 19]
    #[arg(long, value_name = "N")]
    boardsize: Option<Size>,
    #[arg(short = 's', long, hide = true)]
    tune: bool,
    #[arg(long, hide = true)]
    fixed_batch_size: Option<usize>,
    #[arg(long, hide = true)]
    half_batch_size: bool,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    katago: KataGoFlags,
}

pub fn gtp(Gtp { katago, override_version, engine, gtp }: Gtp) -> Exit {
    let (mut game, configured, mut options) = katago.config()?.for_gtp()?;
    options.chosen_rules = engine.rules;
    game.set_rules(engine.rules.unwrap_or(game.rules()));
    options.choices.human.take_if(|_| engine.rank.is_some() || engine.level.is_some());
    let is_for_a_client = katago.model.is_some() || !katago.config.is_empty();
    options.name = is_for_a_client.then(|| NAME_FOR_CLIENTS.into());
    // Clients judge by it what they may ask.
    let both_versions = || format!("{PROTOCOL_VERSION}+kosumi-{}", env!("CARGO_PKG_VERSION"));
    options.version = override_version.or(is_for_a_client.then(both_versions));
    let settings = katago.settle(&configured, engine.over(configured.clone()), engine.level);
    if is_for_a_client {
        process::note("GTP ready, beginning main protocol loop");
    }
    serve::answer(game, settings, options, gtp)
}

pub fn analysis(
    Analysis { analysis_threads, quit_without_waiting, katago, engine }: Analysis,
) -> Exit {
    let (mut defaults, mut asked) = katago.config()?.for_analysis()?;
    let flagged = engine.over(defaults.settings.clone());
    defaults.settings = katago.settle(&defaults.settings, flagged, engine.level);
    asked.positions = analysis_threads.or(asked.positions);
    let (workers, threads) =
        defaults.settings.threads.map_or((asked.workers(), asked.in_all()), |count| (count, count));
    let options =
        katago::Options { defaults, workers, threads, quits_without_waiting: quit_without_waiting };
    // Some clients wait for this line, whatever the log's level.
    process::note("Started, ready to begin handling requests");
    katago::serve(&options, &mut io::stdin().lock(), &mut io::stdout())
        .map_err(|error| format!("cannot answer queries: {error}"))?;
    Ok(ExitCode::SUCCESS)
}

pub fn benchmark(arguments: Benchmark) -> Exit {
    let Benchmark { visits, time, threads, numpositions, katago, network, .. } = arguments;
    let (first_game, configured, _) = katago.config()?.for_gtp()?;
    let game = match arguments.sgf {
        Some(path) => {
            let file = files::read_record(&path);
            let loaded = file.and_then(|it| MainLine::new(&it, Terms::for_review())?.replay(None));
            loaded.map_err(|error| format!("{}: {error}", path.display()))?.game
        }
        None => sample_game(arguments.boardsize.unwrap_or(first_game.size())),
    };
    let flagged = Settings {
        playouts: Some(visits),
        move_time: Some(time),
        tuning: tuning::from_environment(),
        ..network.over(configured.clone())
    };
    let settings = katago.settle(&configured, flagged, None);
    let benchmark = katago::Benchmark { settings, game, positions: numpositions, threads };
    benchmark.run(&mut io::stdout()).map_err(|error| format!("cannot print: {error}"))?;
    Ok(ExitCode::SUCCESS)
}

pub fn version() -> Exit {
    let own = env!("CARGO_PKG_VERSION");
    writeln!(io::stdout(), "kosumi {own}\nIt speaks the protocols of KataGo v{PROTOCOL_VERSION}")
        .map_err(|error| format!("cannot print: {error}"))?;
    Ok(ExitCode::SUCCESS)
}

impl KataGoFlags {
    fn config(&self) -> Result<Config, String> {
        if self.human_model.is_some() {
            log::warn!("-human-model is ignored: kosumi imitates people with a network of its own");
        }
        Config::read(&self.config, &self.override_config)
    }

    /// What is left to do once our own flags have changed the config's settings. As KataGo does, it
    /// searches with the network on every board, unless a level was chosen.
    fn settle(self, configured: &Settings, flagged: Settings, level: Option<Level>) -> Settings {
        let conservative_pass = configured.tuning.conservative_pass;
        Settings {
            network: self.model.or(flagged.network),
            evaluator: flagged.evaluator.or(level.is_none().then_some(Evaluator::Network)),
            most_visits: flagged.most_visits.filter(|_| flagged.playouts == configured.playouts),
            tuning: Tuning { conservative_pass, ..flagged.tuning },
            ..flagged
        }
    }
}
