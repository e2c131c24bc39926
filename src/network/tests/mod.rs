mod katago;
mod kosumi;
mod recorded;
#[path = "../../../tests/common/tiny_network.rs"]
mod tiny_network;

use super::executor::Executor;
use super::{Backend, Network};
use crate::board::Size;

/// One of the tiny networks in KataGo's format.
pub fn tiny(kind: usize) -> Network {
    Network::read(&tiny_network::file(&tiny_network::KINDS[kind])[..]).unwrap()
}

fn executor(network: &Network, size: Size) -> Executor {
    Executor::new(&network.0, size, Backend::fastest())
}
