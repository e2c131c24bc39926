//! `kosumi learn label` and `kosumi learn agreement`: what training a network needs of the engine.

use std::io::{Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64;

use super::at;
use crate::cli::Outcome;
use crate::cli::flags::{network_file, up_to};
use crate::files;
use crate::learn::{self, Explorer, Recorded, Source};
use kosumi::board::Size;
use kosumi::network::{Backend, Network, Runner};
use kosumi::playout::Rng;
use kosumi::sgf::MainLine;

const LABELS_PER_FILE: usize = 4000;
const FROM_RECORDS: f64 = 0.65;

#[derive(clap::Args)]
pub struct Label {
    /// Its name also seeds the games
    folder: PathBuf,
    /// A KataGo network
    #[arg(long, value_name = "FILE", value_parser = network_file())]
    teacher: Network,
    #[arg(long, value_name = "N")]
    positions: usize,
    #[arg(long, value_name = "N", default_value_t = Size::MAX)]
    size: Size,
    /// The network that plays between labels [default: the built-in one]
    #[arg(long, value_name = "FILE", value_parser = network_file())]
    student: Option<Network>,
    /// A folder of SGF files to take positions from; may be given again
    #[arg(long, value_name = "FOLDER")]
    records: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Agreement {
    /// A folder of SGF files
    records: PathBuf,
    /// [default: the built-in one]
    #[arg(long, value_name = "FILE", value_parser = network_file())]
    network: Option<Network>,
    #[arg(long, value_name = "N", default_value_t = Size::MAX)]
    size: Size,
    /// Ask for one move in this many
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = up_to(1000))]
    every: usize,
}

/// One file in `every` of these folders. Any collection has a few that cannot be read, which are
/// left out.
pub fn read_records(
    folders: &[PathBuf],
    (first, every): (usize, usize),
) -> Result<Vec<Recorded>, String> {
    let mut records = Vec::new();
    for folder in folders {
        let paths = files::records_in(folder).map_err(at(folder))?;
        let read = |path: PathBuf| Recorded::new(&files::read_record(&path).ok()?);
        records.extend(paths.into_iter().skip(first).step_by(every).filter_map(read));
    }
    Ok(records)
}

pub fn games_in(folder: &Path, size: Size) -> Result<Vec<MainLine>, String> {
    let games = read_records(&[folder.to_owned()], (0, 1))?.into_iter().map(|it| it.line);
    Ok(games.filter(|it| it.start.size() == size).collect())
}

pub fn label(arguments: Label) -> Outcome {
    let Label { folder, teacher, positions, size, student, records } = arguments;
    if !teacher.knows_the_rules() {
        return Err("the teacher must be one of KataGo's networks".into());
    }
    let mut games = read_records(&records, (0, 1))?;
    games.retain(|it| it.line.start.size() == size);
    let source = Source::Games { size, records: &games, from_records: FROM_RECORDS };
    let student = student.as_ref().unwrap_or_else(|| Network::built_in(size));
    let mut runners = [&teacher, student].map(|it| Runner::new(it, size, Backend::fastest()));
    std::fs::create_dir_all(&folder).map_err(at(&folder))?;
    let folder = folder.canonicalize().map_err(at(&folder))?;
    for number in 0..positions.div_ceil(LABELS_PER_FILE) {
        let name = format!("{size}-{number:05}.labels");
        let (path, began) = (folder.join(&name), Instant::now());
        if path.exists() {
            continue;
        }
        let seed = format!("{}/{name}", folder.file_name().unwrap_or_default().display());
        let rng = &mut Rng::seed_from_u64(xxh3_64(seed.as_bytes()));
        let count = LABELS_PER_FILE.min(positions - number * LABELS_PER_FILE);
        let labels = learn::label(&mut Explorer::new(source, rng), count, runners.each_mut(), rng);
        files::save(&path, labels.ok_or("the teacher gave no labels")?).map_err(at(&path))?;
        let speed = count as f64 / began.elapsed().as_secs_f64();
        writeln!(stderr(), "{name}: {count} positions, {speed:.0} a second")?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn agreement(Agreement { records, network, size, every }: Agreement) -> Outcome {
    let network = network.as_ref().unwrap_or_else(|| Network::built_in(size));
    let runner = &mut Runner::new(network, size, Backend::fastest());
    let (found, asked) = learn::agreement(&games_in(&records, size)?, every, runner);
    let share = found as f64 / asked.max(1) as f64;
    let error = 1.96 * (share * (1.0 - share) / asked.max(1) as f64).sqrt();
    writeln!(stdout(), "{found} of {asked} moves: {:.1}% ± {:.1}", 100.0 * share, 100.0 * error)?;
    Ok(ExitCode::SUCCESS)
}
