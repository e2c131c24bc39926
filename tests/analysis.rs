//! `kosumi analysis`, through the real binary.

pub mod common;

use std::fs;

use common::{Gtp, kosumi, run, scratch, tiny_network};
use serde_json::{Value, json};

const ENDLESS: u64 = 1_000_000_000;

/// A query of 30 visits on 9×9, with these fields changed.
fn query(id: &str, changes: Value) -> Value {
    let mut query = json!({
        "id": id, "moves": [["B", "C4"], ["W", "G6"], ["B", "E3"]], "rules": "chinese", "komi": 7.5,
        "boardXSize": 9, "boardYSize": 9, "maxVisits": 30,
    });
    query.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    query
}

fn replies(flags: &str, input: impl AsRef<[u8]>) -> Vec<Value> {
    let output = run(&mut kosumi(&format!("analysis {flags}")), input);
    assert!(output.status.success(), "{output:?}");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn answer(changes: Value) -> Value {
    let [reply] = &replies("--seed 1", query("a", changes).to_string())[..] else {
        panic!("one reply")
    };
    reply.clone()
}

fn numbers(array: &Value) -> Vec<f64> {
    array.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn moves(reply: &Value) -> Vec<&str> {
    reply["moveInfos"].as_array().unwrap().iter().map(|it| it["move"].as_str().unwrap()).collect()
}

fn next(server: &mut Gtp) -> Value {
    serde_json::from_str(&server.line()).unwrap()
}

#[test]
fn each_turn_is_answered_before_the_end_of_input_ends_it() {
    let mut found = replies("", query("a", json!({"analyzeTurns": [3, 0, 1, 1]})).to_string());
    found.sort_by_key(|reply| reply["turnNumber"].as_u64());
    let heads = found.iter().map(|it| {
        json!([it["turnNumber"], it["rootInfo"]["currentPlayer"], it["rootInfo"]["visits"]])
    });
    assert_eq!(heads.collect::<Value>(), json!([[0, "B", 30], [1, "W", 30], [3, "W", 30]]));
    assert!(
        found
            .iter()
            .all(|it| it["id"] == "a" && it["isDuringSearch"] == false && it["policy"].is_null())
    );
}

#[test]
fn what_is_asked_for_comes_from_the_top_left_with_the_pass_last() {
    let stones: Vec<_> = ["A7", "B7", "C7", "C8", "C9"].map(|at| ["B", at]).into();
    let reply = answer(json!({
        "initialStones": stones, "moves": [["W", "(6,6)"]], "analysisPVLen": 1, "maxVisits": 200,
        "includePolicy": true, "includeOwnership": true, "includeOwnershipStdev": true, "includePVVisits": true,
        "includeMovesOwnership": true, "includeMovesOwnershipStdev": true, "includeNoResultValue": true,
    }));
    let (policy, best) = (numbers(&reply["policy"]), &reply["moveInfos"][0]);
    let illegal: Vec<_> = (0..82).filter(|&i| policy[i] < 0.0).collect();
    assert_eq!((policy.len(), illegal), (82, vec![2, 11, 18, 19, 20, 60]));
    assert!((policy.iter().map(|share| share.max(0.0)).sum::<f64>() - 1.0).abs() < 1e-4);
    for holder in [&reply, best] {
        let [owners, deviations] =
            ["ownership", "ownershipStdev"].map(|name| numbers(&holder[name]));
        assert!(
            owners.len() == 81 && owners[0] > 0.8 && owners[60] < owners[0] - 0.5,
            "{owners:?}"
        );
        assert!(deviations[0] < 0.1 && deviations[60] > deviations[0], "{deviations:?}");
    }
    assert_eq!((&best["pv"][0], &best["pvVisits"][0]), (&best["move"], &best["visits"]));
    assert_eq!((best["pv"].as_array().unwrap().len(), &best["noResultValue"]), (2, &json!(0.0)));
}

#[test]
fn figures_are_from_the_side_that_is_asked_for() {
    let seen_by = |side: Value| {
        let settings =
            if side.is_null() { json!({}) } else { json!({"reportAnalysisWinratesAs": side}) };
        let reply =
            answer(json!({"komi": -20, "includeOwnership": true, "overrideSettings": settings}));
        let (root, best) = (&reply["rootInfo"], &reply["moveInfos"][0]);
        let figures = numbers(&json!([
            root["winrate"],
            best["winrate"],
            root["scoreLead"],
            best["utility"],
            reply["ownership"][56]
        ]));
        [figures[0] > 0.5, figures[1] > 0.5, figures[2] > 0.0, figures[3] > 0.0, figures[4] > 0.0]
    };
    assert_eq!([seen_by(Value::Null), seen_by(json!("BLACK"))], [[true; 5]; 2]);
    assert_eq!([seen_by(json!("WHITE")), seen_by(json!("SIDETOMOVE"))], [[false; 5]; 2]);
}

#[test]
fn moves_can_be_allowed_avoided_spread_and_mirrored() {
    let clause = |moves: Value| json!([{"player": "W", "moves": moves, "untilDepth": 1}]);
    let (free, wide) =
        (answer(json!({})), answer(json!({"overrideSettings": {"wideRootNoise": 2}})));
    assert!(moves(&wide).len() > moves(&free).len());
    assert_eq!(moves(&answer(json!({"allowMoves": clause(json!(["A1"]))}))), ["A1"]);
    assert!(
        !moves(&answer(json!({"avoidMoves": clause(json!(moves(&free)))})))
            .contains(&moves(&free)[0])
    );

    let empty = answer(json!({"moves": [], "boardXSize": 19, "boardYSize": 19}));
    assert!(
        ["D4", "Q4", "D16", "Q16"].iter().all(|corner| moves(&empty).contains(corner)),
        "{empty}"
    );
    let mirrored = answer(json!({"moves": [["B", "G4"], ["W", "C6"], ["B", "E3"]]}));
    assert_eq!(mirrored["rootInfo"]["symHash"], free["rootInfo"]["symHash"]);
    assert_ne!(mirrored["rootInfo"]["thisHash"], free["rootInfo"]["thisHash"]);
}

#[test]
fn a_bad_query_gets_its_id_and_field_and_the_others_go_on() {
    let bad = [
        ("moves", json!([["B", "C4"], ["W", "C4"]]), "Illegal move 1"),
        ("moves", json!([["B", "K4"]]), "Could not parse"),
        ("moves", Value::Null, "Must be"),
        ("rules", json!("chess"), "Must be"),
        ("rules", json!({"ko": "ALWAYS"}), "ko is one of"),
        ("komi", json!(1e9), "-400 to 400"),
        ("boardXSize", json!(25), "2 to 19"),
        ("boardYSize", json!(1), "2 to 19"),
        ("analyzeTurns", json!([4]), "0 to 3"),
        ("priorities", json!([1, 2]), "for each"),
        ("maxVisits", json!(0), "positive"),
        ("initialStones", json!([["B", "pass"]]), "not passes"),
        ("avoidMoves", json!([{"player": "B"}]), "untilDepth"),
        ("overrideSettings", json!({"maxTime": "soon"}), "maxTime must be"),
        ("action", json!("dance"), "query_version"),
    ];
    let lines =
        bad.iter().map(|(field, value, _)| format!("{}\r\n", query(field, json!({*field: value}))));
    let long = format!("{}\n", "x".repeat(3 << 20));
    let input = format!(
        "\u{feff}{}\n[1]\n{{}}\nnot json\n{long}{}",
        lines.collect::<String>(),
        query("good", json!({}))
    );
    let found = replies("", input);
    for (reply, (field, _, cause)) in found.iter().zip(&bad) {
        assert!(reply["id"] == *field && reply["field"] == *field, "{reply}");
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
    let [general @ .., good] = &found[bad.len()..] else { panic!("{found:?}") };
    assert!(
        general.len() == 4
            && general.iter().all(|it| it["error"].is_string() && it["id"].is_null())
    );
    assert_eq!((&good["id"], &good["rootInfo"]["visits"]), (&json!("good"), &json!(30)));
}

#[test]
fn what_we_lack_gets_a_warning_and_an_answer() {
    let changes =
        json!({"rules": "stone_scoring", "colour": 1, "overrideSettings": {"antiMirror": true}});
    let found = replies("", query("a", changes).to_string());
    let warned: Value =
        found.iter().filter(|it| it["warning"].is_string()).map(|it| it["field"].clone()).collect();
    assert_eq!(warned, json!(["overrideSettings", "colour"]));
    assert_eq!(found[2]["rootInfo"]["visits"], 30);
}

#[test]
fn queries_run_by_priority_report_as_they_go_and_can_be_terminated() {
    let mut server = Gtp::start("analysis --threads 1 --memory 32");
    server.send(
        &query("long", json!({"maxVisits": ENDLESS, "reportDuringSearchEvery": 0.01})).to_string(),
    );
    assert_eq!(next(&mut server)["isDuringSearch"], true);
    for (id, changes) in [
        ("low", json!({"priority": -1})),
        ("gone", json!({"analyzeTurns": [0, 1], "priorities": [9, 1]})),
        ("high", json!({"priority": 5})),
        ("stop", json!({"action": "terminate", "terminateId": "gone", "turnNumbers": [0]})),
        ("stop", json!({"action": "terminate", "terminateId": "long"})),
    ] {
        server.send(&query(id, changes).to_string());
    }
    let finals =
        std::iter::repeat_with(|| next(&mut server)).filter(|it| it["isDuringSearch"] != true);
    let seen: Value = finals.take(7).map(|it| json!([it["id"], it["noResults"] == true])).collect();
    let expected = ["stop", "gone", "stop", "long", "high", "gone", "low"].into_iter().enumerate();
    assert_eq!(seen, expected.map(|(place, id)| json!([id, place == 1])).collect::<Value>());
}

#[test]
fn ten_thousand_waiting_positions_fit_in_a_small_memory_and_end_at_once() {
    let game: Vec<_> = (0..200).map(|turn| [["B", "W"][turn % 2], "pass"]).collect();
    let waiting = query("many", json!({"moves": game, "maxVisits": ENDLESS}));
    let input = format!("{waiting}\n").repeat(10_000) + r#"{"id":"all","action":"terminate_all"}"#;
    let found = replies("--memory 80 --threads 2", input);
    assert_eq!(found.len(), 10_001);
    assert!(found.iter().filter(|it| it["noResults"] == true).count() >= 9998);
    assert!(replies("-quit-without-waiting", waiting.to_string()).len() <= 1);
}

#[test]
fn it_starts_as_katago_does_and_logs_the_keys_that_it_has_no_use_for() {
    let folder = scratch("analysis-config");
    fs::write(folder.join("tiny.bin"), tiny_network::file(&tiny_network::KINDS[3])).unwrap();
    let config = "\u{feff}# Mine\r\nmaxVisits = 7 # few\r\nnnMaxBatchSize=96\r\nreportAnalysisWinratesAs = BLACK\r\n";
    fs::write(folder.join("a.cfg"), config).unwrap();
    let start = |changes| {
        kosumi(&format!("analysis -model tiny.bin -config a.cfg -override-config {changes}"))
    };
    let actions = ["query_version", "query_models", "clear_cache"]
        .map(|it| format!("{}\n", json!({"id": "x", "action": it})));
    let input = actions.concat() + &query("a", json!({"maxVisits": null})).to_string();
    let output = run(start("homeDataDir=/a,maxVisits=9").current_dir(&folder), input);
    let found: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!(found[0]["version"], "1.17.2");
    assert_eq!(found[1]["models"][0]["internalName"], "tiny");
    assert_eq!(found[2], json!({"id": "x", "action": "clear_cache"}));
    assert_eq!(found[3]["rootInfo"]["visits"], 9);
    assert_eq!(
        String::from_utf8(output.stderr).unwrap().matches("homeDataDir, nnMaxBatchSize").count(),
        1
    );

    let refused = run(start("maxTime=never").current_dir(&folder), "");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("maxTime must be"));
}

#[test]
fn the_raw_figures_come_with_any_search_even_of_a_finished_game() {
    let finished = json!({"moves": [["B", "E5"], ["W", "pass"], ["B", "pass"]], "maxVisits": 1});
    for flags in ["--evaluator network", "--evaluator playouts"] {
        let root = &replies(flags, query("a", finished.clone()).to_string())[0]["rootInfo"];
        assert!(root["rawWinrate"].is_f64() && root["utility"].is_f64(), "{flags}: {root}");
    }
}

#[test]
fn one_pass_in_the_opening_is_no_win_unless_a_pass_may_end_the_game() {
    let best = |settings: Value| {
        let reply = answer(json!({
            "moves": [["B", "Q16"], ["W", "D4"], ["B", "pass"]], "rules": "tromp-taylor",
            "boardXSize": 19, "boardYSize": 19, "overrideSettings": settings,
        }));
        moves(&reply)[0].to_owned()
    };
    assert_ne!(best(json!({})), "pass");
    assert_eq!(best(json!({"conservativePass": false})), "pass");
}

#[test]
fn the_order_of_the_moves_counts_only_if_it_is_asked_to() {
    let policies = |settings: Value| {
        [["C4", "E3"], ["E3", "C4"]].map(|[first, last]| {
            let moves = json!([["B", first], ["W", "G6"], ["B", last]]);
            let changes =
                json!({"moves": moves, "includePolicy": true, "overrideSettings": settings});
            answer(changes)["policy"].clone()
        })
    };
    let ([one, other], [third, fourth]) =
        (policies(json!({})), policies(json!({"ignorePreRootHistory": false})));
    assert!(one == other && third != fourth);
}

#[test]
fn a_profile_adds_a_human_policy_that_is_sharper_at_a_higher_rank() {
    let sharpness = |profile: &str| {
        let settings = json!({"humanSLProfile": profile, "ignorePreRootHistory": false});
        let reply =
            answer(json!({"boardYSize": 13, "includePolicy": true, "overrideSettings": settings}));
        let (human, own) = (numbers(&reply["humanPolicy"]), numbers(&reply["policy"]));
        assert!(
            human.len() == 9 * 13 + 1
                && human.iter().zip(own).all(|(a, b)| (*a < 0.0) == (b < 0.0))
        );
        assert!((human.iter().map(|share| share.max(0.0)).sum::<f64>() - 1.0).abs() < 1e-4);
        let prior = reply["moveInfos"][0]["humanPrior"].as_f64().unwrap();
        assert!(human.contains(&prior) && reply["rootInfo"]["humanWinrate"].is_f64());
        human.iter().map(|share| share.max(0.0).powi(2)).sum::<f64>()
    };
    let [weak, middling, top] = ["rank_20k", "preaz_8k", "proyear_1950"].map(sharpness);
    assert!(weak < middling && middling < top, "{weak} {middling} {top}");
    assert_eq!(sharpness("rank_9d_20k"), weak, "White is to move");
    assert!(answer(json!({"includePolicy": true}))["humanPolicy"].is_null());
}

#[test]
fn ogatak_gets_an_early_report_and_may_ask_again_as_soon_as_it_is_echoed() {
    let mut server = Gtp::start("analysis -quit-without-waiting --memory 32");
    for id in ["a", "b", "c"] {
        let changes = json!({
            "rules": "GOE", "maxVisits": ENDLESS, "reportDuringSearchEvery": 100_000,
            "firstReportDuringSearchAfter": 0.01, "overrideSettings": {"wideRootNoise": 0.04},
        });
        server.send(&query(id, changes).to_string());
        let first = std::iter::repeat_with(|| next(&mut server)).find(|it| it["id"] == id).unwrap();
        assert_eq!(first["isDuringSearch"], true, "{first}");
        server.send(&json!({"id": "stop", "action": "terminate", "terminateId": id}).to_string());
        while next(&mut server)["id"] != "stop" {}
    }
}
