//! What `review` and `solve` read and replace, and what a newcomer is told.

pub mod common;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// Each is a game to review and a problem to solve.
const ONE: &str = "(;SZ[5]C[my only copy]AB[ac][bc][cc][cb][ca]AW[ab][bb];B[ba])";
const OTHER: &str = "(;SZ[5]AB[ac][bc][cc][cb][ca]AW[bb][ba];B[ab])";
const COMMANDS: [&str; 2] = ["review --seed 1 --playouts 4", "solve --playouts 4"];

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names_in(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap().flatten();
        let mut names: Vec<_> = entries.map(|it| it.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = common::program();
        command.args(arguments.split(' ')).current_dir(&self.0).env_remove("RUST_LOG");
        command
    }

    /// The stderr of a command that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The command must name this file, leave it alone and print no result.
    #[track_caller]
    fn spares(&self, name: &str, arguments: &str) {
        let before = self.read(name);
        let message = refusal(self.command(arguments).stdin(File::open(self.path(name)).unwrap()));
        assert!(message.contains(name.rsplit('/').next().unwrap()), "{arguments}: {message}");
        assert_eq!(self.read(name), before);
    }
}

#[track_caller]
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_file_is_replaced_only_if_it_is_an_unedited_output_for_the_same_game() {
    let [review, solve] = COMMANDS;
    for (command, flag) in [(review, "-o"), (review, "--chart"), (review, "--html"), (solve, "-o")]
    {
        let folder = Folder::with(&[("a.sgf", ONE), ("b.sgf", OTHER), ("out", "")]);
        let line = |input: &str, output: &str| format!("{command} {input} {flag} {output}");
        for input in ["b.sgf", "./a.sgf", "-"] {
            folder.spares("a.sgf", &line(input, "a.sgf"));
        }
        folder.run(&line("a.sgf", "out"));
        let first = folder.read("out");
        folder.run(&line("a.sgf", "out"));
        assert_eq!(folder.read("out"), first);
        folder.spares("out", &line("b.sgf", "out"));
        folder.write("out", &(first + "my note"));
        folder.spares("out", &line("a.sgf", "out"));
        folder.run(&line("b.sgf", "out --overwrite"));
        folder.run(&line("b.sgf", "out"));
    }
}

#[test]
fn a_game_that_was_reviewed_in_place_is_still_a_persons_file() {
    let bare = ONE.replace("C[my only copy]", "");
    let folder = Folder::with(&[("a.sgf", ONE), ("bare.sgf", &bare)]);
    folder.run(&format!("{} a.sgf -o a.sgf --overwrite", COMMANDS[0]));
    folder.spares("a.sgf", &format!("{} bare.sgf -o a.sgf", COMMANDS[0]));
}

#[test]
fn an_output_is_never_the_file_that_is_printed_to() {
    let folder = Folder::with(&[("a.sgf", ONE), ("log", "earlier\n")]);
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    let message = refusal(folder.command("solve a.sgf -o log --overwrite").stdout(log));
    assert!(
        message.contains("also prints to it") && folder.read("log") == "earlier\n",
        "{message}"
    );
}

#[test]
fn one_foreign_file_in_the_output_folder_stops_a_batch_before_it_starts() {
    for command in COMMANDS {
        let folder = Folder::with(&[("in/a.sgf", ONE), ("in/b.sgf", OTHER), ("out/b.sgf", ONE)]);
        folder.spares("out/b.sgf", &format!("{command} in -o out"));
        assert_eq!(folder.names_in("out"), ["b.sgf"]);
        folder.spares("in/a.sgf", &format!("{command} in -o in"));
    }
}

#[test]
fn a_second_run_keeps_its_names_and_does_not_read_the_firsts_output() {
    for command in COMMANDS {
        let folder = Folder::with(&[("in/z/a.sgf", ONE)]);
        folder.run(&format!("{command} in -o in/out"));
        let first = folder.read("in/out/a.sgf");
        folder.write("in/a.sgf", OTHER);
        let count = folder.run(&format!("{command} in -o in/out"));
        assert!(count.starts_with("2 files done, 1 skipped, 0 failed."), "{count}");
        // As a shell spells `in/*`.
        let count = folder.run(&format!("{command} in/a.sgf in/out in/z -o in/out"));
        assert!(count.starts_with("2 files done, 2 skipped, 0 failed."), "{count}");
        assert_eq!(folder.names_in("in/out"), ["a-2.sgf", "a.sgf"]);
        assert_eq!(folder.read("in/out/a.sgf"), first);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_what_cannot_be_read_is_named() {
    for command in COMMANDS {
        let folder = Folder::with(&[
            ("in/a.sgf", ONE),
            ("in/._a.sgf", "\0\u{5}\u{16}"),
            ("far/b.sgf", OTHER),
        ]);
        for (link, target) in
            [("one", "../far"), ("two", "../far"), ("self", "."), ("c.sgf", "a.sgf")]
        {
            std::os::unix::fs::symlink(target, folder.path("in").join(link)).unwrap();
        }
        let skipped = "Skipped as not a game record (1), found twice (1).";
        let count = folder.run(&format!("{command} in"));
        assert_eq!(count, format!("2 files done, 2 skipped, 0 failed. {skipped}\n"));

        std::os::unix::fs::symlink("../unplugged", folder.path("in/disk")).unwrap();
        let output = folder.command(&format!("{command} in")).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && errors.contains("in/disk"), "{errors}");
        assert!(errors.contains("2 files done, 2 skipped, 1 failed."), "{errors}");
    }
}

#[test]
fn a_batch_ends_quietly_when_its_reader_leaves() {
    for command in COMMANDS {
        // More than a pipe holds is printed before the last file.
        let folder = Folder::with(&[("in/a.sgf", &ONE.repeat(2000)), ("in/b.sgf", OTHER)]);
        let mut command = folder.command(&format!("{command} in -o out"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        assert_eq!(folder.names_in("out"), [""; 0]);
    }
}

#[test]
fn a_newcomer_is_pointed_to_play_review_and_solve() {
    let folder = Folder::with(&[]);
    for (arguments, advice) in [
        ("game.sgf", "kosumi review game.sgf"),
        ("--level easy $1.GIB", "kosumi review '$1.GIB'"),
        ("exit", "kosumi play"),
        ("revew game.sgf", "review"),
    ] {
        let message = refusal(&mut folder.command(arguments));
        assert!(message.contains(advice) || cfg!(windows), "{arguments}: {message}");
    }
    for arguments in ["help", "--help", "-h"] {
        let help = String::from_utf8(folder.command(arguments).output().unwrap().stdout).unwrap();
        let places = ["play", "review", "solve", "    --level", "analysis", "match", "bench"]
            .map(|word| help.find(&format!("\n  {word} ")).expect(word));
        assert!(places.is_sorted(), "{help}");
    }
}
