pub mod common;

use std::fs;
use std::path::Path;

const QUESTION_BYTES: usize = 2 * 362 + 4 * 361 + 4 * 21;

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

    assert!(learn(&folder, "fit games --output games").unwrap_err().contains("--overwrite"));
    assert_eq!(fs::read(folder.join("games")).unwrap(), whole);
    fs::write(folder.join("weights"), "older").unwrap();
    learn(&folder, "fit games --batches 2 --output weights --overwrite").unwrap();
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
fn agreement_counts_the_moves_that_are_the_networks_first_choice() {
    let folder = common::scratch("learn-agreement");
    fs::create_dir(folder.join("games")).unwrap();
    // Only the first move, which captures three stones to save three, is the network's choice.
    let game =
        "(;SZ[9]AB[de][ee][fe][cd][dc][ec][fc]AW[dd][ed][fd][ce][df][ef][ff];B[gd];W[aa];B[ia])";
    fs::write(folder.join("games/a.sgf"), game).unwrap();
    let output = common::run(
        common::kosumi("learn agreement games --size 9 --every 1").current_dir(&folder),
        "",
    );
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("1 of 3 moves: 33.3%"));
}

#[test]
fn a_question_about_people_has_their_move_and_rank() {
    let folder = common::scratch("learn-questions");
    fs::write(folder.join("a.sgf"), "(;SZ[19]BR[12k]WR[2 dan];B[cb];W[dd])").unwrap();
    // Handicap stones are nobody's choice of move.
    fs::write(folder.join("b.sgf"), "(;SZ[19]BR[20k]WR[2d];B[dp];B[pd];B[pp];W[dd])").unwrap();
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

#[test]
fn games_of_the_chosen_size_are_now_and_then_interrupted_by_a_large_fight() {
    const ROUNDS: usize = 8;
    const GAMES: usize = 100;
    // Every point has the same share of the policy, and a pass none.
    let answer = [1.0f32; 361].into_iter().chain([0.0; 2]).flat_map(f32::to_le_bytes);
    let answers = Vec::from_iter(answer).repeat(ROUNDS * GAMES);
    let output = common::run(&mut common::kosumi("learn questions --size 13 --games 100"), answers);
    assert_eq!(output.stdout.len(), (ROUNDS + 1) * GAMES * QUESTION_BYTES);
    let points_with = |question: &[u8], planes: u8| {
        question[..2 * 361].iter().step_by(2).filter(|&word| word & planes != 0).count()
    };
    let questions = || output.stdout.chunks(QUESTION_BYTES);
    assert!(questions().all(|it| points_with(it, 0b1) == 13 * 13));
    // No game has this many stones after so few moves.
    let fights = questions().filter(|it| points_with(it, 0b110) > 20).count();
    assert!((10..200).contains(&fights), "{fights}");
}
