//! Questions of shape, which need neither chance nor a tree: ladders, seki and unconditional life.

mod effect;
mod ladder;
mod seki;
mod symmetry;
mod unconditional;

pub use effect::{Effect, effect};
pub use ladder::{LadderStyle, Ladders, is_caught, is_doomed_in_atari, lost_ladder_moves};
pub use seki::{has_eye_space, seki};
pub use symmetry::{forbidden_moves, mirror_images, symmetries};
pub use unconditional::{proven_areas, unconditional_area};
