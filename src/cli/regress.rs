//! `kosumi regress`: runs `.tst` scripts against an engine.

use std::path::PathBuf;
use std::time::Duration;

use super::flags;
use crate::arena::{Regression, run};
use crate::gtp::controller::EngineCommand;
use crate::process::{self, Exit};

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

pub fn run(arguments: Arguments) -> Exit {
    let engine = match arguments.engine {
        Some(engine) => engine,
        None => EngineCommand::new(std::env::current_exe()?.display().to_string(), Vec::new()),
    };
    let interrupt = process::watch_interrupts()?;
    run::regress(&Regression { engine, timeout: arguments.timeout, interrupt }, &arguments.files)
}
