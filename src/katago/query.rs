//! A query: a game, the turns of it to analyse, and what to say about each.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::fields::{Complaint, Fields, must_be};
use super::game_fields::{read_game, read_move};
use super::settings;
use crate::gtp::parameters::{Choices, Refusal, as_text};
use kosumi::board::{Color, Move, Size};
use kosumi::engine::{Restriction, Settings};
use kosumi::rules::Game;

const MOST_RESTRICTIONS: usize = 1000;

/// What a config file sets for all queries, and `overrideSettings` for one.
#[derive(Clone)]
pub struct Defaults {
    pub settings: Settings,
    pub choices: Choices,
    pub warns_of_unused_fields: bool,
}

impl Defaults {
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        settings::set(&mut self.settings, &mut self.choices, name, value)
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
    pub settings: Settings,
    pub choices: Choices,
    pub restrictions: Vec<Restriction>,
    pub includes: Includes,
    pub first_report_after: Option<Duration>,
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
        let (start, moves) = read_game(fields)?;
        let size = start.size();
        let turns = read_turn_numbers(fields, moves.len())?;
        let Defaults { settings, choices, .. } = read_overrides(fields, defaults)?;
        let query = Self {
            id: fields.required("id", "a string")?,
            start,
            moves,
            settings,
            choices,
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
            first_report_after: read_time(fields, "firstReportDuringSearchAfter")?,
            report_every: read_time(fields, "reportDuringSearchEvery")?,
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

fn read_time(fields: &mut Fields, name: &'static str) -> Result<Option<Duration>, Complaint> {
    let time =
        |seconds: f64| Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds >= 0.001);
    fields.checked(name, "seconds from 0.001 up", time)
}

fn read_turn_numbers(fields: &mut Fields, last: usize) -> Result<Vec<AskedTurn>, Complaint> {
    let in_game =
        |numbers: Vec<usize>| numbers.iter().all(|number| *number <= last).then_some(numbers);
    let numbers = fields.checked(
        "analyzeTurns",
        &format!("an array of turn numbers from 0 to {last}"),
        in_game,
    )?;
    let priority = fields.optional("priority", "an integer")?;
    let count = numbers.as_ref().map(Vec::len);
    let matching = |priorities: Vec<i64>| (Some(priorities.len()) == count).then_some(priorities);
    let priorities = fields.checked(
        "priorities",
        "an array with an integer for each of analyzeTurns",
        matching,
    )?;
    if priority.is_some() && priorities.is_some() {
        return Err(must_be("priority", "left out where there are priorities"));
    }
    let numbers = numbers.unwrap_or_else(|| vec![last]);
    let priorities = priorities.unwrap_or_else(|| vec![priority.unwrap_or(0); numbers.len()]);
    let mut turns: Vec<_> = numbers
        .into_iter()
        .zip(priorities)
        .map(|(number, priority)| AskedTurn { number, priority })
        .collect();
    turns.sort_by_key(|turn| turn.number);
    turns.dedup_by_key(|turn| turn.number);
    Ok(turns)
}

fn read_overrides(fields: &mut Fields, defaults: &Defaults) -> Result<Defaults, Complaint> {
    let mut changed = defaults.clone();
    let overrides: Option<Map<String, Value>> = fields.optional("overrideSettings", "an object")?;
    for (name, value) in overrides.iter().flatten() {
        match changed.set(name, &as_text(value)) {
            Err(refusal @ Refusal::Value(_)) => {
                return Err(Complaint::new("overrideSettings", format!("{name} {refusal}")));
            }
            Err(unused) => fields.warn("overrideSettings", format!("{name:.80}: {unused}")),
            Ok(()) => {}
        }
    }
    for (name, expected) in
        [("maxVisits", "a positive integer"), ("analysisPVLen", "an integer from 1 to 1000")]
    {
        if let Some(count) = fields.optional::<u64>(name, expected)? {
            changed.set(name, &count.to_string()).map_err(|_| must_be(name, expected))?;
        }
    }
    let in_range = |temperature: f32| (0.01..=100.0).contains(&temperature).then_some(temperature);
    let temperature =
        fields.checked("rootPolicyTemperature", "a number from 0.01 to 100", in_range)?;
    changed.settings.root_temperature *= temperature.unwrap_or(1.0);
    Ok(changed)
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
    let mut restrictions: Vec<Restriction> = Vec::new();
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
            if allow && restrictions.iter().any(|it| !it.allow || it.color == color) {
                return Err(must_be(
                    name,
                    "at most one clause for each player, with no avoidMoves",
                ));
            }
            restrictions.push(Restriction { color, moves, allow, depth: clause.until_depth });
        }
    }
    Ok(restrictions)
}
