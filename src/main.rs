//! The front ends, which read, print and translate. The library does the thinking.

mod arena;
mod batch;
mod bench;
mod cli;
mod files;
mod gtp;
mod katago;
mod learn;
mod networks;
mod play;
mod process;
mod report;

fn main() -> std::process::ExitCode {
    cli::run()
}
