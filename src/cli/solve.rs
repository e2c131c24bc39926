//! `kosumi solve`: answer life-and-death problems.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;

use super::diagram::Excerpt;
use super::inputs::{find_records, read_input};
use super::{Outcome, flags, printable, tuning};
use crate::files;
use kosumi::board::{Color, Move};
use kosumi::engine::{Fate, Settings, Solution};
use kosumi::network::Network;
use kosumi::solve::Problem;

/// The moves that a diagram has digits for.
const MOST_SHOWN: usize = 9;

#[derive(clap::Args)]
pub struct Arguments {
    /// SGF files, or folders of them; - reads standard input
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// Who moves first [default: as the file says, or else black]
    #[arg(long, value_name = "black|white")]
    to_play: Option<Color>,
    /// Think this long about each problem [default: 1]
    #[arg(long, value_name = "SECS", value_parser = flags::seconds)]
    move_time: Option<Duration>,
    /// Read this many positions of each. With no --move-time, the answer is repeatable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Settings::MAX_PLAYOUTS))]
    playouts: Option<u64>,
    /// A network to use in place of the built-in one: kosumi's or KataGo's
    #[arg(long, value_name = "FILE", value_parser = flags::network_file())]
    network: Option<Network>,
    /// Write the solution as SGF. For several files, this is a folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a line of JSON for each problem
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let settings = Settings {
        move_time: arguments.move_time,
        playouts: arguments.playouts,
        network: arguments.network.clone(),
        tuning: tuning::from_environment(),
        ..Settings::default()
    };
    let paths = find_records(&arguments.problems, "solve")?;
    let outputs = outputs(arguments, &paths)?;
    let mut has_failed = false;
    let mut fail = |path: &Path, why: String| {
        has_failed = true;
        // The exit status tells of it even if stderr is closed.
        let _ = writeln!(
            io::stderr(),
            "kosumi: {}",
            printable::line(format!("{}: {why}", path.display()))
        );
    };
    for (path, output) in paths.iter().zip(outputs) {
        let Ok(file) = read_input(path).map_err(|why| fail(path, why.to_string())) else {
            continue;
        };
        let (mut solutions, is_book) = (String::new(), Problem::all_in(&file).nth(1).is_some());
        for (number, record) in (1..).zip(Problem::all_in(&file)) {
            let name = if is_book { format!("problem {number}: ") } else { String::new() };
            let solved = Problem::new(&record, arguments.to_play)
                .and_then(|problem| Ok((problem.solve(&settings)?, problem)));
            let Ok((solution, problem)) = solved.map_err(|why| fail(path, format!("{name}{why}")))
            else {
                continue;
            };
            solutions += &problem.to_sgf(&solution);
            let text = if arguments.json {
                as_json((path, number), &problem, &solution)
            } else {
                let heading = format!("{}: {name}{}", path.display(), problem.verdict(&solution));
                format!("{}\n{}\n", printable::line(heading), drawing(&problem, &solution))
            };
            match writeln!(io::stdout(), "{text}") {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
                Err(_) if output.is_none() => return Ok(ExitCode::SUCCESS),
                _ => {}
            }
        }
        if let Some(output) = output.filter(|_| !solutions.is_empty()) {
            files::save(&output, solutions)
                .unwrap_or_else(|why| fail(&output, format!("cannot save it: {why}")));
        }
    }
    Ok(ExitCode::from(if has_failed { 2 } else { 0 }))
}

/// Where each file's solutions go. None of them is a problem's own file.
fn outputs(arguments: &Arguments, paths: &[PathBuf]) -> Result<Vec<Option<PathBuf>>, String> {
    let Some(output) = &arguments.output else { return Ok(vec![None; paths.len()]) };
    let cannot = |path: &Path, why: io::Error| format!("cannot save {}: {why}", path.display());
    let is_single = matches!(&arguments.problems[..], [only] if !only.is_dir());
    if !is_single {
        std::fs::create_dir_all(output).map_err(|why| cannot(output, why))?;
    }
    let inputs: HashSet<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut taken = HashSet::new();
    let place = |path: &PathBuf| {
        let name = files::names_like(path).find(|name| taken.insert(name.to_lowercase()));
        let place =
            if is_single { output.clone() } else { output.join(name.unwrap_or_default() + ".sgf") };
        if place.canonicalize().is_ok_and(|it| inputs.contains(&it)) {
            return Err(format!("--output would replace the problem {}", place.display()));
        }
        files::check_saveable(&place).map_err(|why| cannot(&place, why))?;
        Ok(Some(place))
    };
    paths.iter().map(place).collect()
}

fn as_json((path, number): (&Path, usize), problem: &Problem, solution: &Solution) -> String {
    let line: Vec<String> = solution.reading.line.iter().map(Move::to_string).collect();
    let result = match solution.reading.fate {
        Fate::Lives => "lives",
        Fate::Seki => "seki",
        Fate::Ko => "ko",
        Fate::Dies => "dies",
    };
    let answer = json!({
        "file": path.to_string_lossy(),
        "problem": number,
        "to_play": problem.game.to_move().to_string(),
        "group": solution.owner.to_string(),
        "move": line[0],
        "line": line,
        "result": result,
    });
    answer.to_string()
}

/// The main line on a diagram, and then in words, which also has the moves that it cannot show.
fn drawing(problem: &Problem, solution: &Solution) -> String {
    let (position, line) = (problem.game.position(), &solution.reading.line);
    let shown = &line[..line.len().min(MOST_SHOWN)];
    let focus = position.occupied() | shown.iter().filter_map(|mv| mv.point()).collect();
    let excerpt = Excerpt { position, focus, margin: 1, line: shown, played: None };
    let movers = [problem.game.to_move(), !problem.game.to_move()].into_iter().cycle();
    let spell = |((number, mv), mover): ((usize, &Move), Color)| {
        format!("{number} {} {mv}", mover.letter())
    };
    let moves: Vec<String> = (1..).zip(line).zip(movers).map(spell).collect();
    format!("{}\n    {}", excerpt.lines().join("\n"), moves.join(", "))
}
