//! Logging to stderr or a file, never to stdout.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use env_logger::Target;
use log::LevelFilter;

use crate::report::printable;

/// Messages that may wait for a slow stderr. Later ones are dropped.
const BACKLOG: usize = 4096;
/// How long the exit waits for a stderr that nobody may be reading.
const PATIENCE_AT_EXIT: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Logging")]
pub struct LogFlags {
    /// Log commands, replies and searches to stderr; twice adds analysis. RUST_LOG overrides it
    #[arg(short, long, action = clap::ArgAction::Count, global = true)]
    verbose: u8,
    /// Append the log to this file in place of stderr; implies -v
    #[arg(long, value_name = "PATH", global = true)]
    log_file: Option<PathBuf>,
}

/// Gives the last messages time to reach stderr when it is dropped.
pub struct Log {
    relay: Option<(SyncSender<Vec<u8>>, Receiver<()>)>,
}

impl LogFlags {
    pub fn start(&self) -> Result<Log, String> {
        let (sink, relay): (Box<dyn Write + Send>, _) = match &self.log_file {
            Some(path) => {
                let file = OpenOptions::new().create(true).append(true).open(path);
                let cannot = |error| format!("cannot open the log {}: {error}", path.display());
                (Box::new(file.map_err(cannot)?), None)
            }
            None => {
                let relay = start_relay().map_err(|error| format!("cannot log: {error}"))?;
                (Box::new(Lossy(relay.0.clone())), Some(relay))
            }
        };
        let level = match self.verbose.max(self.log_file.is_some().into()) {
            0 => LevelFilter::Warn,
            1 => LevelFilter::Info,
            _ => LevelFilter::Debug,
        };
        // This fails only in a program that embeds us and has a logger of its own, which stays.
        let _ = env_logger::Builder::new()
            .filter_level(level)
            .parse_filters(&std::env::var("RUST_LOG").unwrap_or_default())
            .format(|out, record| {
                let time = out.timestamp_millis();
                let message = harmless(&printable::lines(record.args()));
                message
                    .lines()
                    .try_for_each(|line| writeln!(out, "{time} {} {line}", record.level()))
            })
            .target(Target::Pipe(sink))
            .try_init();
        Ok(Log { relay })
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if let Some((messages, finished)) = &self.relay {
            // With a full backlog the end mark is lost too, and the wait simply runs out.
            let _ = messages.try_send(Vec::new());
            let _ = finished.recv_timeout(PATIENCE_AT_EXIT);
        }
    }
}

/// Starts the only thread that waits for stderr. An empty message ends it, which disconnects the
/// receiver.
fn start_relay() -> io::Result<(SyncSender<Vec<u8>>, Receiver<()>)> {
    let (messages, backlog) = mpsc::sync_channel::<Vec<u8>>(BACKLOG);
    let (running, finished) = mpsc::channel();
    thread::Builder::new().name("log".into()).spawn(move || {
        for message in backlog.iter().take_while(|message| !message.is_empty()) {
            // There is nowhere to report a closed stderr.
            let _ = io::stderr().write_all(&message);
        }
        drop(running);
    })?;
    Ok((messages, finished))
}

/// Hands each message to the relay, or drops it rather than wait.
struct Lossy(SyncSender<Vec<u8>>);

impl Write for Lossy {
    fn write(&mut self, message: &[u8]) -> io::Result<usize> {
        if !message.is_empty() {
            let _ = self.0.try_send(message.to_vec());
        }
        Ok(message.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Breaks up the marks that clients look for anywhere in a line of stderr: Lizzie takes an arrow
/// for analysis, and gtp2ogs posts what follows the others in the game's chat.
fn harmless(message: &str) -> String {
    let chat_marks = ["MAIN:", "DISCUSSION:", "MALKOVICH:"];
    chat_marks.into_iter().fold(message.replace("->", "- >"), |message, mark| {
        message.replace(mark, &mark.replace(':', " :"))
    })
}
