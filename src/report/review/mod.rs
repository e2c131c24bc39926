//! A review as text, JSON, SVG and HTML, and each player's figures over several.

mod game;
pub mod html;
pub mod json;
mod players;
pub mod svg;
pub mod text;

pub use game::ReviewedGame;
pub use players::Players;
