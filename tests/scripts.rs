//! Runs every script in `gtp-scripts` through the real binary.

pub mod common;

use std::path::Path;

#[test]
fn every_script_passes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("gtp-scripts");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scripts = files.filter(|path| path.extension().is_some_and(|ending| ending == "tst"));
    let mut kosumi = common::program();
    let engine = format!("\"{}\" --seed 1", env!("CARGO_BIN_EXE_kosumi"));
    let output = kosumi.args(["regress", "--engine", &engine]).args(scripts).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{printed}");
    // A refused set-up move is only a warning, and would leave the checks with another position.
    let is_clean = |line: &str| line.ends_with(" passed, 0 failed") && !line.contains(": 0 passed");
    assert!(printed.lines().all(is_clean), "{printed}");
}
