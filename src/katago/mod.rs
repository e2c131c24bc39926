//! KataGo's command line, its config files, and its analysis protocol: a JSON query on each line
//! in, and a JSON reply on each line out.

mod benchmark;
mod command_line;
mod config;
mod config_file;
mod fields;
mod game_fields;
mod query;
mod queue;
mod reply;
mod server;
mod settings;
mod worker;

use std::io::{self, BufRead, ErrorKind, Write};

pub use benchmark::Benchmark;
pub use command_line::with_usual_dashes;
pub use config::Config;
use server::Server;
pub use server::{Options, PROTOCOL_VERSION};
pub use settings::PARAMETERS;

/// Answers the queries in `input`, and returns when the last is done or `output` is closed.
pub fn serve(
    options: &Options,
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
) -> io::Result<()> {
    let server = Server::new(options, output);
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, || server.work()).map(drop);
        let read = (0..options.workers).try_for_each(spawn).and_then(|()| server.read(input));
        server.queue.close(options.quits_without_waiting);
        read
    })?;
    server.into_error().filter(|error| error.kind() != ErrorKind::BrokenPipe).map_or(Ok(()), Err)
}
