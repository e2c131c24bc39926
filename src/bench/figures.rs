//! What a benchmark found, as lines of text or as one JSON object.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::report::printable;

/// Named figures, in the order in which they were noted.
#[derive(Default)]
pub struct Figures(Vec<Figure>);

struct Figure {
    name: String,
    value: Value,
    text: String,
}

impl Figures {
    pub fn note(&mut self, name: &str, value: impl Serialize + fmt::Display) {
        self.0.push(Figure { name: name.to_owned(), text: value.to_string(), value: json!(value) });
    }

    /// Keeps three digits.
    pub fn note_rounded(&mut self, name: &str, value: f64) {
        self.note(name, json!(format!("{value:.2e}").parse::<f64>().ok()));
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|it| (&it.name, &it.value)))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|it| writeln!(f, "{:31} {}", it.name, printable::line(&it.text)))
    }
}
