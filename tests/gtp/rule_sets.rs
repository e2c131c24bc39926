use crate::common::Gtp;

#[test]
fn a_position_may_come_back_after_three_moves_only_under_simple_ko() {
    let cases = [
        ("simple", "1"),
        ("chinese", "1"),
        ("japanese", "1"),
        ("chinese-kgs", "0"),
        ("tromp-taylor", "0"),
    ];
    for (rules, legal) in cases {
        let mut gtp = Gtp::start(&format!("--rules {rules}"));
        gtp.set_up(
            "5 . O . O .
             4 X X O . .
             3 . . . . .
             2 . . . . .
             1 . . . . .",
        );
        // White gives two stones away and takes one back.
        gtp.script("play w A5;play b C5");
        assert_eq!(gtp.ok("captures b"), "2");
        assert_eq!(gtp.ok("is_legal w B5"), legal, "{rules}");
    }
}

#[test]
fn a_change_of_rules_keeps_the_position_and_outlives_it() {
    let mut gtp = Gtp::start("");
    let suicide = "gogui-play_sequence b A1 w A2 w B2 w C1";
    assert_eq!(gtp.script(suicide).ok("is_legal b B1"), "0");
    assert_eq!(gtp.script("kgs-rules new_zealand").ok("is_legal b B1"), "1");
    gtp.script("boardsize 5;clear_board").script(suicide).script("play b B1");
    assert_eq!(gtp.ok("captures w"), "2");
}

#[test]
fn each_rule_set_pays_white_its_own_bonus_for_a_handicap() {
    for (rules, score) in [("simple", "B+25"), ("chinese", "B+22"), ("aga", "B+23"), ("nz", "B+25")]
    {
        let mut gtp = Gtp::start(&format!("--rules {rules}"));
        gtp.script("boardsize 5;komi 0;set_free_handicap B2 C3 D4");
        assert_eq!(gtp.ok("kosumi-count"), score, "{rules}");
        gtp.script("clear_board;play b B2;play b C3;play b D4");
        assert_eq!(gtp.ok("kosumi-count"), score, "{rules}, as moves");
        gtp.script("clear_board;gogui-setup b B2 b C3 b D4");
        assert_eq!(gtp.ok("kosumi-count"), "B+25", "{rules}, as a setup");
    }
}

#[test]
fn the_json_of_every_rule_set_reads_back() {
    let mut gtp = Gtp::start("");
    for name in
        ["simple", "chinese", "chinese-kgs", "japanese", "tromp-taylor", "aga", "new-zealand"]
    {
        let json = gtp.script(&format!("kata-set-rules {name}")).ok("kata-get-rules");
        gtp.script("kata-set-rules {\"ko\": \"POSITIONAL\", \"scoring\": \"TERRITORY\"}");
        assert!(gtp.ok("showboard").contains("Rules: custom,"));
        gtp.ok(&format!("kata-set-rules {json}"));
        assert!(gtp.ok("showboard").contains(&format!("Rules: {name},")), "{json}");
    }
}

#[test]
fn chinese_on_kgs_has_positional_superko() {
    assert_eq!(
        Gtp::start("").script("kgs-rules chinese").ok("kata-get-rules"),
        r#"{"friendlyPassOk":true,"hasButton":false,"ko":"POSITIONAL","scoring":"AREA","suicide":false,"tax":"NONE","whiteHandicapBonus":"N"}"#
    );
}

#[test]
fn rules_that_cannot_be_played_are_refused_whole() {
    let mut gtp = Gtp::start("");
    let before = gtp.ok("kata-get-rules");
    for (rules, named) in [
        ("chess", "the rule sets are"),
        (r#"{"ko":"POSITIONAL""#, "bad JSON"),
        (r#"{"ko":"POSITIONAL","suicide":1}"#, "suicide is true or false"),
        (r#"{"ko":"SPIGHT"}"#, "ko is one of"),
        (r#"{"suicide":true,"tax":"SOME"}"#, "tax is"),
        (r#"{"hasButton":true,"scoring":"TERRITORY"}"#, "button"),
        (r#"{"a\n\nb":1}"#, "no field"),
    ] {
        assert!(gtp.refusal(&format!("kata-set-rules {rules}")).contains(named), "{rules}");
        assert_eq!(gtp.ok("kata-get-rules"), before);
    }
}

#[test]
fn a_lenient_engine_takes_a_servers_word_and_keeps_to_the_rules_itself() {
    const KO: &str = "boardsize 9;gogui-play_sequence b B1 w C1 b A2 w D2 b B3 w C3 b C2 w B2";
    const SUICIDE: &str = "boardsize 9;gogui-play_sequence b A1 w A2 b J9 w B2 b J8 w C1";
    let (mut strict, mut lenient) =
        (Gtp::start("--rules chinese-ogs"), Gtp::start("--rules chinese-ogs --lenient"));
    for (before, mv) in [(KO, "b C2"), (SUICIDE, "b B1")] {
        assert_eq!(strict.script(before).refusal(&format!("play {mv}")), "illegal move");
        assert_eq!(lenient.script(before).ok(&format!("is_legal {mv}")), "0");
        let board = lenient.ok("showboard");
        let reply = lenient.ok(&format!("lz-genmove_analyze b allow {mv} 1"));
        assert!(reply.ends_with("play pass"), "{reply}");
        assert_ne!(lenient.script(&format!("undo;play {mv}")).ok("showboard"), board);
        assert_eq!(lenient.script("undo").ok("showboard"), board);
        assert_eq!(lenient.refusal("play b A2"), "illegal move");
    }
}

#[test]
fn any_finite_komi_is_taken() {
    let mut gtp = Gtp::start("--seed 1 --playouts 50 --level max --resign 0");
    let count = gtp.script("komi 1e39;genmove b").ok("kosumi-count");
    assert_eq!(count.strip_prefix("W+").unwrap().parse(), Ok(1e39));
    assert!(gtp.refusal("komi 1e999").contains("finite"));
}
