//! The answer to a problem as text, JSON and SGF.

mod json;
mod tally;
mod text;
mod tree;
mod words;

pub use json::json;
pub use tally::Tally;
pub use text::text;
pub use tree::sgf;
