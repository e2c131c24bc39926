//! The way to get an evaluation.

mod cache;

pub use cache::Cache;
