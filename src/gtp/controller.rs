//! Drives another GTP engine as a child process.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::process::Interrupt;

const MAX_REPLY_BYTES: u64 = 16 << 20;
/// How often a wait looks for an interruption.
const POLL: Duration = Duration::from_millis(50);
/// How long an engine has to exit by itself.
const EXIT_TIME: Duration = Duration::from_secs(1);

/// A program and its arguments, split as the system's shell would split them. No shell ever runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineCommand {
    program: String,
    arguments: Vec<String>,
}

impl EngineCommand {
    pub fn new(program: String, arguments: Vec<String>) -> Self {
        Self { program, arguments }
    }
}

impl FromStr for EngineCommand {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        #[cfg(not(windows))]
        let mut words = shlex::split(text).ok_or("a quote is not closed")?.into_iter();
        #[cfg(windows)]
        let mut words = winsplit::split(text).into_iter();
        let program = words.next().ok_or("the command is empty")?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl fmt::Display for EngineCommand {
    /// Quotes only the words that need it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| {
            c.is_alphanumeric() || "-_=,./:+@%".contains(c) || (cfg!(windows) && c == '\\')
        };
        let words = std::iter::once(&self.program).chain(&self.arguments).map(|word| {
            if !word.is_empty() && word.chars().all(is_plain) {
                word.clone()
            } else if cfg!(windows) {
                format!("\"{}\"", word.replace('"', "\\\""))
            } else {
                format!("'{}'", word.replace('\'', r"'\''"))
            }
        });
        f.write_str(&words.collect::<Vec<_>>().join(" "))
    }
}

/// Why no reply came. The engine is of no more use after any of these.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("no reply to `{command}`: {ending}")]
    Crash { command: String, ending: String },
    #[error("no reply to `{command}` within {:.1} s", waited.as_secs_f64())]
    Hang { command: String, waited: Duration },
    #[error("the reply to `{command}` ran past {} MB", MAX_REPLY_BYTES >> 20)]
    Flood { command: String },
    #[error("interrupted")]
    Interrupted,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// All of it, from the `=` or `?` on.
    pub whole: String,
    /// From writing the command to reading the reply's last line.
    pub elapsed: Duration,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        self.whole.starts_with('=')
    }

    /// The answer or the error, for a command that had no id.
    pub fn text(&self) -> &str {
        self.whole[1..].trim()
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Broken {
    Closed,
    TooLong,
}

/// A running engine. Dropping it ends the engine, and every process that the engine started.
pub struct Controller {
    child: Child,
    /// `None` once the engine has been ended.
    commands: Option<Sender<String>>,
    replies: Receiver<Result<Reply, Broken>>,
    last_words: Receiver<String>,
    interrupt: Interrupt,
}

impl Controller {
    /// Starts the engine in `folder`, or here. The program's own path is always taken from here.
    pub fn start(
        engine: &EngineCommand,
        folder: Option<&Path>,
        interrupt: &Interrupt,
    ) -> Result<Self, Fault> {
        let failed = |cause| Fault::Start { program: engine.program.clone(), cause };
        let mut program = Path::new(&engine.program).to_owned();
        if program.components().count() > 1 {
            program = std::path::absolute(program).map_err(failed)?;
        }
        let mut command = Command::new(program);
        command.args(&engine.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        // In a group of its own, Ctrl-C cannot make it look like a crash, and a wrapper script
        // can be killed together with what it runs.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(failed)?;

        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let (commands, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        let (farewell, last_words) = mpsc::channel();
        let interrupt = Arc::clone(interrupt);
        let controller = Self { child, commands: Some(commands), replies, last_words, interrupt };
        let ((stdin, stdout), stderr) = pipes.expect("all three streams are piped");
        // Threads own the pipes, so that no read or write can outlast a timeout.
        let relay = move || relay(stdin, stdout, inbox, outbox);
        thread::Builder::new().spawn(relay).map_err(failed)?;
        thread::Builder::new().spawn(move || farewell.send(last_line(stderr))).map_err(failed)?;
        Ok(controller)
    }

    /// Sends one line and waits for its reply. After a fault the engine is gone.
    pub fn send(&mut self, command: &str, timeout: Duration) -> Result<Reply, Fault> {
        if let Some(commands) = &self.commands {
            // A relay that has ended shows below.
            let _ = commands.send(format!("{command}\n"));
        }
        let started = Instant::now();
        let command = command.to_owned();
        let fault = loop {
            let left = timeout.saturating_sub(started.elapsed());
            match self.replies.recv_timeout(left.min(POLL)) {
                _ if self.is_interrupted() => break Fault::Interrupted,
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(Broken::TooLong)) => break Fault::Flood { command },
                Ok(Err(Broken::Closed)) | Err(RecvTimeoutError::Disconnected) => {
                    let ending = self.describe_ending();
                    // A job scheduler signals every process at once, and the engine may go first.
                    thread::sleep(POLL);
                    break match self.is_interrupted() {
                        true => Fault::Interrupted,
                        false => Fault::Crash { command, ending },
                    };
                }
                Err(RecvTimeoutError::Timeout) if left.is_zero() => {
                    break Fault::Hang { command, waited: timeout };
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        self.kill();
        Err(fault)
    }

    /// The engine's CPU seconds as Linux counts them. `None` on other systems, and for a wrapper
    /// whose work is done by another process.
    pub fn cpu_seconds(&self) -> Option<f64> {
        /// Linux shows times in these ticks whatever the kernel's own rate.
        const TICKS_PER_SECOND: f64 = 100.0;
        let id = self.child.id();
        let children = std::fs::read_to_string(format!("/proc/{id}/task/{id}/children"));
        if self.commands.is_none() || children.is_ok_and(|list| !list.is_empty()) {
            return None;
        }
        let status = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let user_and_system = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks: Option<f64> = user_and_system.map(|ticks| ticks.parse::<f64>().ok()).sum();
        Some(ticks? / TICKS_PER_SECOND)
    }

    /// The most memory that the engine has held, as Linux counts it.
    pub fn resident_mb(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kilobytes: u64 =
            status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(kilobytes >> 10)
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    fn describe_ending(&mut self) -> String {
        let exited = self.await_exit();
        self.kill();
        let ending = match self.child.wait() {
            Ok(status) if exited => format!("the engine ended ({status})"),
            _ => "the engine closed its input or output".to_owned(),
        };
        match self.last_words.recv_timeout(POLL * 4) {
            Ok(words) if !words.is_empty() => format!("{ending}; last on stderr: {words}"),
            _ => ending,
        }
    }

    fn await_exit(&mut self) -> bool {
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) {
            if started.elapsed() > EXIT_TIME || self.is_interrupted() {
                return false;
            }
            thread::sleep(Duration::from_millis(2));
        }
        true
    }

    fn kill(&mut self) {
        if self.commands.take().is_none() {
            return;
        }
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Controller {
    fn drop(&mut self) {
        if self.commands.as_ref().is_some_and(|commands| commands.send("quit\n".into()).is_ok()) {
            self.await_exit();
        }
        self.kill();
    }
}

fn relay(
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    commands: Receiver<String>,
    replies: Sender<Result<Reply, Broken>>,
) {
    let mut stdout = BufReader::new(stdout);
    for command in commands {
        let started = Instant::now();
        let written = stdin.write_all(command.as_bytes()).map_err(|_| Broken::Closed);
        let whole = written.and_then(|()| read_reply(&mut stdout));
        let reply = whole.map(|whole| Reply { whole, elapsed: started.elapsed() });
        if replies.send(reply).is_err() || command == "quit\n" {
            return;
        }
    }
}

/// Reads one reply, skipping banners and spare empty lines before it.
fn read_reply(output: &mut impl BufRead) -> Result<String, Broken> {
    let mut output = output.take(MAX_REPLY_BYTES);
    let mut reply = String::new();
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        output.read_until(b'\n', &mut bytes).map_err(|_| Broken::Closed)?;
        if !bytes.ends_with(b"\n") {
            return Err(if output.limit() == 0 { Broken::TooLong } else { Broken::Closed });
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_end_matches(['\r', '\n']);
        let is_start = line.strip_prefix(['=', '?']).is_some_and(|rest| !rest.starts_with('='));
        match (reply.is_empty(), line.is_empty()) {
            (true, _) if is_start => reply.push_str(line),
            (true, _) => {}
            (false, true) => return Ok(reply),
            (false, false) => reply.extend(["\n", line]),
        }
    }
}

/// Drains stderr, so that the engine never blocks on it, and returns its last line.
fn last_line(mut stderr: ChildStderr) -> String {
    const KEPT: usize = 1024;
    let mut tail = Vec::new();
    let mut block = [0; 8192];
    while let Ok(length @ 1..) = stderr.read(&mut block) {
        tail.extend_from_slice(&block[..length]);
        tail.drain(..tail.len().saturating_sub(KEPT));
    }
    excerpt(String::from_utf8_lossy(&tail).trim_end().lines().last().unwrap_or_default())
}

/// The start of an engine's text, made safe to show on one line of a terminal.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 200;
    let mut letters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = letters.by_ref().take(SHOWN).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn a_command_keeps_the_backslashes_of_its_paths() {
        let text = r#""C:\Program Files\O'Go\gnugo.exe" --mode gtp -l \\host\games\a.sgf"#;
        let command: EngineCommand = text.parse().unwrap();
        assert_eq!(command.program, r"C:\Program Files\O'Go\gnugo.exe");
        assert_eq!(command.arguments, ["--mode", "gtp", "-l", r"\\host\games\a.sgf"]);
        assert_eq!(command.to_string(), text);
    }

    #[cfg(not(windows))]
    #[test]
    fn a_command_splits_like_a_shell_but_expands_nothing() {
        let text = r#"'my engine' --name "it's" a\ b $HOME *.sgf ; '' k=v,w"#;
        let command: EngineCommand = text.parse().unwrap();
        assert_eq!(command.program, "my engine");
        assert_eq!(
            command.arguments,
            ["--name", "it's", "a b", "$HOME", "*.sgf", ";", "", "k=v,w"]
        );
        assert_eq!(command.to_string().parse(), Ok(command));
        assert!("  ".parse::<EngineCommand>().is_err());
        assert!("engine 'open".parse::<EngineCommand>().is_err());
    }

    #[test]
    fn replies_are_found_among_banners_and_carriage_returns() {
        let mut output = &b"Welcome\n=====\n\n= a\r\nb \xff\r\n\r\n\n?3 no\n\n= cut"[..];
        assert_eq!(read_reply(&mut output).unwrap(), "= a\nb \u{fffd}");
        assert_eq!(read_reply(&mut output).unwrap(), "?3 no");
        assert_eq!(read_reply(&mut output), Err(Broken::Closed));
    }

    #[test]
    fn endless_output_is_cut_off() {
        assert_eq!(read_reply(&mut BufReader::new(io::repeat(b'x'))), Err(Broken::TooLong));
    }
}
