//! What is sent. It keeps clear of the differences that docs/katago.md lists.

use kosumi::{Game, Move, Rules, Size};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, json};

use crate::common::point;

pub const RECORDS: [(&str, &str); 3] = [
    ("japanese.sgf", "(;GM[1]FF[4]SZ[7:5]KM[5.5]RU[Japanese];B[cc];W[eb])"),
    ("no-rules.sgf", "(;GM[1]FF[4]SZ[5:9]KM[0.5];B[cg];W[cc];B[bc])"),
    ("handicap.sgf", "(;GM[1]FF[4]SZ[7]KM[0.5]RU[AGA]HA[2]AB[cc][ee];W[ec])"),
];
const RULES: [&str; 19] = [
    "chinese",
    "chinese-ogs",
    "japanese",
    "korean",
    "tromp-taylor",
    "aga",
    "french",
    "aga-button",
    "new zealand",
    "GOE",
    "ing",
    "stone_scoring",
    "ancient-territory",
    "koSITUATIONALscoreAREAtaxSEKIsui1button1",
    r#"{"ko":"SIMPLE","scoring":"AREA","tax":"ALL"}"#,
    r#"{"scoring":"TERRITORY","suicide":false}"#,
    r#"{"hasButton":true,"whiteHandicapBonus":"N"}"#,
    r#"{"ko":"NEVER"}"#,
    "chess",
];
const SIZES: [(usize, usize); 6] = [(3, 3), (4, 3), (5, 5), (2, 6), (7, 5), (5, 9)];
const INCLUDES: [&str; 7] = [
    "includeOwnership",
    "includeOwnershipStdev",
    "includeMovesOwnership",
    "includeMovesOwnershipStdev",
    "includePolicy",
    "includePVVisits",
    "includeNoResultValue",
];
const EVERY_EXTRA: &str = "rootInfo true ownership true ownershipStdev true movesOwnership true \
    movesOwnershipStdev true pvVisits true pvEdgeVisits true noResultValue true";

#[derive(Clone, Copy)]
pub enum Protocol {
    Gtp,
    Json,
}

impl Protocol {
    pub fn command(self) -> &'static str {
        match self {
            Self::Gtp => "gtp",
            Self::Json => "analysis",
        }
    }
}

pub struct Session {
    pub protocol: Protocol,
    pub overrides: &'static str,
    pub lines: Vec<String>,
    /// Whether it is run again with the figures from each player's side.
    pub compares_sides: bool,
}

pub fn all() -> Vec<Session> {
    let random = &mut Random::seed_from_u64(1);
    let session =
        |protocol, overrides, lines| Session { protocol, overrides, lines, compares_sides: false };
    let (gtp, json) = (Protocol::Gtp, Protocol::Json);
    let terms = "get_komi;kata-get-rules;kata-raw-nn 0;komi 3;loadsgf no-rules.sgf;get_komi";
    let ending = "rules=tromp-taylor,conservativePass=false";
    vec![
        session(gtp, "defaultBoardSize=5", (0..16).flat_map(|_| game(random)).collect()),
        session(gtp, "defaultBoardSize=7", counts()),
        session(gtp, "defaultBoardSize=5", script(include_str!("commands.txt"))),
        session(gtp, "rules=japanese,defaultBoardXSize=4,defaultBoardYSize=6", script(terms)),
        session(gtp, "ignoreGTPAndForceKomi=-2.5,defaultBoardSize=3", script(terms)),
        session(
            gtp,
            "koRule=SIMPLE,scoringRule=AREA,multiStoneSuicideLegal=false,hasButton=true,defaultBoardSize=3",
            script(terms),
        ),
        Session { compares_sides: true, ..session(gtp, ending, gtp_views()) },
        session(json, "analysisPVLen=3", (0..24).map(|_| query(random).to_string()).collect()),
        session(json, "analysisPVLen=3", odd_requests()),
        Session { compares_sides: true, ..session(json, ending, json_views()) },
    ]
}

fn script(commands: &str) -> Vec<String> {
    commands.split([';', '\n']).filter(|it| !it.is_empty()).map(|it| it.trim().into()).collect()
}

fn random_point(random: &mut Random, (width, height): (usize, usize)) -> String {
    point(random.random_range(0..width), random.random_range(0..height))
}

/// Moves on a crowded board, so that there are captures, kos and suicides. Players alternate, and a
/// pass is never answered by another, since KataGo then forgets part of the game.
fn game(random: &mut Random) -> Vec<String> {
    let (size, rules) = (*SIZES.choose(random).unwrap(), RULES[..17].choose(random).unwrap());
    let mut lines = vec![
        format!("rectangular_boardsize {} {}", size.0, size.1),
        "clear_board".into(),
        format!("kata-set-rules {rules}"),
        format!("komi {}", f64::from(random.random_range(-8..16)) / 2.0),
    ];
    let rules = Rules::from_katago_text(rules).unwrap().0;
    let mut game = Game::new(Size::rectangle(size.0, size.1).unwrap(), 0.0, rules);
    for step in 1..=30 {
        let color = game.to_move();
        let may_pass = game.turns().iter().all(|turn| turn.mv != Move::Pass);
        let mv = match random.random_range(0..12) {
            0 => {
                game.undo();
                lines.push("undo".into());
                continue;
            }
            1 if may_pass && step > 8 => Move::Pass,
            _ => random_point(random, size).parse().unwrap(),
        };
        lines.push(format!("play {} {mv}", color.letter()));
        if game.play(color, mv).is_err() && game.clone().play_as_recorded(color, mv).is_ok() {
            lines.push("undo".into());
        }
        if step % 6 == 0 || mv == Move::Pass {
            lines.push(format!("kata-raw-nn {}", random.random_range(0..4)));
        }
    }
    lines
}

/// Finished games with a seki, a small group and a handicap, under each way to count an area.
fn counts() -> Vec<String> {
    let wall = |color: &str, column: char| -> String {
        (1..=7).map(|row| format!(" {color} {column}{row}")).collect()
    };
    let positions = [
        format!("set_position{}{}", wall("b", 'C'), wall("w", 'D')),
        format!(
            "set_position{}{}{}",
            wall("b", 'B'),
            wall("w", 'C'),
            wall("w", 'E') + &wall("b", 'F')
        ),
        format!("set_position{}{} w A2 w B1", wall("b", 'D'), wall("w", 'F')),
        "set_position b C3 b E5 b C5".into(),
    ];
    let mut lines = Vec::new();
    for (tax, has_button) in [("NONE", false), ("NONE", true), ("SEKI", false), ("ALL", true)] {
        let rules = json!({"tax": tax, "hasButton": has_button, "whiteHandicapBonus": "N-1"});
        for position in &positions {
            let passes = "play b pass;kata-raw-nn 0;play w pass;play b pass;final_score";
            lines.extend(script(&format!(
                "kata-set-rules {rules};{position};kata-raw-nn 0;{passes}"
            )));
        }
    }
    lines
}

fn gtp_views() -> Vec<String> {
    script(&format!(
        "boardsize 7 5;play b C3;kata-search_analyze w {EVERY_EXTRA};play w E2;\
         kata-search_analyze b {EVERY_EXTRA};lz-genmove_analyze w allow w F4 1;\
         play b pass;kata-search_analyze w allow w pass 1;\
         play w pass;play b B2;play w pass;kata-search_analyze b allow b pass 1"
    ))
}

fn plain_query(changes: Value) -> Value {
    let mut query = json!({
        "id": "q", "moves": [["B", "C3"]], "rules": "chinese", "boardXSize": 7, "boardYSize": 5,
    });
    let fields = query.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    query
}

fn json_views() -> Vec<String> {
    let mut open = plain_query(json!({}));
    INCLUDES.into_iter().for_each(|name| open[name] = json!(true));
    let ended = |rules: Value| {
        plain_query(json!({
            "rules": rules, "moves": [["B", "C3"], ["W", "E2"], ["B", "pass"]],
            "allowMoves": [{"player": "W", "moves": ["pass"], "untilDepth": 1}],
        }))
    };
    let with_komi = ended(json!({"scoring": "AREA", "komi": -3.5}));
    [open, ended(json!("tromp-taylor")), with_komi].map(|it| it.to_string()).into()
}

fn query(random: &mut Random) -> Value {
    let size = *SIZES[2..].choose(random).unwrap();
    let points = (0..size.0 * size.1).map(|index| point(index % size.0, index / size.0));
    let (count, split) = (random.random_range(4..12), 2 * random.random_range(0..3));
    let turn = |(turn, point): (usize, String)| json!([(["B", "W"][turn % 2]), point]);
    let mut placed: Vec<_> =
        points.choose_multiple(random, count).into_iter().enumerate().map(turn).collect();
    let moves = placed.split_off(split);
    let rules = RULES.choose(random).unwrap();
    let turns = (moves.len() > 1 && random.random_bool(0.2)).then_some([0, moves.len()]);
    let mut query = plain_query(json!({
        "boardXSize": size.0, "boardYSize": size.1, "initialStones": placed, "moves": moves,
        "rules": serde_json::from_str(rules).unwrap_or(json!(rules)), "analyzeTurns": turns,
        "initialPlayer": ([json!("B"), json!("w"), Value::Null].choose(random)),
    }));
    INCLUDES.into_iter().for_each(|name| query[name] = json!(random.random_bool(0.4)));
    query
}

fn odd_requests() -> Vec<String> {
    let clause = |player: &str| json!({"player": player, "moves": ["D4", "E2"], "untilDepth": 1});
    let changes = [
        json!({"id": 7}),
        json!({"moves": null}),
        json!({"moves": [["B", "H1"]]}),
        json!({"moves": [["B", "A6"]]}),
        json!({"moves": [["X", "A1"]]}),
        json!({"moves": [["B", "(6,4)"], ["W", "G1"]]}),
        json!({"initialStones": [["B", "pass"]]}),
        json!({"initialStones": [["W", "A1"], ["B", "A2"], ["B", "B1"]], "includePolicy": true}),
        json!({"initialStones": [["B", "A1"], ["B", "E2"]], "moves": []}),
        json!({"initialPlayer": "nobody"}),
        json!({"rules": null}),
        json!({"rules": {"hasButton": true, "scoring": "TERRITORY", "komi": 401}}),
        json!({"boardXSize": 29}),
        json!({"boardYSize": null}),
        json!({"komi": 401}),
        json!({"komi": "7"}),
        json!({"whiteHandicapBonus": "N+1"}),
        json!({"analyzeTurns": [2]}),
        json!({"priorities": [1]}),
        json!({"analyzeTurns": [0], "priorities": [1, 2]}),
        json!({"analyzeTurns": [0], "priorities": [1], "priority": 1}),
        json!({"maxVisits": 0}),
        json!({"analysisPVLen": 0}),
        json!({"rootPolicyTemperature": 0}),
        json!({"includePolicy": 1}),
        json!({"reportDuringSearchEvery": 0}),
        json!({"firstReportDuringSearchAfter": 0}),
        json!({"firstReportDuringSearchAfter": 0.05}),
        json!({"allowMoves": [clause("W"), clause("W")]}),
        json!({"allowMoves": [clause("W"), clause("B")]}),
        json!({"allowMoves": [clause("W")], "avoidMoves": [clause("B")]}),
        json!({"avoidMoves": [clause("W"), clause("W")]}),
        json!({"avoidMoves": [{"player": "W"}]}),
        json!({"overrideSettings": []}),
        json!({"overrideSettings": {"playoutDoublingAdvantage": 4}}),
        json!({"overrideSettings": {"playoutDoublingAdvantage": -2, "playoutDoublingAdvantagePla": "BLACK"}}),
        json!({"overrideSettings": {"ignorePreRootHistory": false, "maxPlayouts": 3}}),
        json!({"overrideSettings": {"humanSLProfile": "rank_0k"}}),
        json!({"overrideSettings": {"maxVists": 3}}),
        json!({"colour": "B"}),
    ];
    let others = [
        "[]",
        "no JSON",
        r#"{"id":"a","action":"query_version"}"#,
        r#"{"id":"a","action":"query_models"}"#,
        r#"{"id":"a","action":"clear_cache"}"#,
        r#"{"id":"a","action":"terminate"}"#,
        r#"{"id":"a","action":"terminate","terminateId":"b","turnNumbers":[1]}"#,
        r#"{"id":"a","action":"terminate_all","turnNumbers":1}"#,
    ];
    changes
        .map(|it| plain_query(it).to_string())
        .into_iter()
        .chain(others.map(Into::into))
        .collect()
}
