//! Boards, reviews, counts and solutions as text, JSON, SVG and HTML.

pub mod diagram;
pub mod printable;
pub mod review;
pub mod score;
pub mod solution;
mod svg;
