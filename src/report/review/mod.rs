//! A review as text, JSON, SVG and HTML, and each player's figures over several.

pub mod chart;
pub mod figure;
pub mod html;
pub mod json;
mod players;
pub mod text;

pub use players::Players;
