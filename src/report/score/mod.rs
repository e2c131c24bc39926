//! A game's count as text, JSON and SVG.

mod counted;
mod json;
mod svg;
mod text;

pub use counted::CountedGame;
pub use json::json;
pub use svg::svg;
pub use text::text;
