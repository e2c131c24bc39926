//! Reading users' files, where output may go, and saving whole.

mod inputs;
mod output;
mod reading;
mod saving;
mod seal;
mod snapshot;

pub use inputs::{
    Inputs, RECORD_ENDINGS, STDIN, Skip, is_input, is_named_as_a_record, read_input, records_in,
};
pub use output::Output;
pub use reading::{open_regular, read_network, read_record, read_text};
pub use saving::{flush_to_disk, free_name, labelled, names_like, real_path, save};
pub use seal::{BLANK_SEAL, Subject};
pub use snapshot::Snapshot;
