//! What each family of networks is shown of a position.

mod input;
pub mod katago;
pub mod kosumi;

pub use input::Input;
