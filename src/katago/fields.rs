//! Reading a request's fields as typed values.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// More warnings than this for one query tell its sender nothing new.
const MOST_WARNINGS: usize = 20;

/// What is wrong with a field, as an error or a warning.
#[derive(Debug)]
pub struct Complaint {
    pub field: String,
    pub text: String,
}

impl Complaint {
    pub fn new(field: &str, text: impl Into<String>) -> Self {
        Self { field: field.to_owned(), text: text.into() }
    }
}

/// It notes which fields were asked for, so that it can warn of the rest.
pub struct Fields<'a> {
    request: &'a Map<String, Value>,
    known: Vec<&'static str>,
    warnings: Vec<Complaint>,
}

impl<'a> Fields<'a> {
    pub fn new(request: &'a Map<String, Value>) -> Self {
        Self { request, known: Vec::new(), warnings: Vec::new() }
    }

    /// A null is the same as no field. `expected` completes "Must be".
    pub fn optional<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
        expected: &str,
    ) -> Result<Option<T>, Complaint> {
        self.checked(name, expected, Some)
    }

    /// The same, for a value that `convert` accepts too.
    pub fn checked<T: DeserializeOwned, U>(
        &mut self,
        name: &'static str,
        expected: &str,
        convert: impl FnOnce(T) -> Option<U>,
    ) -> Result<Option<U>, Complaint> {
        self.known.push(name);
        let read = |value| {
            T::deserialize(value).ok().and_then(convert).ok_or_else(|| must_be(name, expected))
        };
        self.request.get(name).filter(|value| !value.is_null()).map(read).transpose()
    }

    pub fn required<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
        expected: &str,
    ) -> Result<T, Complaint> {
        self.optional(name, expected)?.ok_or_else(|| must_be(name, expected))
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool, Complaint> {
        Ok(self.optional(name, "true or false")?.unwrap_or(false))
    }

    pub fn warn(&mut self, field: &str, text: impl Into<String>) {
        self.warnings.push(Complaint::new(field, text));
    }

    pub fn into_warnings(self, of_unused: bool) -> impl Iterator<Item = Complaint> {
        let unknown =
            self.request.keys().filter(move |key| of_unused && !self.known.contains(&key.as_str()));
        let unused = unknown.map(|key| Complaint::new(key, "Unexpected or unused field"));
        self.warnings.into_iter().chain(unused).take(MOST_WARNINGS)
    }
}

pub fn must_be(name: &str, expected: &str) -> Complaint {
    Complaint::new(name, format!("Must be {expected}"))
}
