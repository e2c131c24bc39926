//! Problems: finding them in a file, answering them, and checking the file's own solutions.

mod answer;
mod book;
mod key;
mod problem;
mod side;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Finding, Questions};
pub use book::problems_in;
pub use problem::{Error, Problem};
