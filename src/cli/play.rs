//! `kosumi play`.

pub use crate::play::{Arguments, run};
