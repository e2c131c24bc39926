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
