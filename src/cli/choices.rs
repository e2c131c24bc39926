//! The engine's enumerations as values of flags.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::engine::{Evaluator, Level};

impl ValueEnum for Level {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Easy => "A beginner can beat it",
            Self::Medium => "Sound tactics, at once",
            Self::Hard => "About a second a move on one core",
            Self::Max => "The network, thinking by time on all cores",
        }))
    }
}

impl ValueEnum for Evaluator {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Playouts, Self::Network]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Playouts => PossibleValue::new("playouts").help("Monte Carlo playouts"),
            Self::Network => PossibleValue::new("network").help("The neural network"),
        })
    }
}
