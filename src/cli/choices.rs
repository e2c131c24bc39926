//! The engine's enumerations as values of flags.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use kosumi::engine::{Evaluator, Level};

pub fn level() -> impl TypedValueParser<Value = Level> {
    let help = |level| match level {
        Level::Easy => "A beginner can beat it",
        Level::Medium => "Sound tactics, at once",
        Level::Hard => "About a second a move on one core",
        Level::Max => "The network, thinking by time on all cores",
    };
    one_of(Level::ALL.map(|level| (level, level.name(), help(level))))
}

/// Advice is never weaker than Hard's.
pub fn level_of_advice() -> impl TypedValueParser<Value = Level> {
    one_of([
        (Level::Hard, Level::Hard.name(), "About a second a position on one core"),
        (Level::Max, Level::Max.name(), "Three seconds a position"),
    ])
}

pub fn evaluator() -> impl TypedValueParser<Value = Evaluator> {
    one_of([
        (Evaluator::Playouts, "playouts", "Monte Carlo playouts"),
        (Evaluator::Network, "network", "The neural network"),
    ])
}

/// Each choice is a value, its name and its help.
fn one_of<T: Copy + Send + Sync + 'static, const COUNT: usize>(
    choices: [(T, &'static str, &'static str); COUNT],
) -> impl TypedValueParser<Value = T> {
    let names = choices.map(|(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(move |text| {
        let chosen = choices.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&text));
        chosen.expect("clap has checked the name").0
    })
}
