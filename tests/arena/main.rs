//! `kosumi match` and `kosumi regress`, through the real binary and a scripted engine.
#![cfg(unix)]

#[path = "../common/mod.rs"]
pub mod common;
mod refereeing;
mod regress;
mod results;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A folder to run in, which holds `mock.sh`.
struct Folder(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("mock.sh", include_str!("mock.sh"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = common::program();
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The JSON report of a command that must succeed.
    fn report(&self, arguments: &str) -> Value {
        let run = self.run(&format!("{arguments} --json"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    /// The message of a command that must be refused.
    fn refusal(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments}: {}", run.stderr);
        run.stderr
    }

    /// The games in a results file, in the order of their numbers.
    fn games(&self, name: &str) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap();
        let mut games: Vec<Value> = self.read(name).lines().skip(1).map(parse).collect();
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }
}

/// The arguments for a match between two mock engines.
fn mocks(a: &str, b: &str, flags: &str) -> String {
    format!(r#"match "sh mock.sh {a}" "sh mock.sh {b}" {flags}"#)
}

fn column(games: &[Value], field: &str) -> Value {
    games.iter().map(|game| game[field].clone()).collect()
}
