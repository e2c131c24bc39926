//! Reading users' files, where output may go, and saving whole.

mod inputs;
mod output;
mod reading;
mod saving;
mod seal;
mod snapshot;

pub use inputs::{find_records, read_input, records_in};
pub use output::Output;
pub use reading::{open_regular, read_network, read_record, read_text};
pub use saving::{check_saveable, flush_to_disk, free_name, names_like, save};
pub use seal::{BLANK_SEAL, Subject};
pub use snapshot::Snapshot;
