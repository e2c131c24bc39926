//! The core of kosumi as the site calls it, in JSON. `web/src/site/protocol.ts` has the same types.
//!
//! The page has one instance for the `table`, which always replies at once. A worker has another
//! for the `thinker` or the `reviewer`.

#[allow(unsafe_code)]
mod boundary;
mod kept;
mod players;
#[cfg(feature = "review")]
mod reviewer;
mod table;
mod thinker;
mod view;
mod wire;

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::Value;

/// The error is a sentence for the user.
type Reply = Result<Value, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Call {
    Start(table::Terms),
    Resume(kept::Kept),
    Act(table::Act),
    Describe(kept::Kept),
    CheckResults(String),
    Think(thinker::Job),
    /// The attachment is the record.
    #[cfg(feature = "review")]
    Review(thinker::Flags),
    /// The attachment is its file.
    UseNetwork,
}

thread_local! {
    static TABLE: RefCell<table::Table> = RefCell::default();
    static THINKER: RefCell<thinker::Thinker> = RefCell::default();
}

fn reply_to(call: &[u8], attachment: &[u8]) -> Reply {
    match serde_json::from_slice(call).map_err(|why| why.to_string())? {
        Call::Start(terms) => TABLE.with_borrow_mut(|it| it.start(terms)),
        Call::Resume(kept) => TABLE.with_borrow_mut(|it| it.resume(&kept)),
        Call::Act(act) => TABLE.with_borrow_mut(|it| it.act(act)),
        Call::Describe(kept) => kept.sitting().map(|sitting| view::of(&sitting, None)),
        Call::CheckResults(text) => table::next_rank(Some(&text)).map(|it| it.to_string().into()),
        Call::Think(job) => THINKER.with_borrow_mut(|it| it.think(job)),
        #[cfg(feature = "review")]
        Call::Review(flags) => {
            reviewer::review(attachment, THINKER.with_borrow(|it| it.settings(flags)))
        }
        Call::UseNetwork => THINKER.with_borrow_mut(|it| it.use_network(attachment)),
    }
}
