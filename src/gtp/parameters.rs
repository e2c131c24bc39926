//! The settings by another engine's names, for `kata-get-param` and `kata-set-param`.

use kosumi::engine::Settings;

#[derive(Clone, Copy)]
pub struct Parameters {
    pub names: &'static [&'static str],
    pub get: fn(&Settings, &str) -> Option<String>,
    /// A refusal changes nothing.
    pub set: fn(&mut Settings, &str, &str) -> Result<(), Refusal>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { names: &[], get: |_, _| None, set: |_, _, _| Err(Refusal::Lacking) }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("kosumi has no such setting, and goes on without it")]
    Lacking,
    #[error("must be {0}")]
    Value(&'static str),
}
