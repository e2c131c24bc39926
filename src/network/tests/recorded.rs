//! Tiny networks of every kind, against what KataGo 1.17.2 answers with them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use super::tiny_network::{self, Block, KINDS, Kind};
use crate::board::{Color, Size, Symmetry};
use crate::host::Host;
use crate::network::executor::Executor;
use crate::network::game_state::GameState;
use crate::network::ops::Team;
use crate::network::{Backend, Network};
use crate::rules::diagram::mv;
use crate::rules::{Game, Rules};

/// For each kind. White is to move, after a capture and a pass.
const BOARDS: [(usize, usize, Rules, &str); 10] = [
    (7, 7, Rules::AGA, "aga"),
    (19, 19, Rules::JAPANESE, "japanese"),
    (5, 9, Rules::TROMP_TAYLOR, "tromp-taylor"),
    (10, 10, Rules::CHINESE, "chinese"),
    (9, 6, Rules::AGA, "aga"),
    (13, 13, Rules::CHINESE, "chinese"),
    (11, 7, Rules::JAPANESE, "japanese"),
    (8, 8, Rules::AGA, "aga"),
    (5, 13, Rules::TROMP_TAYLOR, "tromp-taylor"),
    (9, 11, Rules::CHINESE, "chinese"),
];
const MOVES: &str = "C3 C4 D4 A1 A2 B3 B1 pass E5";

fn recording(kind: &Kind) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "src/network/tests/recorded", &format!("{}.txt", kind.name)]
        .iter()
        .collect()
}

/// `KATAGO=path/to/katago cargo test --lib record_katagos_answers -- --ignored`
#[test]
#[ignore = "it needs KataGo, and replaces the recordings"]
fn record_katagos_answers() {
    let folder = env::temp_dir().join("kosumi-tiny-networks");
    fs::create_dir_all(&folder).unwrap();
    let config = "logAllGTPCommunication=false\nlogSearchInfo=false\nlogToStderr=false\nrules=chinese\n\
        numSearchThreads=1\npolicyOptimism=0\nrootPolicyOptimism=0\nponderingEnabled=false\n";
    fs::write(folder.join("gtp.cfg"), config).unwrap();
    for (kind, (width, height, _, rules)) in KINDS.iter().zip(BOARDS) {
        let model = if kind.is_binary { "tiny.bin" } else { "tiny.txt" };
        fs::write(folder.join(model), tiny_network::file(kind)).unwrap();
        let mut katago = Command::new(env::var("KATAGO").unwrap());
        katago.args(["gtp", "-config", "gtp.cfg", "-model", model]).current_dir(&folder);
        let mut katago = katago.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = katago.stdin.take().unwrap();
        writeln!(input, "boardsize {width} {height}\nkata-set-rules {rules}\nkomi 7.5").unwrap();
        for (mv, color) in MOVES.split(' ').zip(Color::BOTH.iter().cycle()) {
            writeln!(input, "play {color} {mv}").unwrap();
        }
        writeln!(input, "kata-raw-nn 0\nquit").unwrap();
        let output = String::from_utf8(katago.wait_with_output().unwrap().stdout).unwrap();
        let answer = output.split("\n\n").find_map(|reply| reply.split_once("symmetry 0\n"));
        fs::write(recording(kind), format!("{}\n", answer.expect(&output).1.trim())).unwrap();
    }
}

fn state(kind: usize) -> GameState {
    let (width, height, rules, _) = BOARDS[kind];
    let mut game = Game::new(Size::rectangle(width, height).unwrap(), 7.5, rules);
    MOVES.split(' ').for_each(|text| game.play(game.to_move(), mv(text)).unwrap());
    GameState::of(&game, Color::White)
}

fn is_transformer(blocks: &[Block]) -> bool {
    blocks.iter().any(|block| match block {
        Block::Nested(blocks) => is_transformer(blocks),
        other => matches!(other, Block::Attention(_) | Block::FeedForward),
    })
}

#[test]
fn every_backend_answers_as_katago_does_with_each_kind_of_network() {
    for (number, kind) in KINDS.iter().enumerate() {
        let (text, mut fields) =
            (fs::read_to_string(recording(kind)).unwrap(), BTreeMap::<_, Vec<f32>>::new());
        let mut field = "";
        for word in text.split_whitespace() {
            match word.parse() {
                Ok(number) => fields.entry(field).or_default().push(number),
                Err(_) => field = word,
            }
        }
        let (network, state) =
            (Network::read(&tiny_network::file(kind)[..]).unwrap(), state(number));
        let size = state.position.size();
        let evaluate =
            |backend| Executor::new(&network.0, size, backend).evaluate(&state, Symmetry::IDENTITY);
        let portable = evaluate(Backend::Portable);
        for backend in Backend::available() {
            let found = evaluate(backend);
            // A transformer and a wide bottleneck have 8 bits where the others have 16.
            let may_differ = is_transformer(kind.blocks);
            let slack = if may_differ || kind.inner >= 64 { 5.0 } else { 1.0 };
            assert!(may_differ || found == portable, "{} on {}", kind.name, backend.name());
            let check = |field: &str, index: usize, value: f32, most: f32| {
                let expected = fields[field][index];
                let error = if field.starts_with("policy") {
                    (value / expected).ln()
                } else {
                    value - expected
                };
                assert!(
                    error.abs() < most * slack,
                    "{} {field} {index}: {value}, not {expected}",
                    kind.name
                );
            };
            let legal = fields["policy"].iter().filter(|it| !it.is_nan()).count();
            assert_eq!(found.moves.len(), legal + 1);
            for (mv, prior) in found.policy() {
                match mv.point() {
                    Some(point) => check("policy", size.index(point), prior, 0.02),
                    None => check("policyPass", 0, prior, 0.02),
                }
            }
            for (index, &owner) in found.ownership.iter().enumerate() {
                check("whiteOwnership", index, owner, 0.02);
            }
            let (outcome, extras, lead) = (found.outcome, found.extras, found.outcome.lead(&state));
            check(
                "whiteWin",
                0,
                outcome.win_rate(state.smooth_komi()) - extras.no_result / 2.0,
                0.001,
            );
            check("noResult", 0, extras.no_result, 0.001);
            check("whiteLead", 0, lead, 0.03);
            check("whiteScoreSelfplay", 0, lead + extras.self_play_surplus, 0.05);
            if kind.version >= 10 {
                check("varTimeLeft", 0, extras.variance_time, 0.1);
                check("shorttermWinlossError", 0, extras.value_error, 0.002);
                check("shorttermScoreError", 0, extras.score_error, 0.02);
            }
        }
    }
}

#[test]
fn a_transformer_answers_the_same_on_any_number_of_threads_and_after_an_interruption() {
    let (network, state) = (Network::read(&tiny_network::file(&KINDS[5])[..]).unwrap(), state(5));
    let mut executor = super::executor(&network, state.position.size());
    let (alone, batch) =
        (executor.evaluate(&state, Symmetry::IDENTITY), [(&state, Symmetry::IDENTITY); 2]);
    for threads in [1, 2, 5, 200] {
        executor.set_team(Team { host: Host::default(), threads });
        // Helpers may do all the work before the first thread has looked.
        let interrupted = executor.evaluate_batch(&batch, &mut || true);
        assert!(
            interrupted.is_empty()
                || (threads > 1 && interrupted == [alone.clone(), alone.clone()])
        );
        assert_eq!(executor.evaluate_batch(&batch, &mut || false), [alone.clone(), alone.clone()]);
    }
}
