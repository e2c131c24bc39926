//! A query: a game, the turns of it to analyse, and what to say about each.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::fields::{Complaint, Fields, must_be};
use super::settings;
use crate::gtp::parameters::Refusal;
use kosumi::board::{Bitboard, Color, Move, Point, Size};
use kosumi::engine::{Restriction, Settings};
use kosumi::rules::{Game, Position, Rules};

const MOST_RESTRICTIONS: usize = 1000;
const TURNS: &str = "an array of pairs such as [\"B\",\"C3\"]";

/// What a config file sets for all queries, and `overrideSettings` for one.
#[derive(Clone)]
pub struct Defaults {
    pub settings: Settings,
    /// Whose side the figures are from. `None` is the player to move.
    pub perspective: Option<Color>,
    /// The moves of a variation after its first.
    pub variation_length: usize,
}

impl Defaults {
    pub fn new(settings: Settings) -> Self {
        Self { settings, perspective: Some(Color::Black), variation_length: 15 }
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        match name {
            "reportAnalysisWinratesAs" if value.eq_ignore_ascii_case("SIDETOMOVE") => {
                self.perspective = None
            }
            "reportAnalysisWinratesAs" => {
                let color = value.parse().map_err(|_| Refusal::Value("BLACK, WHITE or SIDETOMOVE"));
                self.perspective = Some(color?);
            }
            "analysisPVLen" => {
                self.variation_length =
                    value.parse().map_err(|_| Refusal::Value("a whole number"))?;
            }
            _ => return settings::set(&mut self.settings, name, value),
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Includes {
    pub ownership: bool,
    pub ownership_deviation: bool,
    pub moves_ownership: bool,
    pub moves_ownership_deviation: bool,
    pub policy: bool,
    pub variation_visits: bool,
    pub no_result: bool,
}

/// A waiting query keeps its moves and not their positions, which take fifty times the memory.
pub struct Query {
    pub id: String,
    start: Game,
    moves: Vec<(Color, Move)>,
    pub choices: Defaults,
    pub restrictions: Vec<Restriction>,
    pub includes: Includes,
    pub report_every: Option<Duration>,
}

/// One position of a query.
#[derive(Clone, Copy)]
pub struct AskedTurn {
    pub number: usize,
    pub priority: i64,
}

impl Query {
    pub fn read(
        fields: &mut Fields,
        defaults: &Defaults,
    ) -> Result<(Self, Vec<AskedTurn>), Complaint> {
        let size = read_size(fields)?;
        let moves = read_turns("moves", &fields.required::<Vec<_>>("moves", TURNS)?, size)?;
        let start = read_start(fields, size, moves.first().map(|&(color, _)| color))?;
        let mut game = start.clone();
        for (number, &(color, mv)) in moves.iter().enumerate() {
            let illegal = |why| Complaint::new("moves", format!("Illegal move {number}: {why}"));
            game.play_as_recorded(color, mv).map_err(illegal)?;
        }
        let turns = read_turn_numbers(fields, moves.len())?;
        let seconds =
            |seconds: f64| Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds >= 0.001);
        let query = Self {
            id: fields.required("id", "a string")?,
            start,
            moves,
            choices: read_choices(fields, defaults)?,
            restrictions: read_restrictions(fields, size)?,
            includes: Includes {
                ownership: fields.flag("includeOwnership")?,
                ownership_deviation: fields.flag("includeOwnershipStdev")?,
                moves_ownership: fields.flag("includeMovesOwnership")?,
                moves_ownership_deviation: fields.flag("includeMovesOwnershipStdev")?,
                policy: fields.flag("includePolicy")?,
                variation_visits: fields.flag("includePVVisits")?,
                no_result: fields.flag("includeNoResultValue")?,
            },
            report_every: fields.checked(
                "reportDuringSearchEvery",
                "seconds from 0.001 up",
                seconds,
            )?,
        };
        Ok((query, turns))
    }

    pub fn game_at(&self, turn: usize) -> Game {
        let mut game = self.start.clone();
        for &(color, mv) in &self.moves[..turn] {
            game.play_as_recorded(color, mv).expect("each move was tried when the query was read");
        }
        game
    }

    pub fn bytes(&self) -> usize {
        let rule_bytes = |rule: &Restriction| size_of_val(rule) + size_of_val(&rule.moves[..]) + 16;
        size_of::<Self>()
            + self.id.len()
            + self.moves.capacity() * size_of::<(Color, Move)>()
            + self.restrictions.iter().map(rule_bytes).sum::<usize>()
    }
}

fn read_size(fields: &mut Fields) -> Result<Size, Complaint> {
    let mut length = |name| {
        let expected = "an integer from 2 to 19";
        fields.checked(name, expected, Size::new)?.ok_or_else(|| must_be(name, expected))
    };
    let (width, height) = (length("boardXSize")?.side(), length("boardYSize")?.side());
    Ok(Size::rectangle(width, height).expect("each is the side of a board"))
}

/// The rules, and the komi that comes with them.
fn read_rules(fields: &mut Fields) -> Result<(Rules, f64), Complaint> {
    let expected = "a name such as \"chinese\" or \"tromp-taylor\", or an object of rules";
    let text = as_text(&fields.required("rules", expected)?);
    let (mut rules, komi) = Rules::from_katago_text(&text)
        .map_err(|why| must_be("rules", &format!("{expected}: {why}")))?;
    if let Some(bonus) = fields.optional::<Value>("whiteHandicapBonus", "")? {
        rules = rules
            .with_katago_field("whiteHandicapBonus", &as_text(&bonus))
            .map_err(|why| Complaint::new("whiteHandicapBonus", why))?;
    }
    Ok((rules, komi))
}

/// The game before its first move.
fn read_start(
    fields: &mut Fields,
    size: Size,
    first_mover: Option<Color>,
) -> Result<Game, Complaint> {
    let (rules, usual_komi) = read_rules(fields)?;
    let in_range = |komi: f64| (komi.abs() <= Rules::MOST_KATAGO_KOMI).then_some(komi);
    let komi = fields.checked("komi", "a number from -400 to 400", in_range)?;
    let mut game = Game::new(size, komi.unwrap_or(usual_komi), rules);

    let stones = fields.optional::<Vec<_>>("initialStones", TURNS)?.unwrap_or_default();
    let mut position = Position::new(size);
    for (color, mv) in read_turns("initialStones", &stones, size)? {
        let stone = Bitboard::single(
            mv.point().ok_or_else(|| must_be("initialStones", "points, not passes"))?,
        );
        let [black, white] = Color::BOTH.map(|it| {
            if it == color { position.stones(it) | stone } else { position.stones(it) - stone }
        });
        position = Position::with_stones(size, black, white);
    }
    if !position.stones(Color::White).any() {
        // Anything else than a handicap is only a position.
        game.place_handicap(&position.occupied().points().collect::<Vec<_>>()).ok();
    }
    let named =
        fields.checked("initialPlayer", "\"B\" or \"W\"", |text: String| text.parse().ok())?;
    game.set_up(position, named.or(first_mover).unwrap_or(game.to_move()));
    Ok(game)
}

/// A point as GTP writes it, or as `(x,y)` from the top left.
fn read_move(field: &str, text: &str, size: Size) -> Result<Move, Complaint> {
    let by_numbers = || {
        let (x, y) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
        let (x, y): (usize, usize) = (x.trim().parse().ok()?, y.trim().parse().ok()?);
        (x < size.width() && y < size.height()).then(|| Point::new(x, size.height() - 1 - y).into())
    };
    let mv = text.trim().parse().ok().or_else(by_numbers);
    mv.filter(|mv: &Move| mv.point().is_none_or(|point| size.contains(point)))
        .ok_or_else(|| Complaint::new(field, format!("Could not parse board location: {text:.40}")))
}

fn read_turns(
    field: &str,
    pairs: &[(String, String)],
    size: Size,
) -> Result<Vec<(Color, Move)>, Complaint> {
    let mut turns = Vec::with_capacity(pairs.len());
    for (color, mv) in pairs {
        turns
            .push((color.parse().map_err(|_| must_be(field, TURNS))?, read_move(field, mv, size)?));
    }
    Ok(turns)
}

fn read_turn_numbers(fields: &mut Fields, last: usize) -> Result<Vec<AskedTurn>, Complaint> {
    let in_game =
        |numbers: Vec<usize>| numbers.iter().all(|number| *number <= last).then_some(numbers);
    let numbers = fields.checked(
        "analyzeTurns",
        &format!("an array of turn numbers from 0 to {last}"),
        in_game,
    )?;
    let numbers = numbers.unwrap_or_else(|| vec![last]);
    let priority = fields.optional("priority", "an integer")?.unwrap_or(0);
    let matching = |priorities: Vec<i64>| (priorities.len() == numbers.len()).then_some(priorities);
    let priorities = fields.checked(
        "priorities",
        "an array with an integer for each of analyzeTurns",
        matching,
    )?;
    let priorities = priorities.unwrap_or_else(|| vec![priority; numbers.len()]);
    let mut turns: Vec<_> = numbers
        .into_iter()
        .zip(priorities)
        .map(|(number, priority)| AskedTurn { number, priority })
        .collect();
    turns.sort_by_key(|turn| turn.number);
    turns.dedup_by_key(|turn| turn.number);
    Ok(turns)
}

fn read_choices(fields: &mut Fields, defaults: &Defaults) -> Result<Defaults, Complaint> {
    let mut choices = defaults.clone();
    let overrides: Option<Map<String, Value>> = fields.optional("overrideSettings", "an object")?;
    for (name, value) in overrides.iter().flatten() {
        match choices.set(name, &as_text(value)) {
            Err(Refusal::Lacking) => {
                fields.warn("overrideSettings", format!("{name:.80}: {}", Refusal::Lacking))
            }
            Err(refusal) => {
                return Err(Complaint::new("overrideSettings", format!("{name} {refusal}")));
            }
            Ok(()) => {}
        }
    }
    for name in ["maxVisits", "analysisPVLen"] {
        if let Some(count) = fields.optional::<u64>(name, "a positive integer")? {
            choices
                .set(name, &count.to_string())
                .map_err(|_| must_be(name, "a positive integer"))?;
        }
    }
    let in_range = |temperature: f32| (0.01..=100.0).contains(&temperature).then_some(temperature);
    let temperature =
        fields.checked("rootPolicyTemperature", "a number from 0.01 to 100", in_range)?;
    choices.settings.root_temperature *= temperature.unwrap_or(1.0);
    Ok(choices)
}

fn read_restrictions(fields: &mut Fields, size: Size) -> Result<Vec<Restriction>, Complaint> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Clause {
        player: String,
        moves: Vec<String>,
        until_depth: usize,
    }
    let expected =
        "an array of at most 1000 objects with a player, moves and a positive untilDepth";
    let mut restrictions = Vec::new();
    for (name, allow) in [("avoidMoves", false), ("allowMoves", true)] {
        let not_too_many =
            |clauses: Vec<Clause>| (clauses.len() <= MOST_RESTRICTIONS).then_some(clauses);
        for clause in fields.checked(name, expected, not_too_many)?.unwrap_or_default() {
            let color = clause.player.parse().ok().filter(|_| clause.until_depth > 0);
            let mut moves: Vec<_> = clause
                .moves
                .iter()
                .map(|text| read_move(name, text, size))
                .collect::<Result<_, _>>()?;
            moves.sort_by_key(|mv| mv.point());
            moves.dedup();
            moves.shrink_to_fit();
            let color = color.ok_or_else(|| must_be(name, expected))?;
            restrictions.push(Restriction { color, moves, allow, depth: clause.until_depth });
        }
    }
    Ok(restrictions)
}

/// A setting's value as a config file would have it.
fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
