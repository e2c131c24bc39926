pub mod common;

use std::fs;
use std::path::Path;

fn learn(folder: &Path, arguments: &str) -> Result<(), String> {
    let output = common::run(common::kosumi(&format!("learn {arguments}")).current_dir(folder), "");
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

#[test]
fn self_play_resumes_and_its_games_give_weights_that_the_engine_uses() {
    let folder = common::scratch("learn");
    let play =
        |games| learn(&folder, &format!("play games --size 5 --playouts 50 --games {games}"));
    play(10).unwrap();
    let whole = fs::read(folder.join("games")).unwrap();
    fs::write(folder.join("games"), &whole[..whole.len() / 2]).unwrap();
    play(10).unwrap();
    assert_eq!(fs::read(folder.join("games")).unwrap(), whole);

    learn(&folder, "fit games --batches 2 --output weights").unwrap();
    let (flags, input) = ("--seed 1 --playouts 200", "lz-genmove_analyze b\n");
    let trial =
        common::run(common::kosumi(flags).env("KOSUMI_WEIGHTS", folder.join("weights")), input);
    assert_eq!(String::from_utf8(trial.stderr).unwrap(), "");
    assert_ne!(String::from_utf8(trial.stdout).unwrap(), common::transcript(flags, input));
}

#[test]
fn a_file_that_holds_no_games_is_refused_and_left_whole() {
    let folder = common::scratch("learn-notes");
    for text in ["my notes", "my notes\n"] {
        fs::write(folder.join("notes"), text).unwrap();
        assert!(learn(&folder, "play notes --games 1").unwrap_err().contains("notes: "));
        assert_eq!(fs::read_to_string(folder.join("notes")).unwrap(), text);
    }
}

#[test]
fn labelling_writes_whole_records_and_repeats() {
    let folder = common::scratch("learn-labels");
    fs::write(folder.join("tiny.bin"), common::tiny_network::file(&common::tiny_network::KINDS[1]))
        .unwrap();
    fs::create_dir(folder.join("games")).unwrap();
    // Only the first move is the small network's choice.
    fs::write(folder.join("games/a.sgf"), "(;SZ[9];B[ed];W[aa];B[ia])").unwrap();
    let label = || {
        learn(&folder, "label out --teacher tiny.bin --positions 50 --size 9 --records games")
            .unwrap();
        let labels = fs::read(folder.join("out/9-00000.labels")).unwrap();
        fs::remove_dir_all(folder.join("out")).unwrap();
        labels
    };
    let labels = label();
    assert_eq!(labels[..20], *b"KOSLABEL\x09\0\0\0\x40\0\0\0\x28\0\0\0");
    assert_eq!(labels.len(), 20 + 50 * (2 * 81 + 2 * 82 + 81 + 12 + 2 * 64 + 64 * 40));
    assert_eq!(label(), labels);

    let output = common::run(
        common::kosumi("learn agreement games --size 9 --every 1").current_dir(&folder),
        "",
    );
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("1 of 3 moves: 33.3%"));
}

#[test]
fn a_question_about_people_has_their_move_and_rank() {
    const QUESTION_BYTES: usize = 2 * 362 + 4 * 361 + 4 * 21;
    let folder = common::scratch("learn-questions");
    fs::write(folder.join("a.sgf"), "(;SZ[19]BR[12k]WR[2 dan];B[cb];W[dd])").unwrap();
    let mut command = common::kosumi("learn questions --people --records . --games 20");
    let output = common::run(command.current_dir(&folder), vec![0; 20 * 4 * 363]);
    assert_eq!(output.stdout.len(), 2 * 20 * QUESTION_BYTES);
    let asked = output.stdout.chunks(QUESTION_BYTES).map(|bytes| {
        let rank = f32::from_le_bytes(*bytes.last_chunk().unwrap());
        (i16::from_le_bytes([bytes[722], bytes[723]]), rank as i32)
    });
    assert_eq!(
        asked.collect::<std::collections::BTreeSet<_>>(),
        [(19 + 2, -12), (3 * 19 + 3, 1)].into()
    );
}
