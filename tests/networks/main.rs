//! `kosumi networks`, and what an installed network changes. Every server is the test's own.

#[path = "../common/mod.rs"]
pub mod common;
mod downloading;
mod keeping;
mod server;
mod using;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use common::tiny_network::{self, KINDS};
use tempfile::TempDir;

/// A transformer that calls itself `tiny`.
fn tiny() -> Vec<u8> {
    tiny_network::file(&KINDS[5])
}

/// Someone with an empty home folder, which is also where their commands run.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_tiny_installed() -> Self {
        let user = Self::new();
        user.write("mine.bin", tiny());
        user.ok("networks add mine.bin");
        user
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The files in the folder of networks, less its lock.
    fn stored(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("data/networks")).into_iter().flatten();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name != "lock").collect();
        names.sort();
        names
    }

    /// Gives `command` this user's folders, no proxy, and a mirror that is no address at all.
    fn equip(&self, mut command: Command) -> Command {
        for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        let folders = ["HOME", "USERPROFILE", "LOCALAPPDATA", "HOMEBREW_PREFIX"];
        command.envs(folders.map(|name| (name, self.0.path()))).current_dir(&self.0);
        command.env("KOSUMI_HOME", self.path("data")).env("KOSUMI_MIRROR", "no mirror");
        command.env("PATH", self.path("python/bin"));
        command
    }

    fn command(&self, arguments: &str) -> Command {
        self.equip(common::kosumi(arguments))
    }

    /// A command in a shell's script, which has the binary in `$KOSUMI`.
    #[cfg(target_os = "linux")]
    fn in_shell(&self, script: &str) -> Output {
        let mut shell = self.equip(Command::new("/bin/sh"));
        shell.env("KOSUMI", env!("CARGO_BIN_EXE_kosumi")).env("SHELL", "/bin/sh");
        shell.args(["-c", script]).output().unwrap()
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        success(self.command(arguments).output().unwrap())
    }

    #[track_caller]
    fn refusal(&self, arguments: &str, cause: &str) {
        failure(self.command(arguments).output().unwrap(), cause);
    }

    /// The name that the list marks.
    fn in_use(&self) -> String {
        let list = self.ok("networks");
        let marked = list.lines().find_map(|line| line.strip_prefix("* ")).unwrap();
        marked.split(' ').next().unwrap().to_owned()
    }
}

/// Its stdout.
#[track_caller]
fn success(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Its stderr, which must name the cause.
#[track_caller]
fn failure(output: Output, cause: &str) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.contains(cause), "{stderr}");
    stderr
}
