//! The networks that are not built in: which there are, getting them, and the one in use.

mod commands;
mod download;
mod found;
mod in_use;
mod known;
mod listing;
mod lookup;
mod name;
mod sha256;
mod store;

pub use commands::{add, choose, get, remove};
pub use download::Remote;
pub use in_use::in_use;
pub use known::{DEFAULT, Known};
pub use listing::{advice, is_none_installed, listing};
pub use lookup::file_named;
pub use name::Name;
pub use sha256::Sha256;
