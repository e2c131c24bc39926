use encoding_rs::{BIG5, EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::error::{MAX_ITEMS, MAX_NESTING};
use super::*;
use crate::board::Color::{Black, White};
use crate::board::{Move, Size};
use crate::rules::diagram::{at, points};
use crate::rules::{Rules, fixed_handicap};

fn load_bytes(bytes: impl AsRef<[u8]>, before_move: Option<usize>) -> Result<Loaded, Error> {
    MainLine::new(&Collection::parse(bytes.as_ref())?, Terms::default())?.replay(before_move)
}

fn game(text: impl AsRef<[u8]>) -> Game {
    load_bytes(text, None).unwrap().game
}

fn refusal(text: &str) -> String {
    load_bytes(text, None).unwrap_err().to_string()
}

fn parsed(text: &str) -> Collection {
    Collection::parse(text.as_bytes()).unwrap()
}

#[test]
fn every_dialect_gives_the_same_game() {
    let plain = game("(;SZ[9]KM[7];B[bc];W[ef];B[])");
    assert_eq!(plain.position().stones(Black), points("B7"));
    assert_eq!(plain.position().stones(White), points("E4"));
    for text in [
        "(;SZ[9:9]KM[7.00];B[bc];W[ef];B[tt])",
        "(;SZ[9]KM[7](;B[bc](;W[ef](;B[]))))",
        "(;SZ[9]KM[7];B[bc](;W[ef];B[])(;W[aa]))(;SZ[5];B[aa])",
        "(;GaMe[1]SiZe[9]KoMi[7];Black[bc];White[ef];Black[])",
        "(;sz[9]km[7];b[BC];w[EF];b[pass])",
        "(;KM[]KM[7]KM[5];B[bc]SZ[9];W[ef];B[])",
        "(;B[bc]SZ[9]KM[7];W[ef];;B[])",
        "(SZ[9]KM[7];B[bc];W[ef];B[])",
        "\u{feff}( ;\r\nSZ [ 9 ]\tKM[7]\r\n; B[bc]\r\n;W[ef];B[ ]\r\n)\r\n\u{1a}",
        "Subject: game (two) (;-)\n\n(;SZ[9]KM[7];B[bc];W[ef];B[])\n-- \nbye",
        "(;PB[a[5k]]SZ[9]KM[7];B[bc]C[a [5k]: hi (see [1]) x[2]; b];W[ef]C[:-]];B[])",
        "(;PB[a[5k][club]]SZ[9]KM[7];B[bc]C[:-[];W[ef]C[\\];B[aa\\] \\\\];B[])",
        "(;SZ[9]KM[7]KGS_ID2[x];B[bc];W[ef]AB[bc]AW[];B[])",
    ] {
        assert_eq!(load_bytes(text, None).map(|it| it.game).ok(), Some(plain.clone()), "{text}");
    }
}

#[test]
fn text_survives_every_encoding_with_or_without_its_name() {
    let samples = [
        (SHIFT_JIS, "これは黒の手です、代表"),
        (ISO_2022_JP, "これは黒の手です、維持"),
        (GBK, "这是黑棋的一步好棋，白棋没有办法"),
        (BIG5, "這是黑棋的一步好棋，非常成功"),
        (EUC_KR, "흑의 좋은 수입니다"),
        (WINDOWS_1251, "Это хороший ход чёрных"),
        (WINDOWS_1252, "Un très bon coup, bien joué"),
        (UTF_8, "黒 très 흑"),
    ];
    for (encoding, comment) in samples {
        for name in [format!("CA[{}]", encoding.name()), "CA[UTF-8]".into(), String::new()] {
            let text = format!("(;{name}SZ[9]C[{comment}];B[aa];W[bb])");
            let bytes = encoding.encode(&text).0;
            let record = Collection::parse(&bytes).unwrap();
            assert_eq!(record[Collection::ROOT].text("C").unwrap(), comment, "{text}");
            assert_eq!(game(&bytes).turns().len(), 2, "{text}");
        }
    }
    let text = "\u{feff}(;SZ[9]C[黒];B[aa])";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
        assert_eq!(Collection::parse(&bytes).unwrap(), parsed(text));
    }
}

#[test]
fn half_a_character_that_looks_like_a_backslash_swallows_no_move() {
    for name in ["", "CA[ISO-8859-1]"] {
        for (encoding, comment) in [(SHIFT_JIS, "表"), (BIG5, "功")] {
            let text = format!("(;{name}SZ[9];B[aa]C[{comment}];W[bb];B[cc])");
            assert_eq!(game(encoding.encode(&text).0).turns().len(), 3, "{text}");
        }
    }
}

#[test]
fn komi_is_read_as_servers_mean_it() {
    for (properties, komi) in [
        ("KM[6,5]", 6.5),
        ("KM[750]", 7.5),
        ("KM[550]", 5.5),
        ("KM[375]", 7.5),
        ("KM[3.75]", 7.5),
        ("KM[325]", 6.5),
        ("KM[50]AP[a]AP[foxwq]", 0.5),
        ("KM[350]AP[foxwq]", 7.0),
        ("KM[50]", 50.0),
        ("KM[-3]", -3.0),
        ("KM[0]", 0.0),
        ("KM[5.5 points]", 5.5),
        ("KM[]", 6.5),
    ] {
        assert_eq!(game(format!("(;{properties})")).komi(), komi, "{properties}");
    }
}

#[test]
fn chosen_rules_outrank_the_record() {
    let rules = |text, chosen_rules| {
        let terms = Terms { chosen_rules, ..Terms::default() };
        MainLine::new(&parsed(text), terms).unwrap().start.rules()
    };
    assert_eq!(rules("(;RU[Japanese])", Some(Rules::AGA)), Rules::AGA);
    assert_eq!(rules("(;RU[Japanese])", None), Rules::JAPANESE);
    assert_eq!(rules("(;RU[Tromp/Taylor])", None), Rules::TROMP_TAYLOR);
    assert_eq!(rules("(;RU[club])", None), Rules::CHINESE);
}

#[test]
fn setup_stones_come_as_lists_and_rectangles_at_any_time() {
    let loaded = load_bytes("(;SZ[5]AB[bb:aa]AB[ee]AW[cc];W[dd];AE[aa]AW[ee]PL[2])", None).unwrap();
    assert_eq!(loaded.game.position().stones(Black), points("A4 B4 B5"));
    assert_eq!(loaded.game.position().stones(White), points("C3 D2 E1"));
    assert_eq!((loaded.to_move, loaded.game.to_move()), (White, White));
}

#[test]
fn a_handicap_is_known_however_it_is_written() {
    for stones in ["AB[cg][gc]", ";AB[cg];AB[gc]", ";B[cg];B[gc]", ""] {
        let loaded = load_bytes(format!("(;SZ[9]HA[2]{stones})"), None).unwrap();
        assert_eq!(loaded.game.position().stones(Black), points("C3 G7"), "{stones}");
        assert_eq!((loaded.game.handicap(), loaded.to_move), (2, White), "{stones}");
    }
    assert_eq!(game("(;SZ[9]AB[cg][gc])").handicap(), 0);
}

#[test]
fn loading_stops_before_the_move_named_and_says_whose_it_is() {
    for (before_move, played, to_move) in
        [(1, 0, White), (2, 1, White), (3, 2, Black), (9, 3, White)]
    {
        let loaded = load_bytes("(;SZ[9];W[aa];W[bb];B[cc])", Some(before_move)).unwrap();
        assert_eq!((loaded.game.turns().len(), loaded.to_move), (played, to_move));
    }
}

#[test]
fn a_recorded_ko_violation_stands() {
    let game = game("(;SZ[4]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb])");
    assert_eq!((game.color_at(at("B3")), game.color_at(at("C3"))), (Some(White), None));
    assert_eq!((game.captures(Black), game.captures(White)), (1, 1));
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        ("", "not SGF"),
        ("just (some) words", "not SGF"),
        ("(;GM[3])", "another game"),
        ("(;SZ[9:21])", "SZ[9:21]"),
        ("(;SZ[25])", "SZ[25]"),
        ("(;KM[nan])", "KM[nan]"),
        ("(;KM[1e999])", "KM[1e999]"),
        ("(;SZ[9];B[ja])", "B[ja] is not a point on the 9x9 board"),
        ("(;SZ[9]AW[aa:zz])", "AW[aa:zz]"),
        ("(;SZ[9];B[aa];W[aa])", "move 2 is illegal: A9 is occupied"),
        ("(;SZ[9]\n;B[aa]C[hi] junk ;W[bb])", "line 2"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_file_cut_off_anywhere_says_so() {
    let text = "(;GM[1]SZ[9]C[a \\] b]\n;B[aa](;W[bb]LB[aa:1][bb:2])(;W[cc]))";
    for end in 2..text.len() {
        assert!(refusal(&text[..end]).contains("cut off"), "{}", &text[..end]);
    }
}

#[test]
fn printing_keeps_every_game_variation_and_property() {
    let text = "(;CA[UTF-8]XY[1][2]LB[aa:x\\:y]C[a\\]\n\nb]\n;B[aa]\n(;W[bb]\n;B[])\n(;W[cc]))\n(;CA[UTF-8])\n";
    assert_eq!(parsed(text).to_string(), text);
    assert_eq!(parsed("(;PB[a[1k]]CA[latin1])").to_string(), "(;PB[a[1k\\]]CA[UTF-8])\n");
    assert_eq!(parsed("(;a4C[]b_[])").to_string(), "(;A4C[]B_[]CA[UTF-8])\n");
}

#[test]
fn brackets_as_labels_stay_two_labels() {
    let record = parsed("(;LB[aa:[][bb:\\]])");
    assert_eq!(record[Collection::ROOT].values("LB").collect::<Vec<_>>(), ["aa:[", "bb:\\]"]);
}

#[test]
fn large_trees_load_and_print_and_the_limits_refuse() {
    let nested = |depth| format!("{}{}", "(;C[](;)".repeat(depth - 1), ")".repeat(depth - 1));
    let deep = parsed(&nested(MAX_NESTING));
    assert_eq!(parsed(&deep.to_string()), deep);
    assert!(refusal(&nested(MAX_NESTING + 1)).contains("nested"));
    assert_eq!(game(format!("(;{})", "(;B[aa];W[bb])".repeat(50_000))).turns().len(), 2);
    let passes = |moves| format!("(;{})", ";B[]".repeat(moves));
    assert_eq!(game(passes(Game::MAX_MOVES)).turns().len(), Game::MAX_MOVES);
    assert!(refusal(&passes(Game::MAX_MOVES + 1)).contains("limit of 10000 moves"));
    assert!(refusal(&format!("({})", ";".repeat(MAX_ITEMS + 1))).contains("nodes and values"));
    assert!(matches!(Collection::read_from(std::io::repeat(b' ')), Err(Error::TooLarge)));
}

#[test]
fn saved_games_load_back_the_same() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for rules in rule_names::every_rule_set() {
        let [width, height] = [(); 2].map(|()| random.random_range(2..=19));
        let size = Size::rectangle(width, height).unwrap();
        let komi = *[6.5, 0.0, -7.0, 3.75, 375.0, 0.1].choose(&mut random).unwrap();
        let mut played = Game::new(size, komi, rules);
        if let Ok(stones) = fixed_handicap(size, random.random_range(0..6)) {
            played.place_handicap(&stones).unwrap();
        }
        let moves: Vec<Move> = size.points().map(Move::Place).chain([Move::Pass]).collect();
        for _ in 0..random.random_range(0..200) {
            let color = if random.random_bool(0.8) { played.to_move() } else { !played.to_move() };
            played.play(color, *moves.choose(&mut random).unwrap()).ok();
        }
        assert_eq!(game(write(&played, &Details::default())), played);
    }
}

#[test]
fn any_text_stays_text() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let pieces = ["[", "]", "\\", ";B[aa]", "(", ")", " ", "\n", "é", "C", ":"];
    for _ in 0..2000 {
        let text: String = (0..6).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let [black, white, result, comment] = [0; 4].map(|_| Some(text.clone()));
        let saved = write(&Game::default(), &Details { black, white, result, comment });
        for name in ["PB", "PW", "RE", "C"] {
            assert_eq!(parsed(&saved)[Collection::ROOT].text(name).as_ref(), Some(&text));
        }
        assert_eq!(game(&saved), Game::default());
    }
}

#[test]
fn whatever_is_read_from_a_damaged_file_prints_and_reads_back() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut readable = 0;
    for _ in 0..5000 {
        let mut bytes = b"(;SZ[9]HA[2]AB[aa:bb]C[x];W[cc](;B[dd]C[a\\]b])(;B[ee]))".to_vec();
        for _ in 0..random.random_range(1..4) {
            let place = random.random_range(0..bytes.len());
            bytes[place] = *b"()[];\\: Ba9\0\x95\xff".choose(&mut random).unwrap();
        }
        let Ok(record) = Collection::parse(&bytes) else { continue };
        let printed = record.to_string();
        assert_eq!(parsed(&printed).to_string(), printed);
        readable += usize::from(load_bytes(&bytes, None).is_ok());
    }
    assert!(readable > 100);
}

#[test]
fn rules_are_saved_by_a_name_that_others_know_and_come_back_exactly() {
    for rules in rule_names::every_rule_set() {
        let text = Game::new(Size::NINE, 6.5, rules).to_sgf();
        let name = Record::from(&parsed(&text)).game_info("RU").unwrap();
        assert!(["Chinese", "Japanese", "AGA", "NZ"].contains(&name.as_str()), "{text}");
        assert_eq!(name == "Japanese", rules.counting == crate::rules::Counting::Territory);
        assert_eq!(game(&text).rules(), rules);
    }
    let edited = Game::default().to_sgf().replace("RU[Chinese]", "RU[Japanese]");
    assert_eq!(game(&edited).rules(), Rules::JAPANESE);
}

#[test]
fn the_names_of_other_programs_and_of_earlier_releases_are_read() {
    let ing = Rules { handicap_bonus: crate::rules::HandicapBonus::N, ..Rules::NEW_ZEALAND };
    let superko = Rules { ko: crate::rules::KoRule::Positional, ..Rules::JAPANESE };
    for (name, rules) in [
        ("GOE", ing),
        ("Ing", ing),
        ("zh", Rules::CHINESE),
        ("jp", Rules::JAPANESE),
        ("koPOSITIONALscoreTERRITORYtaxSEKIsui0", superko),
        ("simple", Rules::SIMPLE),
        ("chinese-kgs", Rules::CHINESE_KGS),
        ("Tromp-Taylor", Rules::TROMP_TAYLOR),
        ("ko=positional counting=territory suicide=no handicap=0 dead=removed", superko),
    ] {
        assert_eq!(Record::from(&parsed(&format!("(;RU[{name}])"))).rules(), Some(rules), "{name}");
    }
}

#[test]
fn a_name_cut_off_in_the_middle_of_a_character_swallows_no_move() {
    for (encoding, name) in [(GBK, "这是黑棋"), (SHIFT_JIS, "黒の手です"), (UTF_8, "这是黑棋")]
    {
        let (start, bytes) =
            (format!("(;CA[{}]SZ[9]PB[", encoding.name()), encoding.encode(name).0);
        let cut = [start.as_bytes(), &bytes[..bytes.len() - 1], b"];B[aa];W[bb])"].concat();
        assert_eq!(game(&cut).turns().len(), 2, "{}", encoding.name());
        let read = Collection::parse(&cut).unwrap()[Collection::ROOT].text("PB").unwrap();
        assert!(read.chars().take(3).eq(name.chars().take(3)), "{read}");
    }
    // The last of these ends in the byte of a bracket.
    let whole = SHIFT_JIS.encode("(;CA[Shift_JIS]C[(好評)(好評];B[aa])").0;
    assert_eq!(
        Collection::parse(&whole).unwrap()[Collection::ROOT].text("C").unwrap(),
        "(好評)(好評"
    );
}

fn line(text: &str) -> MainLine {
    MainLine::new(&parsed(text), Terms::default()).unwrap()
}

#[test]
fn handicap_stones_written_as_moves_are_part_of_the_start() {
    let twelve: String = ('a'..='l').map(|column| format!(";B[{column}c]")).collect();
    for (nodes, handicap, first_number) in [
        (";B[dp];B[pd];B[dd]", 3, 4),
        ("HA[3];B[dp];W[];B[pd];W[tt];B[dd]", 3, 6),
        ("HA[2];B[dp];W[];B[pd];W[]", 2, 5),
        ("HA[3]AB[dp][pd];B[dd]", 3, 2),
        ("HA[2];B[dp][pd]", 2, 1),
        (&twelve, 12, 13),
    ] {
        let line = line(&format!("(;{nodes};W[qq];B[oq])"));
        assert_eq!((line.start.handicap(), line.start.komi()), (handicap, 0.5), "{nodes}");
        assert_eq!(
            line.moves().map(|it| it.number).collect::<Vec<_>>(),
            [first_number, first_number + 1]
        );
        assert_eq!(line.replay(None).unwrap().game.compensation(), handicap as f64 + 0.5);
    }
    let half_placed = load_bytes("(;B[dp];B[pd];B[dd];W[qq])", Some(3)).unwrap();
    assert_eq!((half_placed.game.turns().len(), half_placed.to_move), (2, Black));
}

#[test]
fn terms_that_a_record_lacks_are_assumed_and_said_to_be() {
    for (properties, komi, is_assumed) in [
        ("HA[2]AB[dp][pd]", 0.5, true),
        ("AB[dp][pd];W[dd]", 0.5, true),
        ("HA[1]", 0.5, true),
        ("HA[0]", 6.5, true),
        ("KM[0]HA[0]AP[foxwq]RU[Chinese]", 7.5, true),
        ("KM[0]HA[0]AP[foxwq]RU[Japanese]", 6.5, true),
        ("KM[0]HA[1]AP[foxwq]RU[Chinese]", 0.0, false),
        ("KM[0]HA[2]AB[dp][pd]AP[foxwq]", 0.0, false),
        ("KM[0]HA[0]", 0.0, false),
    ] {
        let line = line(&format!("(;{properties})"));
        assert_eq!(
            (line.start.komi(), line.assumed.komi),
            (komi, is_assumed.then_some(komi)),
            "{properties}"
        );
    }
    assert_eq!(line("(;SZ[9]KM[7])").assumed.rules, Some(Rules::SIMPLE));
    assert!(
        line("(;SZ[10])")
            .assumed
            .notice()
            .unwrap()
            .ends_with("assumed: chinese rules and komi 6.5.")
    );
    assert_eq!(line("(;KM[7]RU[AGA])").assumed.notice(), None);
}

#[test]
fn a_game_forked_on_ogs_starts_from_setup_stones() {
    for (black, stones) in [("[cc][cd]", "C7 C6"), ("[cc]", "C7")] {
        let line = line(&format!("(;SZ[9];B{black}\nAW[dc][dd];W[ff];B[gf])"));
        assert_eq!(line.start.position().stones(Black), points(stones));
        assert_eq!(
            (line.start.handicap(), line.start.to_move(), line.moves().count()),
            (0, White, 2)
        );
    }
}

#[test]
fn any_line_of_any_game_is_a_record() {
    let file = parsed("(;SZ[9];B[aa])(;SZ[5](;AB[aa];W[bb])(;AB[cc];W[dd]))");
    let second_variation = file[file.roots()[1]].children()[1];
    let line = MainLine::new(file.record_through(second_variation), Terms::default()).unwrap();
    let game = line.replay(None).unwrap().game;
    assert_eq!((game.size().side(), game.position().occupied()), (5, points("C3 D2")));
    assert_eq!(file.records().len(), 2);
}

#[test]
fn a_rectangle_is_written_and_read_back() {
    let mut played = Game::new(Size::rectangle(13, 7).unwrap(), 0.5, Rules::CHINESE);
    played.place_handicap(&fixed_handicap(played.size(), 4).unwrap()).unwrap();
    assert_eq!(played.position().occupied(), points("D3 K3 D5 K5"));
    played.play(White, at("N1").into()).unwrap();
    let text = played.to_sgf();
    assert!(text.contains("SZ[13:7]") && text.contains("W[mg]"), "{text}");
    let read = |text: &str| MainLine::new(&parsed(text), Terms::default());
    assert_eq!(read(&text).unwrap().replay(None).unwrap().game, played);
    assert!(read("(;SZ[13:7];B[ah])").unwrap_err().to_string().contains("13x7 board"));
}

/// The file after loading it and these edits, on one line and without the terms.
fn saved_after(text: &str, before_move: Option<usize>, edits: &str) -> String {
    let file = parsed(&text.replacen("(;", "(;CA[UTF-8]SZ[9]KM[7]RU[AGA]", 1));
    let (original, Loaded { mut game, .. }) =
        Original::load(file, Terms::default(), before_move).unwrap();
    for edit in edits.split_whitespace() {
        match edit {
            "undo" => drop(game.undo()),
            "komi" => game.set_komi(0.0),
            "clear" => game.set_up(game.position().without(points("A9")), White),
            mv => game.play(game.to_move(), mv.parse().unwrap()).unwrap(),
        }
    }
    let saved = original.write(&game, &Details::default());
    let read = self::game(&saved);
    assert_eq!(
        (read.position(), read.komi(), read.handicap()),
        (game.position(), game.komi(), game.handicap()),
        "{saved}"
    );
    ["\n", "CA[UTF-8]", "SZ[9]", "KM[7]", "RU[AGA]"]
        .iter()
        .fold(saved, |text, it| text.replace(it, ""))
}

#[test]
fn a_loaded_file_is_saved_whole_with_the_game_as_its_main_line() {
    let notes = "(;RE[B+R];B[aa]C[x](;W[bb])(;C[y];W[cc];B[dd]))(;B[ee])";
    let ended = |moves| format!("(;;B[aa]C[x]{moves})(;B[ee])");
    for (before_move, edits, expected) in [
        (None, "", notes.to_owned()),
        (None, "undo B8", notes.to_owned()),
        (None, "E5", ended("(;W[bb]C[Result: B+R];B[ee])(;C[y];W[cc];B[dd])")),
        (None, "undo C7 D6", ended("(;C[y];W[cc];B[dd])(;W[bb]C[Result: B+R])")),
        (Some(2), "E5", ended("(;W[ee])(;W[bb]C[Result: B+R])(;C[y];W[cc];B[dd])")),
        (Some(2), "", ended("(;)(;W[bb]C[Result: B+R])(;C[y];W[cc];B[dd])")),
        (None, "clear E5", ended("(;W[bb]C[Result: B+R];AE[aa];W[ee])(;C[y];W[cc];B[dd])")),
    ] {
        assert_eq!(saved_after(notes, before_move, edits), expected, "{before_move:?} {edits}");
    }
    assert_eq!(saved_after("Dear Bo, (;;B[aa])", None, "B8"), "(;;B[aa];W[bb])Dear Bo,");
    assert_eq!(
        saved_after("(;HA[2];B[aa];W[];B[bb])", None, "C7"),
        "(;HA[2];B[aa];W[];B[bb];W[cc])"
    );
    assert!(
        saved_after("(;HA[2];B[aa];B[bb])", None, "undo undo pass C7").contains("(;B[aa];B[bb])")
    );
    assert!(saved_after("(;B[aa]C[x])", None, "undo B8").ends_with(";B[bb])(;B[aa]C[x])"));
    assert!(
        saved_after("(;AP[foxwq];B[aa])", None, "komi")
            .contains("GC[The record first had KM[7\\].]")
    );
}
