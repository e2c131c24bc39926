use super::Folder;

#[test]
fn a_failure_is_named_with_its_file_and_line() {
    let folder = Folder::new();
    let script = "# Legality\nplay b E5\n1 is_legal w E5\n#? [0]\n\n2 is_legal w D4\n#? [0]\n\
                  3 play w E5\n#? [!anything]\n";
    folder.write("a.tst", script);
    let run = folder.run("regress a.tst");
    let expected = "a.tst:6: FAILED: `2 is_legal w D4` expected [0], got `1`\n\
                    a.tst:8: FAILED: `3 play w E5` expected [!anything], got the error `illegal move`\n\
                    a.tst: 1 passed, 2 failed\n";
    assert_eq!((run.status, run.stdout.as_str()), (1, expected));
}

#[test]
fn known_failures_and_unchecked_errors_do_not_fail_the_run() {
    let folder = Folder::new();
    folder.write("a.tst", "dance\nprotocol_version\n#? [3]*\nprotocol_version\n#? [2]*\n");
    let run = folder.run("regress a.tst");
    let expected = "a.tst:1: warning: `dance` got the error `unknown command`\n\
                    a.tst:4: note: `protocol_version` passes, though marked as a known failure\n\
                    a.tst: 1 passed, 0 failed, 1 known to fail\n";
    assert_eq!((run.status, run.stdout.as_str()), (0, expected));
}

#[test]
fn each_script_gets_a_new_engine_in_its_own_folder() {
    let folder = Folder::new();
    folder.write("sub/a.tst", "clear_board\ngenmove b\n#? [E5]\n");
    folder.write("list", "# twice\nsub/a.tst\n\nsub/a.tst\n");
    let run = folder.run("regress @list --engine 'sh ../mock.sh log=heard E5'");
    assert!(
        run.status == 0 && run.stdout.ends_with("total: 2 passed, 0 failed\n"),
        "{}",
        run.stdout
    );
    assert_eq!(folder.read("sub/heard"), "clear_board\ngenmove b\nquit\n".repeat(2));
}

#[test]
fn a_dead_engine_ends_its_script_but_not_the_next() {
    let folder = Folder::new();
    folder.write("a.tst", "clear_board\ngenmove b\n#? [E5]\nname\n#? [.*]\n");
    folder.write("b.tst", "name\n#? [mock.*]\n");
    for (fault, words) in [("crash'", "exit status: 3"), ("hang' --timeout 2", "within 2.0 s")] {
        let run = folder.run(&format!("regress a.tst b.tst --engine 'sh mock.sh {fault}"));
        assert_eq!(run.status, 2);
        assert!(run.stdout.starts_with("a.tst:2: STOPPED") && run.stdout.contains(words));
        assert!(run.stdout.ends_with("total: 1 passed, 0 failed, 2 not run\n"), "{}", run.stdout);
    }
}

#[test]
fn a_bad_script_is_refused_before_any_runs() {
    let folder = Folder::new();
    folder.write("good.tst", "name\n");
    folder.write("bad.tst", "name\n\n#? [x]\n");
    folder.write("empty", "# nothing\n");
    assert!(folder.refusal("regress empty").contains("holds no command"));
    assert!(folder.refusal("regress @empty").contains("names no script"));
    folder.write("loop", "@loop\n");
    assert!(folder.refusal("regress good.tst bad.tst").contains("bad.tst:3: a check must be"));
    assert!(folder.refusal("regress good.tst absent.tst").contains("absent.tst: cannot read it"));
    assert!(folder.refusal("regress @loop").contains("includes itself"));
    assert!(folder.refusal("regress good.tst --engine ./absent").contains("cannot start"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    folder.write("a.tst", "protocol_version\n#? [2]\n");
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = folder.command("regress a.tst").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot print the report"));
}

#[test]
fn an_escape_code_in_a_files_name_stays_text() {
    let (folder, name) = (Folder::new(), "a\u{1b}[2J\u{9b}b");
    folder.write(&format!("{name}.tst"), "dance\n#? [2]\n");
    folder.write(&format!("{name}.sgf"), "(;SZ[5];B[cc])");
    for arguments in [
        "review @",
        "review @ @.sgf --playouts 5",
        "review @.sgf --output @/x",
        "play @",
        "regress @",
        "regress @.tst",
        "regress @.tst --engine @",
        "match @ @",
        "match x y --openings @",
        "match --report @",
        "--network @",
        "--log-file @/x",
        "analysis -config @",
    ] {
        let run = folder.run(&arguments.replace('@', name));
        let printed = run.stdout + &run.stderr;
        assert!(
            !printed.contains(['\u{1b}', '\u{9b}']) && printed.contains("\\u{9b}b"),
            "{arguments}: {printed:?}"
        );
    }
}
