//! Life-and-death problems: finding them in a file, and answering them.

mod book;
mod problem;
mod side;
#[cfg(test)]
mod tests;

pub use book::problems_in;
pub use problem::{Error, Problem};
