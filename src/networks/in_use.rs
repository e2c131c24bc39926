//! The network in use, which is read when an engine first needs it.

use std::sync::{Arc, Once, OnceLock};
use std::thread;

use kosumi::engine::{Installed, NetworkSource};
use kosumi::network::{Cost, Network};

use super::store::{Choice, Store};
use crate::files;

const FALLBACK: &str = "the built-in networks are used";

pub fn in_use() -> Option<Installed> {
    let store = Store::of_user().ok()?;
    let choice = store.choice().inspect_err(|why| log::warn!("{why}; {FALLBACK}")).ok()??;
    let file = Arc::new(LazyFile { store, choice, network: OnceLock::new() });
    Some(Installed(Arc::new(Source { file, background: Once::new() })))
}

struct Source {
    file: Arc<LazyFile>,
    background: Once,
}

struct LazyFile {
    store: Store,
    choice: Choice,
    network: OnceLock<Option<Network>>,
}

impl NetworkSource for Source {
    fn cost(&self) -> Cost {
        self.file.choice.cost
    }

    fn network(&self) -> Option<&Network> {
        self.file.network()
    }

    fn network_if_ready(&self) -> Option<&Network> {
        self.background.call_once(|| {
            let file = Arc::clone(&self.file);
            // If no thread can be had, the built-in networks go on playing.
            _ = thread::Builder::new().spawn(move || _ = file.network());
        });
        self.file.network.get()?.as_ref()
    }
}

impl LazyFile {
    fn network(&self) -> Option<&Network> {
        let name = &self.choice.name;
        let read = || {
            let stored = self.store.find(name)?.ok_or("its file is missing")?;
            files::read_network(&stored.path).map_err(|why| why.to_string())
        };
        let network = self.network.get_or_init(|| {
            read()
                .inspect(|_| log::info!("read the installed network {name}"))
                .inspect_err(|why| {
                    log::warn!("cannot use the installed network {name}, so {FALLBACK}: {why}")
                })
                .ok()
        });
        network.as_ref()
    }
}
