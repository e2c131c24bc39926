//! `kosumi regress`: runs `.tst` scripts against an engine.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Outcome, flags, interrupt, printable};
use crate::arena::{Runner, Script, Tally};
use crate::gtp::controller::{EngineCommand, Fault};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts in the .tst format of gogui-regress, or @FILE for a list of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The GTP engine to test, in quotes [default: this program]
    #[arg(long, value_name = "COMMAND")]
    engine: Option<EngineCommand>,
    /// The longest wait for each reply
    #[arg(long, value_name = "SECS", default_value = "120", value_parser = flags::seconds)]
    timeout: Duration,
}

pub fn run(arguments: Arguments) -> Outcome {
    let scripts = Script::read_all(&arguments.files)?;
    let engine = match arguments.engine {
        Some(engine) => engine,
        None => EngineCommand::new(std::env::current_exe()?.display().to_string(), Vec::new()),
    };
    let runner = Runner { engine, timeout: arguments.timeout, interrupt: interrupt::watch()? };
    let checks: usize = scripts.iter().map(Script::checks).sum();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}  {eta} left")?;
    let bar = ProgressBar::new(checks as u64).with_style(style);
    let mut printed = Ok(());
    let mut print = |line: String| {
        if printed.is_ok() {
            printed = bar.suspend(|| writeln!(io::stdout(), "{}", printable::line(line)));
        }
    };

    let mut total = Tally::default();
    for script in &scripts {
        let before = bar.position();
        let tally = runner.run(script, |so_far, remark| {
            bar.set_position(
                before + (so_far.passed + so_far.failed + so_far.known_failures) as u64,
            );
            remark.into_iter().for_each(&mut print);
        });
        let tally = match tally.inspect_err(|_| bar.finish_and_clear()) {
            Err(Fault::Interrupted) => return Ok(interrupt::exit_code()),
            tally => tally?,
        };
        bar.inc(tally.not_run as u64);
        print(format!("{}: {tally}", script.path.display()));
        total += tally;
    }
    bar.finish_and_clear();
    if scripts.len() != 1 {
        print(format!("total: {total}"));
    }
    // With nobody reading, the exit status still tells the result.
    if let Some(error) = printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        return Err(format!("cannot print the report: {error}").into());
    }
    Ok(ExitCode::from(if total.breakdowns > 0 { 2 } else { u8::from(total.failed > 0) }))
}
