pub mod common;

use serde_json::Value;

#[test]
fn bench_prints_its_figures_and_a_signature_that_repeats() {
    let json: Value = serde_json::from_str(&common::transcript("bench --json", "")).unwrap();
    let figure = |name: &str| json[name].as_f64().unwrap();
    assert!((109.0..114.0).contains(&figure("moves_per_playout")));
    assert!((0.40..0.48).contains(&figure("black_win_rate")));
    assert!(figure("light_playouts_per_second") > 0.0);
    assert!(figure("search_playouts_per_second") > 0.0);
    assert!(figure("network_evaluations_per_second") > 0.0);
    assert!(figure("network_visits_per_second") > 0.0);

    let text = common::transcript("bench", "");
    for name in ["signature", "network_signature"] {
        let signature = json[name].as_str().unwrap();
        assert!(text.lines().any(|line| line.split_whitespace().eq([name, signature])));
    }
}

#[test]
fn unknown_vector_code_is_named_in_a_warning_and_changes_no_move() {
    for (evaluator, user) in [("playouts", "the playouts"), ("network", "the network")] {
        let flags = format!("--evaluator {evaluator} --playouts 20 --threads 1 --seed 1");
        let output = common::run(common::kosumi(&flags).env("KOSUMI_SIMD", "mmx"), "genmove b\n");
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(log.contains(&format!("{user} cannot use \"mmx\"")), "{log}");
        assert_eq!(output.stdout, common::transcript(&flags, "genmove b\n").as_bytes());
    }
}

#[test]
fn the_threads_speed_up_comes_with_that_of_separate_searches() {
    let output = common::transcript("bench --threads 2 --rounds 5 --json", "");
    let json: Value = serde_json::from_str(&output).unwrap();
    assert_eq!([&json["size"], &json["threads"], &json["rounds"]], [9, 2, 5]);
    assert!(json["one_thread_playouts_per_second"].as_u64().unwrap() > 0);
    let [shared, separate, share] =
        ["speed_up", "separate_speed_up", "share_of_separate"].map(|name| {
            let [low, mean, high] =
                ["low", "mean", "high"].map(|part| json[name][part].as_f64().unwrap());
            assert!(0.0 < low && low <= mean && mean <= high, "{json}");
            mean
        });
    assert!((shared / separate / share - 1.0).abs() < 0.01, "{json}");
}

#[test]
fn bad_thread_and_round_counts_are_refused_by_name() {
    for (flags, cause) in [
        ("--threads 0", "--threads"),
        ("--threads 257", "--threads"),
        ("--threads 2 --rounds 4", "--rounds"),
        ("--rounds 10", "--threads"),
    ] {
        let output = common::run(&mut common::kosumi(&format!("bench {flags}")), "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{flags}");
        assert!(String::from_utf8(output.stderr).unwrap().contains(cause), "{flags}");
    }
}

#[test]
fn a_network_file_is_compared_with_a_peer() {
    let folder = common::scratch("bench-network");
    std::fs::write(
        folder.join("tiny.bin"),
        common::tiny_network::file(&common::tiny_network::KINDS[5]),
    )
    .unwrap();
    let peer = format!("\"{}\" --evaluator network", env!("CARGO_BIN_EXE_kosumi"));
    let mut command =
        common::kosumi("bench --network tiny.bin --size 7 --positions 12 --json --peer");
    let output = common::run(command.arg(peer).current_dir(folder), "");
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    let figure = |name: &str| json[name].as_f64().unwrap();
    assert!(json["network"] == "tiny" && figure("share_of_peak") > 0.0, "{json}");
    let has_two_cores = std::thread::available_parallelism().unwrap().get() > 1;
    assert_eq!(json["split_speed_up"].as_f64().is_some_and(|it| it > 0.0), has_two_cores);
    let ratio = figure("network_visits_per_second") / figure("peer_visits_per_second");
    assert!((ratio / figure("visits_ratio") - 1.0).abs() < 0.02, "{json}");
    // The peer has another network.
    assert!(figure("same_top_move") < 0.5 && figure("mean_points_error") > 0.3, "{json}");
}
