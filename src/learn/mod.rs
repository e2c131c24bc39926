//! Fitting the priors and the playout policy to games that the engine plays against itself, and
//! making the positions that `train/` teaches a network with.

mod agreement;
mod balance;
mod explorer;
mod fights;
mod fit;
mod optimiser;
mod priors;
mod questions;
mod ranked_games;
mod self_play;
mod self_play_file;

pub use agreement::agreement;
pub use fit::fit;
pub use questions::{QuestionMix, serve_questions};
pub use ranked_games::{Shard, read_ranked_games};
pub use self_play::SelfPlay;
pub use self_play_file::fill_with_games;
