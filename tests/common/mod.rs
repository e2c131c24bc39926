//! Drives the real binary over GTP. Declare it as `pub mod common;`, so that a test crate may
//! leave parts of it unused.

pub mod tiny_network;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

/// Turns a hang into a failure. No test depends on being faster than this.
const PATIENCE: Duration = Duration::from_secs(180);

/// The binary, with a data folder in which nothing is installed. The engines that it starts have
/// the same.
pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kosumi"));
    command.env("KOSUMI_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("empty-home"));
    command
}

/// The binary with these space-separated arguments and all three streams piped.
pub fn kosumi(arguments: &str) -> Command {
    let mut command = program();
    command.args(arguments.split_whitespace()).env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs `command` on all of `input` and waits for its exit.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The engine may quit before it has read everything.
    thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// All that the engine prints for `input`. It must exit with status 0 and log nothing.
pub fn transcript(flags: &str, input: impl AsRef<[u8]>) -> String {
    let output = run(&mut kosumi(flags), input);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success(), "{}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// An empty folder that belongs to one test.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A running engine. Nobody reads its stderr.
pub struct Gtp {
    child: Child,
    stdin: ChildStdin,
    lines: Receiver<String>,
}

impl Gtp {
    pub fn start(flags: &str) -> Self {
        Self::spawn(&mut kosumi(flags))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stdin = child.stdin.take().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Self { child, stdin, lines }
    }

    /// Sends a line without waiting for a reply.
    pub fn send(&mut self, line: &str) {
        self.stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The next line of output.
    #[track_caller]
    pub fn line(&mut self) -> String {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
            Err(RecvTimeoutError::Disconnected) => panic!("the engine has exited"),
        }
    }

    /// The output up to the next empty line.
    pub fn reply(&mut self) -> String {
        let lines = std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The whole reply to `command`, header included.
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        self.reply()
    }

    /// The result of a command that must succeed.
    #[track_caller]
    pub fn ok(&mut self, command: &str) -> String {
        let reply = self.ask(command);
        assert!(reply.starts_with("= ") || reply.starts_with("=\n"), "{command}: {reply}");
        reply[2..].to_owned()
    }

    /// The reason for a command that must fail.
    #[track_caller]
    pub fn refusal(&mut self, command: &str) -> String {
        let reply = self.ask(command);
        assert!(reply.starts_with("? "), "{command}: {reply}");
        reply[2..].to_owned()
    }

    /// Runs commands, with `;` between them, that must all succeed.
    #[track_caller]
    pub fn script(&mut self, commands: &str) -> &mut Self {
        for command in commands.split(';') {
            self.ok(command);
        }
        self
    }

    /// Starts a game from rows of `X` (Black), `O` and `.`, top row first.
    pub fn set_up(&mut self, diagram: &str) -> &mut Self {
        let marks: Vec<char> = diagram.chars().filter(|mark| "XO.".contains(*mark)).collect();
        let side = marks.len().isqrt();
        assert_eq!(side * side, marks.len(), "the diagram is not square");
        let stones = marks.iter().enumerate().filter(|(_, mark)| **mark != '.');
        let stones = stones.map(|(index, &mark)| {
            let color = if mark == 'X' { 'b' } else { 'w' };
            format!(" {color} {}", point(index % side, side - 1 - index / side))
        });
        self.script(&format!("boardsize {side};gogui-setup{}", stones.collect::<String>()))
    }
}

impl Drop for Gtp {
    fn drop(&mut self) {
        // It may have quit already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The name of a point, counted from zero at the bottom left.
pub fn point(column: usize, row: usize) -> String {
    format!("{}{}", b"ABCDEFGHJKLMNOPQRST"[column] as char, row + 1)
}
