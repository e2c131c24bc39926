//! `kosumi bench`.

pub use crate::bench::{Arguments, run};
