//! Sends the same seeded sessions to kosumi and to KataGo, and compares what can be compared.
//!
//! `expected.jsonl` has what KataGo said. With `KATAGO` set to its program, that is recorded anew.

mod observing;
mod sessions;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};

use crate::common::tiny_network::{self, KINDS};
use crate::common::{Gtp, program, scratch};
use observing::{observe, points_of_view};
use sessions::{Protocol, RECORDS, Session};

/// What rounding the weights may change in a raw output.
const TOLERANCE: f64 = 0.02;
const CONFIG: &str = "maxVisits = 6\nnumSearchThreads = 1\nnumAnalysisThreads = 1
nnMaxBatchSize = 4\nnnCacheSizePowerOfTwo = 10\nnnMutexPoolSizePowerOfTwo = 4\nnnRandomize = false
forDeterministicTesting = true\nwideRootNoise = 0\nrootPolicyOptimism = 0\nallowResignation = false
resignThreshold = -1\nlogAllGTPCommunication = false\nlogSearchInfo = false\nlogToStderr = false
@include rules.cfg";

#[test]
fn it_answers_as_katago_does() {
    let folder = scratch("differential");
    fs::write(folder.join("tiny.bin"), tiny_network::file(&KINDS[3])).unwrap();
    let configs = [("main.cfg", CONFIG), ("rules.cfg", "rules = chinese")];
    for (name, text) in configs.into_iter().chain(RECORDS) {
        fs::write(folder.join(name), text).unwrap();
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gtp/differential/expected.jsonl");
    if let Some(katago) = env::var_os("KATAGO") {
        let steps = observe_all(&folder, &|| Command::new(&katago), &[]);
        fs::write(&path, steps.iter().map(|step| format!("{step}\n")).collect::<String>()).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap();
    let found = observe_all(&folder, &program, &["--seed", "1"]);
    assert_eq!(
        found.len(),
        expected.lines().count(),
        "the sessions have changed: record them anew"
    );
    let steps = (1..).zip(expected.lines()).zip(found);
    let differences: Vec<_> = steps
        .filter(|((_, line), ours)| !agree(&serde_json::from_str(line).unwrap(), ours))
        .map(|((number, line), ours)| format!("line {number}\nKataGo {line}\nkosumi {ours}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

/// Each line that was sent, with what is to be compared of its replies.
fn observe_all(folder: &Path, program: &dyn Fn() -> Command, flags: &[&str]) -> Vec<Value> {
    let mut steps = Vec::new();
    for session in sessions::all() {
        let talk = |more: &str| {
            let mut command = program();
            command
                .arg(session.protocol.command())
                .args(["-model", "tiny.bin", "-config", "main.cfg"]);
            command.args(["-override-config", &format!("{}{more}", session.overrides)]).args(flags);
            command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
            talk(&mut Gtp::spawn(command.stderr(Stdio::null())), &session)
        };
        let replies = talk("");
        let by_side = session.compares_sides.then(|| {
            ["BLACK", "WHITE"].map(|side| talk(&format!(",reportAnalysisWinratesAs={side}")))
        });
        steps.push(json!([session.protocol.command(), session.overrides]));
        for (place, line) in session.lines.iter().enumerate() {
            let mut step = vec![json!(line)];
            step.extend(replies[place].iter().map(|reply| observe(line, reply)));
            for other in by_side.iter().flatten() {
                step.extend(points_of_view(&replies[place][0], &other[place][0]));
            }
            steps.push(step.into());
        }
    }
    steps
}

/// The replies to each line. One in GTP is a string, with its header.
fn talk(engine: &mut Gtp, session: &Session) -> Vec<Vec<Value>> {
    let ask = |line: &String| match session.protocol {
        Protocol::Gtp => vec![json!(engine.ask(line))],
        Protocol::Json => query(engine, line),
    };
    session.lines.iter().map(ask).collect()
}

fn query(engine: &mut Gtp, line: &str) -> Vec<Value> {
    let request: Value = serde_json::from_str(line).unwrap_or_default();
    let mut missing = request["analyzeTurns"].as_array().map_or(1, Vec::len);
    let mut replies = Vec::new();
    engine.send(line);
    while missing > 0 {
        let reply: Value = serde_json::from_str(&engine.line()).unwrap();
        if reply["isDuringSearch"] != true {
            let is_result = reply["warning"].is_null();
            missing = if reply["error"].is_null() { missing - usize::from(is_result) } else { 0 };
            replies.push(reply);
        }
    }
    replies
}

fn agree(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| agree(a, b))
        }
        _ => match one.as_f64().zip(other.as_f64()) {
            Some((one, other)) => (one - other).abs() <= TOLERANCE,
            None => one == other,
        },
    }
}
